package grainline.sql.witness;

import static grainline.sql.write.SqlBuilder.select;

import grainline.sql.plan.Column;
import grainline.sql.plan.Plan;
import grainline.sql.plan.Plans;
import grainline.sql.plan.Scalar;
import grainline.sql.plan.Scalars;
import grainline.sql.syntax.Expr;
import grainline.sql.syntax.From;
import grainline.sql.write.SelectBuilder;
import grainline.sql.write.SqlBuilder;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Writes a join for DuckDB. */
record Joins(PlanWriter writer) {
  From write(Plan.Join join, Set<Column> needed) {
    if (join.kind() == From.Join.Kind.POSITIONAL) {
      throw new NoWitness("a positional join is not run on made-up rows");
    }
    Scalar condition =
        Scalars.and(
            Stream.of(join.condition(), join.match())
                .flatMap(each -> Scalars.terms("and", each).stream())
                .toList());
    Set<Column> read = PlanWriter.plus(needed, List.of(condition));
    read.addAll(join.lateral());
    List<Column> owners = owners(join, needed);
    read.addAll(owners);
    From left = writer.rows(join.left(), read);
    From right = writer.rows(join.right(), read);
    Expr on = writer.values.condition(condition);
    if (!join.lateral().isEmpty()
        && !condition.equals(Scalar.TRUE)
        && join.kind() == From.Join.Kind.LEFT) {
      // DuckDB takes no condition on a lateral outer join, so it goes inside.
      right = writer.done(select(SqlBuilder.STAR).from(right).where(on));
      on = writer.values.condition(Scalar.TRUE);
    }
    List<Column> elements = owners.isEmpty() ? List.of() : shadowsOnRight(join, needed);
    SelectBuilder joined =
        PlanWriter.keep(needed.stream().filter(column -> !elements.contains(column)).toList())
            .from(SqlBuilder.join(left, join.kind(), right, on));
    for (Column element : elements) {
      List<Scalar> parts =
          Stream.concat(owners.stream(), Stream.of(element)).<Scalar>map(Scalar.Ref::new).toList();
      writer.put(joined, element, writer.values.write(new Scalar.Apply("row", "", parts)));
    }
    return writer.done(joined);
  }

  /** An element's position tells it apart only within its list, so its shadow takes the list's. */
  private static List<Column> owners(Plan.Join join, Set<Column> needed) {
    if (shadowsOnRight(join, needed).isEmpty()
        || Plans.reachable(join.right()).stream().anyMatch(Plan.Scan.class::isInstance)) {
      return List.of();
    }
    return join.lateral().stream()
        .filter(Plans.columns(join.left())::contains)
        .map(Shadows::of)
        .toList();
  }

  private static List<Column> shadowsOnRight(Plan.Join join, Set<Column> needed) {
    return needed.stream()
        .filter(Shadows::isShadow)
        .filter(column -> Plans.columns(join.right()).contains(Shadows.original(column)))
        .toList();
  }
}
