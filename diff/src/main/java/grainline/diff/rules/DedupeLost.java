package grainline.diff.rules;

import grainline.core.Code;
import grainline.core.Direction;
import grainline.diff.Change;
import grainline.diff.GrainChange;
import grainline.sql.diff.PlanDiff;
import grainline.sql.diff.RowChange;
import grainline.sql.grain.JoinFact;
import grainline.sql.plan.Column;
import grainline.sql.plan.Plan;
import grainline.sql.plan.Plans;
import grainline.sql.plan.Scalars;
import grainline.sql.schema.Constraint;
import grainline.sql.schema.Risk;
import grainline.sql.step.Step;
import grainline.sql.step.StepText;
import grainline.sql.step.Steps;
import grainline.sql.syntax.From.Join.Kind;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/**
 * A join found one row at most, or the model had one row for each key, and the edit removes or
 * widens what made that so: a dedupe, a grouping, or a filter for the current version.
 *
 * <pre>- qualify row_number() over (partition by email order by created desc) = 1</pre>
 *
 * The rows on the other side are now repeated. Keep one row for each value that the join matches
 * on.
 */
final class DedupeLost {
  private DedupeLost() {}

  static void check(EditedQuery query) {
    for (PlanDiff.KeptJoin join : query.diff.joins()) {
      JoinFact was = query.was(join.before()).orElse(null);
      JoinFact is = query.is(join.after()).orElse(null);
      if (was == null
          || is == null
          || query.isRegrouped(join.before(), join.after())
          || query.choosesVersion(join.after())) {
        continue;
      }
      if (!is.isLookUp()
          && (was.isLookUp()
              || losesDedupeBuiltFor(query, join.before())
              || losesVersionFilter(query, join.before()))) {
        check(query, join, is.left(), Plan.Join::right);
      }
      // The rows of a left join's right side are meant to be repeated wherever they match.
      if (join.after().plan().kind() != Kind.LEFT
          && was.right().repeated() == Risk.NEVER
          && is.right().repeated() != Risk.NEVER) {
        check(query, join, is.right(), Plan.Join::left);
      }
    }
  }

  /**
   * Whether the edit touches a dedupe whose keys are all in a join's condition, though under a
   * function that hides that from a proof.
   */
  private static boolean losesDedupeBuiltFor(EditedQuery query, Step.Join join) {
    Set<Column> matched =
        query.old.sources(List.copyOf(Scalars.columns(Scalars.and(join.conditions()))));
    Set<Plan> under = Plans.reachable(join.plan().right());
    return query.diff.rows(RowChange.GroupingChanged.class).stream()
        .filter(group -> Widening.isSure(query, group))
        .map(RowChange.GroupingChanged::before)
        .anyMatch(
            dedupe ->
                dedupe != null
                    && under.contains(dedupe.plan())
                    && !dedupe.keys().isEmpty()
                    && dedupe.keys().stream()
                        .allMatch(
                            key ->
                                !Collections.disjoint(
                                    query.old.sources(List.copyOf(Scalars.columns(key))),
                                    matched)));
  }

  /**
   * Whether the edit removes the choice of the current version from a join's right side, and brings
   * no dedupe there.
   */
  private static boolean losesVersionFilter(EditedQuery query, Step.Join join) {
    Set<Plan> under = Plans.reachable(join.plan().right());
    return query.diff.rows().stream()
            .anyMatch(
                row ->
                    row instanceof RowChange.FilterRemoved filter
                        ? under.contains(filter.before().plan())
                            && EditedQuery.testsVersion(filter.before().condition())
                        : row instanceof RowChange.JoinChanged changed
                            && Plans.isSame(changed.before().plan(), join.plan())
                            && changed.gained().isEmpty()
                            && changed.lost().stream().anyMatch(EditedQuery::testsVersion))
        && query.diff.rows(RowChange.GroupingChanged.class).stream()
            .allMatch(group -> group.before() != null);
  }

