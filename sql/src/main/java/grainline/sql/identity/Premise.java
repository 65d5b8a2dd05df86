package grainline.sql.identity;

/**
 * Something that a presumed grain rests on.
 *
 * @param subject the column, table or join that it is about, or ""
 */
public record Premise(Premise.Kind kind, String subject) {
  /** What is presumed. */
  public enum Kind {
    /** A surrogate key that the model builds is unique. */
    SURROGATE,
    /** Its columns stand for the values that a unique key is computed from. */
    FORMULA,
    /** The columns in a {@code unique_key} setting that no run enforces are unique. */
    SETTING,
    /** A column that is named like a table's key is one. */
    NAME,
    /** A table that it reads has the grain that is presumed for it. */
    UPSTREAM,
    /** A join finds one row at most. */
    JOIN,
    /** The other columns of a key only describe these. */
    ATTRIBUTES,
    /** The arms of a union share no key. */
    UNION,
    /** No two rows tie for the first rank or the latest time. */
    TIES,
    /** No run adds a key that an earlier run has stored. */
    RUNS
  }
}
