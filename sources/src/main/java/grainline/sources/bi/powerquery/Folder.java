package grainline.sources.bi.powerquery;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/**
 * A place in a connector's navigation: a server, a database, a schema, or at last a table.
 *
 * @param platform the kind of database, or "" if a data source name hides it
 * @param left how many more names lead to a table, or -1 if the place is not known
 */
record Folder(String platform, List<String> path, int left) implements Value {
  /** Connectors that start in one database, and those that start above it. */
  private static final Map<String, String> IN_DATABASE =
      Map.of(
          "Sql.Database", "sqlserver",
          "PostgreSQL.Database", "postgres",
          "AmazonRedshift.Database", "redshift",
          "MySQL.Database", "mysql",
          "Oracle.Database", "oracle",
          "Teradata.Database", "teradata",
          "DB2.Database", "db2");

  private static final Map<String, String> ON_SERVER =
      Map.of(
          "Sql.Databases", "sqlserver",
          "Snowflake.Databases", "snowflake",
          "GoogleBigQuery.Database", "bigquery",
          "GoogleBigQueryAad.Database", "bigquery",
          "Databricks.Catalogs", "databricks",
          "DatabricksMultiCloud.Catalogs", "databricks",
          "AmazonAthena.Databases", "athena",
          "StarburstAad.Contents", "trino",
          "StarburstPresto.Contents", "trino");

  /** Where a connector starts, if the function is one. */
  static Optional<Folder> connect(String function, Value first) {
    if (function.matches("(Odbc|OleDb)\\.(DataSource|Query)")) {
      return Optional.of(new Folder(driven(first.literal().orElse("")), List.of(), 3));
    }
    return Optional.ofNullable(IN_DATABASE.get(function))
        .map(platform -> new Folder(platform, List.of(), 2))
        .or(
            () ->
                Optional.ofNullable(ON_SERVER.get(function))
                    .map(platform -> new Folder(platform, List.of(), 3)));
  }

  /** The platform that a connection string's driver or provider names. */
  private static String driven(String connection) {
    String driver =
        connection
            .toLowerCase(Locale.ROOT)
            .replaceFirst("(?s)^(?:.*?\\b(?:driver|provider)\\s*=([^;]*))?.*", "$1")
            .replaceAll("sql server|sqloledb|msoledbsql|sqlncli", "sqlserver");
    return List.of(
            "sqlserver",
            "snowflake",
            "bigquery",
            "redshift",
            "postgres",
            "databricks",
            "spark",
            "athena",
            "trino",
            "duckdb",
            "mysql")
        .stream()
        .filter(driver::contains)
        .findFirst()
        .orElse("");
  }

  /** The place that a row such as {@code [Name = "MAIN", Kind = "Schema"]} leads to. */
  Folder enter(Value key) {
    if (left <= 0 || !(key instanceof Fields(Map<String, Value> keys))) {
      return lost();
    }
    List<String> longer = new ArrayList<>(path);
    for (String level : List.of("Catalog", "Schema", "Item", "Name")) {
      if (keys.containsKey(level)) {
        Optional<String> name = keys.get(level).literal();
        if (name.isEmpty()) {
          return lost();
        }
        longer.add(name.get());
      }
    }
    int rest =
        switch (keys.getOrDefault("Kind", Scalar.UNKNOWN).literal().orElse("")) {
          case "Table", "View" -> 0;
          case "Schema" -> 1;
          // Where a catalog has no schemas, as in Athena, the next row says that it is a table.
          case "Database" -> 2;
          case "" -> keys.containsKey("Item") ? 0 : left - (longer.size() - path.size());
          default -> -1;
        };
    return new Folder(platform, longer, rest);
  }

  private Folder lost() {
    return new Folder(platform, path, -1);
  }
}