  /**
   * A choice of one row, or of one value, that gave the model itself its grain. Nobody writes one
   * where there are no duplicates.
   */
  static void checkResult(EditedQuery query) {
    if (query.diff.joins().stream().anyMatch(join -> query.choosesVersion(join.after()))
        || query.diff.rows(RowChange.FilterAdded.class).stream()
            .anyMatch(filter -> EditedQuery.testsVersion(filter.after().condition()))) {
      return;
    }
    Change change = query.edit.change();
    Set<Plan> reached = Steps.ungrouped(query.before, query.old);
    List<Constraint.Unique> keys = GrainChange.keys(change.analyses().getFirst().result());
    boolean lostKey =
        GrainChange.keys(change.grainBefore().result()).stream()
            .noneMatch(
                key -> GrainChange.hasKey(change.analyses().getFirst().result(), key.columns()));
    for (RowChange.GroupingChanged group : query.diff.rows(RowChange.GroupingChanged.class)) {
      Step.Grouping before = group.before();
      boolean undone =
          group.after() == null
              ? before != null
                  && before.pick() != null
                  && keys.isEmpty()
                  && query.diff.rows(RowChange.GroupingChanged.class).stream()
                      .allMatch(other -> other.before() != null)
              : !Widening.formerAggregates(query, group).isEmpty() && group.lost().isEmpty();
      if (before != null
          && undone
          && lostKey
          && reached.contains(before.plan())
          && !query.readsEdited(query.after.plan())
          && query.diff.rows(RowChange.InputReplaced.class).isEmpty()) {
        query.repeats(
            group,
            Code.DEDUPE_LOST,
            query.edit.phrases().of(group)
                + (group.after() == null
                    ? ", so the duplicates come through"
                    : ", so it can have several rows where it had one"),
            "keep one row for each as before; if the finer grain is meant, accept the change and update what counts or sums its rows",
            query.meant(
                before.span(),
                before.pick() == null
                    ? "the base took one of several values, so they differ within a group"
                    : "the base chose one of several rows, so there are duplicates"));
        return;
      }
    }
  }

  private static void check(
      EditedQuery query,
      PlanDiff.KeptJoin join,
      JoinFact.Side fact,
      Function<Plan.Join, Plan> side) {
    Set<Plan> under = Plans.reachable(side.apply(join.before().plan()));
    under.add(join.before().plan());
    List<RowChange> causes =
        query.diff.rows().stream()
            .filter(row -> row.gone().stream().anyMatch(step -> under.contains(step.plan())))
            .toList();
    if (causes.stream().anyMatch(query::isBlamed)
        || query.readsEdited(side.apply(join.after().plan()))) {
      return;
    }
    String table = StepText.subject(side.apply(join.after().plan()));
    causes.stream()
        .filter(row -> isRegression(query, row, fact.repeated()))
        .findFirst()
        .ifPresent(
            row ->
                query.repeats(
                    row,
                    Code.DEDUPE_LOST,
                    query.edit.phrases().of(row)
                        + ", so its join to "
                        + table
                        + " no longer finds one row at most",
                    "keep one row of "
                        + table
                        + " for each value that the join matches on"
                        + (fact.repeated() == Risk.BY_DESIGN
                            ? ""
                            : query.edit.settling(join.after().span())),
                    query.meant(
                        row.gone().getFirst().span(),
                        "in the base, this left one row for each match of the join")));
  }

  private static boolean isRegression(EditedQuery query, RowChange row, Risk risk) {
    return switch (row) {
      case RowChange.GroupingChanged group ->
          Widening.isSure(query, group) || (!group.gained().isEmpty() && risk == Risk.BY_DESIGN);
      case RowChange.FilterRemoved filter -> true;
      case RowChange.FilterReplaced filter ->
          filter.passes() == Direction.MORE && risk == Risk.BY_DESIGN;
      // Another key, or a key under lower(), is as likely to be a fix.
      case RowChange.JoinChanged join ->
          join.matches() == Direction.MORE && (join.gained().isEmpty() || risk == Risk.BY_DESIGN);
      default -> false;
    };
  }
}
