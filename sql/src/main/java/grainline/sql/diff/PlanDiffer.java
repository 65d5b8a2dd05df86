package grainline.sql.diff;

import grainline.core.Direction;
import grainline.sql.diff.Matching.Pair;
import grainline.sql.plan.BoundQuery;
import grainline.sql.plan.Column;
import grainline.sql.plan.Plan;
import grainline.sql.plan.Plans;
import grainline.sql.plan.Scalar;
import grainline.sql.plan.Scalars;
import grainline.sql.step.Step;
import grainline.sql.syntax.From.Join.Kind;
import grainline.sql.syntax.Query;
import grainline.sql.type.DataType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Turns the steps that have no equal counterpart into typed changes, each with its direction. */
final class PlanDiffer {
  private final Alignment aligned;
  private final StepIndex old;
  private final StepIndex now;
  private final Mask oldMask;
  private final Mask newMask;
  private final IdentityHashMap<Plan, Plan.Join> counterparts = new IdentityHashMap<>();
  private final List<RowChange> rows = new ArrayList<>();

  /** Expressions of steps that both queries have, whose operands may still differ. */
  private final List<Alike> alike = new ArrayList<>();

  private record Alike(Scalar before, Scalar after, Step step) {}

  PlanDiffer(Alignment aligned) {
    this.aligned = aligned;
    old = aligned.old;
    now = aligned.now;
    oldMask = new Mask(old);
    newMask = new Mask(now);
    for (Pair<Step.Join> pair : aligned.joins.pairs) {
      counterparts.put(pair.before().plan(), pair.after().plan());
      counterparts.put(pair.after().plan(), pair.before().plan());
    }
  }

  PlanDiff diff() {
    aligned.joins.pairs.forEach(pair -> join(pair.before(), pair.after()));
    aligned.groupings.pairs.forEach(pair -> grouping(pair.before(), pair.after()));
    aligned.filters.pairs.forEach(
        pair ->
            alike.add(
                new Alike(pair.before().condition(), pair.after().condition(), pair.after())));
    forgetParts(old, aligned.joins.gone, aligned.arms.gone, aligned.all(matching -> matching.gone));
    forgetParts(
        now, aligned.joins.added, aligned.arms.added, aligned.all(matching -> matching.added));
    replacedFilters();
    unmatched();
    ValueDiffer values = new ValueDiffer(aligned);
    operands(values);
    rows.sort(
        Comparator.comparingInt(
            change ->
                Stream.concat(change.added().stream(), change.gone().stream())
                    .mapToInt(step -> step.span().start())
                    .findFirst()
                    .orElse(0)));
    boolean claims =
        rows.stream().map(RowChange::direction).reduce(Direction.NONE, Direction::and)
            != Direction.EITHER;
    if (claims && !oldMask.rows().equals(newMask.rows())) {
      rows.add(new RowChange.Unexplained());
    }
    return new PlanDiff(
        List.copyOf(rows),
        columns(values),
        aligned.joins.pairs.stream()
            .filter(pair -> !aligned.isSwapped(pair.before(), pair.after()))
            .map(pair -> new PlanDiff.KeptJoin(pair.before(), pair.after()))
            .toList());
  }

  /** The steps under a join or an arm that comes or goes are a part of it. */
  private static void forgetParts(
      StepIndex side,
      List<Step.Join> joins,
      List<Step.Arm> arms,
      List<List<? extends Step>> unmatched) {
    Set<Plan> whole = Collections.newSetFromMap(new IdentityHashMap<>());
    joins.forEach(join -> whole.add(join.plan()));
    Set<Plan> cut = Collections.newSetFromMap(new IdentityHashMap<>());
    arms.forEach(arm -> cut.add(arm.arm().plan()));
    Set<Plan> kept =
        Plans.reachable(
            side.query.plan(),
            (plan, input) ->
                (plan instanceof Plan.SetOperation && cut.contains(input))
                    || (whole.contains(plan) && !Plans.isSame(input, plan.inputs().getFirst())));
    unmatched.forEach(
        steps ->
            steps.removeIf(
                step ->
                    !kept.contains(step.plan())
                        || (step instanceof Step.Grouping && whole.contains(step.plan()))));
  }

