package grainline.warehouse.connect;

import grainline.sql.text.Dialect;
import grainline.sql.write.Quoting;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;

/** A kind of warehouse, as a short table of differences. */
public enum Engine {
  DUCKDB("duckdb", Dialect.DUCKDB, ""),
  SQLITE("sqlite", Dialect.ANSI, ""),
  POSTGRES("postgresql", Dialect.POSTGRES, ""),
  TRINO("trino", Dialect.TRINO, "io.trino:trino-jdbc:484"),
  SNOWFLAKE("snowflake", Dialect.SNOWFLAKE, "net.snowflake:snowflake-jdbc:4.4.1"),
  BIGQUERY(
      "bigquery", Dialect.BIGQUERY, "com.google.cloud:google-cloud-bigquery-jdbc:1.6.0:jar:all"),
  REDSHIFT("redshift", Dialect.REDSHIFT, "com.amazon.redshift:redshift-jdbc42:2.3.0"),
  DATABRICKS("databricks", Dialect.DATABRICKS, "com.databricks:databricks-jdbc:3.4.5");

  private final String scheme;
  private final Dialect dialect;
  private final String artifact;

  Engine(String scheme, Dialect dialect, String artifact) {
    this.scheme = scheme;
    this.dialect = dialect;
    this.artifact = artifact;
  }

  /** The engine of a dbt adapter or a URL scheme. */
  public static Optional<Engine> named(String name) {
    return Arrays.stream(values())
        .filter(e -> e.label().equalsIgnoreCase(name) || e.scheme.equalsIgnoreCase(name))
        .findFirst();
  }

  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }

  String scheme() {
    return scheme;
  }

  public Dialect dialect() {
    return dialect;
  }

  /** The Maven coordinates of its driver, or "" if Grainline comes with it. */
  public String artifact() {
    return artifact;
  }

  /** Whether it runs inside this process, on files. */
  public boolean isLocal() {
    return this == DUCKDB || this == SQLITE;
  }

  /** Whether reading rows costs money, so that none are read until a person asks. */
  public boolean isMetered() {
    return this == SNOWFLAKE || this == BIGQUERY || this == REDSHIFT || this == DATABRICKS;
  }

  /** Whether one connection can read several databases. */
  public boolean spansDatabases() {
    return this == TRINO || this == SNOWFLAKE || this == BIGQUERY || this == DATABRICKS;
  }

  /** Any name as one identifier. */
  public String quote(String name) {
    // SQLite reads a double-quoted name that it does not know as a string, so it gets backticks.
    return Quoting.identifier(name, this == SQLITE ? Dialect.SPARK : dialect);
  }

  /** Any text as one string. */
  public String literal(String text) {
    return Quoting.string(text, dialect);
  }

  /** The aggregate that estimates a distinct count, if there is one. */
  public Optional<String> estimateDistinct(String column) {
    return switch (this) {
      case DUCKDB, SNOWFLAKE, BIGQUERY, DATABRICKS ->
          Optional.of("approx_count_distinct(" + column + ")");
      case TRINO -> Optional.of("approx_distinct(" + column + ")");
      case REDSHIFT -> Optional.of("approximate count(distinct " + column + ")");
      case POSTGRES, SQLITE -> Optional.empty();
    };
  }

  /** A FROM item with about {@code rows} of a table's {@code total} rows. */
  public String sample(String table, long rows, long total) {
    String percent = String.format(Locale.ROOT, "%.6f", Math.max(0.000001, 100.0 * rows / total));
    return switch (this) {
      case POSTGRES, TRINO, SNOWFLAKE -> table + " tablesample system (" + percent + ")";
      case DUCKDB, BIGQUERY -> table + " tablesample system (" + percent + " percent)";
      case DATABRICKS -> table + " tablesample (" + percent + " percent)";
      case SQLITE, REDSHIFT -> "(select * from " + table + " limit " + rows + ") as sampled";
    };
  }
}
