package grainline.sql.diff;

import grainline.core.Direction;
import grainline.sql.plan.BoundQuery;
import grainline.sql.step.Step;
import java.util.List;

/**
 * What an edit does to a query, step by step. It explains and gives direction. Only equal
 * fingerprints prove that nothing changed: see {@link Difference}.
 *
 * @param joins the joins that both queries have, edited or not, with their sides in the same places
 */
public record PlanDiff(
    List<RowChange> rows, List<ColumnChange> columns, List<PlanDiff.KeptJoin> joins) {
  public static final PlanDiff NONE = new PlanDiff(List.of(), List.of(), List.of());

  /** One join in both queries. */
  public record KeptJoin(Step.Join before, Step.Join after) {}

  public static PlanDiff between(
      BoundQuery before, Inputs beforeInputs, BoundQuery after, Inputs afterInputs) {
    Origins origins = new Origins(after.dialect());
    return new PlanDiffer(
            new Alignment(
                new StepIndex(before, beforeInputs, origins),
                new StepIndex(after, afterInputs, origins)))
        .diff();
  }

  /** What all the changes together can do to the number of rows. */
  public Direction direction() {
    return rows.stream().map(RowChange::direction).reduce(Direction.NONE, Direction::and);
  }

  /** The changes to rows that are of one kind. */
  public <T extends RowChange> List<T> rows(Class<T> kind) {
    return rows.stream().filter(kind::isInstance).map(kind::cast).toList();
  }

  /** The changes to columns that are of one kind. */
  public <T extends ColumnChange> List<T> columns(Class<T> kind) {
    return columns.stream().filter(kind::isInstance).map(kind::cast).toList();
  }
}