  private Polarity polarity(StepIndex side) {
    StepIndex other = side.equals(old) ? now : old;
    return new Polarity(
        side,
        join -> {
          Plan.Join counterpart = counterparts.get(join);
          return side.isLookUp(join)
              && (counterpart == null
                  || (counterpart.kind() == join.kind() && other.isLookUp(counterpart)));
        });
  }

  private void unmatched() {
    aligned
        .all(matching -> matching.gone)
        .forEach(
            steps ->
                steps.stream().filter(step -> !(step instanceof Step.Read)).forEach(oldMask::drop));
    aligned
        .all(matching -> matching.added)
        .forEach(
            steps ->
                steps.stream().filter(step -> !(step instanceof Step.Read)).forEach(newMask::drop));
    aligned.filters.gone.forEach(
        step -> rows.add(new RowChange.FilterRemoved(step, adding(old, step).reversed())));
    aligned.filters.added.forEach(
        step -> rows.add(new RowChange.FilterAdded(step, adding(now, step))));
    aligned.joins.gone.forEach(
        step -> rows.add(new RowChange.JoinRemoved(step, adding(old, step).reversed())));
    aligned.joins.added.forEach(step -> rows.add(new RowChange.JoinAdded(step, adding(now, step))));
    aligned.groupings.gone.forEach(
        step ->
            rows.add(
                new RowChange.GroupingChanged(
                    step,
                    null,
                    List.of(),
                    List.of(),
                    own(old, step).reversed(),
                    adding(old, step).reversed())));
    aligned.groupings.added.forEach(
        step ->
            rows.add(
                new RowChange.GroupingChanged(
                    null, step, List.of(), List.of(), own(now, step), adding(now, step))));
    aligned.arms.gone.forEach(
        step ->
            rows.add(
                new RowChange.ArmChanged(List.of(step), List.of(), adding(old, step).reversed())));
    aligned.arms.added.forEach(
        step -> rows.add(new RowChange.ArmChanged(List.of(), List.of(step), adding(now, step))));
    if (!aligned.limits.gone.isEmpty() || !aligned.limits.added.isEmpty()) {
      Direction direction =
          Stream.concat(
                  aligned.limits.gone.stream().map(step -> adding(old, step).reversed()),
                  aligned.limits.added.stream().map(step -> adding(now, step)))
              .reduce(Direction.NONE, Direction::and);
      rows.add(new RowChange.LimitChanged(aligned.limits.gone, aligned.limits.added, direction));
    }
    if (!aligned.reads.gone.isEmpty() || !aligned.reads.added.isEmpty()) {
      rows.add(new RowChange.InputReplaced(aligned.reads.gone, aligned.reads.added));
    }
  }

  /** What bringing a step in does to the rows of the result. */
  private Direction adding(StepIndex side, Step step) {
    Direction own = own(side, step);
    return step instanceof Step.Grouping && step.plan() instanceof Plan.Join join
        ? matching(side, join, own, polarity(side))
        : polarity(side).from(step.plan(), own);
  }

  /** What bringing a step in does to the rows of its own operator. */
  private static Direction own(StepIndex side, Step step) {
    return switch (step) {
      case Step.Join join ->
          switch (join.plan().kind()) {
            case LEFT -> side.isLookUp(join.plan()) ? Direction.NONE : Direction.MORE;
            case ASOF_LEFT -> Direction.NONE;
            case INNER -> side.isLookUp(join.plan()) ? Direction.FEWER : Direction.EITHER;
            case SEMI, ANTI, ASOF_INNER -> Direction.FEWER;
            case FULL, POSITIONAL -> Direction.MORE;
            case RIGHT -> Direction.EITHER;
          };
      // An aggregate over no rows still gives one.
      case Step.Grouping group ->
          group.form() == Step.Grouping.Form.SUBTOTALS
                  || (group.keys().isEmpty() && group.pick() == null)
              ? Direction.EITHER
              : Direction.FEWER;
      case Step.Arm arm ->
          arm.plan().kind() == Query.Combine.Kind.UNION ? Direction.MORE : Direction.FEWER;
      default -> Direction.FEWER;
    };
  }

