package grainline.tools.warehouse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import grainline.workspace.Caller;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PersonalDataTest {
  @TempDir Path folder;

  private Shop members() {
    Shop shop = new Shop(folder);
    shop.file("models/crm.yml", source("", "", ""));
    shop.file("models/roll.sql", "select id, who from {{ source('crm', 'members') }}");
    shop.sql(
        "create table raw.members as from (values (1, 'Quorvath'), (2, 'Quorvath')) t (id, who)",
        "create table marts.roll as from raw.members");
    return shop;
  }

  private static String source(String onSource, String onTable, String onColumn) {
    return "sources: [{name: crm, schema: raw, %s tables: [{name: members, %s columns: [{%s name: who}]}]}]"
        .formatted(onSource, onTable, onColumn);
  }

  @ParameterizedTest
  @ValueSource(strings = {"column", "table", "source", "project", "list", "comment"})
  void markingErasesEveryStoreAtTheNextCommand(String way) throws IOException {
    Shop shop = members();
    shop.text("index", "warehouse", "shop.duckdb");
    shop.sql("update raw.members set who = 'Zelbrith'", "update marts.roll set who = 'Zelbrith'");
    shop.text("index");
    shop.file(".grainline/cache/answers/a.json", "{\"sql\": \"select 'Zelbrith'\"}");
    assertThat(shop.kept()).contains("Quorvath", "Zelbrith");

    switch (way) {
      case "column" -> shop.file("models/crm.yml", source("", "", "config: {tags: [pii]},"));
      case "table" -> shop.file("models/crm.yml", source("", "meta: {contains_pii: true},", ""));
      case "source" -> shop.file("models/crm.yml", source("tags: [personal],", "", ""));
      case "project" ->
          shop.file(
              "dbt_project.yml", "name: shop\nprofile: shop\nsources: {shop: {crm: {+tags: pii}}}");
      case "list" -> shop.file("grainline.yml", "warehouse: {personal: [members.who]}");
      default -> {
        shop.sql("comment on column raw.members.who is 'PII'");
        shop.text("index", "no_profile", true);
      }
    }

    assertThat(shop.text("describe", "name", "roll")).doesNotContain("Zelbrith");
    assertThat(shop.kept()).doesNotContain("Quorvath", "Zelbrith").contains("gold");
    assertThat(agent(shop, "select who from marts.roll")).doesNotContain("Zelbrith");
  }

  @Test
  void aTagOnAModelReachesTheProfilesOfAForgottenWarehouse() throws IOException {
    Shop shop = members();
    shop.sql("drop table raw.members");
    shop.text("index", "warehouse", "shop.duckdb");
    shop.text("index", "warehouse", "");
    assertThat(shop.kept()).contains("Quorvath");
    shop.file("models/roll.sql", "{{ config(tags=['pii']) }} select 1 as id, '' as who");
    shop.text("status");
    assertThat(shop.kept()).doesNotContain("Quorvath");
  }

  @Test
  void aDataFileWithAPersonalColumnKeepsNoCopyAndNoLinkToDocuments() throws IOException {
    Shop shop = new Shop(folder);
    shop.file("data/badges.csv", "badge,floor\nQV-7001,1\nQV-7002,2\n");
    shop.file("data/floors.csv", "floor,wing\n1,Eastwing\n");
    shop.file("docs/lost.md", "# Lost\nQV-7001 was found.\n");
    shop.text("index", "warehouse", "data");
    shop.file("docs/lost.md", "# Lost\nNothing.\n");
    shop.file("grainline.yml", "warehouse: {personal: [badge]}");

    assertThat(shop.text("query", "sql", "select badge from badges")).contains("QV-7001");
    shop.text("status");
    assertThat(shop.kept()).doesNotContain("QV-700");
    try (var files = Files.walk(folder.resolve(".grainline/cache/files"))) {
      assertThat(files.filter(file -> file.toString().endsWith(".parquet"))).hasSize(1);
    }
    assertThat(shop.text("query", "sql", "select badge from badges")).contains("QV-7002");
    assertThat(shop.kept()).doesNotContain("QV-700");
  }

  @Test
  void personalDataInsideOtherValuesIsMaskedForAgents() throws IOException {
    Shop shop = new Shop(folder);
    shop.sql(
        """
        create table raw.events as select 1 as id,
          'Write to vex@mail.example or call +1 555 010 9999 today' as note,
          '{"plan": "pro", "by": "vex@mail.example", "last_name": "Vexley"}'::json as doc,
          '{"plan": "pro", "lastName": "Vexley"}' as body,
          {'plan': 'pro', 'last_name': 'Vexley, Vexa', 'cc': ['vex@mail.example']} as who,
          map {'surname': 'Vexley'} as labels,
          ['vex@mail.example', 'none'] as copies
        """);
    shop.text("index", "warehouse", "shop.duckdb");
    assertThat(shop.kept()).doesNotContain("vex@", "Vexley", "010 9999");

    assertThat(agent(shop, "from raw.events"))
        .contains("Write to [masked] or call [masked] today", "\"plan\": \"pro\"", "none")
        .doesNotContainIgnoringCase("vex");
    for (String taken :
        new String[] {
          "who.last_name",
          "doc ->> 'last_name'",
          "body ->> '$.lastName'",
          "labels['surname']",
          "who::varchar",
          "to_json(who)",
          "upper(note)",
          "copies[1]",
          "who.*"
        }) {
      assertThat(agent(shop, "with e as (select " + taken + " from raw.events) select * from e"))
          .as(taken)
          .doesNotContainIgnoringCase("vex");
    }
    assertThat(agent(shop, "select doc ->> 'plan' as p, who.plan from raw.events"))
        .contains("pro  pro");
    assertThat(shop.text("query", "sql", "from raw.events")).contains("vex@mail.example");
  }

  @Test
  void textThatIsCutFromValuesWithPersonalDataInsideIsMasked() {
    Shop shop = new Shop(folder);
    shop.sql(
        """
        create table raw.events as select range as id,
          if(id = 2500, 'Mail vex@mail.example now', 'Note ' || id) as rare,
          if(id = 7, 'Call 555-010-9999', 'Note ' || id) as called,
          'Plain ' || id as plain,
          {'e': 'vex@mail.example', 'plan': 'pro'} as s,
          '{"phones": ["5550109999"], "plan": "pro"}'::json as doc
        from range(3000)
        """);
    shop.text("index", "warehouse", "shop.duckdb");
    String rest = " from raw.events where id in (7, 2500)";
    for (String cut :
        new String[] {
          "substr(rare, 1, 14)",
          "left(rare, 12)",
          "rare[1:12]",
          "string_split(rare, '@')",
          "max(replace(rare, '@', ' at ')) filter (id > 7)",
          "split_part(s.e, '@', 1)",
          "s.*, left(rare, 12)",
          "left(called, 16)",
          "doc",
          "doc ->> '$.phones[0]'",
          "right(doc::varchar, 30)"
        }) {
      assertThat(agent(shop, "with e as (select " + cut + rest + ") select * from e"))
          .as(cut)
          .contains("[masked]")
          .doesNotContain("Mail vex", " vex ", "\nvex", "0109", "010-9");
    }
    assertThat(agent(shop, "with e as (select left(rare, 12) a" + rest + ") select a::text from e"))
        .contains("[masked]")
        .doesNotContain("vex");
    assertThatThrownBy(() -> agent(shop, "select left(rare, 12)::int" + rest))
        .hasMessageContaining("withheld");
    assertThat(
            agent(
                shop,
                "select rare, length(rare) n, left(plain, 7) p, s.plan, doc ->> 'plan' d, if(rare like 'M%', 'yes', 'no') m"
                    + rest))
        .containsPattern("Mail \\[masked] now +25 +Plain 2 +pro +pro +yes");
  }

  @Test
  void searchMasksTheLinesOfSeeds() {
    Shop shop = new Shop(folder);
    shop.file("load.py", "def load(): pass\n");
    shop.file(
        "seeds/staff.csv",
        "desk,holder,last_name,note\nD-77,\"Orla\nD-77 Quill\",Vexley,ask vex@mail.example\n");
    shop.file("seeds/staff.yml", "seeds: [{name: staff, columns: [{name: holder, tags: [pii]}]}]");
    assertThat(shop.run(Caller.AGENT, "search", "query", "D-77", "type", "line").text(false))
        .contains("D-77,[masked],[masked],ask [masked]")
        .doesNotContain("Orla", "Quill", "Vexley", "vex@");
  }

  private static String agent(Shop shop, String sql) {
    return shop.run(Caller.AGENT, "query", "sql", sql).text(false);
  }
}
