package grainline.sql.rules;

import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Severity;
import grainline.sql.grain.Observation;
import java.util.ArrayList;
import java.util.List;

/**
 * An aggregate adds up values that a join has repeated, so the total is too large.
 *
 * <pre>select sum(o.total) from orders o join order_items i using (order_id)</pre>
 *
 * Aggregate the many side to the join's columns first, or test for it with EXISTS.
 */
final class FanOut {

  private FanOut() {}

  static Diagnostic of(Observation.Repeated repeated) {
    Observation.Cause cause = repeated.causes().getFirst();
    String help =
        "reduce the joined table to one row for each match before the join, or use EXISTS if it only filters";
    if (!cause.test().isEmpty()) {
      help =
          "this gives no rows if the join is safe: "
              + cause.test()
              + ". If so, add a unique test; if not, "
              + help;
    }
    return finding(Code.FAN_OUT, repeated, help);
  }

  static Diagnostic finding(Code code, Observation.Repeated repeated, String help) {
    Observation.Cause cause = repeated.causes().getFirst();
    Severity severity =
        switch (cause.risk()) {
          // An average over a table's own rows is usually meant to weigh each row alike.
          case BY_DESIGN ->
              cause.inherited() && !repeated.function().contains("sum")
                  ? Severity.NOTE
                  : Severity.ERROR;
          case LIKELY -> cause.inherited() ? Severity.NOTE : Severity.WARNING;
          case UNKNOWN, NEVER -> Severity.NOTE;
        };
    String verb =
        repeated.function().startsWith("count")
            ? "count"
            : repeated.function().contains("sum") ? "add" : "weigh";
    String effect =
        (severity == Severity.ERROR ? verb + "s " : "may " + verb + " ")
            + repeated.value()
            + " once for each "
            + cause.each();
    List<Diagnostic.Place> because = new ArrayList<>();
    for (Observation.Cause each : repeated.causes()) {
      if (!each.detail().isEmpty()
          && because.size() < 3
          && because.stream()
              .noneMatch(note -> note.equals(new Diagnostic.Place(each.span(), each.detail())))) {
        because.add(new Diagnostic.Place(each.span(), each.detail()));
      }
    }
    return Diagnostic.finding(
        Code.FAN_OUT,
        code,
        severity,
        repeated.function() + "() " + effect,
        repeated.span(),
        severity == Severity.ERROR
            ? "meets one value several times"
            : "may meet one value several times",
        because,
        help);
  }
}
