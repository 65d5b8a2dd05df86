package grainline.sql.simplify;

import grainline.sql.plan.Scalar;
import grainline.sql.plan.Scalar.Apply;
import grainline.sql.plan.Scalars;
import grainline.sql.type.DataType.Family;
import grainline.sql.type.DataTypes;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * AND, OR, NOT and the tests for NULL and TRUE, over canonical operands. NOT ends up at the leaves.
 */
final class Logic {
  private static final Set<String> PREDICATES =
      Set.of(
          "and",
          "or",
          "not",
          "=",
          "<>",
          "<",
          "<=",
          "<=>",
          "in",
          "is null",
          "is true",
          Simplifier.EXISTS,
          "like",
          "ilike");

  private final Simplifier simplifier;
  private final Pool pool;
  private final IdentityHashMap<Scalar, Scalar> negations = new IdentityHashMap<>();

  Logic(Simplifier simplifier) {
    this.simplifier = simplifier;
    pool = simplifier.pool;
  }

  static boolean isPredicate(Scalar value) {
    return (value instanceof Apply apply && PREDICATES.contains(apply.name()))
        || value.equals(Scalar.TRUE)
        || value.equals(Scalar.FALSE);
  }

  /** The {@code x} of {@code x is not null}, or null for any other condition. */
  static @Nullable Scalar testedForValue(Scalar condition) {
    return Pool.is(condition, "not") && Pool.is(Pool.operand(condition, 0), "is null")
        ? Pool.operand(Pool.operand(condition, 0), 0)
        : null;
  }

  /** The operands of a canonical AND or OR. Anything else is its own only operand. */
  static List<Scalar> terms(String operator, Scalar scalar) {
    return scalar instanceof Apply apply && apply.is(operator)
        ? apply.arguments()
        : scalar.equals(operator.equals("and") ? Scalar.TRUE : Scalar.FALSE)
            ? List.of()
            : List.of(scalar);
  }

  /** A truth value as a boolean. Where a number may stand for one, {@code not not 2} is not 2. */
  Scalar asBoolean(Scalar truth) {
    return truth.equals(Scalar.NULL) || simplifier.assumptions.mustBeBoolean(truth)
        ? truth
        : pool.test("not", pool.test("not", truth));
  }

  /** The reverse of {@link #asBoolean}. */
  static Scalar asTruth(Scalar value) {
    return Pool.is(value, "not") && Pool.is(Pool.operand(value, 0), "not")
        ? Pool.operand(Pool.operand(value, 0), 0)
        : value;
  }

  Scalar and(Scalar... terms) {
    return chain("and", List.of(terms));
  }

  Scalar or(Scalar... terms) {
    return chain("or", List.of(terms));
  }

  Scalar chain(String operator, List<Scalar> operands) {
    Scalar flat = join(operator, operands);
    if (!Pool.is(flat, operator)) {
      return flat;
    }
    Scalar merged = join(operator, simplifier.ranges.merge(operator, Scalars.children(flat)));
    return operator.equals("or") && Pool.is(merged, "or") ? factor(merged) : merged;
  }

  /** Flattens, sorts and drops repeats, and does no more. */
  Scalar join(String operator, List<Scalar> operands) {
    boolean and = operator.equals("and");
    Scalar decisive = and ? Scalar.FALSE : Scalar.TRUE;
    Set<Scalar> seen = Pool.newSet();
    List<Scalar> flat = new ArrayList<>();
    for (Scalar operand : operands) {
      for (Scalar term : terms(operator, asTruth(operand))) {
        if (seen.add(term)) {
          flat.add(term);
        }
      }
    }
    for (Scalar term : flat) {
      if (term.equals(decisive)
          || (Pool.is(term, "not")
              && seen.contains(Pool.operand(term, 0))
              && simplifier.isNeverNull(term))) {
        return decisive;
      }
    }
    return switch (flat.size()) {
      case 0 -> and ? Scalar.TRUE : Scalar.FALSE;
      case 1 -> flat.getFirst();
      default -> pool.call(operator, pool.sorted(flat), DataTypes.BOOLEAN);
    };
  }

  private Scalar factor(Scalar disjunction) {
    List<Scalar> branches = Scalars.children(disjunction);
    List<Scalar> shared = new ArrayList<>(terms("and", branches.getFirst()));
    for (Scalar branch : branches) {
      shared.removeIf(term -> !Pool.contains(terms("and", branch), term));
    }
    if (shared.isEmpty()) {
      return disjunction;
    }
    simplifier.fired(Rule.FACTOR_OR);
    List<Scalar> rests = new ArrayList<>();
    for (Scalar branch : branches) {
      rests.add(
          join(
              "and",
              terms("and", branch).stream().filter(term -> !Pool.contains(shared, term)).toList()));
    }
    shared.add(chain("or", rests));
    return chain("and", shared);
  }

  Scalar not(Scalar value) {
    Scalar negation = negations.get(value);
    if (negation == null) {
      negation = negate(asTruth(value));
      negations.put(value, negation);
    }
    return negation;
  }

  private Scalar negate(Scalar value) {
    if (value.equals(Scalar.NULL)) {
      return value;
    }
    if (value.equals(Scalar.TRUE) || value.equals(Scalar.FALSE)) {
      return value.equals(Scalar.TRUE) ? Scalar.FALSE : Scalar.TRUE;
    }
    if (!(value instanceof Apply apply)) {
      return pool.test("not", value);
    }
    Scalar pushed =
        switch (apply.name()) {
          case "not" -> apply.argument(0);
          case "and", "or" ->
              chain(apply.is("and") ? "or" : "and", Scalars.map(apply.arguments(), this::not));
          case "=", "<>" ->
              pool.call(apply.is("=") ? "<>" : "=", apply.arguments(), DataTypes.BOOLEAN);
          case "<", "<=" ->
              simplifier.assumptions.isTotallyOrdered(apply.arguments())
                  ? simplifier.comparisons.compare(
                      apply.is("<") ? "<=" : "<", apply.argument(1), apply.argument(0))
                  : null;
          default -> null;
        };
    if (pushed == null) {
      return pool.test("not", value);
    }
    simplifier.fired(Rule.PUSH_NOT);
    return pushed;
  }

  Scalar isNull(Scalar value) {
    if (value.equals(Scalar.NULL)) {
      return Scalar.TRUE;
    }
    if (simplifier.isNeverNull(value)) {
      simplifier.fired(Rule.NEVER_NULL);
      return Scalar.FALSE;
    }
    if (value instanceof Apply apply && Nullness.isFlat(apply)) {
      boolean compares =
          Comparisons.isComparison(apply)
              && (simplifier.assumptions.supposes()
                  || apply.arguments().stream()
                      .anyMatch(
                          operand -> simplifier.assumptions.family(operand) != Family.UNKNOWN));
      boolean converts =
          (compares || apply.is("in"))
              && simplifier.assumptions.mayFailToConvert(apply.arguments());
      if (converts) {
        return pool.test("is null", value);
      }
      if (compares || apply.is("not") || apply.is("coalesce")) {
        return chain(
            apply.is("coalesce") ? "and" : "or", Scalars.map(apply.arguments(), this::isNull));
      }
      if (apply.is("in")) {
        return isNull(apply.argument(0));
      }
    }
    return pool.test("is null", value);
  }

  Scalar isNotNull(Scalar value) {
    return not(isNull(value));
  }

  Scalar isTrue(Scalar value) {
    Scalar condition = simplifier.conditions.of(value);
    return simplifier.isNeverNull(condition) ? condition : pool.test("is true", condition);
  }
}
