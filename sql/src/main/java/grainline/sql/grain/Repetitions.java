package grainline.sql.grain;

import grainline.core.Span;
import java.util.List;

/** What a query does that can be judged only beside the rest of its project. */
public record Repetitions(
    List<Multiplier> multipliers,
    List<Repetitions.Joined> joined,
    List<Repetitions.Inherited> inherited) {
  /**
   * How a join reads the table on its right.
   *
   * @param matched the table's columns that it equates
   * @param bounded those, and the others that its condition or an earlier filter tests
   * @param reduced the query first groups or dedupes the table to one row for each match
   */
  public record Joined(
      String table, List<String> matched, List<String> bounded, boolean reduced, Span span) {}

  /** A sum of a column that its table already repeats. */
  public record Inherited(String table, String column, Span span) {}
}
