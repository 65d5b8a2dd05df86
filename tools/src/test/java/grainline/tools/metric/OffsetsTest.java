package grainline.tools.metric;

import static org.assertj.core.api.Assertions.assertThat;

import grainline.tools.Shop;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Offsets and windows at every grain, beside SQL that works out each period on its own. */
class OffsetsTest {
  private static final List<String> GRAINS = List.of("day", "week", "month", "quarter", "year");

  /** Each metric's value over the days from {@code a} up to {@code b}. */
  private static final Map<String, String> VALUES =
      Map.of(
          "amounts", "select sum(total) from stg_orders where placed >= a and placed < b",
          "buyers",
              "select nullif(count(distinct customer_id), 0) from stg_orders where placed >= a and placed < b",
          "per_order", "select avg(total) from stg_orders where placed >= a and placed < b",
          "balance",
              "select arg_max(total, placed) from stg_orders where placed >= a and placed < b",
          "to_date",
              "select sum(total) from stg_orders where placed < b and year(placed) = year(b - interval 1 day)",
          "closing",
              "select sum(total) from stg_orders where placed >= b - interval 3 day and placed < b",
          "opening",
              "select sum(total) from stg_orders where placed > a - interval 3 day and placed <= a",
          "mean",
              "select avg(v) from (select day, sum(total) v from days join stg_orders on placed > day - interval 3 day and placed <= day group by 1) where day >= a and day < b");

  private static final String SEMANTICS =
      """
      models: [{name: days, time_spine: {standard_granularity_column: day}, columns: [{name: day, granularity: day}]}]
      semantic_models:
        - name: orders
          model: ref('stg_orders')
          defaults: {agg_time_dimension: placed}
          entities: [{name: order, type: primary, expr: id}]
          dimensions:
            - {name: placed, type: time, type_params: {time_granularity: day}}
            - {name: status, type: categorical}
          measures:
            - {name: amounts, agg: sum, expr: total, create_metric: true}
            - {name: order_count, agg: sum, expr: 1, create_metric: true}
            - {name: buyers, agg: count_distinct, expr: customer_id, create_metric: true}
            - {name: balance, agg: sum, expr: total, create_metric: true, non_additive_dimension: {name: placed, window_choice: max}}
      metrics:
        - {name: per_order, type: ratio, type_params: {numerator: amounts, denominator: order_count}}
        - {name: to_date, type: cumulative, type_params: {measure: amounts, cumulative_type_params: {grain_to_date: year, period_agg: last}}}
        - {name: closing, type: cumulative, type_params: {measure: amounts, cumulative_type_params: {window: 3 days, period_agg: last}}}
        - {name: opening, type: cumulative, type_params: {measure: amounts, cumulative_type_params: {window: 3 days, period_agg: first}}}
        - {name: mean, type: cumulative, type_params: {measure: amounts, cumulative_type_params: {window: 3 days, period_agg: average}}}
        - {name: nested, type: derived, type_params: {expr: x, metrics: [{name: amounts, alias: x, offset_window: 1 month}]}}
      """;

  private static final String DAYS = "\"shop\".\"main\".\"days\"";

  private static Connection duckdb;

  @TempDir Path folder;

  /** One order a day, but for gaps of five days that fall on any part of a month. */
  @BeforeAll
  static void open() throws SQLException {
    duckdb = DriverManager.getConnection("jdbc:duckdb:");
    try (Statement statement = duckdb.createStatement()) {
      statement.execute(
          """
          set threads = 1; attach ':memory:' as shop; use shop;
          create table days as select range as day from range(date '2022-01-01', date '2026-01-01', interval 1 day);
          create table stg_orders as
            select n id, n * 7 % 400 customer_id, date '2022-12-01' + n::int placed, 'paid' status, n * n % 101 + 1 total
            from range(800) t(n) where n % 23 >= 5;
          """);
    }
  }

  @AfterAll
  static void close() throws SQLException {
    duckdb.close();
  }

  private Shop shop(String offset) {
    StringBuilder yaml = new StringBuilder(SEMANTICS);
    for (String input : Stream.concat(VALUES.keySet().stream(), Stream.of("nested")).toList()) {
      yaml.append(
          "  - {name: then_%s, type: derived, type_params: {expr: x, metrics: [{name: %s, alias: x, %s}]}}\n"
              .formatted(input, input, offset));
    }
    return new Shop(folder)
        .model(
            "stg_orders",
            "select id, customer_id, placed, status, total from {{ source('raw', 'orders') }}")
        .model("days", "select day from calendar")
        .write("models/semantic.yml", yaml.toString());
  }

  private static MetricTool.Result compile(
      Shop shop, String metric, String grain, String... where) {
    return shop.run(new MetricTool(), "name", metric, "grain", grain, "where", List.of(where));
  }

  /** The periods of 2024 that have a value. */
  private static List<String> rows(String sql) throws SQLException {
    List<String> rows = new ArrayList<>();
    try (Statement statement = duckdb.createStatement();
        ResultSet result =
            statement.executeQuery(
                "select p::date || ' ' || round(v::double, 6) from ("
                    + sql
                    + ") t(p, v) where year(p) = 2024 and v is not null order by 1")) {
      while (result.next()) {
        rows.add(result.getString(1));
      }
    }
    return rows;
  }

