package grainline.tools.check;

import static org.assertj.core.api.Assertions.assertThat;

import grainline.io.json.Json;
import grainline.tools.Shop;
import grainline.tools.describe.DescribeTool;
import grainline.tools.sql.SqlTool;
import java.nio.file.Path;
import java.util.Map;
import org.eclipse.jgit.api.Git;
import org.eclipse.jgit.api.errors.GitAPIException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the analysis makes of symbols, and what a pull request can learn of their values. */
class PrivateValuesInEditsTest {
  private static final String ORDERS = " from {{ source('raw', 'orders') }} ";

  @TempDir Path folder;
  private Shop shop;

  @BeforeEach
  void open() {
    shop = new Shop(folder);
    shop.environment()
        .putAll(Map.of("A", "fakeone", "B", "fakeone", "STAGE", "live", "DB", "lake"));
    shop.write(
        "models/raw.yml",
        """
        sources:
          - name: raw
            database: "{{ env_var('DB') }}"
            tables:
              - name: orders
                columns:
                  - {name: id, tests: [unique, not_null]}
                  - {name: state, tests: [{accepted_values: {values: [paid]}}]}
        """);
  }

  private void commit() throws GitAPIException {
    try (Git git = Git.init().setDirectory(folder.toFile()).call()) {
      git.add().addFilepattern(".").call();
      git.commit().setMessage("Start").setAuthor("t", "t@example.org").setSign(false).call();
    }
  }

  private CheckTool.Result check() {
    CheckTool.Result result = shop.run(new CheckTool(), "base", "HEAD");
    assertThat(Json.write(result)).doesNotContain("fakeone");
    return result;
  }

  private String union(String first, String second) {
    return "select id, '%s' as part %s union all select id, '%s' %s"
        .formatted(first, ORDERS, second, ORDERS);
  }

  @Test
  void twoSymbolsMayHoldOneValue() {
    shop.model("known", union("a", "b"))
        .model("both", union("{{ env_var('A') }}", "{{ env_var('B') }}"))
        .model("one", union("{{ env_var('A') }}", "b"));
    assertThat(shop.run(new DescribeTool(), "name", "known").keys()).hasSize(1);
    assertThat(shop.run(new DescribeTool(), "name", "both").keys()).isEmpty();
    assertThat(shop.run(new DescribeTool(), "name", "one").keys()).isEmpty();
  }

  @Test
  void aSymbolIsNoValueThatATestRulesOut() {
    shop.model("known", "select id" + ORDERS + "where state = 'gone'")
        .model("hidden", "select id" + ORDERS + "where state = '{{ env_var('A') }}'");
    assertThat(shop.run(new SqlTool(), "file", "known").findings())
        .extracting(each -> each.code().label())
        .contains("absent_value");
    assertThat(shop.run(new SqlTool(), "file", "hidden").findings()).isEmpty();
  }

  @Test
  void whatTheBaseAsksStillSteersAnEdit() throws GitAPIException {
    String sql =
        "select id" + ORDERS + "{%% if env_var('STAGE') == 'live' %%} where %s {%% endif %%}";
    shop.model("m", sql.formatted("id > 1 and state <> '{{ env_var('A') }}'"));
    commit();
    shop.model("m", sql.formatted("state <> '{{ env_var('A') }}' and 1 < id"));
    assertThat(check().findings()).isEmpty();
    shop.model("m", sql.formatted("id > 1 and state <> '{{ env_var('B') }}'"));
    assertThat(check().findings())
        .extracting(each -> each.kind().label())
        .containsExactly("population_change");
  }

  @Test
  void anEditCannotPublishAValueUntilItIsCommitted() throws GitAPIException {
    shop.model("m", "select id" + ORDERS);
    commit();
    shop.write("grainline.yml", "public: {env: [A]}")
        .model(
            "m",
            "{{ config(alias=env_var('B')) }} select id"
                + ORDERS
                + "where state <> '{{ env_var('A') }}'");
    assertThat(Json.write(check())).contains("__private_env_A__");
    commit();
    shop.model("m", "{{ config(alias=env_var('B')) }} select id" + ORDERS);
    assertThat(Json.write(shop.run(new CheckTool(), "base", "HEAD"))).contains("fakeone");
  }

  @Test
  void anEditedProfileIsReportedWithoutItsText() throws GitAPIException {
    String profile = "shop: {outputs: {prod: {type: duckdb, role: %s, password: %s}}}";
    shop.write("dbt_project.yml", "name: shop\nprofile: shop\n")
        .write("profiles.yml", profile.formatted("fakeone1", "fakeone2"))
        .model("m", "select id" + ORDERS + "where state <> '{{ target.role }}'");
    commit();
    shop.write("profiles.yml", profile.formatted("fakeone3", "fakeone4"));
    assertThat(check().affected()).extracting(CheckTool.Affected::name).contains("m");
  }

  @Test
  void aNewQuestionOrAnEditedValueIsNoAllClear() throws GitAPIException {
    shop.write(".env", "FILED=fakeone\n")
        .model("m", "select id" + ORDERS + "where state <> '{{ env_var('FILED') }}'");
    commit();
    shop.write(".env", "FILED=fakeone2\n");
    assertThat(check().affected()).extracting(CheckTool.Affected::name).contains("m");
    commit();
    shop.model(
        "m",
        "select id"
            + ORDERS
            + "where state <> '{{ env_var('FILED') }}' {% if env_var('STAGE') == 'live' %} and id > 1 {% endif %}");
    assertThat(check().affected()).extracting(CheckTool.Affected::name).contains("m");
  }
}
