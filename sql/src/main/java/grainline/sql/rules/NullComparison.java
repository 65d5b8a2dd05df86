package grainline.sql.rules;

import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Direction;
import grainline.core.Intent;
import grainline.core.Severity;
import grainline.core.Span;
import grainline.core.Strength;
import grainline.sql.plan.Plan;
import grainline.sql.plan.Scalar;
import grainline.sql.plan.Scalars;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A value is compared with a literal NULL, which gives NULL whatever the value is.
 *
 * <pre>where parent_id = null</pre>
 *
 * Write {@code is null} or {@code is not null}.
 */
final class NullComparison {
  private NullComparison() {}

  static void check(Inspection in, List<Diagnostic> found) {
    in.eachCall(
        (site, call) -> {
          if (call.is("not")
              && call.argument(0) instanceof Scalar.Apply list
              && list.is("in")
              && hasNull(site, list)) {
            found.add(of(in, site, list, "NOT IN a list that holds NULL is never true", true));
          } else if ((call.is("=") || call.is("<>"))
              && hasNull(site, call)
              && !isExpected(site, call)
              && !Scalars.any(site.value(), part -> fallsToItsResult(part, call))) {
            found.add(of(in, site, call, "a comparison with NULL is never true", true));
          } else if (call.is("in")
              && hasNull(site, call)
              // A template writes IN (NULL) for an empty list.
              && call.arguments().size() > 2
              && !isExpected(site, call)
              && !Scalars.any(site.value(), Scalar.Apply.of("not", call)::equals)) {
            found.add(of(in, site, call, "the NULL in the list matches no row", false));
          }
        });
  }

  /** Whether NULL is one operand, and a column that the clause itself names is in another. */
  private static boolean hasNull(Inspection.Site site, Scalar.Apply call) {
    return call.arguments().contains(Scalar.NULL)
        && !Scalars.columns(call).isEmpty()
        && !site.span().equals(Span.NONE);
  }

  /** Whether the expression provides for NULL, as that of a macro with an optional value does. */
  private static boolean isExpected(Inspection.Site site, Scalar.Apply test) {
    return Predicates.testsForNull(site.value(), Scalars.columns(test))
        || Scalars.any(
            site.value(),
            part -> Predicates.is(part, "coalesce") && Scalars.children(part).contains(test));
  }

  /** Whether a CASE has the test as an arm, and its ELSE gives the NULLs what that arm would. */
  private static boolean fallsToItsResult(Scalar part, Scalar.Apply test) {
    if (!(part instanceof Scalar.Apply choice && choice.is("case") && test.is("="))) {
      return false;
    }
    List<Scalar> parts = choice.arguments();
    int arm = parts.indexOf(test);
    Scalar otherwise = parts.size() % 2 == 0 ? Scalar.NULL : parts.getLast();
    return arm >= 0
        && arm % 2 == 0
        && arm + 1 < parts.size()
        && parts.get(arm + 1).equals(otherwise)
        && IntStream.iterate(arm + 2, later -> later + 1 < parts.size(), later -> later + 2)
            .mapToObj(parts::get)
            .allMatch(
                later ->
                    Predicates.is(later, "=") && Scalars.children(later).contains(compared(test)));
  }

  private static Scalar compared(Scalar.Apply test) {
    return test.argument(test.argument(0).equals(Scalar.NULL) ? 1 : 0);
  }

  private static Diagnostic of(
      Inspection in, Inspection.Site site, Scalar.Apply call, String label, boolean never) {
    String name = in.brief(compared(call));
    return Diagnostic.finding(
            Code.NULL_COMPARISON,
            Code.NULL_COMPARISON,
            never ? Severity.ERROR : Severity.WARNING,
            name + " is compared with NULL",
            site.place(call),
            label,
            List.of(),
            "test it with IS NULL or IS NOT NULL")
        .against(
            List.of(
                Intent.inQuery(
                    site.place(call),
                    Strength.PROVED,
                    "the test names NULL, so it is meant to tell whether " + name + " is missing")))
        .moving(
            site.plan() instanceof Plan.Filter || site.plan() instanceof Plan.Join
                ? Direction.FEWER
                : null);
  }
}
