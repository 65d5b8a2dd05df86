package grainline.documents.read;

import grainline.documents.store.Page;
import grainline.documents.store.Prose;
import grainline.graph.Property;
import grainline.io.json.JsonTree;
import grainline.io.text.TextDecoder;
import grainline.io.yaml.Yaml;
import grainline.warehouse.sheet.Hints;
import grainline.warehouse.sheet.Row;
import grainline.warehouse.sheet.Sheet;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Reads an export of issues or tickets, as GitHub, GitLab, Jira, Linear and Zendesk write them in
 * JSON, JSON Lines or CSV. Each ticket is a document, and each comment a section.
 */
final class TicketReader {
  private static final List<String> LISTS =
      List.of("issues", "tickets", "items", "results", "nodes");
  private static final Pattern KEY =
      Pattern.compile("(?<![\\w/&#\\[-])(?:#\\d+|[A-Z][A-Z\\d]+-\\d+)(?![\\w-])");

  private static final Pattern HEADER =
      Pattern.compile("(?i)(?:^|[,;\t|])[ \"]*(?:title|summary|subject)[ \"]*(?:[,;\t|]|$)");
  private static final int ABOVE_HEADER = 10;

  private TicketReader() {}

  /** The tickets by their keys. A file of anything else has none. */
  static Map<String, Draft> read(String path, String text) throws IOException {
    List<Yaml> records = new ArrayList<>();
    String lower = path.toLowerCase(Locale.ROOT);
    if (lower.endsWith(".csv")) {
      records.addAll(rows(text));
    } else if (lower.endsWith(".json") && !text.matches("(?s)\\{[^\\n]*\\}\\s*\\n\\{.*")) {
      // `gh api --paginate` writes one array after another.
      boolean list = text.stripLeading().startsWith("[");
      collect(
          JsonTree.parse(
              list ? "[" + text.replaceAll("\\}\\s*\\]\\s*\\[\\s*\\{", "}],[{") + "]" : text),
          records);
    } else {
      String[] lines = text.split("\n", -1);
      for (int i = 0; i < lines.length; i++) {
        if (!lines[i].isBlank()) {
          records.add(
              new Yaml(Yaml.Kind.MAP, "", i + 1, List.of(), JsonTree.parse(lines[i]).entries()));
        }
      }
    }
    Map<String, Draft> tickets = new LinkedHashMap<>();
    for (Yaml record : records) {
      Map<String, Yaml> fields = new HashMap<>();
      for (Yaml holder : List.of(record, record.get("fields"))) {
        holder.entries().forEach((name, value) -> fields.putIfAbsent(Slugs.key(name), value));
      }
      String given =
          text(first(fields, "issuekey", "key", "identifier", "number", "iid", "id", "ticketid"))
              .strip()
              .replaceFirst("\\.0$", "");
      boolean hasText = fields.containsKey("body") || fields.containsKey("description");
      String title = text(first(fields, "title", "summary", "subject"));
      boolean named = !given.isEmpty() && !title.isEmpty();
      if (hasText
          ? !(given + title).isBlank()
          : named && (fields.containsKey("issuekey") || !lower.endsWith(".csv"))) {
        String key = given.isEmpty() ? Slugs.of(title) : given;
        String name = key.replace('/', '-');
        for (int n = 2; tickets.containsKey(name); n++) {
          name = key.replace('/', '-') + "~" + n;
        }
        tickets.put(name, ticket(key, title, fields, record.line()));
      }
    }
    return tickets;
  }

  private static void collect(Yaml value, List<Yaml> records) {
    Optional<Yaml> list =
        LISTS.stream().map(value::get).filter(v -> v.isList() || v.isMap()).findFirst();
    if (value.isList()) {
      value.items().forEach(item -> collect(item, records));
    } else if (list.isPresent() || value.has("ticket")) {
      collect(list.orElse(value.get("ticket")), records);
    } else {
      records.add(value);
    }
  }

