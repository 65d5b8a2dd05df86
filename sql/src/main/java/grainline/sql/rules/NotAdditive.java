package grainline.sql.rules;

import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Intent;
import grainline.core.Phrases;
import grainline.core.Severity;
import grainline.core.Span;
import grainline.core.Strength;
import grainline.sql.grain.Observation;
import grainline.sql.schema.Constraint.NotAdditive.Kind;
import java.util.List;

/**
 * A sum adds up values that are not amounts: totals beside their parts, distinct counts, averages,
 * ratios, or the balances of several days.
 *
 * <pre>select sum(users) from (select day, count(distinct user_id) users from visits group by 1)
 * </pre>
 *
 * Compute the figure from the detail rows, at the grain that is wanted.
 */
final class NotAdditive {
  private NotAdditive() {}

  static Diagnostic of(Observation.NotAdditive sum) {
    String across = Phrases.some(sum.across(), 4);
    String message =
        "sum() adds "
            + switch (sum.kind()) {
              case SUBTOTAL -> "the subtotals in " + sum.value() + " to the rows that they total";
              case DISTINCT_COUNT ->
                  "the distinct counts in "
                      + sum.value()
                      + " over "
                      + across
                      + ", so whatever is in two groups counts twice";
              case AVERAGE -> "the averages in " + sum.value() + " over " + across;
              case RATIO -> "the ratios in " + sum.value() + " over " + across;
              case BALANCE -> "the balance " + sum.value() + " once for each " + across;
            };
    String help =
        switch (sum.kind()) {
          case SUBTOTAL -> "keep one level first, by a filter on grouping()";
          case DISTINCT_COUNT ->
              "count the distinct values in the detail rows, at the grain that is wanted";
          case AVERAGE, RATIO -> "add up the numerator and the denominator, and divide last";
          case BALANCE ->
              "keep one " + across + " of each group, such as the last, or take the average";
        };
    Severity severity =
        !sum.evident()
            ? Severity.NOTE
            : sum.kind() == Kind.SUBTOTAL ? Severity.ERROR : Severity.WARNING;
    return Diagnostic.finding(
            Code.FAN_OUT,
            Code.REPEATED_MEASURE,
            severity,
            message,
            sum.span(),
            "these values do not add up",
            sum.source().equals(Span.NONE) || severity == Severity.ERROR
                ? List.of()
                : List.of(new Diagnostic.Place(sum.source(), sum.value() + " comes from here")),
            help)
        .against(
            severity == Severity.ERROR
                ? List.of(
                    Intent.inQuery(
                        sum.source(),
                        Strength.PROVED,
                        "these rows are meant to hold several levels of totals"))
                : List.of());
  }
}
