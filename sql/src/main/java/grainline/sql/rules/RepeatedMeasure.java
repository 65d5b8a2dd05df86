package grainline.sql.rules;

import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.sql.grain.Observation;

/**
 * An aggregate adds up a column that its table already repeats, such as a customer's ARR on each
 * month's row, or a balance that holds for one day.
 *
 * <pre>select sum(arr) from customer_months</pre>
 *
 * Group by what it is repeated across, or keep one value of that.
 */
final class RepeatedMeasure {
  private RepeatedMeasure() {}

  static Diagnostic of(Observation.Repeated repeated) {
    return FanOut.finding(
        Code.REPEATED_MEASURE,
        repeated,
        "keep one row for each value before adding up, or group by what repeats it");
  }
}
