package grainline.sql.diff;

import grainline.core.Direction;
import grainline.sql.plan.BoundQuery;
import grainline.sql.plan.Column;
import grainline.sql.plan.Plan;
import grainline.sql.plan.Plans;
import grainline.sql.plan.Scalar;
import grainline.sql.plan.Scalars;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/**
 * An expression that is not understood may read any column in its scope. Fingerprints leave out
 * what nothing is seen to read, so equal ones prove nothing about an edit there.
 */
public final class HiddenReads {
  private HiddenReads() {}

  /**
   * Whether an edit alters a column, or the rows of a look-up, that such an expression could read.
   */
  public static boolean mayDiffer(
      BoundQuery before, Inputs beforeInputs, BoundQuery after, Inputs afterInputs) {
    if (before.gaps().isEmpty() || after.gaps().isEmpty()) {
      return false;
    }
    Origins origins = new Origins(after.dialect());
    Map<String, Set<Scalar>> was = inScope(new StepIndex(before, beforeInputs, origins));
    Map<String, Set<Scalar>> is = inScope(new StepIndex(after, afterInputs, origins));
    return was.entrySet().stream()
            .anyMatch(
                column ->
                    !is.getOrDefault(column.getKey(), column.getValue())
                        .containsAll(column.getValue()))
        || (!was.isEmpty()
            && PlanDiff.between(before, beforeInputs, after, afterInputs).rows().stream()
                .anyMatch(HiddenReads::altersLookUp));
  }

  /**
   * A new look-up alters no column that was there. A change that moves rows shows in the
   * fingerprint.
   */
  private static boolean altersLookUp(RowChange change) {
    return !(change instanceof RowChange.JoinAdded || change instanceof RowChange.Unexplained)
        && (change.direction() == Direction.NONE || change instanceof RowChange.ValueReplaced);
  }

  /** The meanings of the columns that some expression which is not understood can name. */
  private static Map<String, Set<Scalar>> inScope(StepIndex side) {
    Map<String, Set<Scalar>> columns = new HashMap<>();
    for (Plan plan : side.definitions.plans()) {
      if (Scalars.of(plan).stream()
          .anyMatch(
              scalar ->
                  Scalars.any(
                      scalar,
                      part -> part instanceof Scalar.Apply gap && gap.is(Scalar.Apply.OPAQUE)))) {
        for (Column column :
            plan.inputs().stream().flatMap(input -> Plans.columns(input).stream()).toList()) {
          columns
              .computeIfAbsent(column.name(), name -> new HashSet<>())
              .add(side.meaning(new Scalar.Ref(column)));
        }
      }
    }
    return columns;
  }
}
