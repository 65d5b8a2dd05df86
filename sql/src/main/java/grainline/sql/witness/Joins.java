package grainline.sql.witness;

import static grainline.sql.write.SqlBuilder.select;

import grainline.sql.plan.Column;
import grainline.sql.plan.Plan;
import grainline.sql.plan.Scalar;
import grainline.sql.plan.Scalars;
import grainline.sql.syntax.Expr;
import grainline.sql.syntax.From;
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
    return writer.done(PlanWriter.keep(needed).from(SqlBuilder.join(left, join.kind(), right, on)));
  }
}
