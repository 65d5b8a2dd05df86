package grainline.sql.simplify;

import grainline.sql.function.SqlFunction.Trait;
import grainline.sql.plan.Scalar;
import grainline.sql.plan.Scalar.Apply;
import grainline.sql.plan.Scalar.Constant;
import grainline.sql.plan.Scalars;
import grainline.sql.syntax.Expr.Literal;
import grainline.sql.type.DataType.Family;
import grainline.sql.type.DataTypes;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Comparisons, IN and BETWEEN, over canonical operands. Only {@code <} and {@code <=} order. */
final class Comparisons {
  /** An IN that is not known to be its equalities. */
  private static final String CONVERTING_IN = "<converting in>";

  private final Simplifier simplifier;
  private final Pool pool;
  private final Logic logic;
  private final Set<Scalar> ranks = Pool.newSet();

  Comparisons(Simplifier simplifier) {
    this.simplifier = simplifier;
    pool = simplifier.pool;
    logic = simplifier.logic;
  }

  static boolean isComparison(Apply apply) {
    return apply.is("=") || apply.is("<>") || apply.is("<") || apply.is("<=");
  }

  void declareRank(Scalar value) {
    ranks.add(value);
  }

  /** Whether it is a whole number of 1 or more. */
  boolean isRank(Scalar value) {
    return ranks.contains(value)
        || (value instanceof Scalar.Aggregate call && simplifier.has(call.name(), Trait.RANKS));
  }

  Scalar compare(String operator, Scalar left, Scalar right) {
    if ((left.equals(Scalar.NULL) || right.equals(Scalar.NULL))
        && !Pool.is(left, "row")
        && !Pool.is(right, "row")) {
      return Scalar.NULL;
    }
    boolean equality = operator.equals("=") || operator.equals("<>");
    List<Scalar> operands = equality ? pool.sorted(List.of(left, right)) : List.of(left, right);
    Scalar first = operands.getFirst();
    Scalar last = operands.getLast();
    Integer order = Point.compare(first, last, equality);
    if (order != null) {
      simplifier.fired(Rule.FOLD_CONSTANTS);
      boolean holds =
          switch (operator) {
            case "=" -> order == 0;
            case "<>" -> order != 0;
            case "<" -> order < 0;
            default -> order <= 0;
          };
      return holds ? Scalar.TRUE : Scalar.FALSE;
    }
    if (equality
        && (last.equals(Scalar.TRUE) || last.equals(Scalar.FALSE))
        && !(first instanceof Constant text && text.kind() == Literal.Kind.STRING)
        && simplifier.assumptions.mustBeBoolean(first)) {
      return last.equals(Scalar.TRUE) == operator.equals("=") ? first : logic.not(first);
    }
    Scalar chosen =
        first instanceof Constant
            ? inBranches(last, first, result -> compare(operator, first, result))
            : inBranches(first, last, result -> compare(operator, result, last));
    return chosen != null
        ? chosen
        : simplifier.ranges.normalize(pool.call(operator, operands, DataTypes.BOOLEAN));
  }

  /** A CASE of literals against a literal, as a CASE of the outcomes. */
  private @Nullable Scalar inBranches(Scalar choice, Scalar literal, UnaryOperator<Scalar> test) {
    if (!(literal instanceof Constant) || !Pool.is(choice, "case")) {
      return null;
    }
    List<Scalar> parts = new ArrayList<>(Scalars.children(choice));
    for (int i = 0; i < parts.size(); i++) {
      if (i % 2 == 1 || i == parts.size() - 1) {
        Scalar outcome = parts.get(i) instanceof Constant ? test.apply(parts.get(i)) : choice;
        if (!(outcome instanceof Constant)) {
          return null;
        }
        parts.set(i, outcome);
      }
    }
    simplifier.fired(Rule.COMPARE_BRANCHES);
    return simplifier.conditionals.choice(parts, DataTypes.BOOLEAN);
  }

