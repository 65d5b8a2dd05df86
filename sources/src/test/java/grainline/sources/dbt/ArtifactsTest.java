package grainline.sources.dbt;

import static org.assertj.core.api.Assertions.assertThat;

import grainline.core.Diagnostic;
import grainline.graph.Edge;
import grainline.sources.Definition;
import grainline.sources.Rendering;
import grainline.sql.text.Placeholder;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ArtifactsTest {
  private static final String RAW = "select {{ pick() }}, {{ var('n') }}\nfrom {{ ref('a') }}";
  private static final String MACRO = "{% macro pick() %}{{ run_query('q')[0][0] }}{% endmacro %}";
  private static final String MANIFEST =
      """
      {"metadata": {"dbt_schema_version": "/manifest/v12.json", "project_name": "shop", "adapter_type": "snowflake"},
       "nodes": {
        "model.shop.a": {"name": "a", "schema": "dev", "database": "db", "relation_name": "db.dev.a", "raw_code": "select 1 as x"},
        "model.shop.b": {"name": "b", "schema": "dev", "database": "db", "raw_code": "%s", "description": "{{ as is",
          "compiled_code": "select x, 77\\nfrom db.dev.a", "depends_on": {"nodes": ["model.shop.a"]}},
        "test.shop.u.1": {"name": "u", "attached_node": "model.shop.b", "test_metadata": {"name": "unique", "kwargs": {"column_name": "x"}}}},
       "macros": {"macro.shop.pick": {"macro_sql": "%s"}},
       "exposures": {"exposure.shop.e": {"name": "e", "depends_on": {"nodes": ["model.shop.b"]}}}}
      """
          .formatted(RAW.replace("\n", "\\n"), MACRO);

  private final Shop shop =
      new Shop(
              "models/a.sql",
              "select 1 as x",
              "models/b.sql",
              RAW,
              "macros/m.sql",
              MACRO,
              "target/manifest.json",
              MANIFEST,
              "models/p.yml",
              "models: [{name: b, columns: [{name: x, tests: [unique]}]}]\nsources: [{name: s, tables: [{name: t}]}]")
          .settings("vars: {n: 77}");

  @Test
  void compiledSqlFillsInUnderOurNamesAndLines() {
    Rendering rendering = shop.render("b");
    assertThat(rendering.problems()).isEmpty();
    Rendering.Query query = rendering.queries().getFirst();
    assertThat(query.sql()).isEqualTo("select x, 77\nfrom db.main.a");
    assertThat(query.locate(query.sql().indexOf("from"))).hasToString("models/b.sql:2");
  }

  @ParameterizedTest
  @ValueSource(strings = {"models/b.sql", "models/a.sql", "macros/m.sql", "dbt_project.yml"})
  void aStaleManifestIsNotUsed(String edited) {
    shop.with(
        edited,
        shop.files
            .get(edited)
            .replace("select", "select 0,")
            .replace("'q'", "'r'")
            .replace("77", "88"));
    assertThat(shop.sql("b")).contains(Placeholder.UNKNOWN);
    assertThat(shop.render("b").problems())
        .singleElement()
        .extracting(Diagnostic::message)
        .asString()
        .contains("manifest");
  }

  @Test
  void aManifestAloneGivesModelsTestsAndExposures() {
    shop.files.keySet().retainAll(Set.of("target/manifest.json"));
    assertThat(shop.sql("a")).isEqualTo("select 1 as x");
    assertThat(shop.sql("b")).isEqualTo("select x, 77 from db.dev.a");
    assertThat(shop.dependencies("b")).containsExactly("model:shop.a");
    assertThat(shop.definition("b").constraints()).hasSize(1);
    assertThat(shop.read().edges()).extracting(Edge::to).contains("exposure:shop.e");
    assertThat(shop.read().problems()).isEmpty();
  }

  @Test
  void aCatalogListsASourcesColumnsInOrder() {
    shop.with(
        "target/catalog.json",
        """
        {"metadata": {"dbt_schema_version": "v1"}, "sources": {"source.shop.s.t": {"metadata": {"name": "T", "schema": "S"},
          "columns": {"B": {"name": "B", "index": 2, "type": "TEXT"}, "A": {"name": "A", "index": 1, "type": "NUMBER"}}}}}""");
    for (boolean alone : List.of(false, true)) {
      shop.files.keySet().removeIf(file -> alone && !file.endsWith("catalog.json"));
      assertThat(shop.definition("source:shop.s.t").columnsComplete()).isTrue();
      assertThat(shop.definition("source:shop.s.t").columns())
          .extracting(Definition.Column::name)
          .containsExactly("a", "b");
    }
  }

  @Test
  void aTestThatFailedPromisesNothing() {
    assertThat(shop.definition("b").constraints()).hasSize(1);
    shop.with(
        "target/run_results.json",
        "{\"results\": [{\"unique_id\": \"test.shop.u.1\", \"status\": \"fail\"}]}");
    assertThat(shop.definition("b").constraints()).isEmpty();
    assertThat(shop.read().problems())
        .extracting(each -> each.code().label())
        .containsExactly("failed_test");
  }

  @Test
  void aCutManifestIsNamed() {

    shop.with("target/manifest.json", MANIFEST.substring(0, MANIFEST.indexOf("\"macros\"")));
    assertThat(Shop.places(shop.read().problems()))
        .containsExactly("broken_artifact target/manifest.json:7");
  }
}
