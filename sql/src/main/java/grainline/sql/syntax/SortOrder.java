package grainline.sql.syntax;

import grainline.sql.text.Dialect;

/**
 * How a sort key sorts.
 *
 * @param using the operator of PostgreSQL's {@code USING >}, or ""
 */
public record SortOrder(boolean descending, SortOrder.Nulls nulls, String using) {
  public static final SortOrder ASCENDING = new SortOrder(false, Nulls.DEFAULT, "");

  /** Where NULLs go. */
  public enum Nulls {
    DEFAULT,
    FIRST,
    LAST
  }

  /** Where a dialect puts NULLs under this order. It is DEFAULT only if that is not known. */
  public Nulls nullsIn(Dialect dialect) {
    if (nulls != Nulls.DEFAULT || !using.isEmpty()) {
      return nulls;
    }
    return switch (dialect) {
      case DUCKDB, TRINO, ATHENA -> Nulls.LAST;
      case POSTGRES, REDSHIFT, SNOWFLAKE -> descending ? Nulls.FIRST : Nulls.LAST;
      case BIGQUERY, SPARK, DATABRICKS -> descending ? Nulls.LAST : Nulls.FIRST;
      case ANSI -> Nulls.DEFAULT;
    };
  }

  /** The same without a NULLS FIRST or LAST that only repeats the dialect's default. */
  public SortOrder withoutDefaults(Dialect dialect) {
    SortOrder plain = new SortOrder(descending, Nulls.DEFAULT, using);
    return plain.nullsIn(dialect) == nulls ? plain : this;
  }

  /** Its words, such as {@code desc nulls last}, or "". */
  public String sql() {
    String order = !using.isEmpty() ? "using " + using : descending ? "desc" : "";
    return switch (nulls) {
      case DEFAULT -> order;
      case FIRST -> (order + " nulls first").strip();
      case LAST -> (order + " nulls last").strip();
    };
  }
}
