package grainline.sql.type;

import static org.assertj.core.api.Assertions.assertThat;

import grainline.core.Code;
import grainline.sql.Fixtures;
import grainline.sql.SqlAnalyzer;
import grainline.sql.function.Functions;
import grainline.sql.function.SqlFunction;
import grainline.sql.plan.BoundQuery;
import grainline.sql.schema.Catalog;
import grainline.sql.text.Dialect;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** Every type that is claimed, and every refusal, against what DuckDB itself says. */
class DuckDbTypesTest {
  private static final String TABLE =
      "create table t (s smallint, i int, b bigint, n decimal(10, 2), r float, f double, v varchar, y boolean, d date, m timestamp, z timestamptz, l int[], u struct(a int, c varchar))";
  private static final List<String> VALUES =
      List.of(
          "s",
          "i",
          "b",
          "n",
          "r",
          "f",
          "v",
          "y",
          "d",
          "m",
          "z",
          "l",
          "u",
          "1",
          "1.5",
          "'1'",
          "null",
          "interval 1 day");

  private static List<String> expressions() {
    List<String> all =
        new ArrayList<>(
            List.of(
                "u.a",
                "u.gone",
                "l[1]",
                "{'k': i, 'j': 'x'}",
                "unnest(l)",
                "row_number() over ()",
                "row_number()",
                "count(*)",
                "now()",
                "current_date",
                "sum(sum(i))",
                "sum(sum(i)) over ()",
                "sum(rank() over ())",
                "sum(rank() over ()) over ()"));
    for (String a : VALUES) {
      for (SqlFunction function : Functions.all(Dialect.DUCKDB)) {
        if (function.rule() != SqlFunction.ResultRule.UNKNOWN
            && function.name().matches("\\w+")
            && !List.of("and", "or", "in", "like", "ilike", "between", "case", "interval", "array")
                .contains(function.name())) {
          all.add(
              function.name()
                  + "("
                  + a
                  + ")"
                  + (function.is(SqlFunction.Trait.WINDOW) ? " over ()" : ""));
        }
      }
      all.addAll(
          List.of(
              "-" + a,
              "(" + a + ").a",
              "date_trunc('month', " + a + ")",
              "extract(year from " + a + ")",
              "date_part('year', " + a + ")",
              "date_diff('day', d, " + a + ")",
              a + " like 'x'",
              "substr(" + a + ", 1)",
              "replace(" + a + ", 'a', 'b')",
              "round(" + a + ", 1)",
              "split_part(" + a + ", 'a', 1)"));
      for (String b : VALUES) {
        for (String operator : List.of("+", "-", "*", "/", "%", "||", "<", "=")) {
          all.add(a + " " + operator + " " + b);
        }
        for (String function : List.of("coalesce", "greatest", "nullif", "concat")) {
          all.add(function + "(" + a + ", " + b + ")");
        }
        all.addAll(
            List.of(
                "case when y then " + a + " else " + b + " end",
                "[" + a + ", " + b + "]",
                "lag(" + a + ", 1, " + b + ") over ()",
                a + " as x from t union all select " + b));
      }
    }
    return all;
  }

  @Test
  void agreesWithDuckDb() throws SQLException {
    Catalog catalog = Fixtures.catalog(TABLE);
    List<String> wrong = new ArrayList<>();
    int claimed = 0;
    int refused = 0;
    try (Connection duck = DriverManager.getConnection("jdbc:duckdb:");
        Statement setUp = duck.createStatement()) {
      setUp.execute(TABLE);
      for (String expression : expressions()) {
        String sql = "select " + expression + " from t";
        BoundQuery query = SqlAnalyzer.bind(sql, Dialect.DUCKDB, catalog);
        DataType type = query.outputs().getFirst().column().type();
        boolean refuses = query.gaps().stream().anyMatch(gap -> gap.code() == Code.INVALID_SQL);
        DataType real = refuses || type.isKnown() ? realType(duck, sql) : null;
        refused += refuses ? 1 : 0;
        claimed += real == null ? 0 : 1;
        if (real != null && (refuses || !fits(type, real))) {
          wrong.add(
              expression + ": " + (refuses ? "refused" : type.name()) + " for " + real.name());
        }
      }
    }
    assertThat(String.join("; ", wrong)).isEmpty();
    assertThat(claimed).isGreaterThan(1000);
    assertThat(refused).isGreaterThan(300);
  }

  private static boolean fits(DataType claimed, DataType real) {
    return switch (claimed) {
      case DataType.Unknown unknown -> true;
      case DataType.Decimal decimal when decimal.precision() == DataType.UNSIZED ->
          real instanceof DataType.Decimal;
      case DataType.Array array ->
          real instanceof DataType.Array && fits(array.element(), real.element());
      default -> claimed.sameAs(real);
    };
  }

  /** The type of the first column, or null if DuckDB refuses the query. */
  private static @Nullable DataType realType(Connection duck, String sql) {
    try (Statement statement = duck.createStatement();
        ResultSet columns = statement.executeQuery("describe " + sql)) {
      columns.next();
      return DataTypes.parse(columns.getString("column_type"), Dialect.DUCKDB);
    } catch (SQLException refused) {
      return null;
    }
  }
}
