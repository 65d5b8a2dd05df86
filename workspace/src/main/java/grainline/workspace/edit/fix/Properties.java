package grainline.workspace.edit.fix;

import grainline.compiler.Compiled;
import grainline.compiler.view.RevisionView;
import grainline.core.Replacement;
import grainline.diff.Change;
import grainline.diff.Comparison;
import grainline.graph.Node;
import grainline.graph.NodeType;
import grainline.io.yaml.YamlInsertions;
import grainline.io.yaml.YamlSyntax;
import grainline.io.yaml.YamlText;
import grainline.sql.edit.Reserved;
import grainline.sql.plan.BoundQuery;
import grainline.sql.text.Dialect;
import grainline.workspace.edit.DbtFiles;
import grainline.workspace.edit.Draft;
import grainline.workspace.edit.DryRun;
import grainline.workspace.edit.Manual;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Adds to the properties of dbt models, in the files and the style that they have. */
final class Properties {
  private final RevisionView view;
  private final Draft draft;
  private final Map<String, Set<String>> quoted = new HashMap<>();
  private final Map<String, YamlSyntax> roots = new HashMap<>();
  private final Map<String, Set<YamlSyntax>> shared = new HashMap<>();
  private final Map<DbtFiles, Map<String, String>> files = new HashMap<>();

  /** By file, model and column, of which "" is the model itself: the entries to add. */
  private final Map<String, Map<String, Map<String, Map<String, Object>>>> additions =
      new TreeMap<>();

  private final List<Map.Entry<Compiled, Predicate<Compiled>>> expected = new ArrayList<>();

  Properties(RevisionView view, Draft draft) {
    this.view = view;
    this.draft = draft;
  }

  YamlSyntax root(String file) {
    return roots.computeIfAbsent(file, path -> DbtFiles.parse(draft.text(path)));
  }

  int line(String file, YamlSyntax value) {
    return draft.locate(file, value.span().start()).line();
  }

  /** Whether dbt can write a column's name into a test as it is. */
  boolean isPlain(String column, Compiled model) {
    Set<String> cased =
        quoted.computeIfAbsent(
            model.id(),
            id ->
                model.definition().dialect().has(Dialect.Behaviour.QUOTED_NAMES_KEEP_CASE)
                    ? view.bind(model, view::table).stream()
                        .flatMap(plan -> plan.outputs().stream())
                        .filter(output -> !output.spelling().equals(output.name()))
                        .map(BoundQuery.Output::name)
                        .collect(Collectors.toSet())
                    : Set.of());
    return !cased.contains(column)
        && column.matches("[a-z_][a-z0-9_]*")
        && !Reserved.isReserved(column, model.definition().dialect());
  }

  void leave(Compiled model, String reason) {
    draft.leave(
        model.definition().node().location(),
        Manual.Kind.PROPERTIES,
        view.name(model.id()) + ": " + reason);
  }

  /**
   * Adds a text, or the items of a list, under a key of a column or with "" of the model. Says
   * whether it can be added. {@code holds} is to be true of the model afterwards.
   */
  boolean add(
      DbtFiles project,
      Compiled model,
      String column,
      String key,
      Object value,
      Predicate<Compiled> holds) {
    Node node = model.definition().node();
    if (node.type() != NodeType.MODEL || model.definition().build().governance().versioned()) {
      return false;
    }
    String file = file(project, node);
    YamlSyntax entry = named(root(file).get("models"), node.name());
    YamlSyntax holder = column.isEmpty() ? entry : named(entry.get("columns"), column);
    String obstacle = draft.obstacle(file);
    if (isShared(file, entry, "columns") || isShared(file, holder, keyIn(holder, key))) {
      obstacle = "an anchor shares the entry with others";
    } else if (view.files().exists(file) && root(file).get("models").items().isEmpty()) {
      obstacle = file + " is in the way";
    }
    if (!obstacle.isEmpty()) {
      leave(
          model,
          "nothing is added to "
              + (column.isEmpty() ? "its properties" : column)
              + ", because "
              + obstacle);
      return false;
    }
    additions
        .computeIfAbsent(file, any -> new LinkedHashMap<>())
        .computeIfAbsent(node.name(), any -> new LinkedHashMap<>())
        .computeIfAbsent(column, any -> new LinkedHashMap<>())
        .put(keyIn(holder, key), value);
    expected.add(Map.entry(model, holds));
    return true;
  }

