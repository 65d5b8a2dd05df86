package grainline.sources.bi.powerbi;

import grainline.core.Location;
import grainline.sources.bi.Workbook;
import grainline.sources.bi.Workbook.Column;
import grainline.sources.identity.TableSpelling;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What the steps of a query in M show: its tables, and how its columns come from theirs. */
final class PowerQuery {
  private static final String TEXT = "\"((?:[^\"]|\"\")*+)\"";
  private static final Pattern WORD =
      Pattern.compile(
          "#" + TEXT + "|\"(?:[^\"]|\"\")*+\"|//[^\\n]*|(?s:/\\*.*?\\*/)|([A-Za-z_][\\w.]*)");
  private static final Pattern STEP_INTO = Pattern.compile("\\{\\s*\\[([^]]*)]\\s*}");
  private static final Pattern NATIVE =
      Pattern.compile(
          "(?s)(?:Value\\.NativeQuery\\(.*?[\\]\\w\")]\\s*,(?=\\s*\"(?i:\\s|#\\(\\w+\\))*+(?i:select|with))|\\bQuery\\s*=|Odbc\\.Query\\(\\s*\"[^\"]*\"\\s*,)\\s*"
              + TEXT);
  private static final Pattern PAIR =
      Pattern.compile("\\{\\s*" + TEXT + "\\s*,\\s*" + TEXT + "\\s*}");
  private static final Pattern FIELD = Pattern.compile("\\[(?:#" + TEXT + "|([^]\"=]+))]");
  private static final Pattern STEP = Pattern.compile("Table\\.(\\w+)\\s*\\(");
  private static final Pattern CONNECTOR =
      Pattern.compile("(\\w+)\\.(?:Databases?|Catalogs|DataSource)\\s*\\(");

  /** Steps that keep each row, and each column that they keep under its name. */
  private static final Set<String> HARMLESS =
      Set.of(
          "TransformColumnTypes",
          "TransformColumns",
          "RemoveColumns",
          "SelectColumns",
          "ReorderColumns",
          "ReplaceValue",
          "Sort",
          "Buffer",
          "PromoteHeaders");

  final List<Workbook.Origin> origins = new ArrayList<>();
  final List<Column> choosing = new ArrayList<>();
  private final Map<String, List<String>> made = new HashMap<>();
  private final Set<String> unknownSteps = new TreeSet<>();
  private final boolean fromDatabase;

  /** {@code shared} has the model's other queries and its parameters, by name. */
  PowerQuery(String query, Map<String, String> shared, Location at) {
    List<String> texts = new ArrayList<>();
    gather(query, shared, new HashSet<>(), texts);
    String all = String.join("\n", texts);
    Matcher connector = CONNECTOR.matcher(all);
    fromDatabase = connector.find();
    if (fromDatabase) {
      findOrigins(all, connector.group(1).equals("Sql") ? "" : connector.group(1), at);
    }
    for (Matcher step = STEP.matcher(all); step.find(); ) {
      step(step.group(1), arguments(all, step.end()));
    }
  }

  /** Lists the texts of the queries that one builds on, then its own, with parameters filled in. */
  private static void gather(
      String query, Map<String, String> shared, Set<String> seen, List<String> texts) {
    texts.add(
        WORD.matcher(query)
            .replaceAll(
                word -> {
                  String name = word.group(1) != null ? word.group(1) : word.group(2);
                  String other =
                      name == null || query.substring(word.end()).matches("(?s)\\s*[=\\]].*")
                          ? null
                          : shared.get(name);
                  if (other != null && other.strip().matches("(?s)" + TEXT + "(\\s+meta.*)?")) {
                    return Matcher.quoteReplacement(
                        other.strip().replaceFirst("(?s)\"\\s+meta.*", "\""));
                  }
                  if (other != null && seen.add(name)) {
                    gather(other, shared, seen, texts);
                  }
                  return word.group().startsWith("/") ? " " : "$0";
                }));
  }

  private void findOrigins(String text, String platform, Location at) {
    Matcher sql = NATIVE.matcher(text);
    if (sql.find()) {
      origins.add(
          new Workbook.Origin(
              "",
              null,
              sql.group(1).replace("\"\"", "\"").replaceAll("#\\((lf|cr|tab|cr,lf)\\)", " "),
              at));
      if (text.substring(sql.end()).stripLeading().startsWith("&")) {
        unknownSteps.add("SQL that is put together from parts");
      }
      return;
    }
    List<String> path = new ArrayList<>();
    for (Matcher step = STEP_INTO.matcher(text); step.find(); ) {
      String keys = step.group(1);
      boolean last = !key(keys, "Item").isEmpty() || key(keys, "Kind").matches("Table|View");
      if (key(keys, "Kind").equals("Database")) {
        path.clear();
      }
      List<String> parts =
          Stream.concat(
                  path.stream(),
                  Stream.of("Catalog", "Schema", "Item", "Name").map(name -> key(keys, name)))
              .filter(part -> !part.isEmpty())
              .toList();
      if (last) {
        origins.add(
            new Workbook.Origin(
                "origin " + origins.size(),
                TableSpelling.of(
                    platform, parts.subList(Math.max(0, parts.size() - 3), parts.size())),
                "",
                at));
      } else {
        path = new ArrayList<>(parts);
      }
    }
  }

  private static String key(String keys, String name) {
    Matcher value = Pattern.compile("\\b" + name + "\\s*=\\s*" + TEXT).matcher(keys);
    return value.find() ? value.group(1) : "";
  }

  /** The text up to the bracket that closes a call. */
  private static String arguments(String text, int from) {
    int depth = 1;
    boolean quoted = false;
    int end = from;
    for (; end < text.length() && depth > 0; end++) {
      char next = text.charAt(end);
      quoted ^= next == '"';
      depth += quoted ? 0 : next == '(' ? 1 : next == ')' ? -1 : 0;
    }
    return text.substring(from, end);
  }

  private void step(String function, String arguments) {
    List<String> read =
        FIELD
            .matcher(arguments)
            .results()
            .map(field -> field.group(field.group(1) == null ? 2 : 1))
            .filter(name -> !name.equals("Data"))
            .flatMap(name -> sources(name).stream())
            .toList();
    switch (function) {
      case "RenameColumns" ->
          PAIR.matcher(arguments)
              .results()
              .forEach(pair -> made.put(pair.group(2), sources(pair.group(1))));
      case "AddColumn" ->
          Pattern.compile(",\\s*" + TEXT)
              .matcher(arguments)
              .results()
              .limit(1)
              .forEach(name -> made.put(name.group(1), read));
      case "SelectRows" -> read.forEach(name -> choosing.add(new Column("", name)));
      default -> {
        if (!HARMLESS.contains(function)) {
          unknownSteps.add("Table." + function);
        }
      }
    }
  }

  /** The columns of its tables that a column of the result is made from. */
  List<String> sources(String column) {
    return made.getOrDefault(column, List.of(column));
  }

  /** Why it may use more than is known, or "". */
  String doubt() {
    if (fromDatabase && origins.isEmpty()) {
      return "its query does not show which table it reads";
    }
    return origins.isEmpty() || unknownSteps.isEmpty()
        ? ""
        : "its query has steps that are not followed: " + String.join(", ", unknownSteps);
  }
}
