package grainline.sql.rules;

import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Direction;
import grainline.core.Intent;
import grainline.core.Severity;
import grainline.core.Strength;
import grainline.sql.plan.BoundQuery;
import grainline.sql.plan.Plan;
import grainline.sql.plan.Plans;
import grainline.sql.plan.Scalars;
import grainline.sql.step.Step;
import grainline.sql.step.StepText;
import grainline.sql.syntax.From;
import java.util.List;

/**
 * A constant condition leaves the whole result without rows, though it selects a table's columns.
 * An empty table of typed NULLs, and an empty arm of a union, are meant.
 *
 * <pre>select book_id, price from books where false</pre>
 *
 * Remove the condition, or disable the model.
 */
final class EmptyResult {
  private EmptyResult() {}

  static void check(Inspection in, List<Diagnostic> found) {
    for (Step step : in.steps) {
      if (step instanceof Step.Filter filter
          && Scalars.columns(filter.condition()).isEmpty()
          && in.simplifier.isNeverTrue(filter.condition())
          && empties(in, filter.plan())
          && selectsFromTable(in)) {
        found.add(
            Diagnostic.finding(
                    Code.EMPTY_RESULT,
                    Code.EMPTY_RESULT,
                    Severity.ERROR,
                    "the result has no rows, because "
                        + in.printer.print(filter.condition())
                        + " is never true",
                    filter.span(),
                    "no row passes",
                    List.of(),
                    "remove the condition, or disable the model")
                .against(
                    List.of(
                        Intent.inQuery(
                            filter.span(),
                            Strength.PROVED,
                            "the query selects values from " + StepText.subject(filter.plan()))))
                .moving(Direction.FEWER));
      }
    }
  }

  private static boolean selectsFromTable(Inspection in) {
    return !in.query.rests().isEmpty()
        || in
            .definitions
            .sources(in.query.outputs().stream().map(BoundQuery.Output::column).toList())
            .stream()
            .map(in.definitions::of)
            .anyMatch(definition -> definition != null && definition.plan() instanceof Plan.Scan);
  }

  /** Whether the result has no rows if this operator has none. */
  static boolean empties(Inspection in, Plan empty) {
    return Plans.reachable(in.query.plan(), (plan, input) -> !needs(plan, input)).contains(empty);
  }

  @SuppressWarnings("ReferenceEquality") // A plan is a graph: it is compared by identity.
  private static boolean needs(Plan plan, Plan input) {
    return switch (plan) {
      case Plan.Join join ->
          (input == join.left() && join.kind() == From.Join.Kind.LEFT)
              || (join.kind() == From.Join.Kind.INNER
                  && (input == join.left() || input == join.right()));
      case Plan.Aggregate group ->
          input == group.input() && !group.keys().isEmpty() && group.sets().isEmpty();
      case Plan.SetOperation set -> false;
      case Plan.Opaque opaque -> false;
      default -> plan.inputs().size() == 1 && input == plan.inputs().getFirst();
    };
  }
}
