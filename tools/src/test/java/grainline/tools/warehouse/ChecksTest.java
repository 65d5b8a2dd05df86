package grainline.tools.warehouse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import grainline.tools.frame.Outcome;
import grainline.workspace.Caller;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ChecksTest {
  private static final String PIPELINE =
      """
      tables:
        sales:
          file: Sales *.csv
          columns:
            Sale No: integer as sale_id
            Gross: decimal(9,2) as amount
            Memo: skip
          checks: [unique: sale_id]
      """;

  @TempDir Path folder;
  private Shop shop;

  @BeforeEach
  void open() {
    shop = new Shop(folder);
  }

  private Outcome validate(String checks) {
    shop.file("checks.yml", "tables:\n  raw.orders:\n    checks:\n      - " + checks);
    shop.text("index", "warehouse", "dbt", "no_profile", true);
    return shop.run(Caller.PERSON, "validate");
  }

  @Test
  void eachKindOfCheckPassesAndFailsInTheWarehouse() {
    shop.sql(
        "alter table raw.orders add column day date",
        "update raw.orders set day = '2020-01-02' where id < 3");
    String text =
        validate(
                """
                not_null: [ID, day]
                - unique: ref
                - unique: [id, ref]
                - {unique: ref, where: id > 1}
                - {range: id, min: 1, max: 2}
                - {range: day, min: 2020-01-02}
                - {accepted_values: ref, values: [a, "it's"]}
                - {accepted_values: id, values: [1, 2, 3]}
                - {relationship: person_id, to: raw.people.id}
                - {relationship: [id, id], to: [raw.orders.id, raw.orders.id]}
                - expression: "id <= person_id -- why"
                - expression: nope > 1
                - min_rows: 3
                - min_rows: 4
                - {freshness: day, within: 2 days}
                - {freshness: day, within: 99999 days}
                """
                    .replace("\n-", "\n      -"))
            .text(false);
    assertThat(text)
        .contains(
            "not_null(day): null in 1 of 3 rows",
            "checks.yml:5: raw.orders: error unique(ref): a repeat in 1 of 3 rows",
            "range(1 <= id <= 2): out of range in 1 of 3 rows",
            "accepted_values(ref): another value in 1 of 3 rows",
            "relationship(person_id in raw.people): no match in 1 of 3 rows",
            "false in 1 of 3 rows",
            "expression(nope > 1): it could not be run",
            "min_rows(4): it has only 3 rows",
            "its newest row is from 2020-01-02",
            "17 checks: 8 passed, 0 warned, 9 failed.");
  }

  @Test
  void aFailureIsACaveatDownstreamUntilItIsFixedOrRemoved() {
    shop.file("models/refs.sql", "select ref, id from {{ source('raw', 'orders') }}");
    shop.file(
        "models/metrics.yml",
        """
        semantic_models:
          - name: refs
            model: ref('refs')
            entities: [{name: sale, type: primary, expr: id}]
            measures: [{name: n, agg: count, expr: ref}]
        metrics: [{name: sold, type: simple, type_params: {measure: n}}]
        """);
    String checks =
        "{unique: ref, severity: warning}\n      - {range: person_id, max: 2, severity: warning}";
    assertThat(validate(checks).isNegative()).isFalse();
    String caveat = "unique(ref): a repeat in 1 of 3 rows";
    for (String answer :
        List.of(
            shop.text("describe", "name", "model:shop.refs"),
            shop.text("sql", "sql", "select count(*) from refs"),
            shop.text("metric", "name", "sold"),
            shop.text("metric", "name", "sold", "sql", true))) {
      assertThat(answer).contains(caveat).doesNotContain("range(");
    }
    assertThat(shop.text("root-cause", "name", "metric:shop.sold"))
        .contains("a repeat in 1 of 3 rows");
    assertThat(shop.text("sql", "sql", "select person_id from raw.orders"))
        .contains("range(person_id <= 2)");
    assertThat(shop.text("describe", "name", "buyers")).doesNotContain("Caveats");

    shop.file("checks.yml", "tables: {raw.orders: {checks: [min_rows: 1]}}");
    assertThat(shop.text("metric", "name", "sold")).doesNotContain("Caveats");
    shop.sql("delete from raw.orders where id = 2");
    validate(checks);
    assertThat(shop.text("metric", "name", "sold")).doesNotContain("Caveats");
  }

  @Test
  void aFailingDbtTestIsACaveatToo() {
    shop.file("models/refs.sql", "select ref from {{ source('raw', 'orders') }}");
    shop.file(
        "target/run_results.json",
        """
        {"metadata": {"dbt_schema_version": "https://schemas.getdbt.com/dbt/run-results/v6.json", "generated_at": "2025-01-01T00:00:00Z"},
         "results": [{"unique_id": "test.shop.source_unique_raw_orders_ref.0123456789", "status": "fail", "failures": 1, "message": "Got 1 result"}]}
        """);
    assertThat(shop.text("describe", "name", "refs"))
        .contains("error raw.orders source_unique_raw_orders_ref: Got 1 result");
  }

  @Test
  void bothWaysToScanADeltaTableLeadBackToItsRawFile() {
    shop.file("pipeline.yml", PIPELINE.replace(" as ", "\u00a0as\u00a0"));
    shop.file(
        "models/lake.yml",
        "sources: [{name: lake, meta: {external_location: \"delta_scan('s3://b/lake/silver/{name}')\"}, tables: [{name: sales}]}]");
    shop.file("models/by_source.sql", "select amount from {{ source('lake', 'sales') }}");
    shop.file(
        "models/by_path.sql", "select amount, sale_id from delta_scan('./lake/silver/sales/')");
    for (String model : List.of("by_source", "by_path")) {
      assertThat(shop.text("lineage", "name", model + ".amount"))
          .contains("bronze.sales.gross", "Sales *.csv");
    }
    assertThat(shop.text("describe", "name", "table:silver.sales"))
        .contains("sale_id", "tested")
        .doesNotContain("memo");
  }

  private void readSalesThroughASource() {
    shop.file("pipeline.yml", PIPELINE.replace("unique: sale_id", "not_null: amount"));
    shop.file("models/lake.yml", "sources: [{name: silver, tables: [{name: sales}]}]");
    shop.file("models/ids.sql", "select sale_id from {{ source('silver', 'sales') }}");
    shop.file("models/amounts.sql", "select amount from {{ source('silver', 'sales') }}");
    shop.sql(
        "create schema silver",
        "create table silver.sales as select 1 as sale_id, null::decimal(9, 2) as amount");
    shop.text("index", "warehouse", "dbt", "no_profile", true);
  }

  @Test
  void aMetricLeadsBackToItsRawFile() {
    readSalesThroughASource();
    shop.file(
        "models/metrics.yml",
        """
        semantic_models:
          - {name: amounts, model: ref('amounts'), measures: [{name: amount, agg: sum}]}
        metrics: [{name: takings, type: simple, type_params: {measure: amount}}]
        """);
    assertThat(shop.text("metric", "name", "takings"))
        .contains("pipeline.yml:2: the file Sales *.csv", "cast(gross as decimal(9,2))");
  }

  @Test
  void badValuesBehindASourceAreACaveatOnlyWhereTheyAreUsed() {
    readSalesThroughASource();
    shop.text("validate");
    assertThat(shop.text("describe", "name", "amounts")).contains("null in 1 of 1 row");
    assertThat(shop.text("describe", "name", "ids")).doesNotContain("Caveats");
  }

  @Test
  void aColumnRenamedInThePipelineBreaksItsReadersThoughTheWarehouseStillHasIt() throws Exception {
    readSalesThroughASource();
    for (String words : List.of("init", "add pipeline.yml models *.yml", "commit -m Start")) {
      String git = "git -c user.name=Test -c user.email=test@example.com " + words;
      assertThat(new ProcessBuilder(git.split(" ")).directory(folder.toFile()).start().waitFor())
          .isZero();
    }
    shop.file(
        "pipeline.yml",
        PIPELINE.replace("unique: sale_id", "not_null: amount").replace("as sale_id", "as id"));
    Outcome checked = shop.run(Caller.PERSON, "check", "base", "HEAD");
    assertThat(checked.text(false)).contains("models/ids.sql:1", "there is no column sale_id");
    assertThat(checked.isNegative()).isTrue();
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " ~ ",
      textBlock =
          """
          checks: ~ chekcs: ~ pipeline.yml:8: unknown key chekcs. Write checks
          decimal(9,2) ~ money ~ pipeline.yml:6: Gross needs a type
          as amount ~ as sale_id ~ two columns have the name
          unique: sale_id ~ {range: amount} ~ a range needs `min`, `max` or both
          unique: sale_id ~ {relationship: amount, to: gone.id} ~ this pipeline makes no table gone
          unique: sale_id ~ {accepted_values: amount, values: [1]}, {accepted_values: amount, values: [1, 2]} ~ line 8 checks accepted_values(amount) too
          checks: [unique: sale_id] ~ sql: select * from silver.sales ~ sales is made from itself
          checks: [unique: sale_id] ~ dates: british ~ dates is day-first or month-first
          Memo ~ Note ~ Run: grainline add spark
          """)
  void aLoadThatCannotStartSaysWhy(String old, String now, String message) {
    shop.file("pipeline.yml", PIPELINE.replace(old, now));
    assertThatThrownBy(() -> shop.text("load")).hasMessageContaining(message);
  }

  @Test
  void aFilesSettingsEndItsDoubt() {
    shop.file("files/days.csv", "id;day\n1;01/02/2024\n");
    shop.file("files/t/_delta_log/00000000000000000000.json", "{}");
    shop.text("index", "warehouse", "files");
    assertThat(shop.text("status")).contains("Set `dates`", "grainline add delta");
    shop.file("grainline.yml", "warehouse: {files: {'*.csv': {dates: day-first}}}");
    assertThat(shop.text("query", "sql", "select day from days")).contains("2024-02-01");
  }
}
