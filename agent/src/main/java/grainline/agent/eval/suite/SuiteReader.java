package grainline.agent.eval.suite;

import grainline.core.UsageException;
import grainline.io.json.Json;
import grainline.io.text.TextDecoder;
import grainline.io.yaml.Yaml;
import grainline.io.yaml.YamlException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads a suite, and names everything that is wrong with its form. */
public final class SuiteReader {
  private final List<String> problems = new ArrayList<>();
  private final Set<String> ids = new HashSet<>();

  private SuiteReader() {}

  public static Suite read(Path file) {
    try {
      return new SuiteReader().suite(file, Yaml.document(TextDecoder.read(file)));
    } catch (NoSuchFileException e) {
      throw new UsageException(
          "There is no "
              + file
              + ". Write one, name another with --suite, or draft one with `grainline eval mine`.");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (YamlException e) {
      throw new UsageException(
          file.getFileName() + ":" + e.line() + " is not valid YAML: " + e.reason());
    }
  }

  private Suite suite(Path file, Yaml.Document document) {
    Yaml root = document.root();
    document
        .duplicates()
        .forEach(
            twice ->
                problems.add("line " + twice.line() + ": '" + twice.key() + "' is written twice"));
    keys(root, "project", "warehouse", "today", "commit", "questions", "tasks");
    Suite suite =
        new Suite(
            file,
            root.get("project").text(),
            path(root.get("warehouse"), root.get("warehouse").text()),
            today(root.get("today")),
            list(root.get("questions")).stream().map(this::golden).toList(),
            list(root.get("tasks")).stream().map(task -> task(task, root)).toList());
    suite.refuse(problems);
    return suite;
  }

  private void need(boolean holds, Yaml at, String problem) {
    if (!holds) {
      problems.add("line " + at.line() + ": " + problem);
    }
  }

  private List<Yaml> list(Yaml value) {
    need(value.isNull() || value.isList(), value, "a list is needed here");
    return value.items();
  }

  private void keys(Yaml map, String... known) {
    need(map.isMap(), map, "a mapping is needed here, with some of " + String.join(", ", known));
    map.entries()
        .forEach(
            (key, value) ->
                need(
                    List.of(known).contains(key),
                    value,
                    "'" + key + "' is not one of " + String.join(", ", known)));
  }

  private LocalDate today(Yaml day) {
    try {
      if (!day.isNull()) {
        return LocalDate.parse(day.text().strip());
      }
    } catch (DateTimeParseException e) {
      need(false, day, "'today' takes a day such as 2018-09-01");
    }
    return LocalDate.now(ZoneId.systemDefault());
  }

  private String id(Yaml each) {
    String id = each.get("id").text();
    need(
        id.matches("[A-Za-z0-9][\\w-]{0,47}"),
        each,
        "an id of up to 48 letters, digits, - and _ is needed");
    need(
        id.isEmpty() || ids.add(id.toLowerCase(Locale.ROOT)),
        each,
        "the id '" + id + "' is used twice");
    return id;
  }

  private String path(Yaml at, String path) {
    need(
        !path.matches("([/\\\\]|\\w:).*|(.*[/\\\\])?\\.\\.([/\\\\].*)?"),
        at,
        "'" + path + "' must be a path inside the project");
    return path;
  }

  private <E extends Enum<E>> E choice(Yaml at, String text, List<E> choices) {
    Optional<E> chosen =
        choices.stream().filter(each -> each.name().equalsIgnoreCase(text)).findFirst();
    need(
        chosen.isPresent(),
        at,
        "'"
            + text
            + "' is not one of "
            + choices.stream().map(Json::label).collect(Collectors.joining(", ")));
    return chosen.orElse(choices.getFirst());
  }

  private Golden golden(Yaml each) {
    keys(each, "id", "question", "sql", "ranked", "decline", "tempting", "fact");
    Golden golden =
        new Golden(
            id(each),
            each.get("question").text().strip(),
            each.get("sql").texts(),
            each.get("ranked").flagOr(false),
            each.get("tempting").text().strip(),
            fact(each.get("fact")));
    need(!golden.question().isEmpty(), each, "a question is needed");
    need(
        golden.sql().isEmpty() == each.get("decline").flagOr(false),
        each,
        "either sql or 'decline: true' is needed");
    need(
        golden.tempting().isEmpty() || !golden.sql().isEmpty(),
        each,
        "a tempting query needs the right one beside it");
    return golden;
  }

  private Golden.@Nullable Fact fact(Yaml fact) {
    if (fact.isNull()) {
      return null;
    }
    keys(fact, "about", "says");
    Golden.Fact read =
        new Golden.Fact(fact.get("about").text().strip(), fact.get("says").text().strip());
    need(!read.about().isEmpty() && !read.says().isEmpty(), fact, "a fact needs about and says");
    return read;
  }

  private Task task(Yaml each, Yaml root) {
    keys(
        each, "id", "kind", "prompt", "commit", "inject", "names", "allowed", "sql", "edit",
        "changes", "gone", "lookup");
    Task.Kind kind = choice(each, each.get("kind").text(), List.of(Task.Kind.values()));
    Task task =
        new Task(
            id(each),
            kind,
            each.get("prompt").text().strip(),
            each.get("commit").or(root.get("commit")).text(),
            list(each.get("inject")).stream().map(this::edit).toList(),
            each.get("names").texts(),
            each.get("allowed").texts(),
            each.get("sql").text(),
            each.get("edit").texts().stream().map(file -> path(each, file)).toList(),
            each.get("changes").texts(),
            each.get("gone").texts(),
            lookup(each.get("lookup")));
    boolean data = kind.edits() || kind == Task.Kind.JOIN;
    need(!task.prompt().isEmpty(), each, "a prompt is needed");
    need(
        !(data || kind == Task.Kind.DIAGNOSIS) || !root.get("warehouse").isNull(),
        each,
        "this kind is scored on data, so the suite needs a warehouse");
    need(
        data == task.names().isEmpty(),
        each,
        data ? "this kind takes no names" : "the names that a right answer holds are needed");
    need(
        kind.edits() != task.edit().isEmpty(),
        each,
        kind.edits() ? "the files to edit are needed" : "this kind edits nothing");
    need(
        (kind == Task.Kind.JOIN || kind == Task.Kind.BUILD) != task.sql().isBlank(),
        each,
        "join and build need sql, and no other kind takes it");
    need(
        !kind.hasFault() || !task.inject().isEmpty(),
        each,
        "a " + Json.label(kind) + " needs a fault to inject");
    need(
        kind != Task.Kind.REFACTOR || !task.gone().isEmpty(),
        each,
        "a refactor needs text that must be gone");
    need(task.lookup() == null || !data, each, "only a task with names can have a lookup");
    return task;
  }

  private Task.Edit edit(Yaml each) {
    keys(each, "file", "old", "new");
    return new Task.Edit(
        path(each, each.get("file").text()), each.get("old").text(), each.get("new").text());
  }

  private Task.@Nullable Lookup lookup(Yaml lookup) {
    need(
        lookup.isNull() || lookup.entries().size() == 1,
        lookup,
        "a lookup is one of down, up, users and text, with its subject");
    return lookup.entries().entrySet().stream()
        .findFirst()
        .map(
            entry ->
                new Task.Lookup(
                    choice(lookup, entry.getKey(), List.of(Task.Lookup.Way.values())),
                    entry.getValue().text()))
        .orElse(null);
  }
}
