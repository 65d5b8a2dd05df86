package grainline.sql.diff;

import grainline.sql.plan.Column;
import grainline.sql.plan.Plan;
import grainline.sql.plan.Plans;
import grainline.sql.plan.Scalar;
import grainline.sql.plan.Scalars;
import grainline.sql.plan.SortKey;
import grainline.sql.step.Step;
import grainline.sql.step.StepText;
import grainline.sql.syntax.From.Join.Kind;
import grainline.sql.syntax.Query;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Finds each step's counterpart in the other query: by its meaning, then by its wording, then by
 * its likeness. A wrong pair can make a poor explanation, and never a false proof.
 */
final class Alignment {
  final StepIndex old;
  final StepIndex now;
  final Matching<Step.Read> reads;
  final Matching<Step.Filter> filters;
  final Matching<Step.Join> joins;
  final Matching<Step.Grouping> groupings;
  final Matching<Step.Arm> arms;
  final Matching<Step.Limit> limits;

  Alignment(StepIndex old, StepIndex now) {
    this.old = old;
    this.now = now;
    reads =
        match(
            Step.Read.class,
            (side, read) -> List.of(side.tables(read.plan()), read.plan().options()));
    filters = match(Step.Filter.class, (side, filter) -> side.test(filter.condition()));
    joins =
        match(
            Step.Join.class,
            (side, join) ->
                List.of(
                    join.plan().kind(),
                    side.tables(join.plan().right()),
                    lateral(join),
                    set(join.conditions(), side::test)));
    joins.byLikeness(this::likeness);
    groupings =
        match(
            Step.Grouping.class,
            (side, group) -> List.of(group.pick() == null, set(group.keys(), side::meaning)));
    groupings.byLikeness(this::likeness);
    arms =
        match(
            Step.Arm.class,
            (side, arm) ->
                List.of(
                    arm.plan().kind(),
                    side.tables(arm.arm().plan()),
                    set(arm.arm().values(), side::meaning)));
    arms.byLikeness(this::likeness);
    limits =
        match(
            Step.Limit.class,
            (side, limit) ->
                List.of(
                    directions(limit.plan().order()), Scalars.map(limit.scalars(), side::meaning)));
    forgetMoved(old, now.inlined(), all(matching -> matching.gone));
    forgetMoved(now, old.inlined(), all(matching -> matching.added));
    forgetContinued(
        old, arms.gone, arms.pairs.stream().map(Matching.Pair::before).toList(), reads.gone);
    forgetContinued(
        now, arms.added, arms.pairs.stream().map(Matching.Pair::after).toList(), reads.added);
  }

  private <T extends Step> Matching<T> match(
      Class<T> kind, BiFunction<StepIndex, T, Object> meaning) {
    Matching<T> matching = new Matching<>(old, old.steps(kind), now, now.steps(kind));
    matching.by(
        (side, step) ->
            List.of(side.cte(step), side.tables(step.plan()), meaning.apply(side, step)));
    matching.by((side, step) -> List.of(side.cte(step), meaning.apply(side, step)));
    matching.by((side, step) -> List.of(side.tables(step.plan()), meaning.apply(side, step)));
    matching.by(meaning);
    matching.by((side, step) -> List.of(side.cte(step), wording(side, step)));
    matching.by((side, step) -> List.of(side.tables(step.plan()), wording(side, step)));
    return matching;
  }

  static List<?> directions(List<SortKey> keys) {
    return keys.stream().map(SortKey::direction).toList();
  }

  private static Set<Scalar> set(List<Scalar> scalars, UnaryOperator<Scalar> key) {
    return Set.copyOf(Scalars.map(scalars, key));
  }

  /** What a step says, whatever its names stand for. */
  private static Object wording(StepIndex side, Step step) {
    Set<Scalar> words = set(step.scalars(), side::wording);
    return switch (step) {
      case Step.Read read -> List.of(read.plan().table().id(), read.plan().options());
      case Step.Join join -> List.of(join.plan().kind(), join.plan().label(), lateral(join), words);
      case Step.Grouping group -> List.of(group.pick() == null, set(group.keys(), side::wording));
      case Step.Arm arm -> List.of(arm.plan().kind(), StepText.subject(arm.arm().plan()));
      case Step.Limit limit -> List.of(directions(limit.plan().order()), words);
      default -> words;
    };
  }

