package grainline.workspace.cause;

import grainline.sql.function.Functions;
import grainline.sql.grain.JoinFact;
import grainline.sql.plan.Column;
import grainline.sql.plan.Plan;
import grainline.sql.plan.Plans;
import grainline.sql.plan.Scalar;
import grainline.sql.plan.Scalars;
import grainline.sql.step.Step;
import grainline.sql.syntax.From.Join.Kind;
import grainline.workspace.index.SeenJoin;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The places in a model where a join can lose rows. */
record LossMarks(ProjectJoins joins) {

  List<Mark> in(BoundModel model) {
    return model.joins().stream()
        .flatMap(
            join ->
                model.analysis().joins().stream()
                    .filter(fact -> fact.span().equals(join.span()))
                    .limit(1)
                    .flatMap(fact -> losing(model, join, fact).stream()))
        .toList();
  }

  /** An inner join that adds columns, to rows that need not have a match. */
  private Optional<Mark> losing(BoundModel model, Step.Join join, JoinFact fact) {
    if (join.plan().kind() != Kind.INNER
        || !fact.left().mayBeDropped()
        || join.conditions().isEmpty()) {
      return Optional.empty();
    }
    Set<Column> right = Plans.columns(join.plan().right());
    List<SeenJoin> others =
        fact.on().stream()
            .limit(1)
            .flatMap(pair -> joins.others(model, pair.rightTable()))
            .toList();
    long outer = others.stream().filter(SeenJoin::outer).count();
    Optional<String> expected = expectedNull(model, right);
    boolean afterOuter =
        join.plan().left() instanceof Plan.Join before && before.kind() == Kind.LEFT;
    boolean beforeOuter =
        model.definitions().plans().stream()
            .anyMatch(
                plan ->
                    plan instanceof Plan.Join next
                        && next.kind() == Kind.LEFT
                        && Plans.isSame(next.left(), join.plan()));
    boolean undoes = readsOuterSide(join.plan().left(), Scalars.columns(join.plan().condition()));
    double weight =
        0.12
            + (undoes ? 0.2 : 0)
            + (afterOuter && beforeOuter ? 0.1 : 0)
            + (expected.isPresent() ? 0.25 : 0)
            + (afterOuter ? 0.15 : beforeOuter ? 0.05 : 0)
            + 0.15 * outer / (others.size() + 1.0)
            + (fact.isLookUp() ? 0.03 : 0);
    return Optional.of(
        new Mark(
            List.of(join.plan().kind(), expected.isPresent(), afterOuter, undoes),
            Sign.FEWER_ROWS,
            weight,
            " loses the rows that have no match in "
                + fact.label()
                + (undoes ? ", among them all that an earlier left join kept" : "")
                + expected.map(column -> ", and yet handles a NULL in " + column).orElse("")
                + (outer * 2 > others.size() ? ". Elsewhere that table is left-joined" : ""),
            model.sql().locate(join.span().start()),
            null));
  }

  /** Whether one of these columns is from the right side of a left join in a chain of joins. */
  private static boolean readsOuterSide(Plan plan, Set<Column> columns) {
    return plan instanceof Plan.Join join
        && ((join.kind() == Kind.LEFT
                && !Collections.disjoint(Plans.columns(join.right()), columns))
            || readsOuterSide(join.left(), columns));
  }

  /**
   * A column of a join's right side that the query gives a default or tests for NULL, as one does
   * after a left join.
   */
  private static Optional<String> expectedNull(BoundModel model, Set<Column> right) {
    List<Scalar> handled = new ArrayList<>();
    model.definitions().plans().stream()
        .flatMap(plan -> Scalars.of(plan).stream())
        .forEach(
            scalar ->
                Scalars.each(
                    scalar,
                    part -> {
                      if (part instanceof Scalar.Apply call
                          && (call.is("is null")
                              || Functions.of(call.name(), model.query().dialect())
                                  .canonical()
                                  .equals("coalesce"))
                          && !call.arguments().isEmpty()) {
                        handled.add(call.argument(0));
                      }
                    }));
    return handled.stream()
        .flatMap(
            value ->
                value instanceof Scalar.Ref ref && right.contains(ref.column())
                    ? Stream.of(ref.column().name())
                    : Stream.empty())
        .findFirst();
  }
}
