package grainline.sql.rules;

import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Direction;
import grainline.core.Intent;
import grainline.core.Severity;
import grainline.core.Span;
import grainline.core.Strength;
import grainline.sql.plan.Column;
import grainline.sql.plan.Plan;
import grainline.sql.plan.Plans;
import grainline.sql.plan.Scalar;
import grainline.sql.plan.Scalars;
import grainline.sql.step.Steps;
import grainline.sql.syntax.From;
import java.util.List;
import java.util.Set;

/**
 * An ON clause equates columns of one side only, so each row is paired with every row of the other.
 *
 * <pre>left join servers s on signups.customer_id = customers.customer_id</pre>
 *
 * Name the joined table on one side of the equality.
 */
final class UntiedJoin {
  private UntiedJoin() {}

  static void check(Inspection in, List<Diagnostic> found) {
    for (Plan.Join join : in.plans(Plan.Join.class)) {
      Set<Column> right = Plans.columns(join.right());
      List<Scalar> terms = Scalars.terms("and", join.condition());
      if (!join.lateral().isEmpty()
          || !join.match().equals(Scalar.TRUE)
          || Predicates.isUncertain(join.condition())
          || terms.stream().anyMatch(term -> Predicates.ties(term, right))
          || !in.mayRepeat(join, true)
          || !in.mayRepeat(join, false)
          || isTiedLater(in, join, right)) {
        continue;
      }
      terms.stream()
          .filter(term -> Predicates.equatesColumns(term) && Scalars.columns(term).size() > 1)
          .findFirst()
          .ifPresent(term -> found.add(of(join, term, Predicates.reads(term, right))));
    }
  }

  /** Whether a WHERE, or a later inner join, equates the two sides after all. */
  private static boolean isTiedLater(Inspection in, Plan.Join join, Set<Column> right) {
    Set<Column> both = Plans.columns(join);
    return in.sites.stream()
        .filter(
            site ->
                site.plan() instanceof Plan.Filter
                    || (site.plan() instanceof Plan.Join later
                        && later.kind() == From.Join.Kind.INNER))
        .flatMap(site -> Scalars.terms("and", site.value()).stream())
        .anyMatch(
            term ->
                Predicates.equatesColumns(term)
                    && Predicates.ties(term, right)
                    && both.containsAll(Scalars.columns(term)));
  }

  private static Diagnostic of(Plan.Join join, Scalar equality, boolean readsRight) {
    Span span = Steps.place(equality, join.span());
    return Diagnostic.finding(
            Code.UNTIED_JOIN,
            Code.UNTIED_JOIN,
            Severity.ERROR,
            (readsRight ? "the ON clause reads only " : "the ON clause never reads ")
                + join.label()
                + ", so the join is a cross join",
            span,
            "a row that passes is paired with every row of the other side",
            List.of(),
            "compare a column of " + join.label() + " with one of the tables before it")
        .against(
            List.of(
                Intent.inQuery(
                    span, Strength.PROVED, "ON equates two columns, as a join on a key does")))
        .moving(Direction.MORE);
  }
}