  /** What becomes of the result when more or fewer pairs of a join match. */
  private Direction matching(StepIndex side, Plan.Join join, Direction matches, Polarity polarity) {
    Plan.Join counterpart = counterparts.get(join);
    boolean lookUp =
        join.kind() == Kind.LEFT
            && counterpart != null
            && counterpart.kind() == Kind.LEFT
            && side.isLookUp(join)
            && (side.equals(old) ? now : old).isLookUp(counterpart);
    return switch (join.kind()) {
      case INNER, SEMI -> polarity.from(join, matches);
      case ANTI -> polarity.from(join, matches.reversed());
      case LEFT ->
          lookUp
              ? polarity.revaluing(Plans.columns(join.right())).from(join, Direction.NONE)
              : polarity.padding(Plans.columns(join.right())).from(join, matches);
      case RIGHT -> polarity.padding(Plans.columns(join.left())).from(join, matches);
      case FULL, POSITIONAL, ASOF_INNER, ASOF_LEFT -> Direction.EITHER;
    };
  }

  private void replacedFilters() {
    Matching<List<Step.Filter>> clauses =
        new Matching<>(old, byClause(aligned.filters.gone), now, byClause(aligned.filters.added));
    clauses.byLikeness(
        (before, after) -> {
          boolean near =
              old.cte(before.getFirst()).equals(now.cte(after.getFirst()))
                  || old.tables(before.getFirst().plan())
                      .equals(now.tables(after.getFirst().plan()));
          return near
              ? before.stream()
                  .mapToInt(
                      was -> after.stream().mapToInt(is -> aligned.sharedNames(was, is)).sum())
                  .sum()
              : 0;
        });
    for (Pair<List<Step.Filter>> pair : clauses.pairs) {
      Plan was = pair.before().getFirst().plan();
      Plan is = pair.after().getFirst().plan();
      Direction passes =
          replace(
              was,
              pair.before().stream().map(Step.Filter::condition).toList(),
              is,
              pair.after().stream().map(Step.Filter::condition).toList());
      if (passes != Direction.NONE) {
        rows.add(
            new RowChange.FilterReplaced(
                pair.before(), pair.after(), passes, polarity(now).from(is, passes)));
      }
    }
    aligned.filters.gone.clear();
    clauses.gone.forEach(aligned.filters.gone::addAll);
    aligned.filters.added.clear();
    clauses.added.forEach(aligned.filters.added::addAll);
  }

  private static List<List<Step.Filter>> byClause(List<Step.Filter> filters) {
    List<List<Step.Filter>> clauses = new ArrayList<>();
    for (Step.Filter filter : filters) {
      if (clauses.isEmpty() || !Plans.isSame(clauses.getLast().getFirst().plan(), filter.plan())) {
        clauses.add(new ArrayList<>());
      }
      clauses.getLast().add(filter);
    }
    return clauses;
  }

  /**
   * Masks some conjuncts of both queries, and says whether the new ones let more or fewer rows
   * pass.
   */
  private Direction replace(Plan was, List<Scalar> lost, Plan is, List<Scalar> gained) {
    oldMask.hide(was, lost);
    newMask.hide(is, gained);
    if (lost.isEmpty() || gained.isEmpty()) {
      return lost.isEmpty()
          ? (gained.isEmpty() ? Direction.NONE : Direction.FEWER)
          : Direction.MORE;
    }
    mark(was, lost, is, gained);
    Scalar before = old.meaning(Scalars.and(lost));
    Scalar after = now.meaning(Scalars.and(gained));
    boolean looser = now.simplifier.implies(before, after);
    boolean tighter = now.simplifier.implies(after, before);
    return looser
        ? (tighter ? Direction.NONE : Direction.MORE)
        : tighter ? Direction.FEWER : Direction.EITHER;
  }

