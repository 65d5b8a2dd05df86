package grainline.sql.simplify;

import grainline.sql.plan.Scalar;
import grainline.sql.plan.Scalar.Apply;
import grainline.sql.plan.Scalar.Constant;
import grainline.sql.plan.Scalars;
import grainline.sql.type.DataType.Family;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/**
 * Shows that canonical conditions cannot all be true, by trying each branch of each OR. It gives up
 * after a fixed number of steps, and then has shown nothing.
 */
final class Prover {
  private static final int MAX_STEPS = 200;
  private static final int MAX_ORDERED = 24;

  /** How one value is known to lie to another. */
  private static final int AT_MOST = 1;

  private static final int LESS = 2;

  private final Simplifier simplifier;

  Prover(Simplifier simplifier) {
    this.simplifier = simplifier;
  }

  boolean implies(Scalar premise, Scalar conclusion) {
    List<Scalar> given = Logic.terms("and", premise);
    for (Scalar term : Logic.terms("and", conclusion)) {
      if (!Pool.contains(given, term)
          && !isUnsatisfiable(List.of(premise, simplifier.conditions.notTrue(term)))) {
        return false;
      }
    }
    return true;
  }

  boolean isUnsatisfiable(List<Scalar> conditions) {
    return refutes(conditions, new int[] {MAX_STEPS});
  }

  private boolean refutes(List<Scalar> conditions, int[] steps) {
    if (steps[0]-- <= 0) {
      return false;
    }
    List<Scalar> facts = new ArrayList<>();
    List<Scalar> choices = new ArrayList<>();
    for (Scalar condition : conditions) {
      for (Scalar term : Logic.terms("and", condition)) {
        (Pool.is(term, "or") && simplifier.ranges.test(term) == null ? choices : facts).add(term);
      }
    }
    if (contradict(facts)) {
      return true;
    }
    if (choices.isEmpty()) {
      return false;
    }
    // The last is the negated conclusion, which most often settles it.
    for (Scalar branch : Scalars.children(choices.removeLast())) {
      List<Scalar> next = new ArrayList<>(facts);
      next.addAll(choices);
      next.add(branch);
      if (!refutes(next, steps)) {
        return false;
      }
    }
    return true;
  }

  private boolean contradict(List<Scalar> facts) {
    Set<Scalar> all = Pool.newSet();
    all.addAll(facts);
    if (all.contains(Scalar.FALSE) || all.contains(Scalar.NULL)) {
      return true;
    }
    List<Ranges.Test> tests = new ArrayList<>();
    List<Apply> comparisons = new ArrayList<>();
    List<Scalar> nulls = new ArrayList<>();
    List<Ranges.Test> unordered = new ArrayList<>();
    for (Scalar fact : facts) {
      Ranges.Test test = simplifier.ranges.test(fact);
      Ranges.Test failed =
          Pool.is(fact, "not") ? simplifier.ranges.test(Pool.operand(fact, 0)) : null;
      if (test == null && failed != null) {
        unordered.add(new Ranges.Test(failed.subject(), failed.kind(), failed.set().complement()));
      } else if (test != null) {
        tests.add(test);
      } else if (fact instanceof Apply apply
          && Comparisons.isComparison(apply)
          && Nullness.isFlat(apply)) {
        comparisons.add(apply);
      } else if (Pool.is(fact, "is null")) {
        nulls.add(Pool.operand(fact, 0));
      } else if (Pool.is(fact, "not") && all.contains(Pool.operand(fact, 0))) {
        return true;
      }
      if (Pool.is(fact, "<>") && all.contains(simplifier.logic.not(fact))) {
        return true;
      }
    }
    for (int i = 0; i < facts.size() && !nulls.isEmpty(); i++) {
      if (nulls.stream().anyMatch(simplifier.nullness.valuesWhereTrue(facts.get(i))::contains)) {
        return true;
      }
    }
    // A NaN passes "not x < 1" and "x <> 1". It passes no other test, so one such rules it out.
    unordered.removeIf(
        failed ->
            tests.stream()
                .noneMatch(
                    test -> test.isLike(failed) && !(test.set().isList() && test.set().below())));
    tests.addAll(unordered);
    return (tests.size() + comparisons.size() > 1)
        && (contradictInOrder(comparisons, tests) || leaveNoValue(tests));
  }

