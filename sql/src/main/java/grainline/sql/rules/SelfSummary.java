package grainline.sql.rules;

import grainline.sql.plan.Definitions;
import grainline.sql.plan.Plan;
import grainline.sql.plan.Plans;
import grainline.sql.plan.Scalar;
import grainline.sql.plan.Scalars;
import grainline.sql.syntax.From;
import java.util.List;

/**
 * Recognizes a left join to a summary of its own left side, which has a group for every row.
 *
 * <pre>
 * with totals as (select m.id, count(l.id) n from members m left join loans l … group by m.id)
 * select … from members left join totals using (id)
 * </pre>
 */
final class SelfSummary {
  private SelfSummary() {}

  /** Whether each row whose join columns are not NULL has a match. */
  static boolean alwaysMatches(Definitions definitions, Plan.Join join) {
    Plan summary = join.right();
    while (summary instanceof Plan.Reference || summary instanceof Plan.Project) {
      summary = summary.inputs().getFirst();
    }
    if (join.kind() != From.Join.Kind.LEFT
        || !(summary instanceof Plan.Aggregate group)
        || group.sets().size() > 1) {
      return false;
    }
    Plan rows = driving(join.left());
    Plan summed = driving(group.input());
    return Scalars.terms("and", join.condition()).stream()
        .allMatch(
            term -> {
              List<Scalar> sides = Scalars.map(Scalars.children(term), definitions::resolve);
              return Predicates.is(term, "=")
                  && (isSameColumn(rows, sides.getFirst(), summed, sides.getLast())
                      || isSameColumn(rows, sides.getLast(), summed, sides.getFirst()));
            });
  }

  /** The first operator of which every row gets through. */
  private static Plan driving(Plan plan) {
    boolean keeps =
        plan instanceof Plan.Reference
            || plan instanceof Plan.Project
            || (plan instanceof Plan.Join join && join.kind() == From.Join.Kind.LEFT);
    return keeps ? driving(plan.inputs().getFirst()) : plan;
  }

  private static boolean isSameColumn(Plan rows, Scalar value, Plan others, Scalar other) {
    return Plans.isSame(rows, others)
        ? value.equals(other)
        : rows instanceof Plan.Scan scan
            && others instanceof Plan.Scan again
            && scan.table().id().equals(again.table().id())
            && value instanceof Scalar.Ref one
            && other instanceof Scalar.Ref two
            && scan.columns().contains(one.column())
            && again.columns().contains(two.column())
            && one.column().name().equals(two.column().name());
  }
}
