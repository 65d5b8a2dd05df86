package grainline.warehouse.connect;

import static grainline.sql.write.SqlBuilder.STAR;
import static grainline.sql.write.SqlBuilder.select;

import grainline.core.Span;
import grainline.sql.syntax.From;
import grainline.sql.text.Dialect;
import grainline.sql.write.Quoting;
import grainline.sql.write.Unparser;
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

  public Unparser unparser() {
    return this == SQLITE ? Unparser.SQLITE : Unparser.of(dialect);
  }

  /** Any name as one identifier. */
  public String quote(String name) {
    return unparser().identifier(name);
  }

  /** Any text as one string. */
  public String literal(String text) {
    return Quoting.string(text, dialect);
  }

  /** A FROM item with about {@code rows} of a table's {@code total} rows. */
  public From sample(From table, long rows, long total) {
    String percent = String.format(Locale.ROOT, "%.6f", Math.max(0.000001, 100.0 * rows / total));
    return switch (this) {
      case POSTGRES, TRINO, SNOWFLAKE ->
          new From.Sampled(table, "tablesample system (" + percent + ")", Span.NONE);
      case DUCKDB, BIGQUERY ->
          new From.Sampled(table, "tablesample system (" + percent + " percent)", Span.NONE);
      case DATABRICKS ->
          new From.Sampled(table, "tablesample (" + percent + " percent)", Span.NONE);
      case SQLITE, REDSHIFT -> select(STAR).from(table).limit(rows).as("sampled");
    };
  }
}
