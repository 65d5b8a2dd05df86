package grainline.sql.diff;

import grainline.core.Direction;
import grainline.sql.plan.Column;
import grainline.sql.plan.Plan;
import grainline.sql.plan.Plans;
import grainline.sql.plan.Scalar;
import grainline.sql.plan.Scalars;
import grainline.sql.simplify.Simplifier;
import grainline.sql.step.Step;
import grainline.sql.syntax.Query;
import grainline.sql.syntax.SubqueryForm;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Carries a change in one operator's rows up to the result. More rows under a NOT EXISTS are fewer
 * above it, and more rows in a sum may be more or fewer past a HAVING.
 *
 * <p>At each operator the smaller input's rows are among the larger one's, if the columns in {@code
 * revalued} are left out, and those in {@code padded} may be NULL in the smaller.
 */
final class Polarity {
  private final StepIndex side;
  private final Simplifier simplifier;
  private final Predicate<Plan.Join> isLookUp;
  private final IdentityHashMap<Plan, Direction> moved = new IdentityHashMap<>();
  private final IdentityHashMap<Scalar, Step.Grouping> picks = new IdentityHashMap<>();
  private final Set<Column> revalued = new HashSet<>();
  private final Set<Column> padded = new HashSet<>();

  /** {@code isLookUp} holds for the joins that find one row at most in both queries. */
  Polarity(StepIndex side, Predicate<Plan.Join> isLookUp) {
    this.side = side;
    this.isLookUp = isLookUp;
    simplifier = new Simplifier(side.query.dialect());
    for (Step.Grouping group : side.steps(Step.Grouping.class)) {
      Step.Pick pick = group.pick();
      if (pick != null && group.form() == Step.Grouping.Form.FIRST_ROW) {
        picks.put(pick.condition(), group);
      }
    }
  }

  /** Says that these columns may hold other values. */
  Polarity revaluing(Collection<Column> columns) {
    revalued.addAll(columns);
    return this;
  }

  /** Says that these columns are NULL where a row loses its match. */
  Polarity padding(Collection<Column> columns) {
    padded.addAll(columns);
    return this;
  }

  /** What becomes of the result when an operator's own rows move in this direction. */
  Direction from(Plan start, Direction direction) {
    moved.put(start, direction);
    for (Plan plan : side.definitions.plans()) {
      if (!moved.containsKey(plan) && Plans.below(plan).stream().anyMatch(moved::containsKey)) {
        moved.put(plan, through(plan));
      }
    }
    return of(side.query.plan());
  }

  /**
   * Whether the other conjuncts beside a test for a first row give the same answer, whichever row
   * is first.
   */
  boolean isSteadyBeside(Step.Grouping group) {
    Scalar own = Objects.requireNonNull(group.pick()).condition();
    return isOnlyTest(group, group.plan().inputs().getLast())
        && Scalars.terms("and", Scalars.of(group.plan()).getFirst()).stream()
            .allMatch(term -> term.equals(own) || !differs(term));
  }

  private Direction of(Plan plan) {
    return moved.getOrDefault(plan, Direction.NONE);
  }

  private Direction through(Plan plan) {
    return switch (plan) {
      case Plan.Project project -> {
        project
            .assignments()
            .forEach(assignment -> follow(assignment.value(), assignment.column()));
        yield of(project.input());
      }
      case Plan.Reference use -> {
        for (int i = 0; i < use.columns().size(); i++) {
          follow(new Scalar.Ref(use.sources().get(i)), use.columns().get(i));
        }
        yield of(use.target());
      }
      case Plan.Filter filter ->
          of(filter.input()).and(passing(filter.condition(), filter.input()));
      case Plan.Join join -> join(join);
      case Plan.Aggregate group -> group(group);
      case Plan.SetOperation set -> combine(set);
      case Plan.Limit limit -> {
        revalued.addAll(limit.cuts() ? Plans.columns(limit) : Set.of());
        yield of(limit.input());
      }
      default -> Direction.EITHER;
    };
  }

  private void follow(Scalar value, Column column) {
    if (value instanceof Scalar.Ref ref
        && padded.contains(ref.column())
        && !revalued.contains(ref.column())) {
      padded.add(column);
    } else if (value instanceof Scalar.Aggregate || differs(value)) {
      revalued.add(column);
    }
  }

  private boolean differs(Scalar value) {
    return Scalars.columns(value).stream()
            .anyMatch(column -> revalued.contains(column) || padded.contains(column))
        || Scalars.any(
            value,
            part -> part instanceof Scalar.Subquery inner && moved.containsKey(inner.plan()));
  }

