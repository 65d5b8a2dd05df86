package grainline.sql.step;

import grainline.sql.plan.Column;
import grainline.sql.plan.Plan;
import grainline.sql.plan.Plans;
import grainline.sql.plan.Scalar;
import grainline.sql.plan.Scalars;
import grainline.sql.syntax.From;
import grainline.sql.text.Dialect;
import grainline.sql.text.SqlException;
import grainline.sql.write.ScalarSyntax;
import grainline.sql.write.SelectBuilder;
import grainline.sql.write.SqlBuilder;
import grainline.sql.write.Unparser;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Writes the query whose rows, if it has any, show that a join can repeat rows. */
public final class SettlingQuery {
  private SettlingQuery() {}

  /**
   * Nothing, unless the right side is a table or a CTE and the join equates some of its columns.
   */
  public static Optional<String> of(
      Step.Join join, Dialect dialect, Function<Plan.Scan, From> relation) {
    Set<Column> right = Plans.columns(join.plan().right());
    List<Scalar> keys = new ArrayList<>();
    List<Scalar> filters = new ArrayList<>();
    for (Scalar term : join.conditions()) {
      if (right.containsAll(Scalars.columns(term))) {
        filters.add(term);
      } else if (term instanceof Scalar.Apply equal && equal.is("=")) {
        equal.arguments().stream()
            .filter(
                side ->
                    right.containsAll(Scalars.columns(side)) && !Scalars.columns(side).isEmpty())
            .forEach(keys::add);
      } else { // Rows that share the equated columns may still be told apart by a range.
        return Optional.empty();
      }
    }
    From from =
        switch (join.plan().right()) {
          case Plan.Scan scan -> relation.apply(scan);
          case Plan.Reference cte -> SqlBuilder.table(cte.name());
          default -> null;
        };
    if (from == null || keys.isEmpty()) {
      return Optional.empty();
    }
    try {
      SelectBuilder select =
          SqlBuilder.duplicates(from, keys.stream().map(ScalarSyntax::of).toList());
      filters.forEach(filter -> select.where(ScalarSyntax.of(filter)));
      return Optional.of(Unparser.of(dialect).query(select));
    } catch (SqlException e) {
      // Without that key or filter, the query would settle another join.
      return Optional.empty();
    }
  }
}
