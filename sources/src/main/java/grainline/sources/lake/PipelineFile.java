package grainline.sources.lake;

import grainline.graph.query.NearMisses;
import grainline.io.yaml.Yaml;
import grainline.io.yaml.YamlException;
import grainline.warehouse.pipeline.Check;
import grainline.warehouse.pipeline.Feed;
import grainline.warehouse.pipeline.Pipeline;
import grainline.warehouse.pipeline.Stage;
import grainline.warehouse.sheet.Hints;
import grainline.warehouse.sheet.Sheet;
import grainline.warehouse.sheet.ValueType;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Parses a pipeline file. A fault is a {@link YamlException} with its line. */
public final class PipelineFile {
  private static final Pattern NAME = Pattern.compile("(?is).*(pipeline|checks).*\\.ya?ml");
  private static final Pattern TABLES = Pattern.compile("(?m)^[\"']?tables[\"']? *:");
  private static final Pattern OWN_KEY = Pattern.compile("\\b(file|checks)[\"']? *:");
  private static final Pattern COLUMN =
      Pattern.compile("(?i)(.+?)(?: +as +([\\p{L}_][\\p{L}\\p{N}_]*))?(,? +optional)?");
  private static final List<String> OF_FILES =
      Stream.concat(Stream.of("columns", "deduplicate", "max_rejected"), Hints.KEYS.stream())
          .toList();
  private static final List<String> OF_TABLE =
      Stream.concat(Stream.of("file", "sql", "checks", "description"), OF_FILES.stream()).toList();

  private PipelineFile() {}

  public static boolean hasName(String path) {
    return (path.endsWith("ml") || path.endsWith("ML"))
        && NAME.matcher(path).region(path.lastIndexOf('/') + 1, path.length()).matches()
        && !path.contains("dbt_packages/");
  }

  /** Other tools have files of these names too. */
  public static boolean isOne(String text) {
    return TABLES.matcher(text).find() && OWN_KEY.matcher(text).find();
  }

  public static Pipeline parse(String text) {
    Yaml.Document document = Yaml.document(text);
    for (Yaml.Duplicate twice : document.duplicates()) {
      throw new YamlException(twice.key() + " is written twice", twice.line());
    }
    Yaml root = document.root();
    requireKeys(root, List.of("from", "lake", "tables"));
    require(
        !root.get("tables").entries().isEmpty(),
        root.get("tables"),
        "tables maps each table's name to its settings");
    Map<String, Stage> stages = new LinkedHashMap<>();
    root.get("tables").entries().forEach((name, table) -> stages.put(name, stage(name, table)));
    Set<Stage> ordered = new LinkedHashSet<>();
    stages.values().forEach(stage -> order(stage, stages, new HashSet<>(), ordered));
    return new Pipeline(
        root.get("from").textOr("."), root.get("lake").textOr("lake"), List.copyOf(ordered));
  }

  private static void order(
      Stage stage, Map<String, Stage> stages, Set<String> started, Set<Stage> ordered) {
    if (ordered.contains(stage)) {
      return;
    }
    if (!started.add(stage.name())) {
      throw new YamlException(stage.name() + " is made from itself", stage.sqlLine());
    }
    for (String name : stage.reads()) {
      order(loaded(name, stages, stage.sqlLine()), stages, started, ordered);
    }
    for (Check check : stage.checks()) {
      if (stage.loads() && !check.to().isEmpty()) {
        loaded(check.to(), stages, check.line());
      }
    }
    ordered.add(stage);
  }

  private static Stage loaded(String name, Map<String, Stage> stages, int line) {
    Stage stage = stages.get(name);
    if (stage == null || !stage.loads()) {
      throw new YamlException("this pipeline makes no table " + name, line);
    }
    return stage;
  }

  private static Stage stage(String name, Yaml table) {
    requireKeys(table, OF_TABLE);
    Yaml sql = table.get("sql");
    boolean files = table.has("file");
    require(
        !(files || table.has("sql")) || name.matches("[a-z_][a-z0-9_]*"),
        table,
        "the name " + name + " may have only small letters, digits and underscores");
    require(
        files || OF_FILES.stream().noneMatch(table::has),
        table,
        name + " has settings for a file, but no `file`");
    require(!table.has("sql") || !sql.text().isBlank(), sql, "sql is one query");
    require(
        !table.get("checks").isMap() && !table.get("checks").isScalar(),
        table.get("checks"),
        "checks is a list, as in `- unique: id`");
    String query = sql.text().replaceFirst("[;\\s]+$", "");
    return new Stage(
        name,
        table.get("description").text(),
        table.line(),
        files ? feed(table) : null,
        query,
        sql.line() + (sql.text().contains("\n") ? 1 : 0),
        reads(query),
        checks(table.get("checks"), files || !query.isEmpty()));
  }

