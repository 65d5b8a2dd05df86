package grainline.sql.simplify;

import grainline.sql.plan.Scalar;
import grainline.sql.plan.Scalar.Apply;
import grainline.sql.plan.Scalars;
import grainline.sql.type.DataTypes;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The canonical form of a condition, of which only counts whether it is true. NULL is then as good
 * as FALSE, at the top and under AND and OR.
 */
final class Conditions {
  /** Longer lists of terms are not searched for one that the others imply. */
  private static final int MAX_TERMS = 12;

  private static final int MAX_BRANCHES = 8;

  private final Simplifier simplifier;
  private final Logic logic;
  private final IdentityHashMap<Scalar, Scalar> done = new IdentityHashMap<>();

  Conditions(Simplifier simplifier) {
    this.simplifier = simplifier;
    logic = simplifier.logic;
  }

  Scalar of(Scalar value) {
    Scalar condition = done.get(value);
    if (condition == null) {
      // A rewrite that comes back to this value stops at it.
      done.put(value, value);
      condition = rewrite(Logic.asTruth(value));
      done.put(value, condition);
      done.putIfAbsent(condition, condition);
    }
    return condition;
  }

  private Scalar rewrite(Scalar value) {
    if (value.equals(Scalar.NULL)) {
      return Scalar.FALSE;
    }
    if (!(value instanceof Apply apply)) {
      return value;
    }
    List<Scalar> operands = apply.arguments();
    if (apply.is("and") || apply.is("or")) {
      Scalar chain = logic.chain(apply.name(), Scalars.map(operands, this::of));
      if (!Pool.same(chain, apply)) {
        return of(chain);
      }
      Scalar shorter = apply.is("and") ? conjunction(operands) : disjunction(operands);
      return Pool.same(shorter, apply) ? apply : of(shorter);
    }
    Scalar plain =
        switch (apply.name()) {
          case "is true" -> operands.getFirst();
          case "coalesce" ->
              operands.size() == 2 && Logic.isPredicate(operands.getLast())
                  ? logic.or(
                      operands.getFirst(),
                      logic.and(logic.isNull(operands.getFirst()), operands.getLast()))
                  : null;
          case "case" -> branches(operands, false);
          case "not" -> negated(operands.getFirst());
          case "=", "<>", "<", "<=", "in" -> simplifier.comparisons.withoutDefault(apply, false);
          default -> null;
        };
    if (plain == null) {
      return value;
    }
    simplifier.fired(Rule.NULL_AS_FALSE);
    return of(plain);
  }

  private @Nullable Scalar negated(Scalar value) {
    if (!(value instanceof Apply apply)) {
      return null;
    }
    return switch (apply.name()) {
      case "is true" -> notTrue(apply.argument(0));
      case "case" -> branches(apply.arguments(), true);
      case "in" -> simplifier.comparisons.withoutDefault(apply, true);
      case "coalesce" ->
          apply.arguments().size() == 2 && Logic.isPredicate(apply.argument(1))
              ? logic.or(
                  logic.not(apply.argument(0)),
                  logic.and(logic.isNull(apply.argument(0)), logic.not(apply.argument(1))))
              : null;
      default -> null;
    };
  }

  /** A condition that is true where this canonical one is FALSE or NULL. */
  Scalar notTrue(Scalar condition) {
    if (Pool.is(condition, "and") || Pool.is(condition, "or")) {
      return logic.chain(
          Pool.is(condition, "and") ? "or" : "and",
          Scalars.map(Scalars.children(condition), this::notTrue));
    }
    return logic.or(logic.not(condition), logic.isNull(condition));
  }

  /** A CASE of conditions is true where the branch that is taken is. */
  private @Nullable Scalar branches(List<Scalar> parts, boolean negated) {
    if (parts.size() > 2 * MAX_BRANCHES
        || !Conditionals.results(parts).stream()
            .allMatch(result -> result.equals(Scalar.NULL) || Logic.isPredicate(result))) {
      return null;
    }
    Scalar rest = of(negated ? logic.not(parts.getLast()) : parts.getLast());
    for (int i = parts.size() - 3; i >= 0; i -= 2) {
      Scalar when = parts.get(i);
      Scalar then = of(negated ? logic.not(parts.get(i + 1)) : parts.get(i + 1));
      rest =
          then.equals(Scalar.TRUE)
              ? logic.or(when, rest)
              : logic.or(logic.and(when, then), logic.and(notTrue(when), rest));
    }
    return rest;
  }

  private Scalar conjunction(List<Scalar> terms) {
    List<Scalar> kept = new ArrayList<>(terms);
    if (simplifier.prover.isUnsatisfiable(terms)) {
      return Scalar.FALSE;
    }
    for (Scalar term : terms) {
      Scalar tested = Logic.testedForValue(term);
      if (tested == null && !(Pool.is(term, "or") && terms.size() <= MAX_TERMS)) {
        continue;
      }
      List<Scalar> others = kept.stream().filter(other -> !Pool.same(other, term)).toList();
      Scalar rest = logic.join("and", others);
      if (tested != null
          ? simplifier.nullness.valuesWhereTrue(rest).contains(tested)
          : simplifier.prover.implies(rest, term)) {
        simplifier.fired(Rule.DROP_IMPLIED);
        kept = others;
      }
    }
    return logic.join("and", kept);
  }

  private Scalar disjunction(List<Scalar> branches) {
    List<Scalar> kept = new ArrayList<>(branches);
    for (Scalar branch : branches) {
      if (Pool.is(branch, "=") && Nullness.isFlat((Apply) branch)) {
        Scalar nulls =
            logic.and(logic.isNull(Pool.operand(branch, 0)), logic.isNull(Pool.operand(branch, 1)));
        if (Pool.contains(kept, nulls)) {
          simplifier.fired(Rule.NULL_SAFE_EQUALITY);
          kept.removeIf(other -> Pool.same(other, nulls) || Pool.same(other, branch));
          kept.add(simplifier.pool.call("<=>", Scalars.children(branch), DataTypes.BOOLEAN));
        }
      }
    }
    Scalar result = logic.join("or", kept);
    return kept.size() <= MAX_TERMS
            && kept.stream().anyMatch(branch -> Pool.is(branch, "is null"))
            && simplifier.prover.implies(Scalar.TRUE, result)
        ? Scalar.TRUE
        : result;
  }
}
