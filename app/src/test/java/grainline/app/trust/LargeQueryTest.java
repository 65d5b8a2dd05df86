package grainline.app.trust;

import static grainline.app.trust.RefusalTest.each;
import static org.assertj.core.api.Assertions.assertThat;

import grainline.app.cli.Run;
import java.nio.file.Path;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Large queries below the limits. Work on keys is counted and gives up at a bound, so a blow-up
 * there shows as a lost key and not as a slow test.
 */
@EnabledIfSystemProperty(named = "grainline.large", matches = "true")
class LargeQueryTest {
  enum Query {
    COLUMNS(
        "select t.id, "
            + each(2000, ", ", i -> "sum(t.v + %d) as c%<d".formatted(i))
            + " from t left join t u on u.k = t.id where t.v > 0 group by 1"),
    UNIONS(
        "select id from ("
            + each(500, " union all ", i -> "select id from t where v > 0 and k = " + i)
            + ") group by 1"),
    JOINED_CTES(chain(last -> "a.id, b.k from %s a join %<s b on a.id = b.id".formatted(last))),
    OUTER_CTES(chain(last -> "a.id, b.k from %s a left join %<s b on a.k = b.id".formatted(last))),
    JOINS(
        "select a0.id from t a0 "
            + each(60, " ", i -> "left join t a%d on a%<d.id = a%d.k".formatted(i, i - 1))
            + " where a0.v > 0"),
    LIST("select id from t where v > 0 and k in (" + each(100_000, ", ", i -> "" + i) + ")");

    final String sql;

    Query(String sql) {
      this.sql = sql;
    }
  }

  private static String chain(UnaryOperator<String> step) {
    return "with s0 as (select id, k from t where v > 0), "
        + each(200, ", ", i -> "s" + i + " as (select " + step.apply("s" + (i - 1)) + ")")
        + " select * from s200";
  }

  @Test
  void pastALimitItSaysThatKeysWereNotChecked(@TempDir Path root) throws Exception {
    new Sample(root)
        .write("t.sql", "create table t (id int primary key, k int, v int);")
        .write(
            "joins.sql",
            "create view joins as select a0.id from t a0 "
                + each(600, " ", i -> "join t a%d on a%<d.id = a0.k".formatted(i)))
        .write(
            "chain.sql",
            "create view chain as with s0 as (select id from t), "
                + each(2000, ", ", i -> "s%d as (select id from s%d)".formatted(i, i - 1))
                + " select id from s2000");
    for (String view : List.of("joins", "chain")) {
      assertThat(Run.in(root, "sql", view).out()).contains("not_checked");
    }
  }

  @ParameterizedTest
  @EnumSource
  void keepsItsKey(Query query, @TempDir Path root) throws Exception {
    new Sample(root)
        .write("t.sql", "create table t (id int primary key, k int, v int);")
        .write("big.sql", "create view big as " + query.sql);
    assertThat(Run.in(root, "describe", "big", "--json").out()).contains("\"keys\":[[\"id\"]");
  }
}
