package grainline.tools.impact;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import grainline.tools.Shop;
import grainline.workspace.impact.Impact;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ImpactToolTest {
  private Shop shop;

  @BeforeEach
  void stock(@TempDir Path folder) {
    shop = new Shop(folder).stocked();
  }

  private Impact impact(String name) {
    return shop.run(new ImpactTool(), "name", name);
  }

  private List<String> affected(String name) {
    return impact(name).affected().stream().map(Impact.Affected::name).toList();
  }

  private List<String> unknown(String name) {
    return impact(name).unknown().stream().map(Impact.Unknown::name).toList();
  }

  @Test
  void testsAndSettingsThatNameAColumnAreListed() {
    shop.model(
            "visits",
            "{{ config(materialized='table', cluster_by='day') }} select 1 as id, 2 as day")
        .write("tests/no_future.sql", "select 1 from {{ ref('visits') }}\nwhere day > 9")
        .write(
            "models/visits.yml",
            """
            models:
              - {name: visits, columns: [{name: id, tests: [{not_null: {where: day > 1}}]}]}
            unit_tests:
              - {name: one_visit, model: visits, given: [], expect: {rows: [{day: 2}]}}
            """);
    assertThat(shop.text(new ImpactTool(), "name", "visits.day"))
        .contains(
            "is read by no table, but tests or settings name it",
            "models/visits.sql:1: cluster_by of visits",
            "models/visits.yml:2: test not_null_visits_id",
            "models/visits.yml:4: test one_visit",
            "tests/no_future.sql:2: test no_future");
  }

  @Test
  void aFunctionReachesItsCallersAndAHooksMacroItsModels() {
    shop.write("functions/late_fee.sql", "fee * 2")
        .write("macros/purge.sql", "{% macro purge() %}delete from {{ this }}{% endmacro %}")
        .model(
            "fees",
            "{{ config(post_hook='{{ purge() }}') }} select {{ function('late_fee') }}(1) as fee");
    assertThat(affected("late_fee")).containsExactly("fees");
    assertThat(affected("purge")).containsExactly("fees");
  }

  @Test
  void aValueSpreadsByColumnThroughAnOpenStarToTheDashboard() {
    assertThat(shop.text(new ImpactTool(), "name", "raw.orders.cents"))
        .isEqualTo(
            """
            raw.orders.cents reaches 3 models and 1 exposure.

            Exposures
            models/schema.yml:11: exposure board_deck  owner Finance <finance@example.com>
              raw.orders.cents → base_orders.cents → stg_orders.total → revenue.revenue → board_deck

            Models and tables, nearest first
            models/base_orders.sql:1: model base_orders  values of cents  (hop 1, copy raw.orders.cents)
            models/stg_orders.sql:4: model stg_orders  values of total  (hop 2, transform base_orders.cents)
            models/revenue.sql:2: model revenue  values of revenue  (hop 3, aggregate stg_orders.total)

            Sign-off
            Finance <finance@example.com> (dbt exposure): board_deck
            No owner: base_orders, stg_orders, revenue
            """);
  }

  @Test
  void aModelsImpactCountsTheTestsOfColumns() {
    shop.model("first", "select 1 as a").model("second", "select a from {{ ref('first') }}");
    shop.write(
        "models/more.yml",
        "models: [{name: first, columns: [{name: a, tests: [unique]}]}, {name: second, columns: [{name: a, tests: [unique, not_null]}]}]");
    assertThat(impact("first").tests()).isEqualTo(3);
    assertThat(impact("second").tests()).isEqualTo(2);
  }

  @Test
  void briefGivesNamesAndStillSaysWhatCouldNotBeTold() {
    shop.model("broken", "select from from {{ ref('stg_orders') }} where (");
    assertThat(shop.text(new ImpactTool(), "name", "raw.orders.cents", "brief", true))
        .contains("model: base_orders, stg_orders, revenue\n", "exposure: board_deck\n")
        .contains("could not tell: broken")
        .doesNotContain("Sign-off");
  }

  @Test
  void aFilterSpreadsToEveryReader() {
    assertThat(impact("stg_orders.status").affected())
        .extracting(Impact.Affected::name, Impact.Affected::effect, Impact.Affected::hops)
        .containsExactly(
            tuple("revenue", Impact.Effect.ROWS, 1),
            tuple("board_deck", Impact.Effect.SHOWS, 2),
            tuple("regions", Impact.Effect.ROWS, 2));
  }

  @Test
  void aColumnThatIsOnlyNamedBreaksItsReaderAndGoesNoFurther() {
    assertThat(impact("stg_orders.note").affected())
        .extracting(Impact.Affected::name, Impact.Affected::effect)
        .containsExactly(tuple("revenue", Impact.Effect.NAMES));
  }

  @Test
  void anExcludedColumnGoesNoFurtherThanTheStarThatNamesIt() {
    assertThat(affected("raw.orders.secret")).containsExactly("base_orders");
    assertThat(unknown("raw.orders.secret")).isEmpty();
  }

  @Test
  void aMisspeltColumnOfAnOpenTableIsDoubted() {
    assertThat(impact("raw.orders.cnets").notes())
        .singleElement()
        .asString()
        .contains("may not exist", "cents");
  }

  @Test
  void aMacroReachesTheModelsThatCallIt() {
    assertThat(affected("dollars"))
        .containsExactly("stg_orders", "revenue", "board_deck", "regions");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "select from from {{ ref('stg_orders') }} (",
        "{% if %} select 1 from {{ ref('stg_orders') }}",
        "select {{ nowhere.macro() }} as x from {{ ref('stg_orders') }}"
      })
  void whatLiesBeyondAModelThatIsNotUnderstoodIsUnknown(String sql) {
    shop.model("murky", sql).model("beyond", "select x from {{ ref('murky') }}");
    assertThat(affected("stg_orders.order_id")).isEmpty();
    assertThat(impact("stg_orders.order_id").unknown())
        .extracting(Impact.Unknown::name, entry -> entry.reason().file())
        .containsExactly(tuple("murky", "models/murky.sql"), tuple("beyond", "models/murky.sql"));
    assertThat(affected("stg_orders")).contains("murky", "beyond");
    assertThat(unknown("stg_customers.region")).isEmpty();
  }

  @Test
  void anOpaqueColumnTaintsOnlyItsOwnReaders() {
    shop.model(
            "murky", "select status, {{ nowhere.macro() }} + 1 as x from {{ ref('stg_orders') }}")
        .model("clear", "select status from {{ ref('murky') }}");
    assertThat(unknown("stg_orders.order_id")).containsExactly("murky");
  }

  @Test
  void aCutListKeepsExposuresAndItsTrueTotal() {
    Impact cut = shop.run(new ImpactTool(), "name", "raw.orders", "limit", 2);
    assertThat(cut.affected())
        .extracting(Impact.Affected::name)
        .containsExactly("base_orders", "board_deck");
    assertThat(cut.total()).isEqualTo(5);
  }

  @Test
  void codeOwnersAreNamed() {
    shop.write(".github/CODEOWNERS", "models/regions.sql @geo");
    assertThat(impact("revenue").owners())
        .extracting(Impact.Share::name)
        .containsExactly("Finance", "@geo");
  }

  @Test
  void aModelNamedWithoutRefIsStillFollowed() {
    shop.model("a_shortcut", "select * from main.stg_orders");
    assertThat(affected("stg_orders.order_id")).containsExactly("a_shortcut");
  }

  @Test
  void anotherProjectsSourceLeadsOnFromTheModelThatBuildsIt() {
    shop.write("other/dbt_project.yml", "name: other")
        .write(
            "other/models/s.yml", "sources: [{name: up, schema: main, tables: [{name: regions}]}]")
        .write(
            "other/models/atlas.sql",
            "select upper(region) as name from {{ source('up', 'regions') }}");
    assertThat(affected("regions.region")).containsExactly("regions", "atlas");
  }
}
