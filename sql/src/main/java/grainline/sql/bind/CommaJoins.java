package grainline.sql.bind;

import grainline.sql.plan.Column;
import grainline.sql.plan.Plan;
import grainline.sql.plan.Plans;
import grainline.sql.plan.Scalar;
import grainline.sql.plan.Scalars;
import grainline.sql.syntax.From;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;

/** Reads {@code from a, b where a.k = b.k} as the join that it is. */
final class CommaJoins {
  private CommaJoins() {}

  /** Moves each term that relates the two sides of a join with no condition into that join. */
  static Plan takeConditions(Plan plan, List<Scalar> terms) {
    if (!(plan instanceof Plan.Join join)
        || (join.kind() != From.Join.Kind.INNER && join.kind() != From.Join.Kind.LEFT)) {
      return plan;
    }
    Plan left = takeConditions(join.left(), terms);
    Scalar condition = join.condition();
    if (join.kind() == From.Join.Kind.INNER
        && condition.equals(Scalar.TRUE)
        && join.lateral().isEmpty()) {
      Set<Column> ofLeft = Plans.columns(left);
      Set<Column> ofRight = Plans.columns(join.right());
      List<Scalar> taken = new ArrayList<>();
      for (Scalar term : terms) {
        Set<Column> read = Scalars.columns(term);
        if (!Collections.disjoint(read, ofLeft)
            && !Collections.disjoint(read, ofRight)
            && read.stream()
                .allMatch(column -> ofLeft.contains(column) || ofRight.contains(column))) {
          taken.add(term);
        }
      }
      terms.removeAll(taken);
      condition = Scalars.and(taken);
    }
    return new Plan.Join(
        join.kind(),
        left,
        join.right(),
        condition,
        join.match(),
        join.lateral(),
        join.label(),
        join.span());
  }
}
