package grainline.sql.grain;

import grainline.core.Span;
import java.util.List;

/**
 * A join that can give a row of its left side several times, where no later step undoes that.
 * Whether it is a bug depends on what the author meant, which the query alone seldom says.
 *
 * @param label what the query calls the right side
 * @param matched the columns of the right side that the join equates
 * @param missing the rest of the right side's key, if the join matches on a part of it, or else its
 *     date
 * @param madeAt the grouping or dedupe of this query that made that key, or {@link Span#NONE}
 * @param distinct that step is a DISTINCT, which lists pairs and computes nothing for them
 * @param table the id of the table that the right side only filters and renames, or ""
 * @param used the columns of that table that are filtered, joined on, or read after the join
 * @param leftColumns the names of the left side's columns
 * @param skipped the columns that both sides have, and that the query's other joins match on but
 *     this one does not
 * @param counted the copies do not reach the result, but a count of rows includes them
 * @param varying the outputs that can differ between the copies; {@code *} stands for those whose
 *     names are not known
 */
public record Multiplier(
    Span span,
    String label,
    Multiplier.Form form,
    Observation.Cause cause,
    List<String> matched,
    List<Multiplier.Missing> missing,
    Span madeAt,
    boolean distinct,
    String table,
    List<String> used,
    List<String> leftColumns,
    List<String> skipped,
    boolean counted,
    List<String> varying) {
  /** How the join finds its rows. */
  public enum Form {
    /** By equalities alone. */
    EQUALITY,
    /** By equalities, in rows that an earlier join with no equality has repeated. */
    REPEATED_INPUT,
    /** It takes each element of an array. */
    ARRAY,
    /** By a range, or by any other condition. */
    OTHER
  }

  /**
   * A column of the right side's key that the join leaves out.
   *
   * @param namesake the left side has a column of that name, which the matched ones do not
   *     determine
   * @param stated a test or a constraint names it in a key, and each matched column too. A column
   *     outside the key might determine it.
   * @param period it is a date or a longer period
   * @param read the query uses it in the join's condition or later
   */
  public record Missing(
      String name, boolean namesake, boolean stated, boolean period, boolean read) {}

  /** Whether the copies of a row agree on all these columns of the result. */
  public boolean repeats(List<String> columns, List<String> outputs) {
    return !counted
        && columns.stream()
            .noneMatch(column -> varying.contains(outputs.contains(column) ? column : "*"));
  }
}
