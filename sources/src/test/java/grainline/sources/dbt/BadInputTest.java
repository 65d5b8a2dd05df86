package grainline.sources.dbt;

import static org.assertj.core.api.Assertions.assertThat;

import grainline.core.Diagnostic;
import grainline.io.snapshot.MemorySnapshot;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BadInputTest {
  @Test
  void aBrokenTemplateKeepsItsRefsAndGivesItsLine() {
    Shop shop =
        new Shop(
            "models/a.sql",
            "select 1",
            "models/b.sql",
            "{# {{ ref('old') }} #}select *\nfrom {{ ref('a') }}\nwhere {{ 1 + }}");
    assertThat(shop.render("b").queries()).isEmpty();
    assertThat(Shop.places(shop.render("b").problems()))
        .containsExactly("template_error models/b.sql:3");
    assertThat(shop.dependencies("b")).containsExactly("model:shop.a");
  }

  @Test
  void brokenYamlAndDuplicatesAreNamedAndStopNothing() {
    Shop shop =
        new Shop(
            "models/a.sql",
            "select 1",
            "models/old/a.sql",
            "select 2",
            "models/x.yml",
            "models:\n- name: a\n   b: [",
            "models/y.yml",
            "models:\n  name: a\n");
    assertThat(Shop.places(shop.read().problems()))
        .containsExactly(
            "duplicate_name models/old/a.sql:1",
            "broken_yaml models/x.yml:3",
            "broken_yaml models/y.yml:1");
    assertThat(shop.read().definitions()).hasSize(2);
  }

  @Test
  void aBrokenProjectFileKeepsTheIds() {
    Shop shop = new Shop("models/a.sql", "select 1").settings("vars: [");
    assertThat(shop.sql("a")).isEqualTo("select 1");
    assertThat(shop.read().problems())
        .extracting(each -> each.code().label())
        .containsExactly("broken_yaml");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "a,b\n1,2,3\n", "a,b;c\n1,2;3\n", "\"a,b\n1,2\n"})
  void aSeedWhoseHeaderIsInDoubtIsNamedAndStaysOpen(String csv) {
    Shop shop = new Shop("seeds/s.csv", csv);
    assertThat(Shop.places(shop.read().problems())).containsExactly("broken_seed seeds/s.csv:1");
    assertThat(shop.definition("seed:shop.s").columnsComplete()).isFalse();
  }

  @ParameterizedTest
  @ValueSource(strings = {"A; b\n1,5;2\n", "a|b\n1|2\n", "Report\n\na,b\n1,2\n"})
  void aSeedThatDbtWouldMisreadHasItsColumnsAndIsNamed(String csv) {
    Shop shop = new Shop("seeds/s.csv", csv);
    assertThat(shop.definition("seed:shop.s").columns())
        .extracting(column -> column.name())
        .containsExactly("a", "b");
    assertThat(Shop.places(shop.read().problems()))
        .containsExactly("seed_not_for_dbt seeds/s.csv:1");
  }

  @ParameterizedTest
  @ValueSource(ints = {3, 300, 30_000})
  void aLargeSeedWithLineBreaksInItsCellsHasItsColumns(int lines) {
    String row = "1,\"" + "some words\n".repeat(lines) + "\"\n";
    Shop shop = new Shop("seeds/s.csv", "a,b\n" + row.repeat(60_000 / lines));
    assertThat(shop.read().problems()).isEmpty();
    assertThat(shop.definition("seed:shop.s").columns())
        .extracting(column -> column.name())
        .containsExactly("a", "b");
  }

  @Test
  void aRefToADisabledModelSaysSo() {
    Shop shop = new Shop("models/a.sql", "{{ config(enabled=false) }}");
    assertThat(shop.expand("select * from {{ ref('a') }}")).isEqualTo("select * from __unknown__");
    assertThat(shop.render("probe").problems())
        .singleElement()
        .extracting(Diagnostic::message)
        .asString()
        .contains("disabled");
  }

  @Test
  void anUnsetVariableInTheProfileIsNoProblem() {
    Shop shop =
        new Shop(
            "profiles.yml",
            "shop:\n  outputs:\n    prod: {type: snowflake, database: \"{{ env_var('DB') }}\", schema: s}\n");
    assertThat(shop.expand("{{ this }} {{ env_var('DAYS') }}")).isEqualTo("db.s.probe __unknown__");
    assertThat(shop.definition("probe").relation()).hasToString("s.probe");
    assertThat(shop.read().problems()).isEmpty();
    assertThat(shop.render("probe").problems())
        .extracting(each -> each.code().label())
        .containsExactly("missing_env_var");
  }

  @Test
  void secretsReachOnlyTheProfileOutput() {
    Shop shop =
        new Shop(
            "profiles.yml",
            "shop:\n  outputs:\n    prod: {type: postgres, password: \"{{ env_var('P') }}\", token: hunter2}\n",
            "models/p.yml",
            "models: [{name: probe, description: \"{{ env_var('DBT_ENV_SECRET_X') }}\"}]");
    shop.environment.putAll(
        Map.of(
            "P",
            "hunter2",
            "DBT_ENV_SECRET_X",
            "hunter2",
            "API_KEY",
            "hunter2",
            "URL",
            "postgres://u:hunter2@h/d",
            "DAYS",
            "7"));
    assertThat(
            shop.expand(
                "{{ config(tags=env_var('API_KEY')) }}'{{ env_var('URL') }}' {{ target.password }}{{ env_var('DAYS') == '7' }}"))
        .isEqualTo("'__private_env_URL__' True");
    assertThat(shop.stored + " " + shop.read()).doesNotContain("hunter2");
    ProfileOutput output =
        ProfileOutput.all(new MemorySnapshot(shop.files), shop.settings()).getFirst();
    assertThat(output.text("password")).isEqualTo("hunter2");
    assertThat(output.toString()).doesNotContain("hunter2");
  }
}
