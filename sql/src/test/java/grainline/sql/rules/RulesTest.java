package grainline.sql.rules;

import static org.assertj.core.api.Assertions.assertThat;

import grainline.core.Diagnostic;
import grainline.core.Strength;
import grainline.sql.Analysis;
import grainline.sql.Fixtures;
import grainline.sql.SqlAnalyzer;
import grainline.sql.ddl.ScriptCatalog;
import grainline.sql.schema.Constraint;
import grainline.sql.text.Dialect;
import grainline.sql.text.TableName;
import java.util.List;
import java.util.Locale;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RulesTest {
  @Test
  void aColumnThatMayBeABooleanTakesAnySpellingOfTrue() {
    String sql = "select 1 from (select iff(p, true, %s) f from o) where f = 'TRUE'";
    assertThat(
            SqlAnalyzer.analyze(sql.formatted("false"), Dialect.SNOWFLAKE, Fixtures.catalog(""))
                .findings())
        .isEmpty();
    assertThat(
            SqlAnalyzer.analyze(
                    sql.replace("true", "'true'").formatted("'false'"),
                    Dialect.SNOWFLAKE,
                    Fixtures.catalog(""))
                .findings())
        .hasSize(1);
  }

  private static String rules(Analysis analysis) {
    return analysis.findings().stream()
        .map(finding -> finding.severity().name().toLowerCase(Locale.ROOT) + " " + finding.code())
        .collect(Collectors.joining(", "));
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " ~ ",
      quoteCharacter = '¬',
      textBlock =
          """
          error fan_out ~ select sum(total) from orders join order_items using (order_id)
          error fan_out ~ select sum(total - amount) from orders join payments using (order_id)
          error fan_out ~ select sum(case when status = 'a' then 1 else 0 end) from orders join payments using (order_id)
          error fan_out ~ select sum(total) over (partition by customer_id) from orders, unnest(string_split(status, ','))
          warning fan_out ~ select sum(total) over (partition by customer_id) from orders, unnest([1, 2])
          warning fan_out ~ select sum(total) from orders join products on name = status
          note fan_out ~ select sum(total) from orders join events using (customer_id)
          error chasm_trap ~ select sum(amount) from orders join payments using (order_id) join order_items using (order_id)
          error repeated_measure ~ select sum(t) from (select sum(total) over (partition by customer_id) t from orders)
          error repeated_measure ~ select sum(total) from (select total from orders join payments using (order_id) union all select 1)
          none ~ select sum(qty * total), max(total), count(*), count(distinct order_id) from orders join order_items using (order_id)
          none ~ select sum(case when line_no = 1 then total end) from orders join order_items using (order_id)
          none ~ select count_if(total > 1) > 0 from orders join payments using (order_id)
          note fan_out ~ select sum(total) from orders join (select distinct id, name from people) on id = customer_id
          warning fan_out ~ select sum(total), avg(total) from orders join (select distinct order_id, kind from people) using (order_id)
          error repeated_measure ~ select sum(t) from (select status, day, sum(total) t from orders, calendar group by 1, 2)
          none ~ select day, sum(t) from (select status, day, sum(total) t from orders, calendar group by 1, 2) group by 1
          none ~ select sum(t) from (select status, line_no, sum(qty * total) t from orders join order_items using (order_id) group by 1, 2)
          none ~ select sum(cost) from orders left join shipments using (order_id)
          none ~ select line_no, sum(total) from orders join order_items using (order_id) group by 1
          note left_join_undone ~ select 1 from orders left join payments using (order_id) where method = 'card'
          none ~ select 1 from orders left join payments using (order_id) where method = 'card' or method is null
          none ~ select 1 from orders left join payments using (order_id) where amount is not null and amount > 1
          none ~ select 1 from orders left join calendar on true where day > ordered_at
          none ~ select 1 from payments left join (select order_id, max(amount) most from payments group by 1) m using (order_id) where amount = most
          note left_join_undone ~ select 1 from payments left join (select order_id, max(amount) most from payments where amount > 1 group by 1) m using (order_id) where amount = most
          warning absent_value ~ select 1 from (select case when total > 0 then 'paid' else 'canceled' end s from orders) where s = 'cancelled'
          error unknown_column ~ select totl from orders
          error invalid_sql ~ select status, total + 1, count(*) from orders group by status
          error invalid_sql ~ select order_id, sum(amount) from payments
          note repeated_measure ~ select avg(total) from (select total from orders join payments using (order_id) union all select 1)
          none ~ select sum(case when total > 1 then 1 else 0 end) from (select total from orders join payments using (order_id) union all select 1)
          error invalid_sql ~ select order_id from orders o join payments p on p.order_id = o.order_id
          none ~ select o.order_id, count(*) from orders o join payments p on p.order_id = o.order_id group by order_id order by order_id
          none ~ select lower(status) status, own_aggregate(total), date_trunc('MONTH', ordered_at) from orders group by status, date_trunc('month', ordered_at)
          none ~ select order_id, avg(total) from orders join payments using (order_id) group by 1
          warning fan_out ~ select status, avg(total) from orders join payments using (order_id) group by 1
          warning fan_out ~ select sum(total * rate) from orders join fx on day = ordered_at::date
          none ~ select currency, sum(total * rate) from orders join fx on day = ordered_at::date group by 1
          error fan_out ~ select sum(total * case when qty > 0 then 1 else 0 end) from orders join order_items using (order_id)
          none ~ select sum(total * case when line_no = 1 then 1 else 0 end) from orders join order_items using (order_id)
          error fan_out ~ select count(*) filter (where status = 'a') from orders join payments using (order_id)
          note fan_out ~ select string_agg(status, ',') from orders join payments using (order_id)
          none ~ select max_by(status, total) from orders join payments using (order_id)
          none ~ select sum(total / n) from orders join (select order_id, count(*) n from payments group by 1) using (order_id) join payments using (order_id)
          error fan_out ~ select sum(total / n) from orders join (select order_id, count(*) n from order_items group by 1) using (order_id) join payments using (order_id)
          warning fan_out ~ select sum(t) from (select (select total from orders o where o.order_id = p.order_id) t from payments p)
          note fan_out ~ select sum(case when region = 'EU' then 1 else 0 end) from orders join customers using (customer_id)
          note fan_out ~ select sum(cost) from payments join shipments using (order_id)
          error fan_out ~ select sum(total) from payments join orders using (order_id)
          note fan_out ~ select sum(total) from orders join (select customer_id, name, count(*) from people group by 1, 2) using (customer_id)
          error repeated_measure ~ select sum(t) from (select status, sum(total) t from orders group by rollup(status))
          none ~ select sum(t) from (select status, sum(total) t from orders group by rollup(status)) where status is not null
          none ~ select sum(t) from (select grouping(status) g, sum(total) t from orders group by rollup(status)) where g = 0
          warning repeated_measure ~ select sum(n) from (select status, count(distinct customer_id) n from orders group by 1)
          none ~ select sum(n) from (select status, count(distinct order_id) n from orders group by 1)
          none ~ select sum(n) / 7 from (select status, count(distinct customer_id) n from orders group by 1)
          note repeated_measure ~ select sum(n) from (select kind, count(distinct ref) n from people group by 1)
          warning repeated_measure ~ select sum(a) from (select status, avg(total) a from orders group by 1)
          warning repeated_measure ~ select sum(r) from (select method, sum(amount) / nullif(count(*), 0) r from payments group by 1)
          none ~ select sum(share) from (select method, sum(amount) / sum(sum(amount)) over () share from payments group by 1)
          none ~ select avg(ordered_at - signed_up) from customers join orders using (customer_id)
          """)
  void findsWhatIsWrong(String expected, String sql) {
    assertThat(rules(Fixtures.shop(sql))).isEqualTo(expected.replace("none", ""));
  }

  @Test
  void onlyPlainSqlTakesAQuotedWordForTextAndNeverANearlyRightColumn() {
    BiFunction<String, Dialect, String> compared =
        (word, dialect) ->
            rules(
                SqlAnalyzer.analyze(
                    "select total from orders where status = \"" + word + "\"",
                    dialect,
                    Fixtures.catalog(Fixtures.SHOP)));
    assertThat(compared.apply("shipped", Dialect.ANSI)).isEmpty();
    assertThat(compared.apply("coupon_cod", Dialect.ANSI)).contains("unknown_column");
    assertThat(compared.apply("shipped", Dialect.POSTGRES)).contains("unknown_column");
  }

  @Test
  void aColumnNamedLikeTheKeyDoesNotExcuseAKnownRepetition() {
    ScriptCatalog catalog = Fixtures.catalog(Fixtures.SHOP);
    catalog.put(
        TableName.of("fct_orders"),
        SqlAnalyzer.analyze(
                "select order_id, total from orders join payments using (order_id)",
                Dialect.DUCKDB,
                catalog)
            .result());
    assertThat(
            rules(
                SqlAnalyzer.analyze("select sum(total) from fct_orders", Dialect.DUCKDB, catalog)))
        .isEqualTo("warning repeated_measure");
  }

  @Test
  void aKeyThatOnlyLacksATestUpstreamMakesNoError() {
    ScriptCatalog catalog = Fixtures.catalog(Fixtures.SHOP);
    String days =
        "select day, row_number() over (partition by day order by name) n from (select day, day % 7 w from calendar) left join weekdays r on r.code = w";
    catalog.put(TableName.of("days"), SqlAnalyzer.analyze(days, Dialect.DUCKDB, catalog).result());
    String sql = "select day, sum(total) from orders join days on day >= ordered_at group by 1";
    assertThat(rules(SqlAnalyzer.analyze(sql, Dialect.DUCKDB, catalog))).isEqualTo("note fan_out");
  }

  @Test
  void aMeasureKeepsItsGrainAcrossModels() {
    Function<String, Analysis> board =
        unit -> {
          ScriptCatalog catalog =
              Fixtures.catalog(
                  Fixtures.SHOP + "create table accounts (id int primary key, arr int)");
          BiConsumer<String, String> model =
              (name, sql) ->
                  catalog.put(
                      TableName.of(name),
                      SqlAnalyzer.analyze(sql, Dialect.DUCKDB, catalog).result());
          model.accept(
              "periods", "select distinct date_trunc('" + unit + "', day) period from calendar");
          model.accept("account_periods", "select id, period, arr from accounts, periods");
          model.accept("passed_on", "select * from account_periods");
          return SqlAnalyzer.analyze(
              "select date_trunc('month', period), sum(arr) from passed_on group by 1",
              Dialect.DUCKDB,
              catalog);
        };
    assertThat(board.apply("month").findings()).isEmpty();
    assertThat(board.apply("week").findings())
        .extracting(Diagnostic::message)
        .containsExactly("sum() adds passed_on.arr once for each period (week)");
  }

  @Test
  void aPeriodThatTheDataEndsInIsNamedUnlessItIsFiltered() {
    ScriptCatalog catalog = Fixtures.catalog(Fixtures.SHOP);
    TableName orders = TableName.of("orders");
    catalog.put(
        orders,
        catalog
            .find(orders)
            .with(
                List.of(
                    new Constraint.Covers(
                        "ordered_at", "2024-01-01", "2024-03-09", Strength.OBSERVED, "profile"))));
    String sql = "select date_trunc('month', ordered_at), sum(total) from orders %s group by 1";
    assertThat(SqlAnalyzer.analyze(sql.formatted(""), Dialect.DUCKDB, catalog).findings())
        .extracting(Diagnostic::message)
        .containsExactly(
            "the month from 2024-03-01 is only partly covered: orders.ordered_at ends on 2024-03-09");
    assertThat(
            SqlAnalyzer.analyze(
                    sql.formatted("where ordered_at < '2024-03-01'"), Dialect.DUCKDB, catalog)
                .findings())
        .isEmpty();
  }
}
