package grainline.sql.rules;

import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Severity;
import grainline.sql.grain.Observation;
import grainline.sql.plan.Scalar;
import grainline.sql.plan.Scalars;
import grainline.sql.text.Spelling;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * A column is compared with a value that it never holds, so the test never passes, or always does.
 *
 * <pre>where status = 'cancelled'  -- the data says 'canceled'</pre>
 */
final class AbsentValue {
  private static final int SHOWN = 8;
  private static final int MAX_SLIPS = 2;

  private AbsentValue() {}

  /** One finding for each column and value, however often they are compared. */
  static void check(Inspection in, List<Diagnostic> found) {
    Set<List<String>> reported = new HashSet<>();
    for (Observation observation : in.grain.observations()) {
      if (observation instanceof Observation.Absent absent
          && reported.add(List.of(absent.column(), absent.value()))) {
        found.add(of(in, absent));
      }
    }
  }

  private static Diagnostic of(Inspection in, Observation.Absent absent) {
    // A value that the same expression also names is not the one that was meant.
    List<String> near =
        Spelling.near(absent.value(), absent.held()).stream()
            .filter(
                other ->
                    in.sites.stream()
                        .noneMatch(site -> names(site, absent.value()) && names(site, other)))
            .toList();
    String held =
        quoted(absent.held().stream().limit(SHOWN).toList(), ", ")
            + (absent.held().size() > SHOWN
                ? " and " + (absent.held().size() - SHOWN) + " more"
                : "");
    String source = absent.reason().isEmpty() ? "by its SQL" : absent.reason();
    // A value that is merely not there yet is often tested for on purpose.
    // So are many of them in a list that is shared with other tables.
    long others =
        in.grain.observations().stream()
            .filter(Observation.Absent.class::isInstance)
            .map(Observation.Absent.class::cast)
            .filter(other -> other.column().equals(absent.column()))
            .map(Observation.Absent::value)
            .distinct()
            .count();
    Severity severity = near.isEmpty() || others > MAX_SLIPS ? Severity.NOTE : Severity.WARNING;
    return Diagnostic.finding(
            Code.ABSENT_VALUE,
            Code.ABSENT_VALUE,
            severity,
            absent.column() + " never holds '" + absent.value() + "'",
            absent.span(),
            "holds " + held + " (" + absent.strength().label() + ": " + source + ")",
            List.of(),
            near.isEmpty()
                ? "check the value, or drop the test"
                : "did you mean " + quoted(near, " or ") + "?")
        .hinting(new Diagnostic.Hint(absent.span(), absent.value(), near));
  }

  static Diagnostic of(Observation.NeverNull test) {
    return Diagnostic.finding(
        Code.ABSENT_VALUE,
        Code.ABSENT_VALUE,
        Severity.WARNING,
        test.column() + " is not null in a current row",
        test.span(),
        "selects no row that was written with dbt_valid_to_current set",
        List.of(),
        "compare it with " + test.current());
  }

  private static boolean names(Inspection.Site site, String value) {
    return Scalars.any(site.value(), Scalar.Constant.of(value)::equals);
  }

  private static String quoted(List<String> values, String separator) {
    return values.stream().map(value -> "'" + value + "'").collect(Collectors.joining(separator));
  }
}
