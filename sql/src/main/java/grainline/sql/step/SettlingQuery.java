package grainline.sql.step;

import grainline.sql.plan.Column;
import grainline.sql.plan.Definitions;
import grainline.sql.plan.Plan;
import grainline.sql.plan.Plans;
import grainline.sql.plan.Scalar;
import grainline.sql.plan.Scalars;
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
      Step.Join join, Definitions definitions, Function<Plan.Scan, String> relation) {
    Set<Column> right = Plans.columns(join.plan().right());
    Printer printer = new Printer(definitions);
    List<String> keys = new ArrayList<>();
    List<Scalar> filters = new ArrayList<>();
    for (Scalar term : join.conditions()) {
      if (right.containsAll(Scalars.columns(term))) {
        filters.add(term);
      } else if (term instanceof Scalar.Apply equal && equal.is("=")) {
        equal.arguments().stream()
            .filter(
                side ->
                    right.containsAll(Scalars.columns(side)) && !Scalars.columns(side).isEmpty())
            .map(printer::print)
            .forEach(keys::add);
      }
    }
    String from =
        switch (join.plan().right()) {
          case Plan.Scan scan -> relation.apply(scan);
          case Plan.Reference cte -> cte.name();
          default -> "";
        };
    String columns = String.join(", ", keys);
    return from.isEmpty() || keys.isEmpty()
        ? Optional.empty()
        : Optional.of(
            "select "
                + columns
                + ", count(*) from "
                + from
                + (filters.isEmpty() ? "" : " where " + printer.print(Scalars.and(filters)))
                + " group by "
                + columns
                + " having count(*) > 1");
  }
}
