package grainline.diff.rules;

import grainline.core.Span;
import grainline.sql.diff.RowChange;
import grainline.sql.plan.Plan;
import grainline.sql.plan.Scalar;
import grainline.sql.plan.Scalars;
import grainline.sql.step.Step;
import java.util.List;
import java.util.Set;

/**
 * Tells a grouping that gives more rows from one that only lists more attributes of the same rows.
 */
final class Widening {
  private Widening() {}

  /**
   * Whether the old query shows that there are now more rows: it took the trouble to remove
   * duplicates that now stay, or it aggregated a column that is now a key.
   */
  static boolean isSure(EditedQuery query, RowChange.GroupingChanged change) {
    Step.Grouping before = change.before();
    Step.Grouping after = change.after();
    if (before == null || after == null) {
      return before != null && !before.keys().isEmpty();
    }
    boolean letsTiesIn =
        before.form() == Step.Grouping.Form.FIRST_ROW
            && after.form() == Step.Grouping.Form.FIRST_RANK;
    return letsTiesIn
        || (!change.gained().isEmpty()
            && ((before.pick() != null && after.pick() != null)
                || !formerAggregates(query, change).isEmpty()));
  }

  /** The new keys of a grouping that the old one aggregated, and so knew to vary within a group. */
  static List<Scalar> formerAggregates(EditedQuery query, RowChange.GroupingChanged change) {
    List<Scalar> aggregated =
        change.gone().stream()
            .flatMap(step -> Scalars.assignments(step.plan()).stream())
            .map(Plan.Assignment::value)
            .filter(
                value ->
                    value instanceof Scalar.Aggregate call
                        && !call.span().equals(Span.NONE)
                        && Set.of("min", "max", "any_value", "arbitrary", "max_by", "min_by")
                            .contains(call.name()))
            .map(call -> query.old.resolve(Scalars.children(call).getFirst()))
            .toList();
    return change.gained().stream()
        .filter(
            key ->
                aggregated.stream().anyMatch(value -> query.isSame(value, query.now.resolve(key))))
        .toList();
  }
}
