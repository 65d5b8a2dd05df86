package grainline.sql.rules;

import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Direction;
import grainline.core.Intent;
import grainline.core.Severity;
import grainline.core.Strength;
import grainline.sql.plan.Column;
import grainline.sql.plan.Plan;
import grainline.sql.plan.Plans;
import grainline.sql.plan.Scalar;
import grainline.sql.plan.Scalars;
import grainline.sql.type.DataType;
import java.util.List;
import java.util.Set;

/**
 * A value is compared with itself, or a range starts and ends at one column. One side was meant to
 * be another column.
 *
 * <pre>join agencies a on r.agency_id = a.agency_id and r.feed_key = r.feed_key</pre>
 *
 * Name the other table's column, or the other end of the range.
 */
final class SelfComparison {
  private SelfComparison() {}

  static void check(Inspection in, List<Diagnostic> found) {
    in.eachCall(
        (site, call) -> {
          if (call.is("between") && isTwice(in, site, call.argument(1), call.argument(2))) {
            found.add(range(in, site, call));
          } else if ((Predicates.COMPARISONS.contains(call.name()) || call.is("<=>"))
              && isTwice(in, site, call.argument(0), call.argument(1))
              && !testsForNaN(site, call)) {
            found.add(comparison(in, site, call));
          }
        });
  }

  /** Whether one value is written out twice. An alias that stands for the other side is not. */
  private static boolean isTwice(Inspection in, Inspection.Site site, Scalar first, Scalar second) {
    return first.equals(second)
        && !Scalars.columns(first).isEmpty()
        && !site.place(first).equals(site.place(second))
        && site.span().contains(site.place(first))
        && site.span().contains(site.place(second))
        && !in.simplifier.isVolatile(first);
  }

  /** {@code x <> x} is the portable test for NaN. */
  private static boolean testsForNaN(Inspection.Site site, Scalar.Apply call) {
    DataType type = call.argument(0).type();
    return type.family() == DataType.Family.FLOAT
        || (call.is("<>") && !type.isKnown() && !(site.plan() instanceof Plan.Join));
  }

  private static Diagnostic comparison(Inspection in, Inspection.Site site, Scalar.Apply call) {
    boolean passes = call.name().contains("=");
    List<Intent> intent = evidence(site, call);
    return Diagnostic.finding(
            Code.SELF_COMPARISON,
            Code.SELF_COMPARISON,
            intent.isEmpty() ? Severity.WARNING : Severity.ERROR,
            in.brief(call.argument(0)) + " is compared with itself",
            site.place(call),
            passes ? "true for every row that has a value" : "never true",
            List.of(),
            "name the other table's column on one side")
        .against(intent)
        .moving(
            site.plan() instanceof Plan.Join || site.plan() instanceof Plan.Filter
                ? (passes ? Direction.MORE : Direction.FEWER)
                : null);
  }

  private static List<Intent> evidence(Inspection.Site site, Scalar.Apply call) {
    if (!(site.plan() instanceof Plan.Join join)) {
      return List.of();
    }
    Set<Column> right = Plans.columns(join.right());
    return List.of(
        Scalars.terms("and", join.condition()).stream()
            .filter(term -> Predicates.ties(term, right))
            .findFirst()
            .map(
                term ->
                    Intent.inQuery(
                        site.place(term),
                        Strength.PROVED,
                        "the join's other conditions tie the two tables"))
            .orElse(
                Intent.inQuery(
                    site.place(call),
                    Strength.PROVED,
                    "the join has an ON clause, so it is meant to match rows of " + join.label())));
  }

  private static Diagnostic range(Inspection in, Inspection.Site site, Scalar.Apply call) {
    return Diagnostic.finding(
            Code.SELF_COMPARISON,
            Code.SELF_COMPARISON,
            Severity.ERROR,
            "the range starts and ends at " + in.brief(call.argument(1)),
            site.place(call.argument(2)),
            "only a value equal to its start is in it",
            List.of(),
            "name the column that ends the range")
        .against(
            List.of(
                Intent.inQuery(
                    site.place(call), Strength.PROVED, "BETWEEN asks for a range of values")))
        .moving(site.plan() instanceof Plan.Project ? null : Direction.FEWER);
  }
}
