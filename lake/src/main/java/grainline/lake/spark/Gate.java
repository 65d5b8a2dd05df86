package grainline.lake.spark;

import grainline.sql.syntax.From;
import grainline.sql.text.Dialect;
import grainline.sql.write.SqlBuilder;
import grainline.sql.write.Unparser;
import grainline.warehouse.pipeline.Check;
import grainline.warehouse.pipeline.Loaded;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Runs a table's checks on the rows that its view shows. */
final class Gate {
  static final Unparser SPARK = Unparser.of(Dialect.SPARK);

  private Gate() {}

  /** Stops a table whose new rows fail a check that is no mere warning. */
  static void check(SparkSession spark, Silver table, Instant now) {
    table.checks =
        Stream.concat(
                table.rejectsCheck().stream(),
                table.stage.checks().stream()
                    .map(check -> run(spark, check, table.stage.name(), now)))
            .toList();
    String errors =
        table.checks.stream()
            .filter(Check.Result::fails)
            .map(Check.Result::check)
            .collect(Collectors.joining(", "));
    if (table.isPending() && !errors.isEmpty()) {
      table.stop(Loaded.State.BLOCKED, "its new rows fail " + errors);
    }
  }

  private static Check.Result run(SparkSession spark, Check check, String table, Instant now) {
    try {
      if (!check.to().isEmpty()
          && !spark.catalog().tableExists("silver." + SPARK.identifier(check.to()))) {
        return check.unrun(check.to() + " has never been published");
      }
      Row row =
          spark
              .sql(SPARK.query(check.query(view(table), view(check.to()))))
              .collectAsList()
              .getFirst();
      return check.judge(
          List.of(Objects.toString(row.get(0), ""), Objects.toString(row.get(1), "")), now);
    } catch (Exception e) { // Spark throws checked exceptions that it does not declare.
      return check.unrun(Load.cause(e));
    }
  }

  private static From view(String table) {
    return SqlBuilder.storedTable(List.of("silver", table));
  }
}
