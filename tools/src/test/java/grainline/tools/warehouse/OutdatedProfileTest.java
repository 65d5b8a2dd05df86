package grainline.tools.warehouse;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OutdatedProfileTest {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"macro", "var", "option", "private", "hook", "setting"})
  void aProfileHoldsOnlyForTheSqlThatBuiltItsTable(String edit) {
    Shop shop = new Shop(folder);
    String project = "name: shop\nprofile: shop\nvars: {least: %d}\n";
    shop.file("dbt_project.yml", project.formatted(0));
    shop.file("macros/key.sql", "{% macro key() %} id {% endmacro %}");
    shop.file(
        "models/early.sql",
        "select {{ key() }} as id, person_id from {{ source('raw', 'orders') }} where id > {{ var('least') }}");
    shop.file("models/late.sql", "select id % 100 as late_id, person_id from {{ ref('early') }}");
    shop.sql(
        "create table marts.early as select id, person_id from raw.orders",
        "create table marts.late as select id as late_id, person_id from raw.orders");
    shop.text("index", "warehouse", "shop.duckdb");
    assertThat(shop.text("describe", "name", "late")).contains("no repeats in 3 rows");

    switch (edit) {
      case "macro" -> shop.file("macros/key.sql", "{% macro key() %} person_id {% endmacro %}");
      case "var" -> shop.file("dbt_project.yml", project.formatted(1));
      case "option" -> {
        shop.file("grainline.yml", "public: {vars: [least]}");
        shop.text("index", "vars", "{least: 1}");
      }
      case "private" -> {
        shop.text("index", "vars", "{least: 1}");
        shop.text("profile", "force", true);
        assertThat(shop.text("describe", "name", "late")).contains("no repeats in 3 rows");
        shop.text("index", "vars", "{least: 2}");
      }
      case "hook" ->
          shop.file(
              "models/early.yml",
              "models: [{name: early, config: {post_hook: 'delete from {{ this }}'}}]");
      default ->
          shop.file(
              "models/early.yml", "models: [{name: early, config: {materialized: incremental}}]");
    }
    assertThat(shop.text("describe", "name", "late")).doesNotContain("no repeats in");

    shop.sql("create table marts.unrelated as select 1 as one");
    shop.text("index");
    assertThat(shop.text("describe", "name", "late")).doesNotContain("no repeats in");
    assertThat(shop.text("joins", "from", "late", "to", "people")).contains("built from other SQL");

    shop.sql("delete from marts.late where late_id = 1");
    shop.text("index");
    assertThat(shop.text("describe", "name", "late")).contains("no repeats in 2 rows");
  }
}