  /** The lists of steps that have no counterpart, on one side. */
  List<List<? extends Step>> all(Function<Matching<? extends Step>, List<? extends Step>> side) {
    return Stream.<Matching<? extends Step>>of(reads, filters, joins, groupings, arms, limits)
        .<List<? extends Step>>map(side)
        .toList();
  }

  /** How many column names two steps both use. */
  int sharedNames(Step before, Step after) {
    Set<String> names = names(old, before);
    names.retainAll(names(now, after));
    return names.size();
  }

  private static Set<String> names(StepIndex side, Step step) {
    return step.scalars().stream()
        .flatMap(scalar -> side.operands(scalar).stream())
        .flatMap(
            column ->
                Stream.of(
                    column,
                    side.definitions.resolve(new Scalar.Ref(column)) instanceof Scalar.Ref origin
                        ? origin.column()
                        : column))
        .map(Column::name)
        .collect(Collectors.toCollection(HashSet::new));
  }

  private static int points(boolean holds, int points) {
    return holds ? points : 0;
  }

  private int likeness(Step.Join before, Step.Join after) {
    Set<String> was = old.tables(before.plan().right());
    Set<String> is = now.tables(after.plan().right());
    boolean sameCte = old.cte(before).equals(now.cte(after));
    boolean sameLabel = before.plan().label().equals(after.plan().label());
    boolean sameTests =
        !before.conditions().isEmpty()
            && set(before.conditions(), old::wording).equals(set(after.conditions(), now::wording));
    boolean swapped = isSwapped(before, after);
    boolean sameArray =
        !before.plan().lateral().isEmpty() && lateral(before).equals(lateral(after));
    if (sameArray || (was.isEmpty() && is.isEmpty() && !before.plan().lateral().isEmpty())) {
      return points(sameArray, 12) + points(sameCte && sameLabel, 1);
    }
    int shared = Math.min(sharedNames(before, after), 3);
    boolean related =
        ((sameLabel || (!was.isEmpty() && was.equals(is))) && (sameCte || shared > 0))
            || (sameCte
                && (sameTests || swapped || (shared > 0 && !Collections.disjoint(was, is))));
    return points(
        related,
        points(sameLabel, 4)
            + points(was.equals(is), 4)
            + points(sameTests, 3)
            + points(sameCte, 3)
            + shared);
  }

  private static Set<String> lateral(Step.Join join) {
    return join.plan().lateral().stream().map(Column::name).collect(Collectors.toSet());
  }

  /** Whether the sides of a join have changed places. */
  boolean isSwapped(Step.Join before, Step.Join after) {
    Set<String> was = old.tables(before.plan().right());
    Set<String> is = now.tables(after.plan().right());
    return !was.equals(is)
        && was.equals(now.tables(after.plan().left()))
        && is.equals(old.tables(before.plan().left()));
  }

  private int likeness(Step.Grouping before, Step.Grouping after) {
    boolean sameCte = old.cte(before).equals(now.cte(after));
    boolean sameTables = old.tables(before.plan()).equals(now.tables(after.plan()));
    boolean sameForm = before.form() == after.form();
    int shared = Math.min(sharedNames(before, after), 3);
    boolean related =
        (sameCte || sameTables)
            && (shared > 0 || (sameCte && sameForm))
            && (before.form() == Step.Grouping.Form.UNION)
                == (after.form() == Step.Grouping.Form.UNION);
    return points(
        related, points(sameCte, 4) + points(sameTables, 3) + points(sameForm, 3) + shared);
  }

