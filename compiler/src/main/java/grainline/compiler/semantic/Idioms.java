package grainline.compiler.semantic;

import grainline.sources.semantic.Calculation;
import grainline.sql.text.Dialect;
import grainline.sql.text.TimeUnit;
import grainline.sql.write.Quoting;
import java.util.Locale;

/** The few things that compiled metrics write differently in each dialect. */
public record Idioms(Dialect dialect) {

  /** The start of the period that a time lies in. Weeks start on Monday. */
  public String cut(TimeUnit unit, String time) {
    if (dialect == Dialect.BIGQUERY) {
      return "datetime_trunc("
          + time
          + ", "
          + (unit == TimeUnit.WEEK ? "isoweek" : unit.label())
          + ")";
    }
    return "date_trunc('" + unit.label() + "', " + time + ")";
  }

  /** The time that lies a window earlier. */
  public String before(String time, Calculation.Window window) {
    return shift(time, window, false);
  }

  /** The time that lies a window later. */
  public String after(String time, Calculation.Window window) {
    return shift(time, window, true);
  }

  private String shift(String time, Calculation.Window window, boolean later) {
    boolean quarters = window.unit() == TimeUnit.QUARTER;
    int count = quarters ? 3 * window.count() : window.count();
    int signed = later ? count : -count;
    String unit = quarters ? "month" : window.unit().label();
    return switch (dialect) {
      case BIGQUERY ->
          (later ? "datetime_add" : "datetime_sub")
              + "(cast("
              + time
              + " as datetime), interval "
              + count
              + " "
              + unit
              + ")";
      case SNOWFLAKE, REDSHIFT, DATABRICKS, SPARK ->
          "dateadd(" + unit + ", " + signed + ", " + time + ")";
      case TRINO, ATHENA -> "date_add('" + unit + "', " + signed + ", " + time + ")";
      case DUCKDB, POSTGRES, ANSI ->
          time + (later ? " +" : " -") + " interval '" + count + " " + unit + "'";
    };
  }

  /** The time that lies as many days after {@code time} as {@code to} does after {@code from}. */
  public String plusDaysBetween(String time, String from, String to) {
    return switch (dialect) {
      case BIGQUERY ->
          "datetime_add(%s, interval date_diff(date(%s), date(%s), day) day)"
              .formatted(time, to, from);
      case SNOWFLAKE, REDSHIFT, DATABRICKS, SPARK ->
          "dateadd(day, datediff(day, %s, %s), %s)".formatted(from, to, time);
      case TRINO, ATHENA ->
          "date_add('day', date_diff('day', %s, %s), %s)".formatted(from, to, time);
      case DUCKDB, POSTGRES, ANSI ->
          "%s + (cast(%s as date) - cast(%s as date)) * interval '1 day'".formatted(time, to, from);
    };
  }

  /** A division that neither rounds nor fails on zero. */
  public String divide(String numerator, String denominator) {
    String type =
        switch (dialect) {
          case BIGQUERY -> "float64";
          case POSTGRES, REDSHIFT, ANSI -> "double precision";
          default -> "double";
        };
    return "cast("
        + numerator
        + " as "
        + type
        + ") / cast(nullif("
        + denominator
        + ", 0) as "
        + type
        + ")";
  }

  /** An aggregate of {@link Calculation.Simple}, with {@code $} for its value. */
  public String aggregate(String function) {
    String[] words = function.split(" ", 2);
    return switch (words[0]) {
      case "" -> "$";
      case "sum", "count", "avg", "min", "max" -> function + "($)";
      case "count_distinct" -> "count(distinct $)";
      case "sum_boolean" -> "sum(case when $ then 1 else 0 end)";
      case "median" -> percentile("percentile_cont", "0.5");
      case "percentile_cont", "percentile_disc", "approx_percentile" ->
          percentile(words[0], words.length > 1 ? words[1] : "");
      default -> throw new Refused("the aggregation '" + function + "' is not known");
    };
  }

  private String percentile(String function, String fraction) {
    if (!fraction.matches("[01]|[01]?\\.\\d+")) {
      throw new Refused("a percentile needs a fraction from 0 to 1");
    }
    boolean trino = dialect == Dialect.TRINO || dialect == Dialect.ATHENA;
    if (!function.equals("approx_percentile")) {
      if (trino || dialect == Dialect.BIGQUERY) {
        throw new Refused(
            dialect.label()
                + " has no exact percentile as an aggregate; set use_approximate_percentile");
      }
      return function + "(" + fraction + ") within group (order by $)";
    }
    return switch (dialect) {
      case BIGQUERY ->
          "approx_quantiles($, 1000)[offset("
              + Math.round(1000 * Double.parseDouble(fraction))
              + ")]";
      case DUCKDB -> "approx_quantile($, " + fraction + ")";
      case SNOWFLAKE, DATABRICKS, SPARK, TRINO, ATHENA -> "approx_percentile($, " + fraction + ")";
      case POSTGRES, REDSHIFT, ANSI ->
          "percentile_cont(" + fraction + ") within group (order by $)";
    };
  }

  /** A name as an alias, quoted if it has to be. */
  public String name(String written) {
    String name = written.replace('.', '_');
    return Quoting.isPlain(name.toLowerCase(Locale.ROOT))
        ? name
        : name.matches("\\w+") ? Quoting.folded(name, dialect) : Quoting.identifier(name, dialect);
  }
}
