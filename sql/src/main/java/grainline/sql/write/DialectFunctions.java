package grainline.sql.write;

import static grainline.sql.write.SqlBuilder.call;
import static grainline.sql.write.SqlBuilder.cast;
import static grainline.sql.write.SqlBuilder.countDistinct;
import static grainline.sql.write.SqlBuilder.infix;
import static grainline.sql.write.SqlBuilder.number;
import static grainline.sql.write.SqlBuilder.operator;
import static grainline.sql.write.SqlBuilder.string;

import grainline.core.Span;
import grainline.sql.syntax.Expr;
import grainline.sql.syntax.SortOrder;
import grainline.sql.text.Dialect;
import grainline.sql.text.TimeUnit;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;

/** The functions that each dialect has under its own name, or with its own arguments. */
public record DialectFunctions(Dialect dialect) {
  /** The start of the period that a time lies in. Weeks start on Monday. */
  public Expr truncate(TimeUnit unit, Expr time) {
    return dialect == Dialect.BIGQUERY
        ? call("datetime_trunc", time, keyword(unit == TimeUnit.WEEK ? "isoweek" : unit.label()))
        : call("date_trunc", string(unit.label()), time);
  }

  /**
   * A time in the type that {@link #shift} gives. BigQuery compares a TIMESTAMP with neither a DATE
   * nor a DATETIME.
   */
  public Expr comparable(Expr time) {
    return dialect == Dialect.BIGQUERY ? cast(time, "datetime") : time;
  }

  /** The time that lies some units later, or earlier if the count is negative. */
  public Expr shift(Expr time, int count, TimeUnit unit) {
    if (unit == TimeUnit.QUARTER) {
      return shift(time, 3 * count, TimeUnit.MONTH);
    }
    int size = Math.abs(count);
    return switch (dialect) {
      case BIGQUERY ->
          call(
              count < 0 ? "datetime_sub" : "datetime_add",
              comparable(time),
              interval(number(size), unit.label()));
      case SNOWFLAKE, REDSHIFT, DATABRICKS, SPARK ->
          call("dateadd", keyword(unit.label()), number(count), time);
      case TRINO, ATHENA -> call("date_add", string(unit.label()), number(count), time);
      case DUCKDB, POSTGRES, ANSI ->
          infix(time, count < 0 ? "-" : "+", interval(string(size + " " + unit.label()), ""));
    };
  }

  /** The time that lies as many days after {@code time} as {@code to} does after {@code from}. */
  public Expr plusDaysBetween(Expr time, Expr from, Expr to) {
    Expr day = keyword("day");
    return switch (dialect) {
      case BIGQUERY ->
          call(
              "datetime_add",
              time,
              interval(call("date_diff", call("date", to), call("date", from), day), "day"));
      case SNOWFLAKE, REDSHIFT, DATABRICKS, SPARK ->
          call("dateadd", day, call("datediff", day, from, to), time);
      case TRINO, ATHENA ->
          call("date_add", string("day"), call("date_diff", string("day"), from, to), time);
      case DUCKDB, POSTGRES, ANSI ->
          infix(
              time,
              "+",
              infix(
                  infix(cast(to, "date"), "-", cast(from, "date")),
                  "*",
                  interval(string("1 day"), "")));
    };
  }

  /** A division that neither rounds nor fails on zero. It is the same in every dialect. */
  public static Expr divide(Expr numerator, Expr denominator) {
    return infix(
        cast(numerator, "double"), "/", cast(call("nullif", denominator, number(0)), "double"));
  }

  /** {@code percentile_cont} or {@code percentile_disc}, if the dialect has it as an aggregate. */
  public Optional<Expr> percentile(String function, Expr value, BigDecimal fraction) {
    return dialect == Dialect.TRINO || dialect == Dialect.ATHENA || dialect == Dialect.BIGQUERY
        ? Optional.empty()
        : Optional.of(
            new Expr.Call(
                function,
                List.of(decimal(fraction)),
                false,
                List.of(new Expr.Order(value, SortOrder.ASCENDING)),
                null,
                "",
                null,
                Span.NONE));
  }

  /** An estimate of a percentile, or the exact one where there is no estimate. */
  public Expr approximatePercentile(Expr value, BigDecimal fraction) {
    return switch (dialect) {
      case BIGQUERY ->
          infix(
              call("approx_quantiles", value, number(1000)),
              "[]",
              call("offset", number(Math.round(1000 * fraction.doubleValue()))));
      case DUCKDB -> call("approx_quantile", value, decimal(fraction));
      case SNOWFLAKE, DATABRICKS, SPARK, TRINO, ATHENA ->
          call("approx_percentile", value, decimal(fraction));
      case POSTGRES, REDSHIFT, ANSI -> percentile("percentile_cont", value, fraction).orElseThrow();
    };
  }

  /** The aggregate that estimates a distinct count, if there is one. */
  public Optional<Expr> estimateDistinct(Expr value) {
    return switch (dialect) {
      case DUCKDB, SNOWFLAKE, BIGQUERY, DATABRICKS, SPARK ->
          Optional.of(call("approx_count_distinct", value));
      case TRINO, ATHENA -> Optional.of(call("approx_distinct", value));
      case REDSHIFT -> Optional.of(operator("approximate", List.of(countDistinct(value))));
      case POSTGRES, ANSI -> Optional.empty();
    };
  }

  private static Expr interval(Expr amount, String unit) {
    return operator("interval", List.of(amount, keyword(unit)));
  }

  private static Expr keyword(String word) {
    return new Expr.Literal(Expr.Literal.Kind.KEYWORD, word, Span.NONE);
  }

  private static Expr decimal(BigDecimal value) {
    return new Expr.Literal(Expr.Literal.Kind.NUMBER, value.toPlainString(), Span.NONE);
  }
}
