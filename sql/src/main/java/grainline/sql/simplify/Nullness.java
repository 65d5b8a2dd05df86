package grainline.sql.simplify;

import grainline.sql.function.SqlFunction.Trait;
import grainline.sql.plan.Scalar;
import grainline.sql.plan.Scalar.Apply;
import grainline.sql.plan.Scalar.Constant;
import grainline.sql.plan.Scalars;
import grainline.sql.syntax.SubqueryForm;
import grainline.sql.type.DataType.Family;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;

/** Which canonical expressions can be NULL, and what a true condition says about that. */
final class Nullness {
  private final Simplifier simplifier;
  private final Set<Scalar> declared = Pool.newSet();
  private final IdentityHashMap<Scalar, Boolean> known = new IdentityHashMap<>();

  Nullness(Simplifier simplifier) {
    this.simplifier = simplifier;
  }

  void declare(Scalar value) {
    declared.add(value);
  }

  boolean isNeverNull(Scalar value) {
    Boolean never = known.get(value);
    if (never == null) {
      never =
          declared.contains(value)
              || switch (value) {
                case Constant constant ->
                    switch (constant.kind()) {
                      case STRING, NUMBER, BOOLEAN -> true;
                      case NULL, PARAMETER, KEYWORD -> false;
                    };
                case Scalar.Aggregate call -> simplifier.has(call.name(), Trait.NEVER_NULL);
                case Scalar.Subquery subquery -> subquery.form() == SubqueryForm.EXISTS;
                case Scalar.Ref ref -> false;
                case Apply apply -> isNeverNull(apply);
              };
      known.put(value, never);
    }
    return never;
  }

  private boolean isNeverNull(Apply apply) {
    return switch (apply.name()) {
      case "is null", "is true", "<=>", Simplifier.EXISTS -> true;
      case "coalesce" -> apply.arguments().stream().anyMatch(this::isNeverNull);
      case "cast" -> Point.of(apply) != null;
      case "case" -> Conditionals.results(apply.arguments()).stream().allMatch(this::isNeverNull);
      default ->
          simplifier.has(apply.name(), Trait.NEVER_NULL)
              || ((apply.is("in") || simplifier.has(apply.name(), Trait.TOTAL))
                  && isFlat(apply)
                  && !((apply.is("in") || Comparisons.isComparison(apply))
                      && simplifier.assumptions.mayFailToConvert(apply.arguments()))
                  && apply.arguments().stream().allMatch(this::isNeverNull));
    };
  }

  /**
   * Whether no operand is known to have parts. Two rows or lists may compare as NULL for a NULL
   * inside.
   */
  static boolean isFlat(Apply apply) {
    return apply.arguments().stream()
        .noneMatch(operand -> Pool.is(operand, "row") || operand.type().family() == Family.OTHER);
  }

  /**
   * What {@code facts} gives for the values that cannot be NULL where a canonical condition is
   * true.
   */
  <T> Set<T> whereTrue(Scalar condition, Function<Scalar, Set<T>> facts) {
    Set<T> found = new LinkedHashSet<>();
    if (Pool.is(condition, "and")) {
      Scalars.children(condition).forEach(term -> found.addAll(whereTrue(term, facts)));
    } else if (Pool.is(condition, "or")) {
      List<Scalar> branches = Scalars.children(condition);
      found.addAll(whereTrue(branches.getFirst(), facts));
      for (int i = 1; i < branches.size() && !found.isEmpty(); i++) {
        found.retainAll(whereTrue(branches.get(i), facts));
      }
    } else {
      Set<Scalar> seen = Pool.newSet();
      Consumer<Scalar> visitor = value -> found.addAll(facts.apply(value));
      Scalar tested = Logic.testedForValue(condition);
      spread(tested != null ? tested : condition, seen, visitor);
    }
    return found;
  }

  /** Visits a value that is not NULL, and those that then cannot be. */
  private void spread(Scalar value, Set<Scalar> seen, Consumer<Scalar> visitor) {
    if (value instanceof Constant || Pool.is(value, "row") || !seen.add(value)) {
      return;
    }
    visitor.accept(value);
    if (value instanceof Apply apply && !apply.arguments().isEmpty()) {
      if (apply.is("in") || apply.is("nullif")) {
        spread(apply.argument(0), seen, visitor);
      } else if (simplifier.has(apply.name(), Trait.STRICT)) {
        apply.arguments().forEach(argument -> spread(argument, seen, visitor));
      }
    }
  }

  /** The values that cannot be NULL where a canonical condition is true. */
  Set<Scalar> valuesWhereTrue(Scalar condition) {
    Set<Scalar> values = Pool.newSet();
    whereTrue(condition, value -> Set.of(new Identity(value)))
        .forEach(each -> values.add(each.value()));
    return values;
  }

  private record Identity(Scalar value) {
    @Override
    public boolean equals(Object other) {
      return other instanceof Identity that && Pool.same(that.value, value);
    }

    @Override
    public int hashCode() {
      return System.identityHashCode(value);
    }
  }
}