  private int likeness(Step.Arm before, Step.Arm after) {
    Set<String> was = old.tables(before.arm().plan());
    Set<String> is = now.tables(after.arm().plan());
    boolean sameCte = old.cte(before).equals(now.cte(after));
    boolean samePlace =
        sameCte
            && before.index() == after.index()
            && before.plan().arms().size() == after.plan().arms().size();
    boolean related =
        before.plan().kind() == after.plan().kind()
            && (samePlace || was.equals(is) || (sameCte && !Collections.disjoint(was, is)));
    return points(
        related, points(was.equals(is), 4) + points(sameCte, 3) + points(samePlace, 2) + 1);
  }

  /** A step that now stands in an extracted model, or stood in an inlined one, is no change. */
  private static void forgetMoved(
      StepIndex side, List<StepIndex> models, List<List<? extends Step>> unmatched) {
    Set<Object> moved = new HashSet<>();
    models.forEach(
        model ->
            model.steps(Step.class).stream()
                .filter(step -> !(step instanceof Step.Read || step instanceof Step.Value))
                .forEach(step -> moved.add(wording(model, step))));
    if (!moved.isEmpty()) {
      unmatched.forEach(steps -> steps.removeIf(step -> moved.contains(wording(side, step))));
    }
  }

  /**
   * Of a set operation that only one query has, one arm is what the other query has in its place.
   */
  private static void forgetContinued(
      StepIndex side, List<Step.Arm> unmatched, List<Step.Arm> matched, List<Step.Read> unread) {
    Set<Plan> kept = Collections.newSetFromMap(new IdentityHashMap<>());
    matched.forEach(arm -> kept.add(arm.plan()));
    Set<String> strange =
        unread.stream()
            .flatMap(read -> side.tables(read.plan()).stream())
            .collect(Collectors.toSet());
    Set<Step> continued = Collections.newSetFromMap(new IdentityHashMap<>());
    unmatched.stream()
        .sorted(
            Comparator.comparingInt(
                arm ->
                    arm.index() > 0 && arm.plan().kind() == Query.Combine.Kind.EXCEPT
                        ? 2
                        : strange.containsAll(side.tables(arm.arm().plan())) ? 1 : 0))
        .filter(arm -> kept.add(arm.plan()))
        .forEach(continued::add);
    unmatched.removeIf(continued::contains);
  }

  /**
   * The conjuncts of one join in both queries. One that reads a single side is not one that reads
   * both.
   */
  Matching<Scalar> conditions(Step.Join before, Step.Join after) {
    Matching<Scalar> matching = new Matching<>(old, before.conditions(), now, after.conditions());
    Set<Column> wasRight = Plans.columns(before.plan().right());
    Set<Column> isRight = Plans.columns(after.plan().right());
    BiFunction<StepIndex, Scalar, Long> sides =
        (side, term) ->
            Scalars.columns(term).stream()
                .map(side.equals(old) ? wasRight::contains : isRight::contains)
                .distinct()
                .count();
    matching.by((side, term) -> List.of(sides.apply(side, term), side.test(term)));
    matching.by((side, term) -> List.of(sides.apply(side, term), side.wording(term)));
    matching.gone.removeIf(term -> takeFilter(old.test(term), now, after.plan(), filters.added));
    matching.added.removeIf(term -> takeFilter(now.test(term), old, before.plan(), filters.gone));
    return matching;
  }

  /**
   * An inner join's conjunct means the same in a WHERE, and so does any join's in its right side.
   */
  private static boolean takeFilter(
      Scalar test, StepIndex side, Plan.Join join, List<Step.Filter> unmatched) {
    for (int i = 0; i < unmatched.size(); i++) {
      Step.Filter filter = unmatched.get(i);
      if (side.test(filter.condition()).equals(test)
          && (join.kind() == Kind.INNER || Plans.reachable(join.right()).contains(filter.plan()))) {
        unmatched.remove(i);
        return true;
      }
    }
    return false;
  }

  /** The keys of one grouping in both queries. */
  Matching<Scalar> keys(Step.Grouping before, Step.Grouping after) {
    Matching<Scalar> matching = new Matching<>(old, before.keys(), now, after.keys());
    matching.by(StepIndex::meaning);
    matching.by(StepIndex::wording);
    return matching;
  }
}
