package grainline.sql.diff;

import grainline.sql.function.Functions;
import grainline.sql.plan.Scalar;
import grainline.sql.text.Dialect;
import java.util.Set;
import java.util.regex.Pattern;

/** Sort directions and window frames without the words that only repeat an engine's default. */
final class Sorting {
  private static final Pattern NULLS = Pattern.compile("(?<=^|,)(desc )?nulls (first|last)");
  private static final Pattern FROM_START =
      Pattern.compile(" (rows|range|groups) (unbounded|\\?) preceding$");
  private static final String DEFAULT_FRAME = " range between unbounded preceding and current row";

  /** Their default frame is the standard's everywhere. Snowflake's LAST_VALUE has another. */
  private static final Set<String> TOTALS = Functions.words("sum count avg min max");

  private static final Set<String> ORDER_BLIND =
      Functions.words(
          """
          sum count avg min max any_value count_if countif bool_and bool_or booland_agg boolor_agg
          logical_and logical_or median stddev variance percentile_cont percentile_disc
          """);

  private Sorting() {}

  /** Directions, separated by commas, without a NULLS FIRST or LAST that changes nothing. */
  static String directions(String written, Dialect dialect) {
    return NULLS
        .matcher(written)
        .replaceAll(
            match -> {
              boolean descending = match.group(1) != null;
              return !match.group(2).equals(placeOfNulls(descending, dialect))
                  ? match.group()
                  : descending ? "desc" : "";
            });
  }

  private static String placeOfNulls(boolean descending, Dialect dialect) {
    return switch (dialect) {
      case DUCKDB, TRINO, ATHENA -> "last";
      case POSTGRES, REDSHIFT, SNOWFLAKE -> descending ? "first" : "last";
      case BIGQUERY, SPARK, DATABRICKS -> descending ? "last" : "first";
      case ANSI -> "";
    };
  }

  static String options(Scalar.Aggregate call, Dialect dialect) {
    if (call.options().isEmpty()) {
      return "";
    }
    String options =
        FROM_START
            .matcher(directions(call.options(), dialect))
            .replaceFirst(" $1 between $2 preceding and current row");
    return options.endsWith(DEFAULT_FRAME) && TOTALS.contains(call.name())
        ? options.substring(0, options.length() - DEFAULT_FRAME.length())
        : options;
  }

  /** Whether its value follows the order in which rows happen to arrive. */
  static boolean followsInput(Scalar.Aggregate call) {
    boolean framed = call.options().contains(" rows ");
    boolean sorted = call.options().contains(",");
    return !sorted && (framed || !ORDER_BLIND.contains(call.name()));
  }
}