  /** The file that has a model's entry; or one in its folder that lists several; or a new one. */
  private String file(DbtFiles project, Node model) {
    Map<String, String> listed =
        files.computeIfAbsent(
            project,
            any -> {
              Map<String, String> byModel = new TreeMap<>();
              project
                  .ending(".yml", ".yaml")
                  .forEach(
                      file ->
                          root(file)
                              .get("models")
                              .items()
                              .forEach(entry -> byModel.put(entry.get("name").text(), file)));
              return byModel;
            });
    String folder = model.location().file().replaceFirst("[^/]*$", "");
    return listed.getOrDefault(
        model.name(),
        listed.values().stream()
            .filter(file -> file.replaceFirst("[^/]*$", "").equals(folder))
            .filter(
                file -> !listed.containsKey(file.substring(folder.length(), file.lastIndexOf('.'))))
            .findFirst()
            .orElse(folder + model.name() + ".yml"));
  }

  private static YamlSyntax named(YamlSyntax list, String name) {
    return list.items().stream()
        .filter(item -> item.get("name").text().equalsIgnoreCase(name))
        .findFirst()
        .orElse(YamlSyntax.ABSENT);
  }

  /** dbt refuses an entry that has both names for tests. */
  private static String keyIn(YamlSyntax holder, String key) {
    return Stream.of("tests", "data_tests")
        .filter(each -> key.endsWith("tests") && !holder.get(each).isAbsent())
        .findFirst()
        .orElse(key);
  }

  /** Whether an edit under this key would reach another entry, or hide what one merges in. */
  private boolean isShared(String file, YamlSyntax holder, String key) {
    Set<YamlSyntax> reachedTwice =
        shared.computeIfAbsent(
            file,
            path -> {
              Set<YamlSyntax> seen = new HashSet<>();
              return Stream.concat(
                      root(path).flatten().filter(value -> !seen.add(value)),
                      root(path)
                          .flatten()
                          .flatMap(value -> value.own("<<").stream())
                          .flatMap(merge -> merge.value().flatten()))
                  .collect(Collectors.toSet());
            });
    YamlSyntax value = holder.get(key);
    return !holder.isAbsent()
        && (reachedTwice.contains(holder.target())
            || (!value.isAbsent() && reachedTwice.contains(value.target())));
  }

  /** Drafts the additions, and verifies that they are read and that nothing else changes. */
  void finish(DryRun dryRun) {
    if (additions.isEmpty()) {
      return;
    }
    Draft own = draft.blank();
    additions.forEach(
        (file, models) -> own.edit(file, edits(file, models), Manual.Kind.PROPERTIES));
    RevisionView head = dryRun.after(own);
    draft.take(own);
    for (Map.Entry<Compiled, Predicate<Compiled>> each : expected) {
      Compiled now = head.relation(each.getKey().id());
      if (now == null || !each.getValue().test(now)) {
        doubt(each.getKey().id(), "what was added to its properties is not read back");
      }
    }
    for (Change change : new Comparison(view, head).changes()) {
      if (change.isAffected() && (change.isEdit() || !change.faults().isEmpty())) {
        doubt(change.id(), "`check` does not confirm that it stays the same");
      }
    }
  }

  private void doubt(String id, String reason) {
    Node node = Objects.requireNonNull(view.node(id));
    draft.leave(node.location(), Manual.Kind.UNVERIFIED, node.name() + ": " + reason);
  }

  private List<Replacement> edits(
      String file, Map<String, Map<String, Map<String, Object>>> models) {
    YamlInsertions insertions = new YamlInsertions(draft.text(file));
    List<Object> entries = new ArrayList<>();
    models.forEach(
        (name, columns) -> {
          Map<String, Object> entry = entry(name, columns.getOrDefault("", Map.of()));
          List<Object> listed = new ArrayList<>();
          columns.forEach(
              (column, values) ->
                  listed.addAll(column.isEmpty() ? List.of() : List.of(entry(column, values))));
          if (!listed.isEmpty()) {
            entry.put("columns", listed);
          }
          entries.add(entry);
        });
    return root(file).isAbsent()
        ? List.of(
            Replacement.insert(
                0, "version: 2\n\n" + YamlText.block(Map.of("models", entries)) + "\n"))
        : insertions.merged(root(file), Map.of("models", entries));
  }

  private static Map<String, Object> entry(String name, Map<String, Object> values) {
    Map<String, Object> entry = new LinkedHashMap<>(Map.of("name", name));
    entry.putAll(values);
    return entry;
  }
}
