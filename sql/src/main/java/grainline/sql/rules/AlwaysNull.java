package grainline.sql.rules;

import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Direction;
import grainline.core.Intent;
import grainline.core.Severity;
import grainline.core.Span;
import grainline.core.Strength;
import grainline.sql.plan.Column;
import grainline.sql.plan.Plans;
import grainline.sql.plan.Scalar;
import grainline.sql.plan.Scalars;
import grainline.sql.step.Step;
import grainline.sql.step.Steps;
import grainline.sql.syntax.From;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * WHERE keeps only the rows that a left join did not match, and the query still selects or tests a
 * column of the joined table, which is NULL in all of them.
 *
 * <pre>select p.is_active from programs g left join products p on g.id = p.id where p.id is null
 * </pre>
 *
 * Remove the IS NULL if matches are wanted, or move the other test into ON.
 */
final class AlwaysNull {
  private AlwaysNull() {}

  static void check(Inspection in, List<Diagnostic> found) {
    for (Step step : in.steps) {
      if (step instanceof Step.Filter filter
          && filter.condition() instanceof Scalar.Apply test
          && test.is("is null")
          && test.argument(0) instanceof Scalar.Ref key) {
        Padding padding = Padding.of(in, filter.plan().input(), key.column());
        if (padding != null
            && padding.join().kind() == From.Join.Kind.LEFT
            && in.notNullWhere(padding.join().condition()).contains(key.column())) {
          Set<Column> right = Plans.columns(padding.join().right());
          right.remove(key.column());
          tested(in, filter, padding, right)
              .or(() -> selected(in, filter, padding, right))
              .ifPresent(found::add);
        }
      }
    }
  }

  private static Optional<Diagnostic> tested(
      Inspection in, Step.Filter filter, Padding padding, Set<Column> right) {
    return Scalars.terms("and", filter.plan().condition()).stream()
        .filter(term -> !Collections.disjoint(in.notNullWhere(term), right))
        .findFirst()
        .map(
            term ->
                Diagnostic.finding(
                        Code.NEVER_TRUE,
                        Code.NEVER_TRUE,
                        Severity.ERROR,
                        "no row can pass: "
                            + in.brief(term)
                            + " needs a match in "
                            + padding.join().label(),
                        Steps.place(term, filter.plan().span()),
                        "never true for a row without a match",
                        List.of(),
                        "move this test into the join's ON")
                    .against(
                        List.of(
                            Intent.inQuery(
                                filter.span(),
                                Strength.PROVED,
                                "IS NULL asks for the rows without a match")))
                    .moving(Direction.FEWER));
  }

  private static Optional<Diagnostic> selected(
      Inspection in, Step.Filter filter, Padding padding, Set<Column> right) {
    return in.readers.parents(filter.plan()).stream()
        .flatMap(plan -> Scalars.assignments(plan).stream())
        .filter(
            each ->
                each.value() instanceof Scalar.Ref ref
                    && right.contains(ref.column())
                    && !ref.span().equals(Span.NONE)
                    && in.readers.isUsed(each.column()))
        .findFirst()
        .map(
            each ->
                Diagnostic.finding(
                        Code.ALWAYS_NULL,
                        Code.ALWAYS_NULL,
                        Severity.WARNING,
                        each.column().name()
                            + " is always NULL, because WHERE keeps only the rows with no match in "
                            + padding.join().label(),
                        filter.span(),
                        "drops every row that has a match",
                        List.of(new Diagnostic.Place(each.span(), "this reads a matched row")),
                        "remove the IS NULL if matches are wanted, or select NULL")
                    .moving(Direction.FEWER));
  }
}
