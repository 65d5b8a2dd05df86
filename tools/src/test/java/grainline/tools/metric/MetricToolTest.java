package grainline.tools.metric;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import grainline.core.UsageException;
import grainline.sql.Analysis;
import grainline.sql.SqlAnalyzer;
import grainline.sql.schema.Constraint;
import grainline.sql.schema.Table;
import grainline.sql.text.Dialect;
import grainline.tools.Shop;
import grainline.tools.impact.ImpactTool;
import grainline.tools.status.StatusTool;
import grainline.workspace.lookup.DiagnosticView;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MetricToolTest {
  @TempDir Path root;
  private Shop shop;

  @BeforeEach
  void open() {
    shop = Store.at(root);
  }

  private List<String> reached(String name) {
    return shop.run(new ImpactTool(), "name", name).affected().stream()
        .map(each -> each.type().label() + " " + each.name())
        .toList();
  }

  private String refusal(String metric, String option, Object value) {
    return shop.run(new MetricTool(), "name", metric, option, value).refused();
  }

  @Test
  void theEffectiveDefinitionHasWhatDecidesTheNumberAndNoMore() {
    shop.model("stg_orders", Store.ORDERS.replace("note,", "upper(note) as note,"));
    assertThat(shop.text(new MetricTool(), "name", "Takings"))
        .contains(
            "What was paid.",
            "- It includes tax.",
            "models/stg_orders.sql:4: where not is_test",
            "models/stg_orders.sql:2: total = cents / 100",
            "models/semantic.yml:20: revenue = sum(total) over stg_orders",
            "models/metrics.yml:6: revenue counts only rows where status = 'paid'",
            "customer__region")
        .doesNotContain("upper", "stg_customers");
  }

  @Test
  void whatIsNotUnderstoodUpstreamIsNamed() {
    shop.model(
        "stg_orders", "select * from {{ source('raw', 'orders') }} where {{ absent.rule() }}");
    assertThat(shop.run(new MetricTool(), "name", "per_order").metric().unknown())
        .extracting(DiagnosticView::name)
        .contains("stg_orders");
  }

  @Test
  void aColumnReachesOnlyTheMetricsThatUseIt() {
    assertThat(reached("stg_orders.status"))
        .containsExactlyInAnyOrder(
            "semantic_model orders",
            "metric revenue",
            "metric per_order",
            "metric growth",
            "exposure deck");
    assertThat(reached("stg_orders.note")).isEmpty();
    assertThat(reached("raw.orders.is_test")).contains("metric order_count", "metric running");
  }

  @Test
  void eachTypeGivesTheRowsThatItShould() throws SQLException {
    assertThat(Store.rows(shop, "revenue", "by", List.of("region")))
        .containsExactly("north 30", "null 80");
    assertThat(Store.rows(shop, "per_order", "by", List.of("customer__region")))
        .containsExactly("north 10", "null 80");
    assertThat(Store.rows(shop, "last_total")).containsExactly("140");
    assertThat(Store.rows(shop, "running", "grain", "month"))
        .containsExactly("2024-01-01 10", "2024-02-01 140");
    assertThat(
            Store.rows(
                shop, "growth", "grain", "month", "where", List.of("metric_time >= '2024-02-01'")))
        .containsExactly("2024-02-01 90");
    assertThat(
            Store.rows(
                shop,
                "order_count",
                "where",
                List.of("{{ Metric('revenue', group_by=['customer']) }} < 50")))
        .containsExactly("2");
  }

  @Test
  void theFormInsideModelsIsReadAndAConversionCountsOnce() throws SQLException {
    shop.model("visits", "select customer_id, seen from visit_log")
        .write(
            "models/visits.yml",
            """
        models:
          - name: visits
            semantic_model: true
            primary_entity: visit
            agg_time_dimension: seen
            columns:
              - {name: customer_id, entity: {type: foreign, name: customer}}
              - {name: seen, dimension: time, granularity: day}
            derived_semantics:
              dimensions: [{name: is_first, type: categorical, expr: customer_id = 1}]
            metrics:
              - {name: visit_count, type: simple, agg: count, expr: customer_id}
              - name: buying
                type: conversion
                entity: customer
                base_metric: visit_count
                conversion_metric: order_count
                window: 7 days
        """);
    assertThat(Store.rows(shop, "buying")).containsExactly("0.5");
    assertThat(Store.rows(shop, "buying", "by", List.of("visit__is_first", "region")))
        .containsExactly("false north null", "false null 1", "true north 0.5");
    assertThat(refusal("visit_count", "by", List.of("status")))
        .contains("no many-to-one join leads from visits to orders");
  }

  @Test
  void whatCannotBeCompiledIsRefusedWithTheReason() {
    assertThat(refusal("revenue", "by", List.of("customer__regoin")))
        .contains("did you mean customer__region");
    assertThat(refusal("revenue", "grain", "hour")).contains("kept by day");
    assertThat(refusal("revenue", "by", List.of("metric_time__fiscal_year")))
        .contains("custom calendars");
    assertThat(refusal("growth", "sql", true)).contains("add --grain");
    assertThat(refusal("running", "sql", true)).contains("add --grain");
    assertThat(refusal("revenue", "where", List.of("1 = 1) union (select 1")))
        .contains("not one SQL expression");
    assertThat(refusal("revenue", "by", List.of("region; drop table x")))
        .contains("not the name of a dimension");
    assertThatThrownBy(() -> refusal("revenu", "sql", true))
        .isInstanceOf(UsageException.class)
        .hasMessageContaining("Did you mean revenue?");
    shop.write("models/semantic.yml", Store.SEMANTIC_MODELS.replace("time_spine", "meta"));
    assertThat(refusal("running", "grain", "day")).contains("needs a time spine");
  }

  @Test
  void aJoinToAKeyThatIsOnlyDeclaredIsOwnedUpTo() {
    assertThat(shop.run(new MetricTool(), "name", "revenue", "by", List.of("region")).notes())
        .singleElement()
        .asString()
        .contains("stg_customers");
    shop.write(
        "models/keys.yml",
        "models: [{name: stg_customers, columns: [{name: id, tests: [unique]}]}]");
    assertThat(shop.run(new MetricTool(), "name", "revenue", "by", List.of("region")).notes())
        .isEmpty();
  }

  @Test
  void agentsAreOfferedTheToolForColumnsWhereThereAreNoMetrics() {
    shop.run(new StatusTool());
    assertThat(new MetricTool().isOffered(shop.context())).isTrue();
    shop.write("models/metrics.yml", "").write("models/semantic.yml", "").run(new StatusTool());
    assertThat(new MetricTool().isOffered(shop.context())).isTrue();
  }

  @Test
  void aBadMetricIsNamedAndSparesTheRest() throws SQLException {
    shop.write(
        "models/bad.yml",
        """
        metrics:
          - {name: hen, type: derived, type_params: {expr: egg, metrics: [egg]}}
          - {name: egg, type: derived, type_params: {expr: hen, metrics: [hen]}}
          - {name: lost, type: simple, type_params: {measure: amuont}}
          - {name: odd, type: cumulative, type_params: {measure: amount, window: a while}}
          - {name: bare, type: ratio}
        """);
    assertThat(refusal("hen", "sql", true)).contains("computed from itself");
    assertThat(shop.text(new StatusTool()))
        .contains(
            "amuont",
            "a window is written like '7 days'",
            "it has no numerator",
            "computed from itself");
    assertThat(Store.rows(shop, "revenue")).containsExactly("110");
  }

  @ParameterizedTest
  @ValueSource(strings = {"snowflake", "bigquery", "postgres", "redshift", "databricks", "trino"})
  void theSqlOfEachDialectParsesAndKeepsItsGrain(String dialect) {
    shop.write(
        "profiles.yml",
        "shop: {target: prod, outputs: {prod: {type: "
            + dialect
            + ", database: shop, schema: main}}}");
    String sql =
        shop.run(new MetricTool(), "name", "growth", "grain", "month", "by", List.of("order"))
            .sql();
    Analysis analysis =
        SqlAnalyzer.analyze(
            sql, Dialect.named(dialect).orElseThrow(), name -> Table.unknown(name.table()));
    assertThat(analysis.gaps()).isEmpty();
    assertThat(analysis.result().constraints())
        .anyMatch(
            key ->
                key instanceof Constraint.Unique unique
                    && unique.columns().containsAll(List.of("metric_time__month", "order")));
  }

  /** BigQuery cuts a TIMESTAMP to a TIMESTAMP, and compares that with no other kind of time. */
  @ParameterizedTest
  @ValueSource(strings = {"running", "growth"})
  void onBigQueryTimesAreComparedAsDatetimesExceptInAUsersCondition(String metric) {
    shop.write(
        "profiles.yml",
        "shop: {target: prod, outputs: {prod: {type: bigquery, database: shop, schema: main}}}");
    assertThat(shop.run(new MetricTool(), "name", metric, "grain", "month").sql())
        .contains("datetime_sub(cast(", "datetime_trunc(cast(orders.placed as datetime)")
        .doesNotContainPattern("datetime_trunc\\((?!cast\\()");
    String since = "{{ TimeDimension('order__placed', 'day') }} < current_timestamp()";
    assertThat(shop.run(new MetricTool(), "name", "revenue", "where", List.of(since)).sql())
        .contains("datetime_trunc(orders.placed, day) < current_timestamp()");
  }
}
