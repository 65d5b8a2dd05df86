package grainline.sql.rules;

import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Severity;
import grainline.sql.grain.Observation;
import grainline.sql.text.TimeUnit;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.format.DateTimeParseException;
import java.time.temporal.IsoFields;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Rows are grouped by a period that the data covers only in part, so the last figure looks like a
 * fall.
 *
 * <pre>select date_trunc('month', ordered_at), sum(total) … -- the data ends on the 9th</pre>
 *
 * Leave the period out, or say that it is not over.
 */
final class PartialPeriod {
  private PartialPeriod() {}

  static @Nullable Diagnostic of(Observation.Bucketed bucketed) {
    LocalDate last;
    try {
      last = LocalDate.parse(bucketed.covers().last());
    } catch (DateTimeParseException e) {
      return null;
    }
    LocalDate start = start(last, bucketed.unit());
    if (start == null || !start.equals(start(last.plusDays(1), bucketed.unit()))) {
      return null;
    }
    String unit = bucketed.unit().label();
    return Diagnostic.finding(
        Code.PARTIAL_PERIOD,
        Code.PARTIAL_PERIOD,
        Severity.WARNING,
        "the "
            + unit
            + " from "
            + start
            + " is only partly covered: "
            + bucketed.column()
            + " ends on "
            + last,
        bucketed.span(),
        "the last " + unit + " is incomplete (" + bucketed.covers().reason() + ")",
        List.of(),
        "keep rows before " + start + ", or mark that " + unit + " as unfinished");
  }

  private static @Nullable LocalDate start(LocalDate day, TimeUnit unit) {
    return switch (unit) {
      case WEEK, ISOWEEK -> day.with(DayOfWeek.MONDAY);
      case MONTH -> day.withDayOfMonth(1);
      case QUARTER -> day.with(IsoFields.DAY_OF_QUARTER, 1);
      case YEAR -> day.withDayOfYear(1);
      default -> null;
    };
  }
}
