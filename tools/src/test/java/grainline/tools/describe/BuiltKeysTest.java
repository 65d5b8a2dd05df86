package grainline.tools.describe;

import static org.assertj.core.api.Assertions.assertThat;

import grainline.tools.Shop;
import grainline.tools.sql.SqlTool;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The keys of tables that hold the rows of many runs. */
class BuiltKeysTest {
  private static final Map<String, String> QUERIES =
      Map.of(
          "plain", "select order_id, method from %s",
          "copied", "select id, day from %s",
          "grouped", "select customer, max(day) as day from %s group by 1",
          "daily", "select customer, date_trunc('day', at) as day from %s group by 1, 2",
          "monthly", "select customer, date_trunc('month', at) as day from %s group by 1, 2",
          "latest",
              "select customer, day from %s qualify row_number() over (partition by customer order by day) = 1",
          "hashed",
              "select md5(coalesce(customer, '') || '-' || coalesce(day, '')) as id, customer, day from %s group by customer, day");
  private static final String ORDERS = "{{ source('raw', 'orders') }}";

  @TempDir Path folder;

  private Shop shop(String dialect) {
    return new Shop(folder)
        .write(
            "profiles.yml",
            "shop: {target: prod, outputs: {prod: {type: %s, database: d, schema: s}}}"
                .formatted(dialect))
        .write(
            "models/sources.yml",
            "sources: [{name: raw, tables: [{name: orders, columns: [{name: id, tests: [unique, not_null]}]}]}]");
  }

  @ParameterizedTest
  @CsvSource({"table, [customer] proved", "incremental, '[customer, last] proved'"})
  void aDependencyPassesToReadersUnlessRunsMayDisagree(String materialized, String expected) {
    Shop shop =
        shop("snowflake")
            .write(
                "models/m.sql",
                "{{ config(materialized='"
                    + materialized
                    + "') }} select o.id, o.customer, c.last from "
                    + ORDERS
                    + " o left join (select customer, max(day) as last from "
                    + ORDERS
                    + " group by 1) c on c.customer = o.customer")
            .write(
                "models/reader.sql",
                "select customer, last, count(*) as n from {{ ref('m') }} group by 1, 2");
    assertThat(keys(shop, "reader")).isEqualTo(expected);
  }

  @Test
  void anInstalledPackagesHookThatReadsTheGraphIsNotRenderedAndMayWrite() {
    String model =
        "{{ config(materialized='table', post_hook='{{ fill() }}') }} select 1 as id where false";
    String fill = "{% macro fill() %}{% if graph.nodes %}select 1{% endif %}{% endmacro %}";
    Shop shop =
        shop("snowflake")
            .write("dbt_packages/audit/dbt_project.yml", "name: audit")
            .write("dbt_packages/audit/macros/fill.sql", fill)
            .write("dbt_packages/audit/models/theirs.sql", model)
            .write("macros/fill.sql", fill)
            .write("models/ours.sql", model);
    assertThat(keys(shop, "ours")).contains("proved");
    assertThat(keys(shop, "theirs")).doesNotContain("proved");
  }