  private boolean leaveNoValue(List<Ranges.Test> tests) {
    IdentityHashMap<Scalar, List<Ranges.Test>> bySubject = new IdentityHashMap<>();
    tests.forEach(
        test -> bySubject.computeIfAbsent(test.subject(), subject -> new ArrayList<>()).add(test));
    for (List<Ranges.Test> own : bySubject.values()) {
      for (Point.Kind kind : Point.Kind.values()) {
        List<Ranges.Test> like = own.stream().filter(test -> test.kind() == kind).toList();
        Ranges.Test all = like.size() < 2 ? null : simplifier.ranges.combine(like, true);
        if (all != null && all.set().isEmpty()) {
          return true;
        }
      }
    }
    return false;
  }

  /**
   * Follows chains of comparisons between values. Adds to the tests what they pass on to one
   * another.
   */
  private boolean contradictInOrder(List<Apply> comparisons, List<Ranges.Test> tests) {
    List<Scalar> values = new ArrayList<>();
    IdentityHashMap<Scalar, Integer> index = new IdentityHashMap<>();
    for (Apply comparison : comparisons) {
      for (Scalar operand : comparison.arguments()) {
        if (index.putIfAbsent(operand, values.size()) == null) {
          values.add(operand);
        }
      }
    }
    int size = values.size();
    if (size == 0 || size > MAX_ORDERED) {
      return false;
    }
    int[][] order = new int[size][size];
    List<int[]> unequal = new ArrayList<>();
    for (Apply comparison : comparisons) {
      int low = Objects.requireNonNull(index.get(comparison.argument(0)));
      int high = Objects.requireNonNull(index.get(comparison.argument(1)));
      if (comparison.is("<>")) {
        if (low != high) {
          unequal.add(new int[] {low, high});
        }
      } else {
        order[low][high] = Math.max(order[low][high], comparison.is("<") ? LESS : AT_MOST);
      }
      if (comparison.is("=")) {
        order[high][low] = Math.max(order[high][low], AT_MOST);
      }
    }
    close(order, values);
    for (int low = 0; low < size; low++) {
      for (int high = 0; high < size; high++) {
        if (order[low][high] == LESS && order[high][low] > 0) {
          return true;
        }
      }
    }
    for (Ranges.Test test : List.copyOf(tests)) {
      Integer own = index.get(test.subject());
      for (int other = 0; own != null && other < size; other++) {
        if (other != own && areAlike(test.subject(), values.get(other))) {
          passOn(test, values.get(other), order[own][other], order[other][own], tests);
        }
      }
    }
    return unequal.stream()
        .anyMatch(pair -> order[pair[0]][pair[1]] > 0 && order[pair[1]][pair[0]] > 0);
  }

  /** A chain holds only among values of one type: '10' is less than '9', which equals 9. */
  private boolean areAlike(Scalar first, Scalar second) {
    return !(first instanceof Constant)
        && !(second instanceof Constant)
        && !Pool.is(first, "collate")
        && !Pool.is(second, "collate")
        && simplifier.assumptions.compareAlike(first.type(), second.type())
        && (simplifier.assumptions.supposes() || first.type().isKnown() == second.type().isKnown());
  }

  private void close(int[][] order, List<Scalar> values) {
    for (int via = 0; via < order.length; via++) {
      for (int low = 0; low < order.length; low++) {
        for (int high = 0; high < order.length && order[low][via] > 0; high++) {
          if (order[via][high] > 0
              && areAlike(values.get(low), values.get(via))
              && areAlike(values.get(via), values.get(high))) {
            order[low][high] =
                Math.max(order[low][high], Math.max(order[low][via], order[via][high]));
          }
        }
      }
    }
  }

  /**
   * What a test says of another value, which is {@code above} or {@code below} its subject, or
   * both.
   */
  private void passOn(
      Ranges.Test test, Scalar other, int above, int below, List<Ranges.Test> tests) {
    ValueSet set = test.set();
    if (above > 0 && below > 0) {
      tests.add(new Ranges.Test(other, test.kind(), set));
      return;
    }
    // Two texts may be in one order, and the numbers that they are converted to in another.
    Family family = simplifier.assumptions.family(other);
    if (set.cuts().isEmpty()
        || test.kind() == Point.Kind.TEXT
        || family == Family.TEXT
        || (family == Family.UNKNOWN && test.kind() != Point.Kind.DAY)) {
      return;
    }
    if (above > 0 && !set.below()) {
      tests.add(
          new Ranges.Test(
              other,
              test.kind(),
              ValueSet.of(
                  false,
                  set.cuts().firstKey(),
                  above == AT_MOST && set.has(set.cuts().firstKey()),
                  true)));
    }
    if (below > 0 && !set.cuts().lastEntry().getValue().above()) {
      tests.add(
          new Ranges.Test(
              other,
              test.kind(),
              ValueSet.of(
                  true,
                  set.cuts().lastKey(),
                  below == AT_MOST && set.has(set.cuts().lastKey()),
                  false)));
    }
  }
}
