package grainline.sql.witness;

import static grainline.sql.write.SqlBuilder.call;
import static grainline.sql.write.SqlBuilder.cast;
import static grainline.sql.write.SqlBuilder.infix;
import static grainline.sql.write.SqlBuilder.number;
import static grainline.sql.write.SqlBuilder.operator;

import grainline.sql.plan.Column;
import grainline.sql.plan.Plan;
import grainline.sql.plan.Scalar;
import grainline.sql.syntax.Expr;
import grainline.sql.syntax.From;
import grainline.sql.text.Dialect;
import grainline.sql.write.SelectBuilder;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Writes UNNEST, FLATTEN, UNPIVOT and series for DuckDB. */
record Unnests(PlanWriter writer) {
  /** A series is cut to this many values, and the witness says so. */
  private static final int MAX_SERIES = 400;

  static boolean readsArray(Plan.Unnest unnest) {
    return unnest
        .function()
        .matches("unnest|flatten|(pos)?explode(_outer)?|inline.*|jsonb?_array_elements.*");
  }

  From write(Plan.Unnest unnest, Set<Column> needed) {
    SelectBuilder select = PlanWriter.keep(List.of());
    Typed first =
        list(
            unnest,
            unnest.columns().isEmpty()
                ? unnest.arguments()
                : ((Scalar.Apply) unnest.columns().getFirst().value()).arguments());
    Expr position = call("generate_subscripts", first.sql(), number(1));
    select.item(position, "place");
    for (Column column : needed) {
      Scalar.Apply value =
          unnest.columns().stream()
              .filter(each -> each.column().equals(Shadows.original(column)))
              .map(each -> (Scalar.Apply) each.value())
              .findFirst()
              .orElseThrow();
      boolean counts =
          value.is("ordinal")
              || (unnest.columns().size() > 1
                  && !value.is(Scalar.Apply.EACH)
                  && !unnest.function().equals("unnest")
                  && !isElement(unnest, Shadows.original(column)));
      if (Shadows.isShadow(column) || counts) {
        boolean fromZero =
            writer.query.dialect() == Dialect.BIGQUERY
                || unnest.function().matches("flatten|pos.*");
        writer.put(
            select,
            column,
            new Typed(fromZero ? infix(position, "-", number(1)) : position, Kind.NUMBER));
      } else {
        Typed elements = list(unnest, value.arguments());
        writer.put(select, column, new Typed(call("unnest", elements.sql()), elements.kind()));
      }
    }
    return writer.done(select);
  }

  private static boolean isElement(Plan.Unnest unnest, Column column) {
    int position = unnest.columns().stream().map(Plan.Assignment::column).toList().indexOf(column);
    return position == (unnest.function().equals("flatten") ? 4 : unnest.columns().size() - 1);
  }

  /** The list of its values, with the kind of an element. */
  private Typed list(Plan.Unnest unnest, List<Scalar> arguments) {
    if (unnest.function().equals("unpivot")) {
      return listed(arguments);
    }
    Scalar array = arguments.isEmpty() ? Scalar.NULL : arguments.getFirst();
    while (array instanceof Scalar.Apply named && named.is("=>")) {
      array = named.argument(0);
    }
    if (unnest.function().endsWith("split_to_table") && arguments.size() == 2) {
      return new Typed(
          call(
              "string_split",
              Typed.all(writer.values.write(arguments), Kind.TEXT).toArray(Expr[]::new)),
          Kind.TEXT);
    }
    if (unnest.function().equals("generate_series")) {
      return series(arguments);
    }
    if (!readsArray(unnest)) {
      writer.shared.assumes.add(unnest.function() + " gives two rows");
      return listed(
          List.of(Scalar.Constant.of(BigDecimal.ZERO), Scalar.Constant.of(BigDecimal.ONE)));
    }
    if (array instanceof Scalar.Apply call
        && call.name().matches("generate_(date_|timestamp_)?array|sequence|generate_series")) {
      return series(call.arguments());
    }
    return array instanceof Scalar.Apply call && call.is("array")
        ? listed(call.arguments())
        : new Typed(writer.values.write(array).as(Kind.LIST), Kind.TEXT);
  }

  private Typed listed(List<Scalar> elements) {
    List<Typed> values = writer.values.write(elements);
    Kind kind = Typed.common(values);
    return new Typed(operator("array", Typed.all(values, kind)), kind);
  }

  private Typed series(List<Scalar> arguments) {
    List<Typed> bounds = writer.values.write(arguments.subList(0, 2));
    boolean numbers = Typed.common(bounds) == Kind.NUMBER;
    Kind kind = numbers ? Kind.NUMBER : Kind.TIMESTAMP;
    Expr step =
        numbers
            ? arguments.size() > 2
                ? cast(writer.values.write(arguments.get(2)).as(kind), kind.type)
                : number(1)
            : (arguments.size() > 2
                    ? new Times(writer.values).interval(arguments.get(2))
                    : Optional.<Expr>empty())
                .orElse(call("to_days", number(1)));
    Expr start = cast(bounds.getFirst().as(kind), kind.type);
    Expr end =
        call(
            "least",
            cast(bounds.getLast().as(kind), kind.type),
            infix(start, "+", infix(step, "*", number(MAX_SERIES))));
    writer.shared.assumes.add("a series ends after " + MAX_SERIES + " values");
    return new Typed(call("generate_series", start, end, step), kind);
  }
}
