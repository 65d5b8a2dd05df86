package grainline.sql.diff;

import static org.assertj.core.api.Assertions.assertThat;

import grainline.sql.Fixtures;
import grainline.sql.SqlAnalyzer;
import grainline.sql.plan.BoundQuery;
import grainline.sql.plan.Definitions;
import grainline.sql.schema.Table;
import grainline.sql.step.StepText;
import grainline.sql.step.Steps;
import grainline.sql.text.Dialect;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FingerprintTest {
  private static BoundQuery bind(String sql) {
    return SqlAnalyzer.bind(sql, Dialect.DUCKDB, Fixtures.catalog(Fixtures.SHOP));
  }

  /** "rows" if they differ, or else the columns of the first that the second changes or lacks. */
  private static String difference(String before, String after) {
    Difference found =
        Difference.between(
            bind(before),
            Inputs.BY_NAME,
            bind(after),
            Inputs.BY_NAME,
            List.of(Fingerprint.Reliance.values()));
    return found.rows()
        ? "rows"
        : Stream.concat(found.changed().stream(), found.removed().stream()).toList().toString();
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " ~ ",
      quoteCharacter = '¬',
      textBlock =
          """
          [] ~ select total from orders where total > 1 and status <> 'a' ~ with o as (select * from orders where not status = 'a') SELECT x.TOTAL from o x where 1 < total and 1 = 1
          [] ~ select order_id, qty * price v from orders join order_items using (order_id) ~ select i.order_id, price * qty v from order_items i, orders o where o.order_id = i.order_id
          [] ~ select status, count(*) n from orders group by 1 ~ select count(1) n, status from orders group by all
          [] ~ select kind from events qualify row_number() over (partition by kind order by seen_at) = 1 ~ select kind from (select *, row_number() over (partition by kind order by seen_at asc) r from events) where r = 1
          [] ~ select total from orders ~ select total, carrier from orders left join shipments using (order_id) order by 1
          [] ~ select total from orders ~ select total, region from customers join orders using (customer_id)
          [] ~ select total from orders left join payments using (order_id) ~ select total from payments p right join orders o on p.order_id = o.order_id
          [] ~ select kind from events group by kind ~ select distinct kind from events
          [] ~ select customer_id, sum(total) s from orders join customers using (customer_id) group by 1 ~ select customer_id, region, sum(total) s from orders join customers using (customer_id) group by 1, 2
          [] ~ select total from orders where total between 1 and 2 and status in ('a', 'b') ~ select total from orders where (status = 'b' or status = 'a') and total <= 2 and total >= 1
          [] ~ select total t from orders union select amount from payments ~ select distinct t from (select amount t from payments union all select total from orders)
          [] ~ select total from orders left join payments using (order_id) where amount > 1 ~ select total from orders join payments using (order_id) where amount > 1
          [] ~ select total from orders left join payments using (order_id) where payment_id is not null ~ select total from orders join payments using (order_id)
          [] ~ select total from orders where coupon_code = 'a' ~ select total from orders where coupon_code is not null and coupon_code = 'a' and order_id is not null
          [] ~ select distinct on (kind) kind, tags from events order by kind, seen_at desc ~ select kind, tags from events qualify row_number() over (partition by kind order by seen_at desc) <= 1
          [] ~ select count(*) a, count(*) b from orders ~ select count(status) a, count(distinct order_id) b from orders
          [a, b] ~ select count(*) a, count(*) b from orders ~ select count(coupon_code) a, count(distinct status) b from orders
          [a] ~ select count(*) a from orders left join payments using (order_id) ~ select count(amount) a from orders left join payments using (order_id)
          [n] ~ select n from (select amount, count(*) over () n from orders left join payments using (order_id)) where amount > 1 ~ select n + 1 n from (select amount, count(*) over () n from orders left join payments using (order_id)) where amount > 1
          [n] ~ select n from (select amount, count(*) over () n from orders left join payments using (order_id)) where amount > 1 ~ select n from (select amount, count(*) over () n from orders join payments using (order_id)) where amount > 1
          rows ~ select total from orders left join customers using (customer_id) where tax_id is not null ~ select total from orders join customers using (customer_id)
          rows ~ select total from orders ~ select total from orders where coupon_code is not null
          rows ~ select kind from events qualify row_number() over (partition by kind) = 1 ~ select kind from events qualify row_number() over (partition by kind) <= 2
          [x] ~ select * from open ~ select * replace (x + 1 as x) from open
          [x] ~ select o.x from open o join other p using (k) ~ select p.* from open o join other p using (k)
          [] ~ select o.x from open o join other p using (k) ~ select o.* from open o join other p using (k)
          [h] ~ select hash(*) h from open ~ select hash(* exclude (x)) h from open
          [v] ~ select substring(x from 2) v from open ~ select substring(x for 2) v from open
          rows ~ select k from (select distinct * from open) ~ select k from (select distinct * exclude (x) from open)
          rows ~ select k from (select * from open union select * from other) ~ select k from (select * exclude (x) from open union select * exclude (x) from other)
          [*] ~ select * from open union all select * from other ~ select * from open union all by name select * from other
          [v] ~ select order_id, qty * price v from order_items ~ select order_id, qty + price v from order_items
          [cost] ~ select total, cost from orders left join shipments using (order_id) ~ select total, cost from orders o left join shipments s on s.order_id = o.order_id and cost > 1
          [a, b] ~ select qty a, price b from order_items union all select 1, 2 ~ select price b, qty a from order_items union all select 1, 2
          [n] ~ select total, n from (select *, count(*) over () n from orders) where total > 1 ~ select total, count(*) over () n from orders where total > 1
          [t] ~ select a.total t from orders a join orders b on a.total < b.total ~ select b.total t from orders a join orders b on a.total < b.total
          rows ~ select distinct kind from events ~ select distinct kind, customer_id from events
          rows ~ select total from orders ~ select total from orders left join payments using (order_id)
          rows ~ select total from orders left join shipments using (order_id) ~ select total from orders join shipments using (order_id)
          rows ~ select total from orders union select 1 ~ select total from orders union all select 1
          rows ~ select total, status from orders order by 1 limit 1 ~ select status, total from orders order by 1 limit 1
          rows ~ select distinct on (kind) kind from events order by seen_at ~ select distinct on (kind) kind from events order by seen_at desc
          rows ~ select total from orders except select amount from payments ~ select amount total from payments except select total from orders
          rows ~ select 1 from orders o where exists (select 1 from payments where amount = o.total) ~ select 1 from orders o where exists (select 1 from payments where amount = o.order_id)
          """)
  void tellsWhatAnEditChanges(String expected, String before, String after) {
    assertThat(difference(before, after)).isEqualTo(expected);
  }

  @Test
  void aHierarchyThatIsNotUnderstoodIsComparedByItsText() {
    String sql =
        "select total from orders start with total = 1 connect by prior order_id = customer_id";
    assertThat(difference(sql, sql)).isEqualTo(difference("select 1 a", "select 1 a"));
    assertThat(difference(sql, sql.replace("total = 1", "total = 2"))).isEqualTo("rows");
  }

  @Test
  void aNewJoinUnderAGroupingChangesOnlyWhatCountsRows() {
    String before = "select status, max(total) m from orders group by 1";
    String after =
        "select status, max(total) m, max(amount) a from orders left join payments using (order_id) group by 1";
    assertThat(difference(before, after)).isEqualTo("[]");
    assertThat(difference(before, after.replace("left join", "join"))).isEqualTo("rows");
    assertThat(difference(before.replace("max", "sum"), after.replace("max", "sum")))
        .isEqualTo("rows");
  }

  @Test
  void aLongListIsASet() {
    String items =
        IntStream.range(0, 2000).mapToObj(Integer::toString).collect(Collectors.joining(", "));
    String sql = "select total from orders where total in (" + items + ")";
    assertThat(difference(sql, sql.replace("(0, 1,", "(1, 0, 0,"))).isEqualTo("[]");
    assertThat(difference(sql, sql.replace("(0, 1,", "(0,"))).isEqualTo("rows");
    assertThat(difference(sql, sql.replace(" in (", " not in ("))).isEqualTo("rows");
    assertThat(difference(sql, sql.replace("total in", "order_id in"))).isEqualTo("rows");
  }

  @Test
  void stepsSayWhatAQueryDoes() {
    String sql =
        "select status, sum(total) s from orders left join payments using (order_id) where amount is not null and total in (1, 2) group by 1";
    BoundQuery query = SqlAnalyzer.bind(sql, Dialect.DUCKDB, Fixtures.catalog(Fixtures.SHOP));
    Definitions definitions = new Definitions(query);
    assertThat(Steps.of(query, definitions))
        .map(new StepText(definitions)::of)
        .containsExactly(
            "from orders",
            "from payments",
            "left join payments using (order_id)",
            "where amount is not null",
            "where total in (1, 2)",
            "group by status",
            "s = sum(total)");
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " ~ ",
      quoteCharacter = '¬',
      value = {
        "to_date(a) ~ a::date",
        "concat(a, '-', b) ~ a || '-' || b",
        "year(a) ~ extract(year from a)"
      })
  void snowflakeHasSpellingsOfItsOwn(String one, String other) {
    BiFunction<String, Dialect, BoundQuery> bind =
        (value, dialect) ->
            SqlAnalyzer.bind("select " + value + " v from t", dialect, name -> Table.unknown("t"));
    for (Dialect dialect : List.of(Dialect.SNOWFLAKE, Dialect.POSTGRES)) {
      Difference found =
          Difference.between(
              bind.apply(one, dialect),
              Inputs.BY_NAME,
              bind.apply(other, dialect),
              Inputs.BY_NAME,
              List.of(Fingerprint.Reliance.NONE));
      assertThat(found.isEmpty()).isEqualTo(dialect == Dialect.SNOWFLAKE);
    }
  }
}