  private static Draft ticket(String key, String title, Map<String, Yaml> fields, int line) {
    Draft draft = new Draft();
    draft.title = Draft.squeeze(title);
    draft.aliases.add(key.matches("\\d+") ? "#" + key : key);
    draft.aliases.add(text(first(fields, "htmlurl", "weburl", "url")));
    draft.attribute("state", text(first(fields, "state", "status")));
    draft.attribute("labels", text(first(fields, "labels", "tags")));
    draft.set(Property.OWNER, text(first(fields, "assignees", "assignee")));
    draft.set(
        Property.AUTHOR, text(first(fields, "author", "user", "reporter", "creator", "requester")));
    draft.set(Property.UPDATED, text(first(fields, "updatedat", "updated")));
    draft.set(Property.TICKET, key);
    append(text(first(fields, "body", "description")), draft, line);
    Yaml comments = first(fields, "comments", "comment", "notes");
    comments = comments.get("comments").or(comments.get("nodes")).or(comments);
    for (Yaml comment : comments.isList() ? comments.items() : List.<Yaml>of()) {
      String author = text(comment.get("author").or(comment.get("user")));
      int at = Math.max(line, comment.line());
      draft.add("", at).head(1, author.isEmpty() ? "Comment" : "Comment by " + author);
      append(text(comment.get("body").or(comment)), draft, at);
    }
    return draft;
  }

  private static void append(String body, Draft draft, int number) {
    int first = draft.lines.size();
    MarkdownReader.append(TextDecoder.normalize(body).split("\n", -1), draft, Math.max(1, number));
    for (Draft.Line line : draft.lines.subList(first, draft.lines.size())) {
      if (line.heading != null) {
        line.head(line.heading.level() + 1, line.heading.title());
      }
      for (Matcher key = KEY.matcher(line.code ? "" : Prose.of(line.text)); key.find(); ) {
        line.link(key.group(), key.group(), Page.Style.KEY);
      }
    }
  }

  private static Yaml first(Map<String, Yaml> fields, String... names) {
    return Arrays.stream(names)
        .map(name -> fields.getOrDefault(name, Yaml.ABSENT))
        .filter(value -> !value.isNull() && !(value.isList() && value.items().isEmpty()))
        .findFirst()
        .orElse(Yaml.ABSENT);
  }

  /** The text of a value, a person, a label, a list of them, or Atlassian's document format. */
  private static String text(Yaml value) {
    if (value.isList()) {
      return value.items().stream().map(TicketReader::text).collect(Collectors.joining(", "));
    }
    if (value.has("content")) {
      boolean inline = value.get("type").textOr("").matches("paragraph|heading");
      return value.get("content").items().stream()
          .map(TicketReader::text)
          .collect(Collectors.joining(inline ? "" : "\n\n"));
    }
    return value.isMap()
        ? Stream.of("text", "login", "displayName", "username", "name")
            .map(name -> value.get(name).textOr(""))
            .filter(text -> !text.isEmpty())
            .findFirst()
            .orElse("")
        : value.textOr("");
  }

  /** Jira repeats a column for each of its values, so all columns of one name make a list. */
  private static List<Yaml> rows(String file) throws IOException {
    List<Yaml> rows = new ArrayList<>();
    List<String> start = file.lines().limit(ABOVE_HEADER + 1).toList();
    int above = (int) start.stream().takeWhile(line -> !HEADER.matcher(line).find()).count();
    if (above == start.size()) {
      return rows;
    }
    try (Sheet sheet = Sheet.of(file, new Hints("", "", "", "", "", "", above + 1, List.of()))) {
      for (Row row = sheet.next(); row != null; row = sheet.next()) {
        rows.add(
            row(
                sheet.header(),
                row.cells().stream().map(String::strip).toList(),
                (int) row.line()));
      }
    }
    return rows;
  }

  private static Yaml row(List<String> names, List<String> cells, int line) {
    Map<String, List<String>> values = new LinkedHashMap<>();
    for (int i = 0; i < Math.min(names.size(), cells.size()); i++) {
      List<String> own = values.computeIfAbsent(names.get(i).strip(), name -> new ArrayList<>());
      if (!cells.get(i).isBlank()) {
        own.add(cells.get(i));
      }
    }
    return Yaml.of(values, line);
  }
}
