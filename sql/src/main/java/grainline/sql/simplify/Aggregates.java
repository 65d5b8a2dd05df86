package grainline.sql.simplify;

import grainline.sql.function.Functions;
import grainline.sql.function.SqlFunction.Trait;
import grainline.sql.plan.Scalar;
import grainline.sql.plan.Scalar.Apply;
import grainline.sql.plan.Window;
import grainline.sql.text.Dialect;
import grainline.sql.type.DataTypes;
import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Aggregate and window calls, over canonical operands. A condition on the rows ends up in FILTER.
 */
final class Aggregates {
  private final Simplifier simplifier;
  private final Pool pool;
  private final Logic logic;

  Aggregates(Simplifier simplifier) {
    this.simplifier = simplifier;
    pool = simplifier.pool;
    logic = simplifier.logic;
  }

  /** {@code inhabited} says that the call is never made over no rows. */
  Scalar of(Scalar.Aggregate call, boolean inhabited) {
    String name = Functions.of(call.name(), simplifier.assumptions.dialect()).canonical();
    List<Scalar> arguments = simplifier.calls.numbers(name, call.arguments());
    Scalar filter = simplifier.conditions.of(call.filter());
    // count(t.*) skips rows with a NULL in Snowflake, and rows without a match in Postgres.
    if (arguments.size() != 1
        || !simplifier.has(name, Trait.SKIPS_NULLS)
        || Pool.is(arguments.getFirst(), "struct")
        || Pool.is(arguments.getFirst(), "row")) {
      return with(call, name, arguments, filter);
    }
    Scalar value = arguments.getFirst();
    while (value instanceof Apply choice
        && choice.is("case")
        && choice.arguments().size() == 3
        && (choice.argument(2).equals(Scalar.NULL) || choice.argument(1).equals(Scalar.NULL))) {
      simplifier.fired(Rule.CASE_TO_FILTER);
      boolean first = choice.argument(2).equals(Scalar.NULL);
      filter =
          both(
              filter,
              first ? choice.argument(0) : simplifier.conditions.notTrue(choice.argument(0)));
      value = choice.argument(first ? 1 : 2);
    }
    boolean everyRow = inhabited && filter.equals(Scalar.TRUE);
    if (name.equals("count") && !call.distinct()) {
      return with(call, name, List.of(), both(filter, logic.isNotNull(value)));
    }
    if (name.equals("count_if")
        && !call.distinct()
        && (simplifier.has(name, Trait.NEVER_NULL)
            || (everyRow
                && simplifier.isNeverNull(value)
                && simplifier.assumptions.dialect() == Dialect.DUCKDB))) {
      simplifier.fired(Rule.CASE_TO_FILTER);
      return with(call, "count", List.of(), both(filter, value));
    }
    Scalar counted =
        name.equals("sum") && !call.distinct() ? sum(call, value, filter, everyRow) : null;
    return counted != null ? counted : with(call, name, List.of(value), filter);
  }

  private @Nullable Scalar sum(
      Scalar.Aggregate call, Scalar value, Scalar filter, boolean everyRow) {
    Scalar zero = pool.number(BigDecimal.ZERO);
    if (Pool.same(value, pool.number(BigDecimal.ONE))) {
      simplifier.fired(Rule.SUM_TO_COUNT);
      Scalar count = with(call, "count", List.of(), filter);
      return everyRow ? count : pool.call("nullif", List.of(count, zero), count.type());
    }
    if (!everyRow || !(value instanceof Apply choice)) {
      return null;
    }
    Scalar term;
    Scalar when;
    if (choice.is("coalesce")
        && choice.arguments().size() == 2
        && Pool.same(choice.argument(1), zero)) {
      term = choice.argument(0);
      when = Scalar.TRUE;
    } else if (choice.is("case")
        && choice.arguments().size() == 3
        && Pool.contains(choice.arguments(), zero)) {
      boolean first = Pool.same(choice.argument(2), zero);
      term = choice.argument(first ? 1 : 2);
      when =
          first
              ? choice.argument(0)
              : simplifier.conditions.of(simplifier.conditions.notTrue(choice.argument(0)));
      // If the branch is taken on every row and gives NULL on each, the sum is NULL and not 0.
      if (!simplifier.prover.implies(when, logic.isNotNull(term))) {
        return null;
      }
    } else {
      return null;
    }
    // DuckDB adds up no texts.
    if (!simplifier.comparisons.isComparedAsNumber(term)
        && simplifier.assumptions.dialect() != Dialect.DUCKDB) {
      return null;
    }
    Scalar narrowed =
        of(
            new Scalar.Aggregate(
                "sum",
                List.of(term),
                false,
                when,
                call.order(),
                call.window(),
                call.options(),
                call.span(),
                call.type()),
            true);
    return Pool.is(narrowed, "nullif")
        ? Pool.operand(narrowed, 0)
        : simplifier.conditionals.coalesce(List.of(narrowed, zero), call.type());
  }

  private Scalar both(Scalar first, Scalar second) {
    return simplifier.conditions.of(logic.and(first, second));
  }

  private Scalar with(Scalar.Aggregate call, String name, List<Scalar> arguments, Scalar filter) {
    Window window = call.window();
    boolean distinct = call.distinct() && !simplifier.has(name, Trait.IGNORES_DUPLICATES);
    return pool.intern(
        new Scalar.Aggregate(
            name,
            arguments,
            distinct,
            filter,
            call.order(),
            window == null
                ? null
                : new Window(pool.sorted(window.partition()), window.order(), window.frame()),
            call.options(),
            call.span(),
            name.equals("count") ? DataTypes.BIGINT : call.type()));
  }
}
