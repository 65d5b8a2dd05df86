package grainline.sql.execution;

import static org.assertj.core.api.Assertions.assertThat;

import grainline.sql.Fixtures;
import grainline.sql.SqlAnalyzer;
import grainline.sql.plan.BoundQuery;
import grainline.sql.plan.Definitions;
import grainline.sql.plan.Scalar;
import grainline.sql.schema.Catalog;
import grainline.sql.simplify.Simplifier;
import grainline.sql.text.Dialect;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/**
 * Checks each canonical form and each implication on DuckDB, over every combination of some values.
 */
class SimplifierExecutionTest {
  private static final int ROUNDS = Integer.getInteger("grainline.queries", 1500);
  private static final long SEED = Long.getLong("grainline.seed", 1);
  private static final String DDL = "create table t (a int, b int, s text, n decimal(3, 1));";
  private static final String ROWS =
      "insert into t select * from unnest([null, -1, 0, 1, 2, 3, 4]) w, unnest([null, 0, 1, 2, 4]) x, unnest([null, 'a', 'b', 'A']) y, unnest([null, 1, 1.5, 2.5]) z";

  @Test
  void formsAndImplicationsHoldForEveryRow() throws SQLException {
    Catalog catalog = Fixtures.catalog(DDL);
    List<String> faults = new ArrayList<>();
    int implied = 0;
    try (Connection connection = DriverManager.getConnection("jdbc:duckdb:");
        Statement database = connection.createStatement()) {
      database.execute("set threads = 1; pragma disable_optimizer;" + DDL + ROWS);
      for (int round = 0; round < ROUNDS && faults.size() < 10; round++) {
        ExpressionGenerator generator =
            new ExpressionGenerator(
                new Random(SEED * 1_000_003 + round * 7919L), "s", "n", "a", "a", "b");
        String p = generator.condition(1 + round % 3);
        String q = generator.condition(round % 2);
        String v = generator.value(2);
        BoundQuery query =
            SqlAnalyzer.bind(
                "select " + p + " p, " + q + " q, " + v + " v from t", Dialect.DUCKDB, catalog);
        Definitions definitions = new Definitions(query);
        List<Scalar> bound =
            query.outputs().stream()
                .map(output -> definitions.resolve(new Scalar.Ref(output.column())))
                .toList();
        Simplifier simplifier = new Simplifier(Dialect.DUCKDB);
        List<String> counterexamples =
            new ArrayList<>(
                List.of(
                    p + " is distinct from " + sql(simplifier.simplify(bound.get(0))),
                    "("
                        + p
                        + " is true) <> ("
                        + sql(simplifier.simplifyCondition(bound.get(0)))
                        + " is true)",
                    v + " is distinct from " + sql(simplifier.simplify(bound.get(2)))));
        if (simplifier.implies(bound.get(0), bound.get(1))) {
          implied++;
          counterexamples.add(p + " and (" + q + " is not true)");
        }
        if (simplifier.isNeverTrue(bound.get(0))) {
          counterexamples.add(p);
        }
        try (ResultSet found =
            database.executeQuery(
                "select list_position([bool_or("
                    + String.join("), bool_or(", counterexamples)
                    + ")], true) from t")) {
          if (found.next() && found.getInt(1) > 0) {
            faults.add(counterexamples.get(found.getInt(1) - 1));
          }
        }
      }
    }
    System.out.println(ROUNDS + " rounds, " + implied + " implications");
    assertThat(faults).isEmpty();
    assertThat(implied).isGreaterThan(ROUNDS / 20);
  }

  private static String sql(Scalar scalar) {
    if (scalar instanceof Scalar.Constant constant) {
      return constant.text() == null ? constant.value() : "'" + constant.value() + "'";
    }
    if (!(scalar instanceof Scalar.Apply call)) {
      return ((Scalar.Ref) scalar).column().name();
    }
    List<String> parts = call.arguments().stream().map(SimplifierExecutionTest::sql).toList();
    return "("
        + switch (call.name()) {
          case "not" -> "not " + parts.getFirst();
          case "is null", "is true" -> parts.getFirst() + " " + call.name();
          case "<=>" -> String.join(" is not distinct from ", parts);
          case "in" ->
              parts.getFirst() + " in (" + String.join(", ", parts.subList(1, parts.size())) + ")";
          case "coalesce", "nullif" -> call.name() + "(" + String.join(", ", parts) + ")";
          case "case" -> {
            StringBuilder text = new StringBuilder("case");
            for (int i = 0; i + 1 < parts.size(); i += 2) {
              text.append(" when ").append(parts.get(i)).append(" then ").append(parts.get(i + 1));
            }
            yield text + " else " + parts.getLast() + " end";
          }
          default -> String.join(" " + call.name() + " ", parts);
        }
        + ")";
  }
}
