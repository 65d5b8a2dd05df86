package grainline.sql.simplify;

import grainline.sql.plan.Scalar;
import grainline.sql.plan.Scalar.Apply;
import grainline.sql.plan.Scalar.Constant;
import grainline.sql.syntax.Expr.Literal;
import grainline.sql.type.DataType.Family;
import grainline.sql.type.DataTypes;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Tests of one value against literals, as the set of values that pass. Every such test is NULL
 * exactly where the value is, so they combine in three-valued logic as their sets do.
 */
final class Ranges {
  private static final int LONGEST_LIST = 16;

  /** A condition that is true where the subject is in the set. */
  record Test(Scalar subject, Point.Kind kind, ValueSet set) {
    boolean isLike(Test other) {
      return Pool.same(subject, other.subject) && kind == other.kind;
    }
  }

  private final Simplifier simplifier;
  private final Pool pool;
  private final Assumptions assumptions;
  private final IdentityHashMap<Scalar, @Nullable Test> tests = new IdentityHashMap<>();

  Ranges(Simplifier simplifier) {
    this.simplifier = simplifier;
    pool = simplifier.pool;
    assumptions = simplifier.assumptions;
  }

  /** A canonical condition as a test, or null if it is none. */
  @Nullable Test test(Scalar condition) {
    if (!tests.containsKey(condition)) {
      tests.put(condition, condition instanceof Apply apply ? read(apply) : null);
    }
    return tests.get(condition);
  }

  private @Nullable Test read(Apply apply) {
    if (Comparisons.isComparison(apply)) {
      Point right = Point.of(apply.argument(1));
      Point point = right != null ? right : Point.of(apply.argument(0));
      Scalar subject = apply.argument(right != null ? 0 : 1);
      boolean orders = apply.is("<") || apply.is("<=");
      if (point == null
          || (orders && point.kind() == Point.Kind.TEXT)
          || (point.kind() == Point.Kind.FRACTION
              && !simplifier.comparisons.isComparedAsNumber(subject))) {
        return null;
      }
      return test(
          subject,
          point,
          orders ? right != null : apply.is("<>"),
          apply.is("=") || apply.is("<="),
          orders ? right == null : apply.is("<>"));
    }
    List<Test> parts = new ArrayList<>();
    if (apply.is("in")) {
      for (Scalar value : apply.arguments().subList(1, apply.arguments().size())) {
        parts.add(
            test(apply.argument(0), Objects.requireNonNull(Point.of(value)), false, true, false));
      }
      return combine(parts, false);
    }
    if (apply.is("not") && Pool.is(apply.argument(0), "in")) {
      Test listed = test(apply.argument(0));
      return listed == null
          ? null
          : new Test(listed.subject(), listed.kind(), listed.set().complement());
    }
    if (!apply.is("and") && !apply.is("or")) {
      return null;
    }
    for (Scalar term : apply.arguments()) {
      Test part = test(term);
      if (part == null || (!parts.isEmpty() && !part.isLike(parts.getFirst()))) {
        return null;
      }
      parts.add(part);
    }
    return combine(parts, apply.is("and"));
  }

  private Test test(Scalar subject, Point point, boolean below, boolean at, boolean above) {
    boolean number =
        point.isNumber()
            && (assumptions.isExactNumber(subject) || assumptions.family(subject) == Family.FLOAT);
    Point plain = number ? number(point.number()) : point;
    return new Test(
        subject, number ? Point.Kind.WHOLE : point.kind(), ValueSet.of(below, plain, at, above));
  }

  private Point number(BigDecimal value) {
    BigDecimal plain = value.stripTrailingZeros();
    return new Point(
        plain.scale() > 0 ? Point.Kind.FRACTION : Point.Kind.WHOLE, plain, "", pool.number(plain));
  }

  /** Like tests under AND if {@code all}, else under OR, as one; or null if that is not safe. */
  @Nullable Test combine(List<Test> parts, boolean all) {
    Test first = parts.getFirst();
    List<ValueSet> sets = parts.stream().map(Test::set).toList();
    // Making one list of several needs no two literals to be told apart.
    if (!sets.stream().allMatch(set -> set.isList() && set.below() == all)) {
      Set<Point> points = new TreeSet<>();
      sets.forEach(set -> points.addAll(set.cuts().keySet()));
      boolean exact =
          assumptions.supposes()
              || (first.kind() == Point.Kind.TEXT
                  ? assumptions.family(first.subject()) == Family.TEXT
                  : assumptions.isExactNumber(first.subject()));
      boolean numeric = first.kind() == Point.Kind.WHOLE || first.kind() == Point.Kind.FRACTION;
      // With a NaN, x < 1 or x > 1 is not x <> 1.
      boolean nan = !all && numeric && !assumptions.isTotallyOrdered(List.of(first.subject()));
      boolean converts =
          numeric
              ? !simplifier.comparisons.isComparedAsNumber(first.subject())
              : !points.isEmpty()
                  && assumptions.mayFailToConvert(
                      List.of(first.subject(), points.iterator().next().literal()));
      if (nan || converts || !Point.areDistinct(points, exact)) {
        return null;
      }
    }
    return tighten(new Test(first.subject(), first.kind(), ValueSet.combine(sets, all)));
  }

