package grainline.sources.dbt;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import grainline.core.Owner;
import grainline.graph.Edge;
import grainline.graph.Node;
import grainline.sources.Definition;
import grainline.sources.Rendering;
import grainline.sql.schema.Table;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProjectTest {
  private static final String SOURCES =
      "sources:\n- name: app\n  schema: raw\n  tables:\n  - name: users\n    identifier: user_rows\n";

  @Test
  void rendersForProductionUnlessATargetIsChosen() {
    Shop shop =
        new Shop(
            "models/a.sql",
            "{{ config(schema='core') }}select 1",
            "models/b.sql",
            "select * from {{ ref('a') }}");
    assertThat(shop.sql("b")).isEqualTo("select * from db.main_core.a");
    shop.target = "dev";
    assertThat(shop.sql("b")).isEqualTo("select * from db.mine_core.a");
    shop.with(
        "macros/names.sql",
        "{% macro generate_schema_name(custom, node) %}{{ generate_schema_name_for_env(custom, node) }}{% endmacro %}");
    assertThat(shop.sql("b")).isEqualTo("select * from db.mine.a");
    shop.target = null;
    assertThat(shop.sql("b")).isEqualTo("select * from db.core.a");
  }

  @Test
  void laterLayersOfConfigWinAndTagsAddUp() {
    Shop shop =
        new Shop(
                "models/core/a.sql",
                "{{ config(alias='inline', tags='c') }}select 1",
                "models/off/b.sql",
                "select 1",
                "models/p.yml",
                "models:\n- name: a\n  config: {alias: yaml, materialized: table, tags: [b]}\n")
            .settings(
                "models:\n  shop:\n    +materialized: view\n    core: {+schema: x, tags: [a]}\n    'off':\n      +enabled: \"{{ target.name == 'dev' }}\"\n");
    assertThat(shop.read().definitions())
        .singleElement()
        .satisfies(
            a -> {
              assertThat(a.relation()).hasToString("db.main_x.inline");
              assertThat(a.node().attributes())
                  .contains(
                      new Node.Attribute("materialized", "table"),
                      new Node.Attribute("tags", "a, b, c"));
            });
  }

  @Test
  void givenVarsBeatTheProjectsAndAVarMayHoldARef() {
    Shop shop =
        new Shop("models/a.sql", "select 1")
            .settings("vars:\n  x: 1\n  y: 1\n  t: \"{{ ref('a') }}\"\n  shop: {x: 2}\n");
    shop.vars = "{y: 3}";
    assertThat(shop.expand("{{ var('x') }} {{ var('y') == 3 }} {{ var('z', 4) }} {{ var('t') }}"))
        .isEqualTo("2 True 4 db.main.a");
    assertThat(shop.dependencies("probe")).containsExactly("model:shop.a");
  }

  @Test
  void anIncrementalModelHasBothBodies() {
    Shop shop =
        new Shop(
            "models/a.sql",
            "{{ config(materialized='incremental') }}select 1 {% if is_incremental() %}from {{ this }}{% endif %}");
    assertThat(shop.render("a").queries())
        .extracting(query -> Shop.squeeze(query.sql()))
        .containsExactly("select 1", "select 1 from db.main.a");
  }

  @Test
  void compiledSqlHoldsEphemeralModelsAsCtes() {
    Shop shop =
        new Shop(
            "models/a.sql",
            "{{ config(materialized='ephemeral') }}select 1",
            "models/b.sql",
            "-- with\nwith c as (select * from {{ ref('a') }}) select * from c");
    assertThat(shop.definition("a").relation()).hasToString("__dbt__cte__a");
    assertThat(Shop.squeeze(shop.open().compiledSql("model:shop.b", shop::upstream).orElseThrow()))
        .isEqualTo(
            "-- with with __dbt__cte__a as ( select 1 ), c as (select * from __dbt__cte__a) select * from c");
  }

  @Test
  void refsReachTheLatestVersionUnlessTheyNameOne() {
    Shop shop =
        new Shop(
            "models/a_v1.sql",
            "select 1",
            "models/a.sql",
            "select 2",
            "models/p.yml",
            "models:\n- name: a\n  columns: [{name: x}, {name: y}]\n  versions:\n  - v: 1\n  - v: 2\n    columns: [{include: all, exclude: [y]}, {name: z}]\n");
    assertThat(shop.expand("{{ ref('a') }} {{ ref('a', v=1) }}"))
        .isEqualTo("db.main.a_v2 db.main.a_v1");
    assertThat(shop.definition("a.v2").columns())
        .extracting(Definition.Column::name)
        .containsExactly("x", "z");
  }

  @Test
  void aSourceGoesByTheNameThatAnOverriddenSourceMacroGives() {
    Shop shop = new Shop("models/s.yml", SOURCES);
    assertThat(shop.expand("{{ source('app', 'users') }}")).isEqualTo("db.raw.user_rows");
    shop.with(
        "macros/s.sql",
        "{% macro source(a, b) %}{{ return(builtins.source(a, b).replace_path(database='lake')) }}{% endmacro %}");
    assertThat(shop.sql("probe")).isEqualTo("lake.raw.user_rows");
    assertThat(shop.definition("source:shop.app.users").relation())
        .hasToString("lake.raw.user_rows");
  }

  @Test
  void snapshotsComeFromBlocksAndFromYaml() {
    Shop shop =
        new Shop(
            "models/s.yml",
            SOURCES,
            "snapshots/a.sql",
            "\n{% snapshot old %}\n{{ config(target_schema='history', unique_key='id') }}\nselect 1 as id\n{% endsnapshot %}",
            "snapshots/b.yml",
            "snapshots:\n- name: recent\n  relation: source('app', 'users')\n  config: {unique_key: id, snapshot_meta_column_names: {dbt_valid_to: until}}\n");
    Rendering.Query query = shop.render("snapshot:shop.old").queries().getFirst();
    assertThat(query.locate(query.sql().indexOf("select"))).hasToString("snapshots/a.sql:4");
    assertThat(shop.definition("snapshot:shop.old").relation()).hasToString("db.history.old");
    assertThat(shop.sql("snapshot:shop.recent")).isEqualTo("select * from db.raw.user_rows");
    assertThat(shop.render("snapshot:shop.recent").addedColumns())
        .extracting(Table.Column::name)
        .contains("dbt_valid_from", "until");
  }

  @Test
  void aSeedsHeaderGivesItsColumns() {
    Shop shop =
        new Shop("seeds/s.csv", "Id;\"a;b\"\n1;2\n")
            .settings("seeds:\n  +delimiter: ';'\n  +column_types: {id: int}\n");
    assertThat(shop.definition("seed:shop.s").columns())
        .extracting(Definition.Column::name, Definition.Column::type)
        .containsExactly(tuple("id", "int"), tuple("a;b", "integer"));
  }

  @Test
  void aPythonModelKeepsItsRefsAndIsNotCounted() {
    Shop shop =
        new Shop(
            "models/a.sql",
            "select 1",
            "models/p.py",
            "def model(dbt, session):\n  dbt.config(alias='py')\n  # dbt.ref('gone')\n  return dbt.ref(\"a\")\n");
    assertThat(shop.dependencies("p")).containsExactly("model:shop.a");
    assertThat(shop.definition("p").counted()).isFalse();
    assertThat(shop.definition("p").relation()).hasToString("db.main.py");
    assertThat(Shop.places(shop.read().problems())).containsExactly("python_model models/p.py:1");
  }

  @Test
  void descriptionsOwnersAndExposures() {
    Shop shop =
        new Shop(
            "models/a.sql",
            "select 1",
            "models/d.md",
            "{% docs a %}\nIt's the {{ 1 + 1 }}nd.\n{% enddocs %}",
            "models/p.yml",
            """
        groups: [{name: money, owner: {name: Finance, email: finance@example.com}}]
        models: [{name: a, description: "{{ doc('a') }}", config: {group: money}}]
        exposures:
        - {name: board, type: dashboard, owner: {name: Sales}, depends_on: ["ref('a')"]}
        """);
    assertThat(shop.definition("a").node().description()).isEqualTo("It's the 2nd.");
    assertThat(shop.definition("a").node().owners())
        .containsExactly(new Owner("Finance", "finance@example.com", "dbt group money"));
    assertThat(shop.read().edges())
        .extracting(Edge::from, Edge::to, edge -> edge.evidence().location().line())
        .containsExactly(tuple("model:shop.a", "exposure:shop.board", 4));
  }

  @Test
  void projectsShareARepositoryAndALocalPackageIsReadOnce() {
    Shop shop =
        new Shop(
            "packages.yml",
            "packages: [{local: lib}]",
            "lib/dbt_project.yml",
            "name: lib",
            "lib/models/base.sql",
            "select 1",
            "models/a.sql",
            "select * from {{ ref('base') }}",
            "other/dbt_project.yml",
            "name: other",
            "other/models/a.sql",
            "select * from {{ ref('shop', 'a') }}");
    assertThat(shop.read().definitions())
        .filteredOn(Definition::counted)
        .extracting(Definition::id)
        .containsExactlyInAnyOrder("model:shop.a", "model:lib.base", "model:other.a");
    assertThat(shop.dependencies("model:other.a")).containsExactly("model:shop.a");
  }

  @Test
  void aDraftIsRenderedInItsModelsPlace() {
    Shop shop = new Shop("models/a.sql", "select 1", "models/b.sql", "select 2");
    Definition draft =
        shop.open().draft("models/b.sql", "select * from {{ ref('a') }}, {{ this }}").orElseThrow();
    assertThat(draft.id()).isEqualTo("model:shop.b");
    assertThat(draft.body().render(shop::upstream).queries().getFirst().sql())
        .isEqualTo("select * from db.main.a, db.main.b");
  }

  @Test
  void theHomeFoldersProfileIsFound(@TempDir Path home) throws IOException {
    Files.writeString(
        Files.createDirectory(home.resolve(".dbt")).resolve("profiles.yml"),
        "shop:\n  outputs:\n    dev: {type: bigquery, project: p-1, dataset: d}\n");
    Shop shop = new Shop();
    shop.files.remove("profiles.yml");
    shop.environment.put("HOME", home.toString());
    assertThat(shop.expand("{{ this }}")).isEqualTo("`p-1`.`d`.`probe`");
  }

  @Test
  void anUnquotedDateInVarsIsADate() {
    Shop shop =
        new Shop()
            .settings("vars: {day: 2024-01-31, text: '2024-01-31', at: 2024-1-2 3:04:05.6 -1:30}");
    assertThat(
            shop.expand(
                "{{ (var('day') + modules.datetime.timedelta(1)).strftime('%Y%m') }} {{ var('day') }}"
                    + " {{ var('text')[:4] }} {{ var('at') }} {{ fromyaml('a: 2020-02-03').a.month }}"))
        .isEqualTo("202402 2024-01-31 2024 2024-01-02 03:04:05.600000-01:30 2");
  }

  @Test
  void whatOurJinjaLacksIsNotBlamedOnTheTemplate() {
    Shop shop =
        new Shop(
            "macros/m.sql",
            "{% macro link(x) %}{{ x | urlize }}{% endmacro %}",
            "models/ours.sql",
            "select '{{ link('a') }}'",
            "models/theirs.sql",
            "select '{{ 'a' | urlise }}'");
    assertThat(Shop.places(shop.render("ours").problems()))
        .containsExactly("unsupported_jinja models/ours.sql:1");
    assertThat(Shop.places(shop.render("theirs").problems()))
        .containsExactly("template_error models/theirs.sql:1");
  }

  @Test
  void aVersionsConfigMergesWithTheModels() {
    Shop shop =
        new Shop(
            "models/dim_v1.sql",
            "select 1",
            "models/p.yml",
            """
        models:
        - name: dim
          config: {tags: [core], meta: {owner: Ann, tier: 1}}
          versions: [{v: 1, config: {tags: [old], meta: {tier: 2}}}]
        """);
    assertThat(shop.definition("dim.v1").node().attributes())
        .contains(
            new Node.Attribute("tags", "old, core"),
            new Node.Attribute("meta.owner", "Ann"),
            new Node.Attribute("meta.tier", "2"));
  }

  @Test
  void aPythonModelsConfigIsReadHoweverItIsLaidOut() {
    Shop shop =
        new Shop(
            "models/p.py",
            """
        def model(dbt, session):
            \"""Not dbt.config(alias="no")
            \"""
            dbt.config(  # it's (large)
                materialized="incremental",
                unique_key=("a", "b")
                , tags=[r"x\\d", '''say "y"'''],
            ); return session.table("t")
        """);
    Definition model = shop.definition("p");
    assertThat(model.relation()).hasToString("db.main.p");
    assertThat(model.node().attributes())
        .contains(
            new Node.Attribute("materialized", "incremental"),
            new Node.Attribute("unique_key", "a, b"),
            new Node.Attribute("tags", "x\\d, say \"y\""));
  }

  @Test
  void theEnginesProfilesFolderWinsOverTheOlderVariable() {
    String profile = "shop: {outputs: {prod: {type: snowflake, database: db, schema: %s}}}";
    Shop shop =
        new Shop(
            "new/profiles.yml",
            profile.formatted("engine"),
            "old/profiles.yml",
            profile.formatted("older"));
    shop.environment.put("DBT_PROFILES_DIR", "old");
    assertThat(shop.expand("{{ this }}")).isEqualTo("db.older.probe");
    shop.environment.put("DBT_ENGINE_PROFILES_DIR", "new");
    assertThat(shop.expand("{{ this }}")).isEqualTo("db.engine.probe");
  }

  @Test
  void aProjectWithNoNameIsReported() {
    Shop shop = new Shop().with("dbt_project.yml", "profile: shop\n");
    assertThat(Shop.places(shop.read().problems()))
        .containsExactly("broken_yaml dbt_project.yml:1");
  }
}
