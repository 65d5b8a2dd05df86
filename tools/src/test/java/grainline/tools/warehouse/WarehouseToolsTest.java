package grainline.tools.warehouse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import grainline.core.UsageException;
import grainline.io.json.Json;
import grainline.sources.warehouse.Observations;
import grainline.warehouse.catalog.Inventory;
import grainline.warehouse.connect.Engine;
import grainline.warehouse.connect.Locator;
import grainline.warehouse.history.Choice;
import grainline.warehouse.history.History;
import grainline.workspace.Caller;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WarehouseToolsTest {
  @TempDir Path folder;
  private Shop shop;
  private String indexed;

  @BeforeEach
  void index() {
    shop = new Shop(folder);
    indexed = shop.text("index", "warehouse", "dbt");
  }

  private QueryTool.Result ask(String sql) {
    return (QueryTool.Result) shop.run(Caller.AGENT, "query", "sql", sql).result();
  }

  private String keys(String name) {
    return Json.write(
        Json.fields(shop.run(Caller.PERSON, "describe", "name", name).result()).get("keys"));
  }

  @Test
  void linksTablesClosesSourcesAndFollowsViews() {
    assertThat(indexed).contains("4 tables, 3 linked to the project, 4 with a profile");
    assertThat(shop.text("describe", "name", "raw.people")).contains("Columns (4)", "free, gold");
    assertThat(shop.text("impact", "name", "raw.people.tier")).contains("extra", "level");
    assertThat(keys("raw.people")).isEqualTo("[[\"id\"]]");
  }

  @Test
  void aPromiseThatTheRowsBreakIsNamedAndNoLongerBelieved() {
    assertThat(indexed)
        .contains("ref should be unique, but 1 row repeated another", "1 row found no match");
    assertThat(shop.text("describe", "name", "raw.orders.ref")).doesNotContain("unique");
    shop.sql("insert into raw.orders values (4, 'c', 1)");
    assertThat(shop.run(Caller.PERSON, "profile").isNegative()).isTrue();
    assertThat(shop.text("status")).contains("contradicted_by_data");
    shop.sql("delete from raw.orders where id in (2, 3)");
    assertThat(shop.run(Caller.PERSON, "profile").isNegative()).isFalse();
  }

  @Test
  void whatWasObservedOfAModelIsWithheldOnceItsSqlChanges() {
    assertThat(keys("buyers")).contains("id");
    shop.file(
        "models/buyers.sql",
        "select p.id from {{ source('raw', 'people') }} p, {{ source('raw', 'orders') }} o");
    shop.text("index");
    assertThat(keys("buyers")).isEqualTo("[]");
  }

  @Test
  void onlyChangedTablesAreProfiledAgainAndHistoryIsKept() {
    assertThat(shop.text("profile")).contains("4 unchanged");
    shop.sql("insert into raw.orders values (4, 'c', 1)");
    assertThat(shop.text("profile", "dry_run", true, "select", "raw.orders"))
        .contains("about 4 rows", "No rows were read");
    assertThat(shop.text("profile")).contains("1 profiled, 3 unchanged");
    assertThat(shop.text("profile", "history", true, "select", "*ord*"))
        .containsSubsequence("(4 rows", "(3 rows");
  }

  @Test
  void personalValuesAreNeverKeptAndAreErasedOnceListed() throws IOException {
    assertThat(shop.kept()).doesNotContain("Kit", "KIT", "x.example").contains("gold");
    shop.file("grainline.yml", "warehouse: {personal: [people.tier]}");
    shop.text("profile");
    assertThat(
            Files.readString(folder.resolve(".grainline/history.db"), StandardCharsets.ISO_8859_1))
        .doesNotContain("gold");
    assertThat(shop.text("describe", "name", "extra")).doesNotContain("gold");
  }

  @Test
  void anUnreachableWarehouseKeepsWhatIsKnown() throws IOException {
    Files.delete(folder.resolve("shop.duckdb"));
    assertThat(shop.text("index")).contains("does not exist", "from before are kept");
    assertThat(shop.text("describe", "name", "buyers")).contains("Profile (2 rows at ");
    assertThatThrownBy(() -> shop.text("status", "connect", true))
        .isInstanceOf(UsageException.class)
        .hasMessageContaining("does not exist");
    assertThatThrownBy(() -> shop.text("index", "warehouse", "jdbc:trino://127.0.0.1/x"))
        .hasMessageContaining("grainline add trino");
    assertThat(shop.text("status")).contains("shop.duckdb");
    assertThat(shop.text("index", "warehouse", "")).doesNotContain("Warehouse");
  }

  @Test
  void anAgentNeverSeesAPersonalValue() {
    List<String> queries =
        List.of(
            "select label from buyers",
            "select who || '' from extra",
            "with t as (select * from buyers) select max(reach) from t",
            "select b from buyers as b",
            "select to_json(b) from buyers as b",
            "select tier from buyers union all select alias from raw.people",
            "select (select min(label) from buyers)",
            "select #2 from buyers",
            "select columns('lab.*') from buyers",
            "select unnest(list(label)) from buyers",
            "select x from buyers, unnest([label]) as u (x)",
            "select * from (select label, id from buyers) pivot (sum(id) for label in ('a'))",
            "pivot buyers on label using sum(id)",
            "select v from (select label, tier from buyers) unpivot (v for k in (label, tier))");
    assertThat(queries)
        .allSatisfy(
            sql ->
                assertThat(ask(sql).toString().toLowerCase(Locale.ROOT))
                    .doesNotContain("kit", "x.example"));
  }

  @Test
  void onlyWhatComesFromPersonalDataIsMaskedAndOnlyForAgents() {
    QueryTool.Result result =
        ask(
            "select tier, min(label) as first, count(distinct reach) as n from buyers where id = 1 group by 1");
    assertThat(result.rows().toString()).isEqualTo("[[gold, [masked], 1]]");
    assertThat(result.masked()).containsExactly("first");
    assertThatThrownBy(() -> ask("select id from buyers where cast(label as int) = 1"))
        .hasMessageContaining("withheld");
    assertThat(shop.text("query", "sql", "select label from buyers")).contains("KIT");
  }

  @Test
  void anAgentKeepsToTheAllowedSchemasAndASlipInTheRulesClosesThem() {
    assertThat(ask("select 1 from buyres").refused()).contains("Did you mean buyers?");
    shop.file("grainline.yml", "warehouse: {query: {schemas: [marts]}}");
    assertThat(ask("select count(*) from buyers").refused()).isNull();
    assertThat(ask("select count(*) from orders").refused()).contains("outside the schemas");
    shop.file("grainline.yml", "warehouse: {query: {schema: [marts]}}");
    assertThat(ask("select count(*) from buyers").refused()).contains("has a fault");
  }

  @Test
  void dataFilesAreLinkedByBareNameOnlyIfTheirColumnsFit() {
    shop.file("files/people.csv", "id,alias\n1,Kit\n");
    shop.file("files/orders.csv", "other,thing\n1,2\n");
    assertThat(shop.text("index", "warehouse", "files")).contains("2 tables, 1 linked");
    assertThat(shop.text("describe", "name", "raw.people")).contains("files.main.people");
  }

  @Test
  void aMeteredWarehouseIsNotReadUntilAPersonSelectsTables() {
    try (History history = new Observations(folder.resolve(".grainline")).open()) {
      Inventory read = history.current().orElseThrow().inventory();
      String place = "jdbc:redshift://127.0.0.1/shop";
      history.remember(
          new History.Current(
              place,
              new Choice(new Locator(place, List.of()), ""),
              new Inventory(
                  Engine.REDSHIFT,
                  read.database(),
                  read.schema(),
                  false,
                  read.readAt(),
                  read.tables(),
                  List.of())));
    }
    assertThatThrownBy(() -> shop.text("profile")).hasMessageContaining("cost money");
    // There is no driver, so any attempt to connect would say to add one.
    assertThat(shop.text("joins", "from", "raw.orders", "to", "raw.people"))
        .contains("cost money")
        .doesNotContain("grainline add");
    assertThatThrownBy(() -> shop.text("profile", "select", "buyers"))
        .hasMessageContaining("grainline add redshift");
  }

  @Test
  void aServerIsRememberedWithoutItsPasswordAndIsClosedToAgents() throws IOException {
    String url = System.getenv("GRAINLINE_TEST_POSTGRES");
    Assumptions.assumeTrue(url != null, "GRAINLINE_TEST_POSTGRES is not set");
    String password = url.replaceFirst(".*password=", "");
    assertThat(shop.text("index", "warehouse", url) + shop.kept())
        .contains("(postgres)")
        .doesNotContain(password);
    assertThatThrownBy(() -> shop.text("status", "connect", true))
        .hasMessageContaining("Set GRAINLINE_WAREHOUSE_PASSWORD");
    shop.environment.put("GRAINLINE_WAREHOUSE_PASSWORD", password);
    assertThat(shop.text("status", "connect", true)).contains("Connected to PostgreSQL");
    assertThat(ask("select 1").refused()).contains("Agents may not query");
    shop.file("grainline.yml", "warehouse: {query: {agents: true, schemas: [public]}}");
    assertThat(ask("select 1").rows()).containsExactly(List.of(1));

    shop.file(
        "profiles.yml",
        "shop: {outputs: {prod: {type: postgres, host: 127.0.0.1, dbname: postgres, schema: public, port: %s, user: %s, password: \"{{ env_var('SHOP_PASSWORD') }}\"}}}"
            .formatted(
                url.replaceFirst(".*:(\\d+)/.*", "$1"), url.replaceFirst(".*user=(\\w+).*", "$1")));
    assertThatThrownBy(() -> shop.text("index", "warehouse", "dbt"))
        .hasMessageContaining("not set: SHOP_PASSWORD");
    shop.environment.put("SHOP_PASSWORD", password);
    assertThat(shop.text("index", "warehouse", "dbt") + shop.kept())
        .contains("(postgres)")
        .doesNotContain(password);
  }
}
