package grainline.sql.rules;

import grainline.sql.plan.Column;
import grainline.sql.plan.Scalar;
import grainline.sql.plan.Scalars;
import java.util.Collections;
import java.util.Set;

/** The forms of conditions, as they are written. */
final class Predicates {
  static final Set<String> COMPARISONS = Set.of("=", "<>", "<", "<=", ">", ">=");

  private Predicates() {}

  /**
   * Whether a test names what to leave out, as {@code <>}, NOT IN and NOT LIKE do. Its author
   * expects all else to pass, and NULL does not. {@code <> ''} and {@code <> 0} ask for a value.
   */
  static boolean excludes(Scalar test) {
    if (!(test instanceof Scalar.Apply call)) {
      return false;
    }
    return switch (call.name()) {
      case "<>" ->
          call.arguments().stream().anyMatch(side -> Scalars.columns(side).isEmpty())
              && call.arguments().stream().noneMatch(Predicates::isBlank);
      case "not" -> !is(call.argument(0), "is null");
      case "and", "or" -> call.arguments().stream().allMatch(Predicates::excludes);
      default -> false;
    };
  }

  private static boolean isBlank(Scalar value) {
    return value instanceof Scalar.Constant constant
        && (constant.value().isBlank() || constant.value().equals("0"));
  }

  static boolean is(Scalar scalar, String operator) {
    return scalar instanceof Scalar.Apply call && call.is(operator);
  }

  /** Whether an expression asks anywhere if a value with one of these columns is NULL. */
  static boolean testsForNull(Scalar expression, Set<Column> columns) {
    return Scalars.any(expression, part -> is(part, "is null") && reads(part, columns));
  }

  static boolean reads(Scalar expression, Set<Column> columns) {
    return !Collections.disjoint(Scalars.columns(expression), columns);
  }

  /** Whether a condition reads both a join's right side, which has these columns, and another. */
  static boolean ties(Scalar condition, Set<Column> right) {
    return reads(condition, right) && !right.containsAll(Scalars.columns(condition));
  }

  /** Whether it is an equality with a column on each side. */
  static boolean equatesColumns(Scalar condition) {
    return condition instanceof Scalar.Apply call
        && call.is("=")
        && call.arguments().stream().noneMatch(side -> Scalars.columns(side).isEmpty());
  }

  /** Whether a part is not understood, or is a name that several tables could have. */
  static boolean isUncertain(Scalar expression) {
    return Scalars.any(
        expression, part -> is(part, Scalar.Apply.GUESS) || is(part, Scalar.Apply.OPAQUE));
  }
}
