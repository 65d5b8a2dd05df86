package grainline.tools.joins;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import grainline.sources.querylog.QueryLog;
import grainline.tools.Shop;
import grainline.tools.impact.ImpactTool;
import grainline.tools.index.IndexTool;
import grainline.tools.warehouse.QueryTool;
import grainline.workspace.joins.Figures;
import grainline.workspace.joins.JoinPaths;
import grainline.workspace.joins.JoinPaths.Origin;
import grainline.workspace.joins.JoinPaths.Verdict;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JoinsToolTest {
  @TempDir Path folder;

  private Shop shop;

  @BeforeEach
  void open() {
    shop = new Shop(folder);
  }

  private List<JoinPaths.Path> paths(String from, String to) {
    return shop.run(new JoinsTool(), "from", from, "to", to).paths();
  }

  private static Origin origin(JoinPaths.Path path) {
    return path.steps().getFirst().evidence().getFirst().origin();
  }

  /** Files with no declared key, in which accounts reach channels in three ways. */
  private void warehouse() {
    shop.write("data/channels.csv", "id,name\n1,ads\n2,events\n")
        .write(
            "data/accounts.csv",
            "account_id,channel_id,supportRepId,postal_code\n1,1,1,A\n2,1,2,B\n3,2,2,C\n4,2,1,D\n")
        .write(
            "data/deals.csv",
            "deal_id,account_id,source_channel_id,billing_postal_code\n1,1,2,A\n2,2,2,B\n3,3,1,C\n")
        .write(
            "data/touches.csv", "account_id,channel_id\n1,1\n1,2\n1,2\n2,1\n2,1\n3,2\n4,1\n4,2\n")
        .write("data/employees.csv", "employee_id,reports_to\n1,\n2,1\n3,1\n")
        .write("data/strays.csv", "stray_id,channel_id\n1,77\n2,78\n3,1\n");
    shop.run(new IndexTool(), "warehouse", "data");
  }

  @Test
  void discoveredPathsAreMeasuredAndTheSafeOneComesFirst() {
    warehouse();
    assertThat(paths("accounts", "channels"))
        .extracting(
            p -> String.join(" ", p.tables()),
            JoinPaths.Path::verdict,
            p -> p.fanOut().get(),
            p -> p.rowsLost().get())
        .containsExactly(
            tuple("accounts channels", Verdict.SAFE, 1.0, 0.0),
            tuple("accounts deals channels", Verdict.DROPS_ROWS, 1.0, 0.25),
            tuple("accounts touches channels", Verdict.FANS_OUT, 2.0, 0.0));
  }

  @Test
  void eachPathsSqlRunsAndItsRewriteKeepsEveryRowOnce() {
    warehouse();
    for (JoinPaths.Path path : paths("accounts", "channels")) {
      assertThat(rows(path.sql()))
          .isEqualTo(Math.round(4 * (1 - path.rowsLost().get()) * path.fanOut().get()));
      assertThat(rows(path.verdict() == Verdict.SAFE ? path.sql() : path.rewrite())).isEqualTo(4);
    }
  }

  private long rows(String sql) {
    return shop.run(new QueryTool(), "sql", sql).rows().size();
  }

  @Test
  void aNameProposesAndTheDataDecides() {
    warehouse();
    assertThat(paths("strays", "channels")).isEmpty();
    assertThat(paths("accounts", "employees").getFirst().steps().getFirst().fromColumns())
        .containsExactly("supportrepid");
    assertThat(paths("employees", "employees").getFirst().steps().getFirst().fromColumns())
        .containsExactly("reports_to");
    assertThat(paths("deals", "accounts").getFirst().steps().getFirst().fromColumns())
        .containsExactly("account_id");
  }

  private void testedOrders(String tests) {
    shop.stocked()
        .write(
            "models/orders.yml",
            """
            models:
              - name: stg_orders
                columns:
                  - {name: order_id, tests: [unique]}
                  - name: customer_id
                    tests: [%s relationships: {to: "ref('stg_customers')", field: customer_id}]
            """
                .formatted(tests));
  }

  @Test
  void withoutDataKeysDecideAndNoFigureIsMadeUp() {
    testedOrders("not_null,");
    assertThat(paths("stg_orders", "stg_customers").getFirst())
        .extracting("verdict", "measured", "fanOut", "rowsLost")
        .containsExactly(Verdict.SAFE, false, Optional.of(1.0), Optional.of(0.0));
    assertThat(paths("stg_customers", "stg_orders").getFirst())
        .extracting("verdict", "fanOut", "rowsLost")
        .containsExactly(Verdict.FANS_OUT, Optional.empty(), Optional.empty());
  }

  @Test
  void aReferenceThatMayBeNullIsNotCalledSafe() {
    testedOrders("");
    JoinPaths.Path path = paths("stg_orders", "stg_customers").getFirst();
    assertThat(path.verdict()).isEqualTo(Verdict.UNKNOWN);
    assertThat(path.why()).contains("stg_orders.customer_id is null");
  }

  @Test
  void aJoinInAModelIsEvidenceAndCopiesInheritIt() {
    shop.stocked().model("sales", "select customer_id as buyer from {{ ref('stg_orders') }}");
    assertThat(origin(paths("stg_orders", "stg_customers").getFirst())).isEqualTo(Origin.MODEL);
    JoinPaths.Path inherited = paths("sales", "stg_customers").getFirst();
    assertThat(origin(inherited)).isEqualTo(Origin.LINEAGE);
    assertThat(inherited.sql()).endsWith("on sc.customer_id = s.buyer");
  }

  @Test
  void aListedJoinIsUsedAndABadOneIsNamed() {
    shop.stocked()
        .model("areas", "select 'x' as \"order\", 1 as n")
        .write(
            "grainline.yml",
            "joins:\n- {from: regions.region, to: areas.order}\n- {from: regions.regoin, to: areas.n}\n");
    JoinPaths found = shop.run(new JoinsTool(), "from", "regions", "to", "areas");
    assertThat(origin(found.paths().getFirst())).isEqualTo(Origin.CONFIGURATION);
    assertThat(found.paths().getFirst().sql()).contains("a.\"order\" = r.region");
    assertThat(found.notes())
        .anyMatch(note -> note.startsWith("grainline.yml:3") && note.contains("regions.region"));
  }

  @Test
  void aQueryLogShowsJoinsAndReadersAndKeepsNoValue() throws IOException {
    shop.stocked()
        .model("notes", "select 'x' as body")
        .write(
            "history.csv",
            """
            USER_NAME;QUERY_TEXT
            ana;"select o.total from stg_orders o -- private
            join notes n on n.body = o.note where o.status in ('private', 'x') and total > 4711 order by 1"
            ben;select o.total from stg_orders o join notes n on n.body = o.note where o.status in ('y') and total > 2 order by 1
            dbt;/* {"app": "dbt"} */ select * from stg_orders
            """);
    assertThat(shop.run(new IndexTool(), "query_log", "history.csv").notes())
        .containsExactly("Imported 1 query (2 runs), without values.");
    assertThat(Files.readString(folder.resolve(QueryLog.FILE)))
        .contains("order by 1")
        .doesNotContain("private", "4711");
    assertThat(origin(paths("stg_orders", "notes").getFirst())).isEqualTo(Origin.QUERY_LOG);
    assertThat(shop.run(new ImpactTool(), "name", "notes.body").owners())
        .extracting("name")
        .containsExactly("ana", "ben");
    shop.run(new IndexTool(), "query_log", "");
    assertThat(paths("stg_orders", "notes")).isEmpty();
  }

  @Test
  void anExportIsAlsoReadAsJsonAndABadOneIsRefused() {
    shop.stocked()
        .write(
            "a.jsonl",
            "{\"query\": \"select region from revenue\", \"calls\": 1.2E+03}\n{\"query\": \"select from (\"}")
        .write("b.csv", "id,name\n1,x\n");
    assertThat(shop.run(new IndexTool(), "query_log", "a.jsonl").notes())
        .containsExactly(
            "Imported 1 query (1,200 runs), without values. 1 run could not be read as a query.");
    assertThatThrownBy(() -> shop.run(new IndexTool(), "query_log", "b.csv"))
        .hasMessageContaining("query_text");
  }

  @Test
  void roundingNeverHidesHarm() {
    assertThat(
            List.of(
                Figures.factor(7),
                Figures.factor(1.00031),
                Figures.percent(0.12),
                Figures.percent(0.99987)))
        .containsExactly("7×", "1.00031×", "12%", "99.987%");
  }
}
