package grainline.tools.describe;

import static org.assertj.core.api.Assertions.assertThat;

import grainline.tools.Shop;
import java.nio.file.Path;
import java.util.Objects;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A project's own test is trusted for what its SQL checks, whatever it is called. */
class OwnTestsTest {
  private static final String UNIQUE =
      "select {{ column_name }} from {{ model }} where {{ column_name }} is not null group by 1 having count(*) > ";

  @TempDir Path folder;

  private Shop shop(String test) {
    return new Shop(folder)
        .model("m", "select id, day from {{ source('raw', 'orders') }}")
        .model("other", "select id from {{ source('raw', 'customers') }}")
        .write("models/m.yml", "models: [{name: m, columns: [{name: id, tests: [" + test + "]}]}]");
  }

  private static String claims(Shop shop) {
    return shop.run(new DescribeTool(), "name", "m").constraints().stream()
        .map(stated -> stated.strength().label() + " " + stated.claim())
        .collect(Collectors.joining("; "));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '¦',
      quoteCharacter = '`',
      textBlock =
          """
      unique ¦ test unique(model, column_name) ¦ UNIQUE 1 ¦ tested id: unique
      unique ¦ test unique(model, column_name) ¦ UNIQUE 2 ¦
      unique ¦ test unique(model, column_name) ¦ UNIQUE 1 limit 10 ¦ tested id: unique
      unique ¦ test unique(model, column_name) ¦ UNIQUE 1 limit 0 ¦
      unique ¦ test unique(model, column_name) ¦ {{ config(severity='warn') }} UNIQUE 1 ¦ assumed id: unique
      unique ¦ test unique(model, column_name) ¦ {{ config(fail_calc='0') }} UNIQUE 1 ¦
      unique ¦ test unique(model, column_name) ¦ {{ missing() }} UNIQUE 1 ¦
      unique ¦ test unique(model, column_name) ¦ with n as (select {{ column_name }} k, count(1) c from {{ model }} group by 1) select * from n where c >= 2 ¦ tested id: unique
      unique ¦ test unique(model, column_name) ¦ select 1 from {{ model }} where day > 1 group by {{ column_name }} having count(*) > 1 ¦
      {unique: {up_to: 1}} ¦ test unique(model, column_name, up_to=5) ¦ UNIQUE {{ up_to }} ¦ tested id: unique
      unique ¦ test unique(model, column_name, up_to=5) ¦ UNIQUE {{ up_to }} ¦
      unique ¦ macro test_unique(model, column_name) ¦ UNIQUE 2 ¦
      unique ¦ macro default__test_unique(model, column_name) ¦ UNIQUE 2 ¦
      unique ¦ macro duckdb__test_unique(model, column_name) ¦ UNIQUE 2 ¦
      unique ¦ macro duckdb__test_unique(model, column_name) ¦ UNIQUE 1 ¦ tested id: unique
      unique ¦ macro spark__test_unique(model, column_name) ¦ UNIQUE 2 ¦ tested id: unique
      absent.unique ¦ macro unused() ¦ 1 ¦
      {dbt_utils.unique_combination_of_columns: {combination_of_columns: [id, day]}} ¦ macro default__test_unique_combination_of_columns(model, combination_of_columns, column_name) ¦ select 1 where false ¦
      {dbt_utils.unique_combination_of_columns: {combination_of_columns: [id, day]}} ¦ test unique_combination_of_columns(model) ¦ select 1 where false ¦ tested id, day: unique together
      not_null ¦ test not_null(model, column_name) ¦ select {{ '*' if should_store_failures() else 1 }} from {{ model }} where {{ column_name }} is null ¦ tested id: not null
      not_null ¦ test not_null(model, column_name) ¦ select * from {{ model }} where {{ column_name }} is null and day > 1 ¦
      {accepted_values: {values: [a, b]}} ¦ test accepted_values(model, column_name, values) ¦ select * from {{ model }} where {{ column_name }} not in ('{{ values | join("','") }}') ¦ tested id: one of a, b
      {accepted_values: {values: [a, b]}} ¦ test accepted_values(model, column_name, values) ¦ select * from {{ model }} where lower({{ column_name }}) not in ('{{ values | join("','") }}') ¦
      {relationships: {to: "ref('other')", field: id}} ¦ test relationships(model, column_name, to, field) ¦ select * from {{ model }} c left join {{ to }} p on c.{{ column_name }} = p.{{ field }} where p.{{ field }} is null and c.{{ column_name }} is not null ¦ tested id: references other.id
      {relationships: {to: "ref('other')", field: id}} ¦ test relationships(model, column_name, to, field) ¦ select 1 where false ¦
      unique ¦ macro get_where_subquery(relation) ¦ {{ return(relation) }} ¦ tested id: unique
      unique ¦ macro get_where_subquery(relation) ¦ (select * from {{ relation }} where day > 1) t ¦ assumed id: unique
      """)
  void itPromisesWhatItChecks(String test, String head, String body, String claims) {
    String macro =
        "{% "
            + head
            + " %}"
            + body.replace("UNIQUE", UNIQUE)
            + "{% end"
            + head.substring(0, head.indexOf(' '))
            + " %}";
    assertThat(claims(shop(test).write("macros/own.sql", macro)))
        .isEqualTo(Objects.toString(claims, ""));
  }

  @Test
  void aLocalPackageIsNotTrustedForItsName() {
    Shop shop =
        shop("dbt_utils.unique")
            .write("packages.yml", "packages: [{local: ours}]")
            .write("ours/dbt_project.yml", "name: dbt_utils")
            .write(
                "ours/tests/generic/unique.sql",
                "{% test unique(model, column_name) %}" + UNIQUE + "2 {% endtest %}");
    assertThat(claims(shop)).isEmpty();
  }

  @Test
  void anIncrementalRunHasToKeepWhatTheFullBuildGives() {
    Shop shop =
        new Shop(folder)
            .model(
                "m",
                """
        {{ config(materialized='incremental', unique_key='id') }}
        select {% if not is_incremental() %} distinct {% endif %} id from {{ source('raw', 'orders') }}
        """);
    assertThat(shop.run(new DescribeTool(), "name", "m").grain().keys()).isEmpty();
  }
}
