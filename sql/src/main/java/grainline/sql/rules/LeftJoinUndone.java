package grainline.sql.rules;

import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Direction;
import grainline.core.Severity;
import grainline.sql.grain.Observation;
import java.util.List;

/**
 * WHERE tests a column of a left-joined table, which is NULL where there is no match, so the rows
 * that the join kept are dropped after all. That is a surprise where the test names what to leave
 * out. A test that names what to keep means an inner join, and is a matter of style.
 *
 * <pre>select … from orders left join payments p using (order_id) where p.method <> 'card'</pre>
 *
 * Move the test into ON, or write an inner join.
 */
final class LeftJoinUndone {
  private LeftJoinUndone() {}

  static Diagnostic of(Observation.Undone undone) {
    return Diagnostic.finding(
            Code.LEFT_JOIN_UNDONE,
            Code.LEFT_JOIN_UNDONE,
            undone.tests().stream().allMatch(Predicates::excludes)
                ? Severity.WARNING
                : Severity.NOTE,
            "WHERE drops every row that has no match in "
                + undone.table()
                + ", so the left join acts as an inner join",
            undone.span(),
            undone.column() + " is NULL where there is no match",
            List.of(new Diagnostic.Place(undone.join(), "this join keeps rows without a match")),
            "move the test into the join's ON to keep those rows, or write an inner join")
        .moving(Direction.FEWER);
  }
}