  /** Results are kept by a check's name, so a namesake that passed would hide one that failed. */
  private static List<Check> checks(Yaml list, boolean loaded) {
    Map<String, Check> named = new LinkedHashMap<>();
    for (Yaml item : list.items()) {
      for (Check check : CheckEntry.read(item, loaded)) {
        Check earlier = named.putIfAbsent(check.name(), check);
        if (earlier != null) {
          throw new YamlException(
              "line %d checks %s too. Keep one, or tell them apart with `where`"
                  .formatted(earlier.line(), check.name()),
              check.line());
        }
      }
    }
    return List.copyOf(named.values());
  }

  /** Found in the text, so that SQL which only Spark can parse is still run in the right order. */
  private static List<String> reads(String sql) {
    return Pattern.compile(
            "(?is)'(?:\\\\.|[^'\\\\])*+'|--[^\\n]*|/\\*.*?\\*/|(?<![\\w.])`?silver`?\\s*\\.\\s*`?(\\w+)")
        .matcher(sql)
        .results()
        .filter(found -> found.group(1) != null)
        .map(found -> found.group(1).toLowerCase(Locale.ROOT))
        .distinct()
        .toList();
  }

  private static Feed feed(Yaml table) {
    require(
        !table.get("file").text().isBlank(),
        table.get("file"),
        "file is one name, or a pattern such as orders-*.csv");
    require(
        table.get("columns").isMap() || table.get("columns").isNull(),
        table.get("columns"),
        "columns maps each heading to its type");
    List<Feed.Column> columns = new ArrayList<>();
    for (Map.Entry<String, Yaml> entry : table.get("columns").entries().entrySet()) {
      Feed.Column column = column(entry.getKey(), entry.getValue());
      require(
          !Feed.ADDED.contains(column.heading())
              && !Feed.ADDED.contains(column.name())
              && !column.heading().equals("_reason"),
          entry.getValue(),
          entry.getKey() + " has a name that a load keeps for itself");
      require(
          columns.stream()
              .noneMatch(
                  other ->
                      other.heading().equals(column.heading())
                          || (!column.name().isEmpty() && other.name().equals(column.name()))),
          entry.getValue(),
          "two columns have the name of " + entry.getKey());
      columns.add(column);
    }
    List<String> key = table.get("deduplicate").texts();
    for (String name : key) {
      require(
          columns.stream().anyMatch(column -> column.name().equals(name)),
          table.get("deduplicate"),
          "deduplicate lists columns by their names in silver, and there is no " + name);
    }
    String most = table.get("max_rejected").textOr("-1");
    require(
        !table.has("max_rejected") || most.matches("\\d{1,18}"),
        table.get("max_rejected"),
        "max_rejected is a number of rows");
    try {
      return new Feed(
          table.get("file").text(),
          Hints.of(setting -> words(table.get(setting))),
          columns,
          key,
          Long.parseLong(most));
    } catch (IllegalArgumentException e) {
      throw new YamlException(String.valueOf(e.getMessage()), table.line());
    }
  }

  private static Feed.Column column(String heading, Yaml value) {
    Matcher parts = COLUMN.matcher(value.text().replaceAll("\\h", " ").strip());
    String rule =
        heading
            + " needs a type, as in `text` or `date as ordered_on`. The types are "
            + ValueType.NAMES
            + ", and `skip` leaves a column out";
    require(parts.matches(), value, rule);
    boolean skipped = parts.group(1).equals("skip");
    ValueType type =
        ValueType.named(skipped ? "text" : parts.group(1))
            .orElseThrow(() -> new YamlException(rule, value.line()));
    String name = Sheet.name(heading);
    return new Feed.Column(
        name,
        type,
        skipped ? "" : Objects.requireNonNullElse(parts.group(2), name).toLowerCase(Locale.ROOT),
        parts.group(3) != null,
        value.line());
  }

  /** A setting's scalars as they are written, where a bare NULL is that word. */
  public static List<String> words(Yaml value) {
    return value.isList()
        ? value.items().stream().map(item -> item.textOr("NULL")).toList()
        : value.texts();
  }

  static void requireKeys(Yaml map, List<String> keys) {
    require(map.isMap(), map, "a mapping is expected here, with keys such as " + keys.getFirst());
    map.entries()
        .forEach(
            (key, value) -> {
              if (!keys.contains(key)) {
                List<String> near = NearMisses.of(key, keys, 1);
                throw new YamlException(
                    "unknown key "
                        + key
                        + ". Write "
                        + String.join(" or ", near.isEmpty() ? keys : near),
                    value.line());
              }
            });
  }

  static void require(boolean holds, Yaml at, String rule) {
    if (!holds) {
      throw new YamlException(rule, at.line());
    }
  }
}
