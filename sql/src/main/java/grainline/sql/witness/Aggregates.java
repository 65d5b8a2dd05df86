package grainline.sql.witness;

import static grainline.sql.write.SqlBuilder.number;

import grainline.core.Phrases;
import grainline.core.Span;
import grainline.sql.function.Functions;
import grainline.sql.plan.Scalar;
import grainline.sql.plan.Window;
import grainline.sql.syntax.Expr;
import grainline.sql.syntax.Frame;
import grainline.sql.text.Dialect;
import grainline.sql.write.SqlBuilder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Writes an aggregate or a window function for DuckDB. Only those that are listed here are called.
 */
record Aggregates(ValueWriter values) {
  private static final Set<String> OF_NUMBERS =
      Functions.words(
          """
      sum avg median stddev stddev_pop stddev_samp variance var_pop var_samp corr covar_pop covar_samp
      quantile_cont quantile_disc product
      """);
  private static final Set<String> NUMBERING =
      Functions.words("count row_number rank dense_rank percent_rank cume_dist ntile grouping");
  private static final Set<String> PICKING =
      Functions.words(
          "min max any_value mode max_by min_by arg_max arg_min first last first_value last_value nth_value lag lead");
  private static final Map<String, String> RENAMED =
      Map.of(
          "arbitrary",
          "any_value",
          "logical_or",
          "bool_or",
          "boolor_agg",
          "bool_or",
          "logical_and",
          "bool_and",
          "booland_agg",
          "bool_and",
          "listagg",
          "string_agg",
          "group_concat",
          "string_agg",
          "list",
          "array_agg",
          "collect_list",
          "array_agg");

  private static String name(Scalar.Aggregate call, Dialect dialect) {
    String name = Functions.of(call.name(), dialect).canonical();
    return RENAMED.getOrDefault(name, name);
  }

  /** The kind that its first argument must have, or ANY. */
  static Kind argument(Scalar.Aggregate call, Dialect dialect) {
    String name = name(call, dialect);
    return OF_NUMBERS.contains(name)
        ? Kind.NUMBER
        : name.matches("count_if|bool_(and|or)") ? Kind.BOOLEAN : Kind.ANY;
  }

  Typed write(Scalar.Aggregate call) {
    String name = name(call, values.dialect());
    List<Typed> arguments = values.write(call.arguments());
    if (OF_NUMBERS.contains(name)) {
      return new Typed(written(call, name, Typed.all(arguments, Kind.NUMBER)), Kind.NUMBER);
    }
    if (NUMBERING.contains(name)) {
      List<Expr> counted =
          arguments.size() > 1 && name.equals("count")
              ? List.of(
                  SqlBuilder.when(
                      SqlBuilder.filled(Typed.all(arguments, Kind.ANY)),
                      Expr.Call.plain("row", Typed.all(arguments, Kind.ANY), Span.NONE)))
              : Typed.all(arguments, Kind.ANY);
      return new Typed(
          written(
              call,
              name,
              counted.isEmpty() && name.equals("count") ? List.of(SqlBuilder.STAR) : counted),
          Kind.NUMBER);
    }
    if (arguments.isEmpty()) {
      throw new NoWitness("the function " + call.name() + " is not run on made-up rows");
    }
    Typed first = arguments.getFirst();
    if (PICKING.contains(name)) {
      List<Expr> all = new ArrayList<>(Typed.all(arguments, Kind.ANY));
      if (name.matches("lag|lead") && all.size() == 3) {
        all.set(2, arguments.getLast().as(first.kind()));
      }
      return new Typed(written(call, name, all), first.kind());
    }
    return switch (name) {
      case "count_if" ->
          new Typed(
              written(call, "count", List.of(SqlBuilder.when(first.as(Kind.BOOLEAN), number(1)))),
              Kind.NUMBER);
      case "bool_and", "bool_or" ->
          new Typed(written(call, name, List.of(first.as(Kind.BOOLEAN))), Kind.BOOLEAN);
      case "string_agg" ->
          new Typed(
              written(call, name, Typed.all(Phrases.first(arguments, 2), Kind.TEXT)), Kind.TEXT);
      case "array_agg" -> new Typed(written(call, name, List.of(first.as(Kind.TEXT))), Kind.LIST);
      default -> {
        values.assume(call.name() + " gives the least of its values");
        yield new Typed(written(call, "min", List.of(first.sql())), first.kind());
      }
    };
  }

  private Expr written(Scalar.Aggregate call, String name, List<Expr> arguments) {
    boolean sorts = name.matches("string_agg|array_agg|first|last|any_value") && !call.isWindow();
    List<Expr.Order> order =
        !sorts
            ? List.of()
            : call.distinct()
                ? List.of(SqlBuilder.sorted(arguments.getFirst(), false))
                : values.order(call.order());
    Window window = call.window();
    return new Expr.Call(
        name,
        arguments,
        call.distinct(),
        order,
        call.filter().equals(Scalar.TRUE) ? null : values.condition(call.filter()),
        call.ignoresNulls()
                && name.matches("lag|lead|.*_value")
                && window != null
                && !name.equals("any_value")
            ? "ignore nulls"
            : "",
        window == null
            ? null
            : new Expr.Window(
                null,
                Typed.all(values.write(window.partition()), Kind.ANY),
                values.order(window.order()),
                frame(window, name)),
        Span.NONE);
  }

  /** Snowflake's FIRST_VALUE and LAST_VALUE see the whole partition unless a frame is written. */
  private @Nullable Frame<Expr> frame(Window window, String name) {
    Frame<Scalar> frame = window.frame();
    if (frame == null
        && values.dialect() == Dialect.SNOWFLAKE
        && name.matches("(first|last|nth)_value")) {
      return new Frame<>(
          Frame.Unit.ROWS,
          new Frame.Bound<>(Frame.Edge.UNBOUNDED_PRECEDING, null),
          new Frame.Bound<>(Frame.Edge.UNBOUNDED_FOLLOWING, null),
          Frame.Exclusion.NO_OTHERS);
    }
    return frame == null
        ? null
        : frame.map(
            offset ->
                new Times(values).interval(offset).orElseGet(() -> values.write(offset).sql()));
  }
}
