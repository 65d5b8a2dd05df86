package grainline.sources.dbt;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class CachingTest {
  private final Shop shop =
      new Shop(
          "models/a.sql",
          "select 1",
          "macros/m.sql",
          "{% macro used() %}u{% endmacro %}{% macro other() %}{% endmacro %}",
          "models/b.sql",
          "{{ used() }} {{ later is defined }} {{ var('v', 0) }} {{ env_var('E', 0) }} {{ ref('a') }} {{ dbt_utils.star(ref('a')) }}");

  @Test
  void anUnrelatedEditRendersNothingAgain() {
    shop.sql("b");
    int before = shop.writes.get();
    shop.with(
            "macros/m.sql", "{% macro used() %}u{% endmacro %}{% macro other() %}new{% endmacro %}")
        .settings("vars: {unused: 1}")
        .sql("b");
    assertThat(shop.writes.get() - before).as("only dbt_project.yml is parsed again").isEqualTo(1);
  }

  @Test
  void everyKindOfLookUpIsCheckedAgain() {
    assertThat(shop.sql("b")).isEqualTo("u False 0 0 db.main.a *");
    assertThat(shop.with("macros/m.sql", "{% macro used() %}w{% endmacro %}").sql("b"))
        .isEqualTo("w False 0 0 db.main.a *");
    assertThat(shop.with("macros/n.sql", "{% macro later() %}{% endmacro %}").sql("b"))
        .isEqualTo("w True 0 0 db.main.a *");
    assertThat(shop.settings("vars: {v: 1}").sql("b")).isEqualTo("w True 1 0 db.main.a *");
    shop.environment.put("E", "2");
    assertThat(shop.sql("b")).isEqualTo("w True 1 :__private_env_E__ db.main.a *");
    shop.environment.clear();
    assertThat(shop.with("models/a.sql", "{{ config(alias='z') }}").sql("b"))
        .isEqualTo("w True 1 0 db.main.z *");
    assertThat(shop.table("model:shop.a", "x").sql("b")).isEqualTo("w True 1 0 db.main.z \"X\"");
  }

  @Test
  void builtInDictionariesHaveOneOrderInEveryProcess() {
    Shop shop = new Shop("models/p.yml", "models: [{name: probe, columns: [{name: a}]}]");
    assertThat(shop.expand("select '{{ model.depends_on | join(' ') }}'"))
        .isEqualTo("select 'macros nodes'");
    assertThat(shop.expand("select '{{ model.columns.a | join(' ') }}'"))
        .isEqualTo("select 'data_type description meta tags name config'");
  }

  @Test
  void aRenderingThatReadsTheClockLastsForThatDay() {
    Shop dated = new Shop("models/m.sql", "select {{ run_started_at.day }}");
    assertThat(dated.sql("m")).isEqualTo("select 1");
    int written = dated.writes.get();
    assertThat(dated.stored.values()).anyMatch(entry -> entry.toString().contains("select 1"));
    assertThat(dated.sql("m")).isEqualTo("select 1");
    assertThat(dated.writes).hasValue(written);
    dated.now = dated.now.plus(Duration.ofDays(1));
    assertThat(dated.sql("m")).isEqualTo("select 2");
  }

  @Test
  void oneThatReadsAnotherNodesColumnsLastsUntilTheyAreEdited() {
    Shop listing =
        new Shop(
            "models/a.sql",
            "select 1",
            "models/m.sql",
            "select {% if execute %}{{ graph.nodes['model.shop.a'].columns | join }}{% endif %}");
    assertThat(listing.sql("m")).isEqualTo("select");
    for (String column : List.of("x", "y")) {
      listing.with("models/a.yml", "models: [{name: a, columns: [{name: " + column + "}]}]");
      assertThat(listing.sql("m")).isEqualTo("select " + column);
    }
  }
}
