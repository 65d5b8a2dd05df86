package grainline.sql.simplify;

import grainline.sql.plan.Scalar;
import grainline.sql.plan.Scalar.Apply;
import grainline.sql.plan.Scalar.Constant;
import grainline.sql.plan.Scalars;
import grainline.sql.type.DataType;
import grainline.sql.type.DataType.Family;
import java.util.ArrayList;
import java.util.List;

/**
 * CASE, {@code coalesce} and {@code nullif}, over canonical operands. The binder has made {@code
 * iff} a CASE, and {@code nvl} a {@code coalesce}.
 */
final class Conditionals {
  /**
   * A longer list is not flattened into another, or a chain of CTEs could double it at each step.
   */
  private static final int MAX_PARTS = 200;

  private final Simplifier simplifier;
  private final Pool pool;
  private final Logic logic;
  private final Assumptions assumptions;

  Conditionals(Simplifier simplifier) {
    this.simplifier = simplifier;
    pool = simplifier.pool;
    logic = simplifier.logic;
    assumptions = simplifier.assumptions;
  }

  /** The results among the parts of a CASE, its ELSE included. */
  static List<Scalar> results(List<Scalar> parts) {
    List<Scalar> results = new ArrayList<>();
    for (int i = 1; i < parts.size(); i += 2) {
      results.add(parts.get(i));
    }
    results.add(parts.getLast());
    return results;
  }

  Scalar choice(List<Scalar> written, DataType type) {
    List<Scalar> parts = flatten(written);
    if (parts.size() == 1) {
      return parts.getFirst();
    }
    Scalar when = parts.getFirst();
    Scalar then = parts.get(1);
    Scalar tested = Logic.testedForValue(when);
    if (tested != null && Pool.same(tested, then) && assumptions.mayShareType(results(parts))) {
      simplifier.fired(Rule.CASE_TO_COALESCE);
      return coalesce(List.of(then, choice(parts.subList(2, parts.size()), type)), type);
    }
    int last = parts.size() - 3;
    if (last > 0) {
      Scalar tail = choice(parts.subList(last, parts.size()), type);
      boolean shorter =
          !Pool.is(tail, "case")
              && !Logic.isPredicate(tail)
              && assumptions.mayShareType(results(parts));
      if (!shorter) {
        return pool.call("case", parts, type);
      }
      List<Scalar> head = new ArrayList<>(parts.subList(0, last));
      head.add(tail);
      return choice(head, type);
    }
    return either(when, then, parts.getLast(), type);
  }

  /** The parts with nested CASEs spliced in, like neighbours joined, and dead branches dropped. */
  private List<Scalar> flatten(List<Scalar> written) {
    List<Scalar> parts = new ArrayList<>(written);
    if (parts.getLast() instanceof Apply rest
        && rest.is("case")
        && rest.arguments().size() < MAX_PARTS) {
      List<Scalar> results = results(parts);
      results.addAll(results(rest.arguments()));
      if (assumptions.mayShareType(results)) {
        simplifier.fired(Rule.FLATTEN_CASE);
        parts.removeLast();
        parts.addAll(rest.arguments());
      }
    }
    for (int i = parts.size() - 3; i >= 0; i -= 2) {
      Scalar when = simplifier.conditions.of(parts.get(i));
      Scalar then = parts.get(i + 1);
      parts.set(i, when);
      List<Scalar> later = parts.subList(i + 2, parts.size());
      boolean isLast = later.size() == 1;
      if ((isLast && Pool.same(then, later.getFirst()))
          || (when.equals(Scalar.FALSE)
              && results(later).stream().anyMatch(kept -> assumptions.keepsType(kept, then)))) {
        parts.subList(i, i + 2).clear();
      } else if (when.equals(Scalar.TRUE)
          && results(later).stream().allMatch(dropped -> assumptions.keepsType(then, dropped))) {
        later.clear();
        parts.remove(i);
      } else if (!isLast && Pool.same(then, later.get(1))) {
        parts.set(i + 2, simplifier.conditions.of(logic.or(when, later.getFirst())));
        parts.subList(i, i + 2).clear();
      } else {
        continue;
      }
      simplifier.fired(Rule.FLATTEN_CASE);
    }
    return parts;
  }

