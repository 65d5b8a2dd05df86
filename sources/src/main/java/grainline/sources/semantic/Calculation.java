package grainline.sources.semantic;

import grainline.core.Location;
import grainline.sql.text.TimeUnit;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How a metric is computed. */
public sealed interface Calculation {
  /**
   * One aggregate over the rows of a semantic model.
   *
   * @param model the semantic model's id
   * @param function {@code sum}, {@code count}, {@code count_distinct}, {@code avg}, {@code min},
   *     {@code max}, {@code sum_boolean}, {@code median}, or {@code percentile_cont}, {@code
   *     percentile_disc} or {@code approx_percentile} with a space and the fraction; or "" if
   *     {@code value} is the whole aggregate
   * @param time the dimension that {@code metric_time} stands for, or ""
   * @param everyPeriod whether a period with no rows gets a row too
   * @param fill the number that stands in for NULL, or ""
   */
  record Simple(
      String model,
      String function,
      Formula value,
      String time,
      @Nullable NonAdditive nonAdditive,
      boolean everyPeriod,
      String fill)
      implements Calculation {
    public Simple(String model, String function, Formula value) {
      this(model, function, value, "", null, false, "");
    }
  }

  /**
   * SQL with any number of aggregates over fields, and with the names of other metrics.
   *
   * @param model the id of the semantic model that it belongs to, or ""
   */
  record Expression(String model, Formula sql, @Nullable NonAdditive nonAdditive)
      implements Calculation {}

  /** One metric divided by another. */
  record Ratio(Input numerator, Input denominator) implements Calculation {}

  /** An expression over the aliases of other metrics. */
  record Derived(Formula sql, List<Input> inputs) implements Calculation {}

  /**
   * A simple metric over a window, since the start of a period, or else over all time.
   *
   * @param periodValue {@code first}, {@code last} or {@code average}: what stands for a period
   *     that is longer than the metric's own unit
   */
  record Cumulative(
      Input input, @Nullable Window window, @Nullable TimeUnit toDate, String periodValue)
      implements Calculation {}

  /**
   * The events that follow a base event of the same entity.
   *
   * @param rate whether they are divided by the base events
   */
  record Conversion(
      Input base,
      Input converted,
      String entity,
      @Nullable Window window,
      List<Constant> constants,
      boolean rate)
      implements Calculation {}

  /** A calculation that is not understood. It may use any column of these semantic models. */
  record Opaque(String text, String reason, List<String> models) implements Calculation {}

  /**
   * What a metric is computed from.
   *
   * @param metric the name of a metric of the same layer, or of the measure
   * @param measure the calculation, where that is not a metric of its own
   * @param offset how far back it is read
   * @param offsetTo the period at whose start it is read
   */
  record Input(
      String metric,
      @Nullable Simple measure,
      String alias,
      List<Formula> filters,
      @Nullable Window offset,
      @Nullable TimeUnit offsetTo,
      Location location) {
    public Input(String metric, @Nullable Simple measure, String alias, Location location) {
      this(metric, measure, alias, List.of(), null, null, location);
    }

    public boolean isOffset() {
      return offset != null || offsetTo != null;
    }
  }

  /** Only the rows with the last, or first, value of a time count, for each of some entities. */
  record NonAdditive(String dimension, boolean last, List<String> entities) {}

  /** A property that a base event and its conversion must share. */
  record Constant(String base, String converted) {}

  /** A length of time. */
  record Window(int count, TimeUnit unit) {
    @Override
    public String toString() {
      return count + " " + unit.label() + (count == 1 ? "" : "s");
    }
  }

  default List<Input> inputs() {
    return switch (this) {
      case Ratio ratio -> List.of(ratio.numerator(), ratio.denominator());
      case Cumulative cumulative -> List.of(cumulative.input());
      case Conversion conversion -> List.of(conversion.base(), conversion.converted());
      default -> List.of();
    };
  }
}