  private static String keys(Shop shop, String model) {
    return shop.run(new DescribeTool(), "name", model).grain().keys().stream()
        .map(
            key ->
                new TreeSet<>(key.columns())
                    + (key.strict() ? " " : " lax ")
                    + key.strength().label())
        .sorted()
        .collect(Collectors.joining("; "));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '¦',
      quoteCharacter = '`',
      textBlock =
          """
      snowflake ¦ plain ¦ unique_key='order_id' ¦ [order_id] lax declared
      bigquery ¦ plain ¦ unique_key='order_id' ¦ [order_id] lax declared
      databricks ¦ plain ¦ unique_key='order_id' ¦ [order_id] lax declared
      duckdb ¦ plain ¦ unique_key='order_id' ¦
      postgres ¦ plain ¦ unique_key='order_id' ¦
      redshift ¦ plain ¦ unique_key='order_id' ¦
      spark ¦ plain ¦ unique_key='order_id' ¦
      trino ¦ plain ¦ unique_key='order_id' ¦
      athena ¦ plain ¦ unique_key='order_id' ¦
      snowflake ¦ plain ¦ unique_key='order_id', incremental_strategy='our_own' ¦
      snowflake ¦ plain ¦ unique_key='order_id', predicates=['day > 1'] ¦ [order_id] lax assumed
      duckdb ¦ copied ¦ unique_key='id' ¦ [id] declared
      duckdb ¦ copied ¦ ¦ [id] assumed
      duckdb ¦ copied ¦ unique_key=['id', 'day'] ¦ [day, id] assumed
      duckdb ¦ grouped ¦ ¦
      duckdb ¦ latest ¦ ¦
      snowflake ¦ grouped ¦ ¦
      spark ¦ grouped ¦ unique_key='customer' ¦
      duckdb ¦ grouped ¦ unique_key='customer' ¦ [customer] assumed
      duckdb ¦ grouped ¦ unique_key='day' ¦ [customer, day] assumed
      duckdb ¦ hashed ¦ unique_key=['customer', 'day'] ¦ [customer, day] assumed; [id] assumed
      snowflake ¦ grouped ¦ incremental_strategy='insert_overwrite' ¦ [customer] declared
      spark ¦ grouped ¦ incremental_strategy='insert_overwrite', partition_by='day' ¦ [customer, day] assumed
      bigquery ¦ latest ¦ incremental_strategy='insert_overwrite', partition_by={'field': 'day'} ¦ [customer, day] assumed
      athena ¦ daily ¦ partitioned_by=['day'] ¦ [customer, day] assumed
      athena ¦ daily ¦ ¦
      duckdb ¦ grouped ¦ MICROBATCH ¦ [customer, day] assumed
      duckdb ¦ daily ¦ MICROBATCH ¦ [customer, day] assumed
      duckdb ¦ monthly ¦ MICROBATCH ¦
      duckdb ¦ copied ¦ MICROBATCH ¦ [id] assumed
      """)
  void aKeyLastsIfRunsReplaceTheRowsThatShareIt(
      String dialect, String query, String config, String keys) {
    String settings =
        Objects.toString(config, "")
            .replace(
                "MICROBATCH",
                "incremental_strategy='microbatch', event_time='day', batch_size='day'");
    Shop shop =
        shop(dialect)
            .model(
                "m",
                "{{ config(materialized='incremental', "
                    + settings
                    + ") }}"
                    + QUERIES
                        .get(query)
                        .formatted(
                            ORDERS
                                + " {% if is_incremental() %} where at > current_date {% endif %}"));
    assertThat(keys(shop, "m")).isEqualTo(Objects.toString(keys, ""));
  }

  @Test
  void aHookThatAddsRowsLeavesNoKeyToFollowFromTheQuery() {
    Shop shop =
        shop("duckdb")
            .model(
                "m",
                "{{ config(materialized='table', post_hook='insert into {{ this }} select 1') }} select distinct id from "
                    + ORDERS);
    assertThat(keys(shop, "m")).isEmpty();
    assertThat(shop.run(new DescribeTool(), "name", "m").grain().isProved()).isFalse();
  }

  @Test
  void sqlGivesAModelOnlyTheKeysOfItsTable() {
    String grouped = "select customer from " + ORDERS + " group by 1";
    Shop shop =
        shop("duckdb")
            .model("whole", grouped)
            .model("added", "{{ config(materialized='incremental') }}" + grouped);
    assertThat(shop.text(new SqlTool(), "file", "whole")).contains("One row per customer");
    assertThat(shop.text(new SqlTool(), "file", "added")).contains("No key is known");
  }

  @Test
  void aModelThatAppendsAllItsRowsEachTimeHasNoKey() {
    Shop shop =
        shop("duckdb")
            .model("m", "{{ config(materialized='incremental') }} select id from " + ORDERS);
    assertThat(keys(shop, "m")).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '¦',
      quoteCharacter = '`',
      textBlock =
          """
      none ¦ dbt_valid_to is null ¦ true ¦ false
      none ¦ dbt_valid_to = '9999-12-31' ¦ false ¦ false
      "date('9999-12-31')" ¦ dbt_valid_to is null ¦ false ¦ true
      "date('9999-12-31')" ¦ dbt_valid_to = '9999-12-31'::date ¦ true ¦ false
      "date('9999-12-31')" ¦ '9999-12-31' = dbt_valid_to or dbt_valid_to is null ¦ true ¦ false
      "date('9999-12-31')" ¦ dbt_valid_to = '9999-12-31' or id = 1 ¦ false ¦ false
      "make_date(9999, 12, 31)" ¦ dbt_valid_to = make_date(9999, 12, 31) ¦ true ¦ false
      """)
  void theConfigSaysWhichRowOfASnapshotIsCurrent(
      String current, String filter, boolean key, boolean empty) {
    Shop shop =
        shop("duckdb")
            .write(
                "snapshots/history.sql",
                "{% snapshot history %}{{ config(unique_key='id', strategy='check', check_cols='all', dbt_valid_to_current="
                    + current
                    + ") }} select id, day from "
                    + ORDERS
                    + "{% endsnapshot %}")
            .model("staged", "select * from {{ ref('history') }}")
            .model("m", "select id from {{ ref('staged') }} where " + filter);
    assertThat(keys(shop, "m")).isEqualTo(key ? "[id] declared" : "");
    assertThat(shop.text(new SqlTool(), "all", true).contains("is not null in a current row"))
        .isEqualTo(empty);
  }
}