  /** {@code from} and {@code to} are expressions over a period's start, p, and end, q. */
  private static List<String> expected(String metric, String grain, String from, String to)
      throws SQLException {
    return rows(
        "select p, (%s) from (select p, %s a, %s b from (select distinct date_trunc('%s', day) p, p + interval 1 %s q from days where year(day) = 2024))"
            .formatted(VALUES.get(metric), from, to, grain, grain));
  }

  @ParameterizedTest
  @ValueSource(strings = {"0 day", "10 day", "1 month", "1 quarter"})
  void aPeriodGetsTheValueOfTheTimeThatLiesTheWindowBeforeIt(String window) throws SQLException {
    Shop shop = shop(window.startsWith("0") ? "" : "offset_window: " + window);
    String back = " - interval " + window;
    for (String grain : GRAINS) {
      String end =
          grain.equals("day") || grain.equals("week")
              ? "p" + back + " + interval 1 " + grain
              : "q" + back;
      assertThat(expected("amounts", grain, "p" + back, end)).isNotEmpty();
      for (String metric : VALUES.keySet()) {
        assertThat(rows(compile(shop, "then_" + metric, grain).sql()))
            .as(metric + " by " + grain)
            .isEqualTo(expected(metric, grain, "p" + back, end));
      }
    }
  }

  @ParameterizedTest
  @CsvSource({"amounts", "per_order", "closing"})
  void aPartOfAPeriodIsComparedWithThatPartOfTheEarlierOne(String metric) throws SQLException {
    Shop shop = shop("offset_window: 1 month");
    assertThat(rows(compile(shop, "then_" + metric, "month", "metric_time < '2024-03-15'").sql()))
        .isEqualTo(
            expected(
                metric,
                "month",
                "case when p < '2024-04-01' then p - interval 1 month end",
                "case when p < '2024-04-01' then least(q, '2024-03-15') - interval 1 month end"))
        .isNotEmpty();
  }

  @Test
  void theLastPeriodOfTheSpineReadsAWholeEarlierOne() throws SQLException {
    Shop shop = shop("offset_window: 1 month");
    String sql = compile(shop, "then_amounts", "quarter").sql();
    assertThat(sql).contains(DAYS);
    assertThat(rows(sql.replace(DAYS, "(from days where day < '2024-12-10')")))
        .isEqualTo(rows(sql));
  }

  @Test
  void aConditionOnTimeAndOnSomethingElseTestsTheTimeThatIsShown() throws SQLException {
    Shop shop = shop("offset_window: 1 month");
    String both = "metric_time__month = '2024-03-01' and order__status = 'paid'";
    assertThat(rows(compile(shop, "then_amounts", "month", both).sql()))
        .containsExactly(expected("amounts", "month", "p - interval 1 month", "p").get(2));
    assertThat(compile(shop, "then_nested", "month", both).refused()).contains("another --where");
  }

  @Test
  void anOffsetOfAnOffsetIsGivenOnlyForWholePeriods() throws SQLException {
    Shop shop = shop("offset_window: 1 month");
    assertThat(rows(compile(shop, "then_nested", "month", "metric_time < '2024-03-15'").sql()))
        .isEqualTo(
            expected("amounts", "month", "p - interval 2 month", "q - interval 2 month")
                .subList(0, 2));
    assertThat(compile(shop, "then_nested", "quarter").refused()).contains("finer --grain");
  }

  @ParameterizedTest
  @CsvSource({
    "month, day, day",
    "week, week, week",
    "month, month, month",
    "year, month, month",
    "year, quarter, quarter"
  })
  void anOffsetToAGrainReadsItsFirstPeriodOnce(String to, String grain, String length)
      throws SQLException {
    String start = "date_trunc('" + to + "', p)";
    assertThat(rows(compile(shop("offset_to_grain: " + to), "then_amounts", grain).sql()))
        .isEqualTo(expected("amounts", grain, start, start + " + interval 1 " + length))
        .isNotEmpty();
  }

  @ParameterizedTest
  @CsvSource({"month, quarter", "month, year", "month, week", "week, month"})
  void anOffsetToAGrainIsRefusedForPeriodsThatSpanSeveral(String to, String grain) {
    Shop shop = shop("offset_to_grain: " + to);
    for (String metric : List.of("then_amounts", "then_balance", "then_per_order")) {
      assertThat(compile(shop, metric, grain).refused()).contains("more than one " + to);
    }
  }

  @Test
  void aCumulativeValueAtAGrainsStartIsAsOfThePeriodsLastDay() throws SQLException {
    String start = "date_trunc('month', q - interval 1 day)";
    assertThat(rows(compile(shop("offset_to_grain: month"), "then_to_date", "quarter").sql()))
        .isEqualTo(expected("to_date", "quarter", start, start + " + interval 1 day"))
        .isNotEmpty();
  }
}
