package grainline.sources.dbt.project;

import grainline.io.yaml.Yaml;
import grainline.jinja.value.None;
import grainline.jinja.value.Printer;
import grainline.sources.Secrets;
import grainline.sql.text.Dialect;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;

/**
 * What a project is rendered for.
 *
 * @param adapter the dbt adapter's type, or "default" if nothing says
 * @param fields what templates see as {@code target}, with symbols for the private ones
 */
public record Target(
    String name,
    String adapter,
    Dialect dialect,
    String database,
    String schema,
    Map<Object, Object> fields,
    Variables variables) {
  /** Stands for the database or schema of a target that no profile describes. */
  public static final String UNNAMED_DATABASE = "target_database";

  private static final String UNNAMED_SCHEMA = "target_schema";

  /** The fields that are a part of relations' names, or say how to read the SQL. */
  private static final Set<String> NAMING =
      Set.of("type", "database", "dbname", "project", "catalog", "schema", "dataset");

  static Target of(
      Profiles.Output output, YamlRenderer renderer, Variables variables, Supplier<String> guess) {
    Map<Object, Object> fields = new LinkedHashMap<>();
    String file = "memory";
    for (Map.Entry<String, Yaml> field : output.fields().entries().entrySet()) {
      String key = field.getKey();
      if (field.getValue().isScalar() && !Secrets.isName(key)) {
        Object rendered = renderer.value(field.getValue(), output.file());
        if (key.equals("path") && rendered != None.NONE) {
          file = variables.name(Printer.text(variables.fileOf(rendered, Target::databaseFile)));
        }
        fields.put(
            key,
            !NAMING.contains(key)
                ? variables.field(key, field.getValue(), rendered, output.file())
                : rendered == None.NONE ? rendered : variables.name(Printer.text(rendered)));
      }
    }
    String type = first(fields, "", "type");
    return of(output, type.isEmpty() ? guess.get() : type, file, fields, variables);
  }

  /** The name that DuckDB gives a path's database. The path may carry a token after a "?". */
  private static String databaseFile(String path) {
    return Paths.stem(
        path.replaceFirst("\\?.*", "")
            .replace(":memory:", "memory")
            .replaceFirst("^(md|motherduck):", ""));
  }

  private static Target of(
      Profiles.Output output,
      String adapter,
      String file,
      Map<Object, Object> fields,
      Variables variables) {
    String name = output.target();
    String profile = output.profile();
    boolean duckdb = adapter.equals("duckdb");
    String database =
        first(
            fields,
            adapter.equals("spark")
                ? ""
                : duckdb && fields.containsKey("type") ? file : UNNAMED_DATABASE,
            "database",
            "dbname",
            "project",
            "catalog");
    String schema = first(fields, duckdb ? "main" : UNNAMED_SCHEMA, "schema", "dataset");
    fields.putAll(
        new TreeMap<>(
            Map.of(
                "name",
                name,
                "target_name",
                name,
                "profile_name",
                profile,
                "type",
                adapter,
                "schema",
                schema,
                "database",
                database.isEmpty() ? None.NONE : database)));
    fields.putIfAbsent("threads", 1L);
    switch (adapter) {
      case "bigquery" ->
          fields.putAll(new TreeMap<>(Map.of("project", database, "dataset", schema)));
      case "postgres", "redshift" -> fields.put("dbname", database);
      case "databricks" -> fields.put("catalog", database);
      default -> {}
    }
    return new Target(
        name, adapter, dialect(adapter), database, schema, new TreeMap<>(fields), variables);
  }

  private static Dialect dialect(String adapter) {
    return switch (adapter) {
      case "glue", "fabricspark" -> Dialect.SPARK;
      case "materialize", "risingwave", "greenplum", "timescaledb", "alloydb" -> Dialect.POSTGRES;
      case "presto" -> Dialect.TRINO;
      default -> Dialect.named(adapter).orElse(Dialect.ANSI);
    };
  }

  private static String first(Map<Object, Object> fields, String fallback, String... keys) {
    for (String key : keys) {
      Object value = fields.get(key);
      if (value != null && value != None.NONE) {
        return Printer.text(value);
      }
    }
    return fallback;
  }

  /** The adapter names that dispatch tries, in order. */
  public List<String> prefixes() {
    return switch (adapter) {
      case "redshift", "materialize", "risingwave", "greenplum", "timescaledb", "alloydb" ->
          List.of(adapter, "postgres", "default");
      case "databricks", "glue", "fabricspark" -> List.of(adapter, "spark", "default");
      default -> List.of(adapter, "default");
    };
  }

  public String quote(String name) {
    String mark =
        dialect == Dialect.BIGQUERY || dialect == Dialect.DATABRICKS || dialect == Dialect.SPARK
            ? "`"
            : "\"";
    return mark + name + mark;
  }

  public boolean quotesByDefault() {
    return dialect != Dialect.SNOWFLAKE && dialect != Dialect.SPARK && dialect != Dialect.ANSI;
  }
}
