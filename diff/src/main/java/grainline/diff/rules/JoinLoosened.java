package grainline.diff.rules;

import grainline.core.Code;
import grainline.core.Direction;
import grainline.core.Phrases;
import grainline.sql.diff.RowChange;
import grainline.sql.grain.JoinFact;
import grainline.sql.plan.Column;
import grainline.sql.plan.Plan;
import grainline.sql.plan.Plans;
import grainline.sql.plan.Scalar;
import grainline.sql.plan.Scalars;
import grainline.sql.schema.Risk;
import grainline.sql.step.Step;
import grainline.sql.step.Steps;
import grainline.sql.syntax.From.Join.Kind;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * A join loses a condition that ties its two sides, and nothing shows that it still finds one row.
 *
 * <pre>- on l.member_id = f.member_id and l.branch = f.branch
 * + on l.member_id = f.member_id</pre>
 *
 * Each row now also meets the rows of every other branch. Restore the condition, or reduce the
 * joined table to the columns that are left.
 */
final class JoinLoosened {
  private JoinLoosened() {}

  static void check(EditedQuery query) {
    for (RowChange.JoinChanged join : query.diff.rows(RowChange.JoinChanged.class)) {
      List<Scalar> lost = ties(join.before(), join.lost());
      JoinFact fact = query.is(join.after()).orElse(null);
      // A join that turns outer is meant to keep more rows, and one that only filters repeats none.
      boolean alike =
          join.kind() == join.before().plan().kind()
              && Set.of(Kind.INNER, Kind.LEFT, Kind.RIGHT, Kind.FULL).contains(join.kind());
      if (lost.isEmpty()
          || !alike
          || fact == null
          || fact.isLookUp()
          || query.isRegrouped(join.before(), join.after())
          || (lost.stream().allMatch(EditedQuery::testsVersion)
              && query.choosesVersion(join.after()))) {
        continue;
      }
      int gained = ties(join.after(), join.gained()).size();
      boolean partOfKey = fact.left().repeated() == Risk.BY_DESIGN;
      boolean otherTable =
          Collections.disjoint(tables(join.before()), tables(join.after()))
              || query.readsEdited(join.after().plan().right());
      if (gained < lost.size()
          && (partOfKey || (!otherTable && (gained == 0 || join.matches() == Direction.MORE)))) {
        String table = join.after().plan().label();
        String conditions = Phrases.brief(query.edit.oldPrinter().print(Scalars.and(lost)), 140);
        query.repeats(
            join,
            Code.JOIN_LOOSENED,
            (gained == 0
                    ? "no longer joins " + table + " on "
                    : "joins " + table + " on less than ")
                + conditions
                + ", so each row "
                + (partOfKey ? "meets several: " + fact.left().why() : "may meet several"),
            "restore the condition, or reduce "
                + table
                + " to one row for each match"
                + (partOfKey ? "" : query.edit.settling(fact.span())),
            query.meant(
                Steps.place(lost.getFirst(), join.before().span()),
                "the base matched the rows on " + conditions));
      }
    }
  }

  /** The conjuncts that read both sides of a join. */
  private static List<Scalar> ties(Step.Join join, List<Scalar> conjuncts) {
    Set<Column> right = Plans.columns(join.plan().right());
    return conjuncts.stream()
        .filter(term -> Scalars.columns(term).stream().map(right::contains).distinct().count() == 2)
        .toList();
  }

  private static Set<String> tables(Step.Join join) {
    return Plans.reachable(join.plan().right()).stream()
        .filter(Plan.Scan.class::isInstance)
        .map(scan -> ((Plan.Scan) scan).table().id())
        .collect(Collectors.toSet());
  }
}