  /**
   * A condition that compares {@code coalesce(x, literal)} with literals, as one on {@code x}; or
   * null.
   */
  @Nullable Scalar withoutDefault(Apply test, boolean negated) {
    int position = test.argument(0) instanceof Constant ? 1 : 0;
    if (!(test.argument(position) instanceof Apply value
        && value.is("coalesce")
        && value.arguments().size() == 2
        && value.argument(1) instanceof Constant fallback)) {
      return null;
    }
    Scalar subject = value.argument(0);
    Function<Scalar, Scalar> with =
        operand -> {
          List<Scalar> operands = new ArrayList<>(test.arguments());
          operands.set(position, operand);
          Scalar outcome =
              test.is("in")
                  ? among(operands)
                  : compare(test.name(), operands.getFirst(), operands.getLast());
          return negated ? logic.not(outcome) : outcome;
        };
    Scalar otherwise = with.apply(fallback);
    boolean converts =
        fallback.type().family() == Family.DECIMAL
            ? !simplifier.assumptions.isExactNumber(subject)
            : !simplifier.assumptions.mayShareType(List.of(subject, fallback))
                && !subject.type().isNumber();
    if (!(otherwise instanceof Constant) || converts || !convertsAlike(subject, fallback, test)) {
      return null;
    }
    simplifier.fired(Rule.COMPARE_BRANCHES);
    return logic.or(with.apply(subject), logic.and(logic.isNull(subject), otherwise));
  }

  /**
   * Whether a default that takes the subject's type compares with the test's literals as it does by
   * itself. As integers, '1' and '01' are equal.
   */
  private boolean convertsAlike(Scalar subject, Constant fallback, Apply test) {
    Assumptions assumptions = simplifier.assumptions;
    Point own = Point.of(fallback);
    if (!assumptions.proves()
        || own == null
        || assumptions.areOfOneKind(List.of(subject, fallback))) {
      return true;
    }
    if (own.isNumber()) {
      return isComparedAsNumber(subject);
    }
    Set<Point> points = new TreeSet<>(List.of(own));
    test.arguments().stream()
        .map(Point::of)
        .filter(point -> point != null && !point.isNumber())
        .forEach(points::add);
    return !assumptions.mayFailToConvert(List.of(subject, fallback))
        && Point.areDistinct(points, false);
  }

  /**
   * Whether a value stays as it is when it meets a number. Redshift compares a text with the
   * number's digits, and DuckDB rounds the text to the number's scale.
   */
  boolean isComparedAsNumber(Scalar value) {
    Assumptions assumptions = simplifier.assumptions;
    return !assumptions.proves()
        || !assumptions.convertsFreely()
        || isRank(value)
        || simplifier.calls.isNumber(value);
  }

  /**
   * Whether IN compares as its equalities do. Some engines first give all its operands one type.
   */
  private boolean isEachEquality(List<Scalar> operands) {
    Assumptions assumptions = simplifier.assumptions;
    List<Scalar> values = operands.subList(1, operands.size());
    if (!assumptions.proves()
        || !assumptions.convertsFreely()
        || values.size() == 1
        || assumptions.areOfOneKind(operands)) {
      return true;
    }
    return assumptions.areOfOneKind(values)
        && (isComparedAsNumber(operands.getFirst())
            || values.stream().noneMatch(value -> value.type().family() == Family.DECIMAL));
  }

  /** IN as its equalities, of which those with literals come together again as a sorted list. */
  Scalar among(List<Scalar> operands) {
    Scalar subject = operands.getFirst();
    if (!isEachEquality(operands)) {
      List<Scalar> sorted = new ArrayList<>(pool.sorted(operands.subList(1, operands.size())));
      sorted.addFirst(subject);
      return pool.call(CONVERTING_IN, sorted, DataTypes.BOOLEAN);
    }
    return logic.chain(
        "or",
        Scalars.map(operands.subList(1, operands.size()), value -> compare("=", subject, value)));
  }

  Scalar between(Scalar subject, Scalar low, Scalar high) {
    return logic.and(compare("<=", low, subject), compare("<=", subject, high));
  }

  Scalar notDistinct(Scalar left, Scalar right) {
    Scalar plain = pool.call("<=>", pool.sorted(List.of(left, right)), DataTypes.BOOLEAN);
    if (!Nullness.isFlat((Apply) plain)) {
      return plain;
    }
    if (left.equals(Scalar.NULL) || right.equals(Scalar.NULL)) {
      return logic.isNull(left.equals(Scalar.NULL) ? right : left);
    }
    // A NaN is not distinct from itself, and in some engines it is not equal to itself.
    boolean likeEquality =
        left instanceof Constant
            || right instanceof Constant
            || simplifier.assumptions.isTotallyOrdered(List.of(left, right));
    return likeEquality && (simplifier.isNeverNull(left) || simplifier.isNeverNull(right))
        ? logic.isTrue(compare("=", left, right))
        : plain;
  }
}