  /** What a condition adds to the movement of the rows that it tests. */
  private Direction passing(Scalar condition, Plan input) {
    Direction all = Direction.NONE;
    Set<Column> chosen = new HashSet<>();
    for (Scalar term : Scalars.terms("and", condition)) {
      Step.Grouping pick = picks.get(term);
      if (pick == null || !differs(term)) {
        all = all.and(passing(term));
      } else if (pick.keys().stream().anyMatch(this::differs) || !isOnlyTest(pick, input)) {
        all = Direction.EITHER;
      } else {
        // There is still one row for each key, but it may be another.
        Set<Scalar> keys = Set.copyOf(Scalars.map(pick.keys(), side.definitions::resolve));
        Plans.columns(input).stream()
            .filter(column -> !keys.contains(side.definitions.resolve(new Scalar.Ref(column))))
            .forEach(chosen::add);
      }
    }
    revalued.addAll(chosen);
    return Scalars.terms("and", condition).stream()
            .anyMatch(
                term ->
                    !picks.containsKey(term)
                        && !Collections.disjoint(Scalars.columns(term), chosen))
        ? Direction.EITHER
        : all;
  }

  /** Whether the rows that were numbered reach the test of their number as they were. */
  private static boolean isOnlyTest(Step.Grouping pick, Plan input) {
    Scalar window = Objects.requireNonNull(pick.pick()).window();
    return switch (input) {
      case Plan.Project project ->
          project.assignments().stream().anyMatch(each -> each.value().equals(window))
              || isOnlyTest(pick, project.input());
      case Plan.Reference use -> isOnlyTest(pick, use.target());
      default -> false;
    };
  }

  private Direction passing(Scalar term) {
    if (!differs(term)) {
      return Direction.NONE;
    }
    boolean negated = term instanceof Scalar.Apply not && not.is("not");
    if ((negated ? Scalars.children(term).getFirst() : term) instanceof Scalar.Subquery inner
        && moved.containsKey(inner.plan())) {
      boolean tests = inner.form() == SubqueryForm.EXISTS || inner.form() == SubqueryForm.IN;
      boolean steady =
          Stream.concat(
                  Scalars.columns(inner).stream(),
                  inner.form() == SubqueryForm.IN ? inner.columns().stream() : Stream.empty())
              .noneMatch(column -> differs(new Scalar.Ref(column)));
      return !tests || !steady
          ? Direction.EITHER
          : negated ? of(inner.plan()).reversed() : of(inner.plan());
    }
    // A row that was padded with NULL fails such a test, as if it had been lost.
    boolean rejectsPadding =
        !Scalars.any(term, part -> part instanceof Scalar.Subquery)
            && Scalars.columns(term).stream()
                .allMatch(
                    column ->
                        !revalued.contains(column)
                            && (!padded.contains(column)
                                || simplifier.implies(
                                    term,
                                    Scalar.Apply.of(
                                        "not",
                                        Scalar.Apply.of("is null", new Scalar.Ref(column))))));
    return rejectsPadding ? Direction.NONE : Direction.EITHER;
  }

  private Direction join(Plan.Join join) {
    if (join.lateral().stream().anyMatch(column -> differs(new Scalar.Ref(column)))) {
      return Direction.EITHER;
    }
    Direction left = of(join.left());
    Direction right = of(join.right());
    Direction tests = passing(join.condition(), join.right());
    boolean padding = !Collections.disjoint(Scalars.columns(join.condition()), padded);
    return switch (join.kind()) {
      case INNER, SEMI -> left.and(right).and(tests);
      case ANTI -> padding ? Direction.EITHER : left.and(right.and(tests).reversed());
      case LEFT -> {
        if (isLookUp.test(join)) {
          revalued.addAll(
              moved.containsKey(join.right()) || differs(join.condition())
                  ? Plans.columns(join.right())
                  : Set.of());
          yield left;
        }
        padded.addAll(
            moved.containsKey(join.right()) || differs(join.condition())
                ? Plans.columns(join.right())
                : Set.of());
        yield left.and(right).and(tests);
      }
      case RIGHT -> {
        padded.addAll(Plans.columns(join.left()));
        yield left.and(right).and(tests);
      }
      case FULL, POSITIONAL, ASOF_INNER, ASOF_LEFT -> Direction.EITHER;
    };
  }

  private Direction group(Plan.Aggregate group) {
    if (group.keys().stream().anyMatch(this::differs)) {
      return Direction.EITHER;
    }
    Set<Column> others = Plans.columns(group);
    group.keys().forEach(key -> others.remove(key.column()));
    revalued.addAll(others);
    return group.keys().isEmpty() ? Direction.NONE : of(group.input());
  }

  private Direction combine(Plan.SetOperation set) {
    boolean compares = !(set.all() && set.kind() == Query.Combine.Kind.UNION);
    Direction all = Direction.NONE;
    for (int i = 0; i < set.arms().size(); i++) {
      Plan.Arm arm = set.arms().get(i);
      if (compares && arm.values().stream().anyMatch(this::differs)) {
        return Direction.EITHER;
      }
      for (int column = 0; column < set.columns().size(); column++) {
        follow(arm.values().get(column), set.columns().get(column));
      }
      all =
          all.and(
              i > 0 && set.kind() == Query.Combine.Kind.EXCEPT
                  ? of(arm.plan()).reversed()
                  : of(arm.plan()));
    }
    return all;
  }
}
