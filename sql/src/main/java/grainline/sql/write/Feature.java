package grainline.sql.write;

import static grainline.sql.text.Dialect.ATHENA;
import static grainline.sql.text.Dialect.BIGQUERY;
import static grainline.sql.text.Dialect.DATABRICKS;
import static grainline.sql.text.Dialect.DUCKDB;
import static grainline.sql.text.Dialect.POSTGRES;
import static grainline.sql.text.Dialect.REDSHIFT;
import static grainline.sql.text.Dialect.SNOWFLAKE;
import static grainline.sql.text.Dialect.SPARK;
import static grainline.sql.text.Dialect.TRINO;

import grainline.sql.text.Dialect;
import java.util.Set;

/** Syntax that only some dialects have. ANSI stands for an engine that is not known. */
public enum Feature {
  QUALIFY("QUALIFY", SNOWFLAKE, BIGQUERY, REDSHIFT, DUCKDB, DATABRICKS),
  FILTER("FILTER on this aggregate", POSTGRES, DUCKDB, DATABRICKS, SPARK, TRINO, ATHENA),
  DISTINCT_ON("DISTINCT ON", POSTGRES, DUCKDB),
  AS_STRUCT("SELECT AS STRUCT", BIGQUERY),
  GROUP_BY_ALL("GROUP BY ALL", SNOWFLAKE, BIGQUERY, REDSHIFT, DUCKDB, DATABRICKS, SPARK),
  BY_NAME("a set operation by name", SNOWFLAKE, BIGQUERY, DUCKDB),
  VALUES("VALUES as a query", SNOWFLAKE, POSTGRES, DUCKDB, DATABRICKS, SPARK, TRINO, ATHENA),
  OFFSET_ALONE(
      "OFFSET without LIMIT",
      SNOWFLAKE,
      POSTGRES,
      REDSHIFT,
      DUCKDB,
      DATABRICKS,
      SPARK,
      TRINO,
      ATHENA),
  LIMIT_PERCENT("a LIMIT in percent", DUCKDB),
  LIMIT_WITH_TIES("a LIMIT with ties", POSTGRES, TRINO, ATHENA),
  STAR_EXCLUDE(
      "a star that leaves columns out", SNOWFLAKE, BIGQUERY, REDSHIFT, DUCKDB, DATABRICKS, SPARK),
  STAR_REPLACE("a star with REPLACE", SNOWFLAKE, BIGQUERY, DUCKDB),
  STAR_RENAME("a star with RENAME", SNOWFLAKE, DUCKDB),
  STAR_PATTERN("a star with a pattern", SNOWFLAKE),
  SAFE_CAST(
      "a cast that gives NULL on failure",
      SNOWFLAKE,
      BIGQUERY,
      REDSHIFT,
      DUCKDB,
      DATABRICKS,
      SPARK,
      TRINO,
      ATHENA),
  STRUCT("a struct with named fields", SNOWFLAKE, BIGQUERY, DUCKDB, DATABRICKS, SPARK),
  NULL_TREATMENT(
      "IGNORE NULLS or RESPECT NULLS",
      SNOWFLAKE,
      BIGQUERY,
      REDSHIFT,
      DUCKDB,
      DATABRICKS,
      SPARK,
      TRINO,
      ATHENA),
  SEMI_JOIN("a semi or anti join", DUCKDB, DATABRICKS, SPARK),
  ASOF_JOIN("an as-of join", DUCKDB),
  MATCH_CONDITION("MATCH_CONDITION", SNOWFLAKE),
  POSITIONAL_JOIN("a positional join", DUCKDB),
  WITH_OFFSET("WITH OFFSET", BIGQUERY),
  WITH_ORDINALITY("WITH ORDINALITY", POSTGRES, DUCKDB, TRINO, ATHENA),
  PIVOT("PIVOT or UNPIVOT", SNOWFLAKE, BIGQUERY, REDSHIFT, DUCKDB, DATABRICKS, SPARK),
  FILE_AS_TABLE("a path as a table", DUCKDB);

  final String words;

  @SuppressWarnings("ImmutableEnumChecker") // Set.of gives an immutable set.
  private final Set<Dialect> dialects;

  Feature(String words, Dialect... dialects) {
    this.words = words;
    this.dialects = Set.of(dialects);
  }

  public boolean isIn(Dialect dialect) {
    return dialect == Dialect.ANSI || dialects.contains(dialect);
  }
}
