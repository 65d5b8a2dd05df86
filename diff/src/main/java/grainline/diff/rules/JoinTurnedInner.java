package grainline.diff.rules;

import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Direction;
import grainline.core.Severity;
import grainline.sql.diff.RowChange;
import grainline.sql.plan.BoundQuery;
import grainline.sql.plan.Column;
import grainline.sql.plan.Definitions;
import grainline.sql.plan.Plan;
import grainline.sql.plan.Plans;
import grainline.sql.plan.Scalar;
import grainline.sql.plan.Scalars;
import grainline.sql.simplify.Simplifier;
import grainline.sql.step.Step;
import grainline.sql.step.Steps;
import grainline.sql.syntax.From.Join.Kind;
import java.util.Collections;
import java.util.List;
import java.util.Set;

/**
 * A left join that adds columns becomes an inner join, so the rows that find no match are lost.
 *
 * <pre>- left join vendors v on v.vendor_id = p.vendor_id
 * + join vendors v on v.vendor_id = p.vendor_id</pre>
 *
 * A join that gives no columns is a filter, and is left alone. So is one whose unmatched rows a
 * WHERE dropped already, or that a foreign key proves to match.
 */
final class JoinTurnedInner {
  private JoinTurnedInner() {}

  static void check(EditedQuery query) {
    for (RowChange.JoinChanged join : query.diff.rows(RowChange.JoinChanged.class)) {
      boolean swapped =
          query.diff.joins().stream()
              .noneMatch(kept -> Plans.isSame(kept.after().plan(), join.after().plan()));
      if (join.before().plan().kind() == Kind.LEFT
          && join.kind() == Kind.INNER
          && query
              .is(join.after())
              .filter(fact -> (swapped ? fact.right() : fact.left()).mayBeDropped())
              .isPresent()
          && (!isOptional(query.now, join.after()) || isOptional(query.old, join.before()))
          && addsColumns(query, swapped ? join.after().plan().left() : join.after().plan().right())
          && !wasUndone(query, join.before())) {
        String table = join.before().plan().label();
        query.regression(
            join,
            Diagnostic.at(
                    query.edit.locate(join.after().span()),
                    Code.POPULATION_CHANGE,
                    Code.JOIN_TURNED_INNER,
                    Severity.ERROR,
                    query.edit.name()
                        + " loses every row that has no match in "
                        + table
                        + ": its left join is now an inner join",
                    "keep the left join; if those rows are meant to go, accept the change")
                .moving(Direction.FEWER),
            List.of(
                query.meant(
                    join.before().span(),
                    "the base kept those rows, with NULL for the columns of " + table)));
      }
    }
  }

  /**
   * Whether a join is within the right side of a left join, where a row that it drops is only a
   * lost match.
   */
  private static boolean isOptional(Definitions definitions, Step.Join join) {
    return definitions.plans().stream()
        .anyMatch(
            plan ->
                plan instanceof Plan.Join outer
                    && outer.kind() == Kind.LEFT
                    && Plans.reachable(outer.right()).contains(join.plan()));
  }

  private static boolean addsColumns(EditedQuery query, Plan lookUp) {
    return !Collections.disjoint(
            Plans.columns(lookUp),
            query.now.sources(
                query.after.outputs().stream().map(BoundQuery.Output::column).toList()))
        || !query.after.rests().isEmpty();
  }

  /** Whether a filter or an inner join of the old query dropped the rows that found no match. */
  private static boolean wasUndone(EditedQuery query, Step.Join join) {
    Set<Column> right = Plans.columns(join.plan().right());
    Simplifier simplifier = new Simplifier(query.before.dialect());
    return Steps.of(query.before, query.old).stream()
        .filter(
            step ->
                step instanceof Step.Filter
                    || (step instanceof Step.Join other && other.plan().kind() == Kind.INNER))
        .flatMap(step -> step.scalars().stream())
        .anyMatch(
            term ->
                Scalars.columns(term).stream()
                    .anyMatch(
                        column ->
                            query.old.sources(List.of(column)).stream().anyMatch(right::contains)
                                && query.old.resolve(new Scalar.Ref(column)) instanceof Scalar.Ref
                                && simplifier.implies(
                                    term,
                                    Scalar.Apply.of(
                                        "not",
                                        Scalar.Apply.of("is null", new Scalar.Ref(column))))));
  }
}