  private Test tighten(Test test) {
    boolean rank = simplifier.comparisons.isRank(test.subject());
    if (test.kind() != Point.Kind.WHOLE
        || test.set().isList()
        || !(rank || assumptions.isInteger(test.subject()))
        || test.set().cuts().keySet().stream()
            .anyMatch(point -> point.kind() != Point.Kind.WHOLE)) {
      return test;
    }
    ValueSet set = test.set();
    if (rank && set.below()) {
      set =
          ValueSet.combine(
              List.of(set, ValueSet.of(false, number(BigDecimal.ONE), true, true)), true);
    }
    return new Test(test.subject(), test.kind(), set.ofWholeNumbers(this::number, LONGEST_LIST));
  }

  /** One comparison in its canonical form. */
  Scalar normalize(Scalar comparison) {
    if ((Pool.is(comparison, "=") || Pool.is(comparison, "<>"))
        && !(Pool.operand(comparison, 1) instanceof Constant literal
            && literal.kind() == Literal.Kind.NUMBER
            && literal.value().length() > 1)) {
      return comparison;
    }
    Test test = test(comparison);
    return test == null ? comparison : write(tighten(test));
  }

  /** The terms of an AND or OR, with like tests made one. */
  List<Scalar> merge(String operator, List<Scalar> terms) {
    List<Scalar> merged = new ArrayList<>();
    IdentityHashMap<Scalar, Map<Point.Kind, List<Scalar>>> bySubject = new IdentityHashMap<>();
    for (Scalar term : terms) {
      Test test = test(term);
      (test == null
              ? merged
              : bySubject
                  .computeIfAbsent(test.subject(), subject -> new HashMap<>())
                  .computeIfAbsent(test.kind(), kind -> new ArrayList<>()))
          .add(term);
    }
    bySubject
        .values()
        .forEach(
            byKind ->
                byKind
                    .values()
                    .forEach(
                        like -> {
                          Test one =
                              like.size() == 1
                                  ? null
                                  : combine(
                                      like.stream()
                                          .map(term -> Objects.requireNonNull(test(term)))
                                          .toList(),
                                      operator.equals("and"));
                          if (one == null) {
                            merged.addAll(like);
                          } else {
                            simplifier.fired(Rule.MERGE_RANGES);
                            merged.add(write(one));
                          }
                        }));
    return merged;
  }

  private Scalar write(Test test) {
    Logic logic = simplifier.logic;
    Scalar subject = test.subject();
    ValueSet set = test.set();
    if (set.cuts().isEmpty()) {
      return set.below()
          ? logic.join("or", List.of(logic.isNotNull(subject), Scalar.NULL))
          : logic.join("and", List.of(logic.isNull(subject), Scalar.NULL));
    }
    List<Scalar> ranges = new ArrayList<>();
    List<Scalar> points = new ArrayList<>();
    List<Scalar> bounds = new ArrayList<>();
    List<Scalar> holes = new ArrayList<>();
    boolean inside = set.below();
    for (Map.Entry<Point, ValueSet.Cut> entry : set.cuts().entrySet()) {
      Scalar literal = entry.getKey().literal();
      ValueSet.Cut cut = entry.getValue();
      String operator = cut.at() ? "<=" : "<";
      if (inside == cut.above()) {
        (inside ? holes : points).add(literal);
      } else if (inside) {
        bounds.add(pool.test(operator, subject, literal));
        ranges.add(range(subject, bounds, holes));
      } else {
        bounds.add(pool.test(operator, literal, subject));
      }
      inside = cut.above();
    }
    if (inside) {
      ranges.add(range(subject, bounds, holes));
    }
    if (!points.isEmpty()) {
      ranges.add(list(subject, points, false));
    }
    return logic.join("or", ranges);
  }

  /** One range with its holes. Empties both lists. */
  private Scalar range(Scalar subject, List<Scalar> bounds, List<Scalar> holes) {
    if (!holes.isEmpty()) {
      bounds.add(list(subject, holes, true));
    }
    Scalar range = simplifier.logic.join("and", bounds);
    bounds.clear();
    holes.clear();
    return range;
  }

  private Scalar list(Scalar subject, List<Scalar> literals, boolean negated) {
    List<Scalar> operands = new ArrayList<>(literals);
    operands.addFirst(subject);
    if (literals.size() == 1) {
      return pool.call(negated ? "<>" : "=", pool.sorted(operands), DataTypes.BOOLEAN);
    }
    Scalar among = pool.call("in", operands, DataTypes.BOOLEAN);
    return negated ? pool.test("not", among) : among;
  }
}