  /** Marks both operators with the columns that both lists of expressions read. */
  private void mark(Plan was, List<Scalar> before, Plan is, List<Scalar> after) {
    Matching<Column> columns =
        new Matching<>(
            old,
            List.copyOf(Scalars.columns(Scalars.and(before))),
            now,
            List.copyOf(Scalars.columns(Scalars.and(after))));
    columns.by((side, column) -> side.meaning(new Scalar.Ref(column)));
    oldMask.mark(was, columns.pairs.stream().map(Pair::before).toList());
    newMask.mark(is, columns.pairs.stream().map(Pair::after).toList());
  }

  private void join(Step.Join before, Step.Join after) {
    Matching<Scalar> conditions = aligned.conditions(before, after);
    conditions.pairs.forEach(pair -> alike.add(new Alike(pair.before(), pair.after(), after)));
    Direction matches = replace(before.plan(), conditions.gone, after.plan(), conditions.added);
    Kind was = before.plan().kind();
    boolean swapped = aligned.isSwapped(before, after);
    Kind is = swapped ? mirrored(after.plan().kind()) : after.plan().kind();
    if (matches == Direction.NONE && was == is) {
      return;
    }
    newMask.setKind(after.plan(), swapped ? mirrored(was) : was);
    Direction direction =
        matches == Direction.NONE
            ? Direction.NONE
            : matching(old, before.plan(), matches, polarity(old));
    if (was != is) {
      Direction keeps =
          keepsAll(is, was)
              ? Direction.MORE
              : keepsAll(was, is) ? Direction.FEWER : Direction.EITHER;
      direction = direction.and(polarity(now).from(after.plan(), keeps));
    }
    rows.add(
        new RowChange.JoinChanged(
            before, after, is, conditions.gone, conditions.added, matches, direction));
  }

  private static Kind mirrored(Kind kind) {
    return kind == Kind.LEFT ? Kind.RIGHT : kind == Kind.RIGHT ? Kind.LEFT : kind;
  }

  /** Whether one kind of join gives every row that another does. */
  private static boolean keepsAll(Kind wider, Kind other) {
    Set<Kind> sided = Set.of(Kind.LEFT, Kind.RIGHT);
    return (wider == Kind.FULL && (other == Kind.INNER || sided.contains(other)))
        || (sided.contains(wider) && other == Kind.INNER)
        || (wider == Kind.ASOF_LEFT && other == Kind.ASOF_INNER);
  }

  private void grouping(Step.Grouping before, Step.Grouping after) {
    Matching<Scalar> keys = aligned.keys(before, after);
    keys.pairs.forEach(pair -> alike.add(new Alike(pair.before(), pair.after(), after)));
    Step.Pick was = before.pick();
    Step.Pick is = after.pick();
    boolean sameChoice =
        (was == null || is == null) ? (was == null && is == null) : choosesAlike(was, is, after);
    boolean exact =
        Stream.of(before, after)
            .allMatch(
                step ->
                    step.form() != Step.Grouping.Form.SUBTOTALS
                        && step.form() != Step.Grouping.Form.FIRST_RANK);
    if (keys.gone.isEmpty()
        && keys.added.isEmpty()
        && sameChoice
        && (exact || before.form() == after.form())) {
      return;
    }
    oldMask.keepKeys(before, keys.pairs.stream().map(Pair::before).toList());
    newMask.keepKeys(after, keys.pairs.stream().map(Pair::after).toList());
    Direction groups =
        !exact || (keys.pairs.isEmpty() && (was == null || is == null))
            ? Direction.EITHER
            : (keys.gone.isEmpty() ? Direction.NONE : Direction.FEWER)
                .and(keys.added.isEmpty() ? Direction.NONE : Direction.MORE);
    Polarity polarity = polarity(now);
    if (is == null || !sameChoice) {
      Set<Scalar> kept =
          keys.pairs.stream()
              .map(pair -> now.definitions.resolve(pair.after()))
              .collect(Collectors.toSet());
      polarity.revaluing(
          Plans.columns(after.plan() instanceof Plan.Join join ? join.right() : after.plan())
              .stream()
              .filter(column -> !kept.contains(now.definitions.resolve(new Scalar.Ref(column))))
              .toList());
    }
    boolean alone =
        is == null
            || after.plan() instanceof Plan.Aggregate
            || (!isReadElsewhere(is) && (sameChoice || polarity.isSteadyBeside(after)));
    Direction direction =
        after.plan() instanceof Plan.Join join
            ? matching(now, join, alone ? groups : Direction.EITHER, polarity)
            : polarity.from(after.plan(), alone ? groups : Direction.EITHER);
    rows.add(
        new RowChange.GroupingChanged(before, after, keys.gone, keys.added, groups, direction));
  }

