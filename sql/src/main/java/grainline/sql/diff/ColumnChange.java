package grainline.sql.diff;

import grainline.sql.plan.BoundQuery;
import grainline.sql.step.Step;
import java.util.List;

/** One edit to a query's columns. */
public sealed interface ColumnChange {
  /** A column that only the new query names. */
  record Added(BoundQuery.Output after) implements ColumnChange {}

  /** A column that only the old query names. */
  record Removed(BoundQuery.Output before) implements ColumnChange {}

  /** A column of another type, where both are known. */
  record Retyped(BoundQuery.Output before, BoundQuery.Output after) implements ColumnChange {}

  /**
   * The innermost expression that is written differently.
   *
   * @param outputs the columns of the result that are computed from it
   */
  record Recomputed(Step.Value before, Step.Value after, List<String> outputs)
      implements ColumnChange {}
}