  /** A CASE of one condition. */
  private Scalar either(Scalar when, Scalar then, Scalar otherwise, DataType type) {
    if ((then.equals(Scalar.TRUE) && otherwise.equals(Scalar.FALSE))
        || (then.equals(Scalar.FALSE) && otherwise.equals(Scalar.TRUE))) {
      simplifier.fired(Rule.CASE_TO_CONDITION);
      return then.equals(Scalar.TRUE)
          ? logic.asBoolean(logic.isTrue(when))
          : logic.not(logic.isTrue(when));
    }
    if (!(otherwise instanceof Constant) && Pool.same(when, logic.isNull(otherwise))) {
      simplifier.fired(Rule.CASE_TO_COALESCE);
      return coalesce(List.of(otherwise, then), type);
    }
    if (!(then instanceof Constant) && Pool.same(when, logic.isNotNull(then))) {
      simplifier.fired(Rule.CASE_TO_COALESCE);
      return coalesce(List.of(then, otherwise), type);
    }
    Scalar value =
        Pool.is(when, "=") && then.equals(Scalar.NULL)
            ? otherwise
            : Pool.is(when, "<>") && otherwise.equals(Scalar.NULL) ? then : null;
    // NULLIF may give the type that it compares in, which a literal of its own kind does not widen.
    if (value != null
        && Pool.same(value, Pool.operand(when, 0))
        && Pool.operand(when, 1) instanceof Constant literal
        && simplifier.isNeverNull(literal)
        && literal.type().family() != Family.DECIMAL
        && assumptions.mayShareType(List.of(value, literal))) {
      simplifier.fired(Rule.CASE_TO_NULLIF);
      return pool.call("nullif", List.of(value, literal), type);
    }
    if (simplifier.isNeverNull(when)
        && (then.equals(Scalar.NULL) || (!otherwise.equals(Scalar.NULL) && isNegative(when)))) {
      Scalar opposite = simplifier.conditions.of(logic.not(when));
      if (then.equals(Scalar.NULL) || !isNegative(opposite)) {
        simplifier.fired(Rule.SWAP_BRANCHES);
        return pool.call("case", List.of(opposite, otherwise, then), type);
      }
    }
    return pool.call("case", List.of(when, then, otherwise), type);
  }

  /** Of a condition and its negation, the one that a CASE is not written with. */
  private static boolean isNegative(Scalar condition) {
    if (Pool.is(condition, "<") || Pool.is(condition, "<=")) {
      return Pool.operand(condition, 1) instanceof Constant
          || (Pool.is(condition, "<=") && !(Pool.operand(condition, 0) instanceof Constant));
    }
    return Pool.is(condition, "not") || Pool.is(condition, "<>") || Pool.is(condition, "or");
  }

  Scalar coalesce(List<Scalar> written, DataType type) {
    List<Scalar> flat = new ArrayList<>();
    for (Scalar value : written) {
      boolean nested =
          value instanceof Apply inner
              && inner.is("coalesce")
              && inner.arguments().size() < MAX_PARTS
              && assumptions.mayShareType(inner.arguments())
              && assumptions.mayShareType(written);
      flat.addAll(nested ? Scalars.children(value) : List.of(value));
    }
    List<Scalar> values = new ArrayList<>();
    boolean settled = false;
    for (Scalar value : flat) {
      if (settled && values.stream().anyMatch(kept -> assumptions.keepsType(kept, value))) {
        simplifier.fired(Rule.NEVER_NULL);
      } else if (!value.equals(Scalar.NULL) && !Pool.contains(values, value)) {
        values.add(value);
        settled |= simplifier.isNeverNull(value);
      }
    }
    if (values.size() <= 1) {
      return values.isEmpty() ? Scalar.NULL : values.getFirst();
    }
    Scalar first = values.getFirst();
    Scalar last = values.getLast();
    if (values.size() == 2
        && (last.equals(Scalar.FALSE) || last.equals(Scalar.TRUE))
        && assumptions.mustBeBoolean(first)) {
      simplifier.fired(Rule.CASE_TO_CONDITION);
      return last.equals(Scalar.FALSE)
          ? logic.isTrue(first)
          : logic.not(logic.isTrue(logic.not(first)));
    }
    if (values.size() == 2
        && Pool.is(first, "nullif")
        && Pool.same(Pool.operand(first, 1), last)
        && assumptions.isInteger(first)
        && last.type().family() == Family.INTEGER) {
      return coalesce(List.of(Pool.operand(first, 0), last), type);
    }
    return pool.call("coalesce", values, type);
  }
}