  private boolean choosesAlike(Step.Pick was, Step.Pick is, Step step) {
    if (!Alignment.directions(was.window().sortKeys())
        .equals(Alignment.directions(is.window().sortKeys()))) {
      return false;
    }
    List<Alike> keys =
        IntStream.range(0, is.order().size())
            .mapToObj(i -> new Alike(was.order().get(i), is.order().get(i), step))
            .toList();
    boolean same =
        keys.stream()
            .allMatch(
                key ->
                    old.meaning(key.before()).equals(now.meaning(key.after()))
                        || old.wording(key.before()).equals(now.wording(key.after())));
    alike.addAll(same ? keys : List.of());
    return same;
  }

  /** Whether a step other than a test for the first row reads a ranking, as {@code n = 2} does. */
  private boolean isReadElsewhere(Step.Pick pick) {
    return now.steps(Step.class).stream()
        .filter(step -> !(step instanceof Step.Value))
        .flatMap(step -> step.scalars().stream())
        .flatMap(scalar -> now.definitions.sources(Scalars.columns(scalar)).stream())
        .anyMatch(column -> now.definitions.resolve(new Scalar.Ref(column)).equals(pick.window()));
  }

  private void operands(ValueDiffer values) {
    Set<Column> told = new HashSet<>();
    for (Alike each : alike) {
      for (Pair<Step.Value> pair : values.inOperands(each.before(), each.after())) {
        if (told.add(pair.after().column())) {
          rows.add(new RowChange.ValueReplaced(pair.before(), pair.after(), each.step()));
        }
      }
    }
  }

  private List<ColumnChange> columns(ValueDiffer values) {
    Matching<BoundQuery.Output> outputs =
        new Matching<>(old, old.query.outputs(), now, now.query.outputs());
    outputs.by((side, output) -> output.name());
    List<ColumnChange> changes = new ArrayList<>();
    outputs.gone.forEach(output -> changes.add(new ColumnChange.Removed(output)));
    outputs.added.forEach(output -> changes.add(new ColumnChange.Added(output)));
    Map<Column, ColumnChange.Recomputed> recomputed = new LinkedHashMap<>();
    for (Pair<BoundQuery.Output> pair : outputs.pairs) {
      DataType was = pair.before().column().type();
      DataType is = pair.after().column().type();
      if (was.isKnown() && is.isKnown() && was.family() != is.family()) {
        changes.add(new ColumnChange.Retyped(pair.before(), pair.after()));
      }
      for (Pair<Step.Value> value : values.between(pair.before().column(), pair.after().column())) {
        recomputed
            .computeIfAbsent(
                value.after().column(),
                any ->
                    new ColumnChange.Recomputed(value.before(), value.after(), new ArrayList<>()))
            .outputs()
            .add(pair.after().name());
      }
    }
    changes.addAll(recomputed.values());
    return changes;
  }
}
