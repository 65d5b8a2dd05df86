package grainline.sql.rules;

import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Intent;
import grainline.core.Severity;
import grainline.core.Strength;
import grainline.sql.grain.Ground;
import grainline.sql.grain.Observation;
import grainline.sql.schema.Risk;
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
    Severity severity = severity(repeated);
    boolean builtIn =
        cause.risk() == Risk.BY_DESIGN
            && (!cause.inherited() || repeated.function().contains("sum"));
    String verb =
        repeated.function().startsWith("count")
            ? "count"
            : repeated.function().contains("sum") ? "add" : repeated.counts() ? "weigh" : "take";
    String effect =
        (builtIn ? verb + "s " : "may " + verb + " ")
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
                ? "takes the same value from several rows"
                : "may take the same value from several rows",
            because,
            help)
        .against(severity == Severity.ERROR ? List.of(evidence(cause)) : List.of());
  }

  private static Severity severity(Observation.Repeated repeated) {
    Observation.Cause cause = repeated.causes().getFirst();
    boolean adds = repeated.function().contains("sum") || repeated.function().startsWith("count");
    boolean builtIn = cause.risk() == Risk.BY_DESIGN;
    if (!repeated.counts()
        || !cause.risk().worseThan(Risk.UNKNOWN)
        || cause.ground() == Ground.INCIDENTAL) {
      return Severity.NOTE;
    }
    if (cause.inherited()) {
      // An average over a table's own rows is usually meant to weigh each row alike.
      return !adds || !builtIn
          ? Severity.NOTE
          : cause.ground() == Ground.STRUCTURE ? Severity.ERROR : Severity.WARNING;
    }
    boolean evident = builtIn && cause.ground() != Ground.MADE_KEY;
    if (adds) {
      return evident ? Severity.ERROR : Severity.WARNING;
    }
    // An average is right if every value is repeated equally often.
    return evident && cause.ground() == Ground.STRUCTURE ? Severity.WARNING : Severity.NOTE;
  }

  private static Intent evidence(Observation.Cause cause) {
    return Intent.inQuery(
        cause.span(),
        cause.ground() == Ground.STRUCTURE ? Strength.PROVED : Strength.DECLARED,
        cause.ground() == Ground.STRUCTURE
            ? "there is meant to be a row for each " + cause.each()
            : "a stated key allows several rows for the columns that are joined on");
  }
}
