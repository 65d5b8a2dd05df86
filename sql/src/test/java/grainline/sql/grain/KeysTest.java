package grainline.sql.grain;

import static org.assertj.core.api.Assertions.assertThat;

import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Strength;
import grainline.sql.Fixtures;
import grainline.sql.SqlAnalyzer;
import grainline.sql.ddl.ScriptCatalog;
import grainline.sql.schema.Constraint;
import grainline.sql.schema.Table;
import grainline.sql.text.Dialect;
import grainline.sql.text.TableName;
import java.util.List;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KeysTest {
  private static String keys(Table table) {
    return table.constraints().stream()
        .filter(Constraint.Unique.class::isInstance)
        .map(Constraint.Unique.class::cast)
        .map(
            key ->
                new TreeSet<>(key.columns())
                    + (key.strict() ? "" : "lax")
                    + (key.strength() == Strength.ASSUMED ? "assumed" : ""))
        .sorted()
        .collect(Collectors.joining(" "));
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " ~ ",
      quoteCharacter = '¬',
      textBlock =
          """
          [order_id] ~ select order_id, qty from order_items where line_no = 1
          none ~ select order_id from order_items where line_no = 1 or line_no = 2
          [tax_id]lax ~ select tax_id from customers
          [tax_id] ~ select tax_id from customers where tax_id like 'a%'
          none ~ select region from customers where tax_id is null
          [order_id] [shipment_id]lax ~ select order_id, shipment_id from orders left join shipments using (order_id)
          [order_id] [shipment_id] ~ select o.order_id, shipment_id from orders o left join shipments s on s.order_id = o.order_id where s.cost > 1
          [order_id] ~ select o.order_id from orders o left join payments p using (order_id) where p.payment_id is null
          [order_id] ~ select order_id from orders full join shipments using (order_id)
          [k] ~ select coalesce(s.order_id, o.order_id, p.order_id) k from orders o full join shipments s on s.order_id = o.order_id full join (select distinct order_id from payments) p on p.order_id = coalesce(o.order_id, s.order_id)
          [customer_id]lax ~ select customer_id from (select distinct customer_id from events) full join (select distinct customer_id from events) using (customer_id)
          none ~ select o.order_id from orders o join customers c on c.email = o.total
          [order_id] ~ select o.order_id from orders o asof join fx f on o.ordered_at >= f.day
          [order_id] ~ select order_id from orders o, lateral (select amount from payments p where p.order_id = o.order_id limit 1)
          [n, order_id] ~ select order_id, n from orders, unnest([total, 1]) with ordinality u(v, n)
          [customer_id] ~ select customer_id from (select *, row_number() over (partition by customer_id order by seen_at) = 1 as latest from events) where latest
          [customer_id] ~ select customer_id from events qualify row_number() over (partition by customer_id) < 2
          none ~ select customer_id from orders qualify rank() over (partition by customer_id order by total) = 1
          [customer_id] ~ select customer_id from orders qualify rank() over (partition by customer_id order by total, order_id) = 1
          [customer_id] ~ select distinct customer_id, first_value(kind) over (partition by customer_id order by seen_at) f from events
          [id, src] ~ select 'o' src, order_id id from orders union all select 'p', payment_id from payments
          [order_id] ~ select order_id from orders where total > 5 union all select order_id from orders where total <= 5
          none ~ select order_id from order_items where line_no = 1 union all select order_id from order_items where line_no = 2
          [customer_id, g] ~ select customer_id, grouping(customer_id) g from events group by rollup (customer_id)
          [k]assumed ~ select md5(cast(coalesce(cast(order_id as text), '_') || '-' || coalesce(cast(line_no as text), '_') as text)) k from order_items
          none ~ select md5(cast(order_id as text) || cast(line_no as text)) k from order_items
          [k] ~ select cast(order_id as text) k from orders
          [k] ~ select day + 1 k from calendar
          [m] ~ select distinct date_trunc('month', day) m, year(day) y, extract(year from day) z from calendar
          [w, y] ~ select distinct date_trunc('week', day) w, year(day) y from calendar
          [customer_id] ~ select customer_id from plan_history h where valid_from = (select max(valid_from) from plan_history m where m.customer_id = h.customer_id)
          none ~ select customer_id from plan_history h where valid_from = (select max(valid_from) from plan_history m where m.plan = h.plan)
          none ~ select lower(email) k, cast(customer_id as float) f from customers
          [m] ~ select distinct date_trunc('month', seen_at) m, date_trunc('year', seen_at) y from events
          [t] ~ select max(seen_at) t from events group by seen_at::date
          [m, w] ~ select distinct date_trunc('week', seen_at) w, date_trunc('month', seen_at) m from events
          [m] ~ select date_trunc('month', d) m from generate_series(date '2024-01-01', date '2025-01-01', interval 1 month) s(d)
          [] ~ select * from events limit 1
          """)
  void derivesKeys(String expected, String sql) {
    assertThat(keys(Fixtures.shop(sql).result())).isEqualTo(expected.replace("none", ""));
  }

  @Test
  void aKeyIsAsStrongAsItsWeakestPremiseAndSaysWhy() {
    ScriptCatalog catalog = Fixtures.catalog(Fixtures.SHOP);
    catalog.put(
        TableName.of("notes"),
        Table.unknown("notes")
            .with(
                List.of(
                    new Constraint.Unique(
                        List.of("order_id"),
                        false,
                        Strength.TESTED,
                        "unique test on notes.order_id"))));
    assertThat(
            SqlAnalyzer.analyze(
                    "select o.order_id from orders o left join notes n on n.order_id = o.order_id",
                    Dialect.DUCKDB,
                    catalog)
                .result()
                .constraints())
        .contains(
            new Constraint.Unique(
                List.of("order_id"),
                true,
                Strength.TESTED,
                "primary key on orders (order_id); unique test on notes.order_id"));
  }

  @Test
  void aRangeJoinIsALookUpOnlyAgainstHalfOpenWindowsThatCannotOverlap() {
    ScriptCatalog catalog = Fixtures.catalog(Fixtures.SHOP);
    String join =
        "select order_id from orders o left join plan_history h on h.customer_id = o.customer_id and ";
    String halfOpen =
        join + "ordered_at >= valid_from and (ordered_at < valid_to or valid_to is null)";
    Predicate<String> looksUp =
        sql -> SqlAnalyzer.analyze(sql, Dialect.DUCKDB, catalog).joins().getFirst().isLookUp();
    assertThat(looksUp).rejects(halfOpen);
    TableName history = TableName.of("plan_history");
    catalog.put(
        history,
        catalog
            .find(history)
            .with(
                List.of(
                    new Constraint.DisjointWindows(
                        List.of("customer_id"),
                        "valid_from",
                        "valid_to",
                        "",
                        Strength.DECLARED,
                        "snapshot"))));
    assertThat(looksUp)
        .accepts(halfOpen, join + "valid_to is null")
        .rejects(join + "ordered_at between valid_from and valid_to");
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " ~ ",
      textBlock =
          """
          many-to-one kept dropped ~ orders join customers using (customer_id)
          many-to-one dropped dropped ~ orders join (select * from customers where region = 'a') using (customer_id)
          one-to-many kept kept ~ orders left join payments using (order_id)
          one-to-one dropped kept ~ orders join shipments using (order_id)
          many-to-unknown dropped dropped ~ orders join events using (customer_id)
          """)
  void classifiesJoins(String expected, String from) {
    JoinFact join = Fixtures.shop("select 1 from " + from).joins().getFirst();
    assertThat(
            join.cardinality()
                + (join.left().mayBeDropped() ? " dropped" : " kept")
                + (join.right().mayBeDropped() ? " dropped" : " kept"))
        .isEqualTo(expected);
  }

  @Test
  void aChainOfCtesThatEachReadTheLastTwiceDoesNotBlowUp() {
    StringBuilder sql = new StringBuilder("with c0 as (select order_id from orders)");
    for (int i = 1; i <= 40; i++) {
      sql.append(
          ", c%d as (select order_id from c%d a join c%<d b using (order_id))".formatted(i, i - 1));
    }
    assertThat(keys(Fixtures.shop(sql + " select * from c40").result())).isEqualTo("[order_id]");
  }

  @Test
  void aKeyOverBothSidesOfAJoinRulesOutNoCopies() {
    ScriptCatalog catalog =
        Fixtures.catalog(
            "create table rooms (id int primary key, rent int);"
                + " create table guests (id int unique, age int);");
    String pairs = "select g.id, r.id + g.id pair, r.rent from guests g join rooms r on g.age > 1";
    catalog.put(
        TableName.of("pairs"), SqlAnalyzer.analyze(pairs, Dialect.DUCKDB, catalog).result());
    assertThat(
            SqlAnalyzer.analyze("select sum(rent) from pairs", Dialect.DUCKDB, catalog).findings())
        .extracting(Diagnostic::kind)
        .containsExactly(Code.FAN_OUT);
  }
}
