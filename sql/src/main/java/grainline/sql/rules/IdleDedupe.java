package grainline.sql.rules;

import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Direction;
import grainline.core.Severity;
import grainline.core.Strength;
import grainline.sql.grain.Observation;
import grainline.sql.plan.Plan;
import grainline.sql.plan.Plans;
import grainline.sql.plan.Scalar;
import grainline.sql.step.Step;
import java.util.List;
import java.util.Objects;

/**
 * A dedupe's partition is already a key of its rows, so each row is the first of its own.
 *
 * <pre>from sales qualify row_number() over (partition by sale_id order by sold_at desc) = 1</pre>
 *
 * Partition by what should be unique afterwards, or remove the dedupe.
 */
final class IdleDedupe {
  private IdleDedupe() {}

  /**
   * A dedupe that repeats an earlier one, follows a join or prefers no row to another only guards
   * against copies. One that chooses among the rows of a tested key contradicts the test.
   */
  private static boolean isGuard(Step.Grouping group, Observation.OneRowEach known) {
    return known.strength() == Strength.PROVED
        || Plans.reachable(group.plan()).stream()
            .anyMatch(plan -> plan instanceof Plan.Join || plan instanceof Plan.SetOperation)
        || Objects.requireNonNull(group.pick()).order().stream()
            .allMatch(value -> value instanceof Scalar.Constant || group.keys().contains(value));
  }

  static void check(Inspection in, List<Diagnostic> found) {
    for (Step.Grouping group : in.picks()) {
      Observation.OneRowEach known = in.oneRowEach(group.span());
      if (known != null && !group.keys().isEmpty()) {
        found.add(
            Diagnostic.finding(
                    Code.IDLE_DEDUPE,
                    Code.IDLE_DEDUPE,
                    isGuard(group, known) ? Severity.NOTE : Severity.WARNING,
                    "the dedupe removes nothing, because there is already one row per "
                        + in.printer.list(group.keys()),
                    group.span(),
                    "1 on every row (" + known.strength().label() + ": " + known.reason() + ")",
                    List.of(),
                    "partition by what should be unique afterwards, or remove the dedupe")
                .moving(Direction.MORE));
      }
    }
  }
}
