package grainline.tools.linking;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import grainline.compiler.Progress;
import grainline.core.Owner;
import grainline.core.UsageException;
import grainline.tools.Company;
import grainline.tools.check.CheckTool;
import grainline.tools.frame.Requests;
import grainline.tools.impact.ImpactTool;
import grainline.tools.index.IndexTool;
import grainline.workspace.Caller;
import grainline.workspace.Context;
import grainline.workspace.impact.Impact;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WorkspaceTest {
  @TempDir Path folder;
  private Company company;

  @BeforeEach
  void write() {
    company = new Company(folder.resolve("dbt"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "orders",
        "\"SHOP\".\"MAIN\".\"ORDERS\"",
        "`shop.main.orders`",
        "[main].[orders]",
        "shop:main.orders",
        "prod.main.orders",
        "model.shop.orders",
        "urn:li:dataset:(urn:li:dataPlatform:duckdb,shop.main.orders,PROD)"
      })
  void aTableHasOneIdentityHoweverItIsSpelled(String spelling) {
    company.write("a.view.lkml", "view: v { sql_table_name: " + spelling + " ;; }");
    assertThat(company.problems()).isEmpty();
    assertThat(company.reached("orders")).contains("v");
  }

  @Test
  void overridesSayWhatANameMeans() {
    company
        .write(
            "a.view.lkml",
            """
        view: a { sql_table_name: legacy.sales ;; dimension: total {} }
        view: b { derived_table: { sql: select region from share.copy.customers ;; } }
        view: c { sql_table_name: elsewhere.monthly ;; }
        """)
        .write("models/old.sql", "select total from legacy.sales");
    assertThat(company.problems())
        .hasSize(3)
        .anyMatch(
            problem ->
                problem.endsWith("taken to be the model that is built as shop.main.monthly"));
    company.write(
        "grainline.yml",
        "tables: {legacy.sales: orders, share.copy.*: main.*, elsewhere.monthly: monthly, x.y: nothing}");
    assertThat(company.problems())
        .containsExactly(
            "unresolved_reference: x.y is said to be nothing, which is no known table");
    assertThat(company.reached("orders.total")).contains("a.total", "old");
    assertThat(company.reached("customers.region")).containsExactly("b");
  }

  @Test
  void aTeamDeclaresWhatNoParserSeesAndImpactSaysWhoSignsOff() {
    company
        .write("CODEOWNERS", "models/monthly.sql finance@example.com")
        .write(
            "grainline.yml",
            """
            systems:
              - {name: Till, owner: Stores, feeds: raw.orders}
              - {name: Mailer, owner: {name: Growth, slack: '#growth'}, reads: [customers.region]}
            concepts:
              Spend: {about: monthly.spent, synonyms: [outlay]}
            edges:
              - {from: orders.status, to: customers.region}
              - {from: orders, to: nowhere}
              - {form: orders}
            owners:
              - {name: Finance, email: finance@example.com, owns: [orders, outlay]}
            tables: [{legacy.sales: orders}]
            """);
    assertThat(company.reached("Till")).contains("monthly", "Spend");
    assertThat(company.reached("orders.status")).containsExactly("customers", "Mailer");
    assertThat(company.reached("customers.id")).isEmpty();
    assertThat(company.problems())
        .containsExactlyInAnyOrder(
            "unresolved_reference: nothing is called nowhere",
            "bad_configuration: tables is no mapping, and is left out",
            "bad_configuration: this entry of edges is not understood");
    assertThat(company.impact("raw.orders.cents").owners())
        .containsExactly(
            new Impact.Share(
                "Finance",
                "finance@example.com",
                3,
                List.of("grainline.yml", "CODEOWNERS"),
                List.of("Spend", "orders", "monthly")));
  }

  @Test
  void metaNamesOwnersInAnyForm() {
    company.write(
        "models/meta.yml",
        "models: [{name: orders, meta: {owner: null, owners: [Sales, {name: Ops, email: ops@example.com}]}}]");
    assertThat(company.node("orders").owners())
        .containsExactly(
            new Owner("Sales", "", "dbt meta"), new Owner("Ops", "ops@example.com", "dbt meta"));
  }

  @Test
  void eachRootHasItsOwnRevisionAndOwners() {
    Looker.in(company, "../looker/")
        .write("grainline.yml", "roots: [{path: ../looker, owner: BI}]")
        .write("../looker/.github/CODEOWNERS", "/views/ @modelers")
        .write("CODEOWNERS", "* @dbt");
    Company.commit(folder.resolve("looker"), 10);
    String first = Company.commit(folder.resolve("dbt"), 20);
    assertThat(company.node("sales").owners())
        .containsExactly(new Owner("BI", "", "grainline.yml"));
    assertThat(company.node("orders.revenue").owners())
        .containsExactly(new Owner("@modelers", "", "CODEOWNERS"));
    assertThat(company.node("sales").location().file())
        .isEqualTo("../looker/sales.dashboard.lookml");
    assertThat(company.check().findings()).isEmpty();

    company.edit("../looker/views/orders.view.lkml", "${total}", "${id}");
    assertThat(company.check().affected()).extracting(CheckTool.Affected::name).contains("sales");
    Company.commit(folder.resolve("looker"), 30);
    assertThat(company.check().findings()).isEmpty();
    assertThat(company.shop.run(new CheckTool(), "base", "looker=HEAD~1").findings()).hasSize(1);

    Impact past = company.shop.run(new ImpactTool(), "name", "orders.total", "at", first);
    assertThat(past.affected()).extracting(Impact.Affected::name).contains("sales");
    assertThat(past.revision().head()).startsWith(first.substring(0, 8) + ", looker ");
    assertThat(company.reached("orders.total")).doesNotContain("sales");
    assertThatThrownBy(() -> company.shop.run(new ImpactTool(), "name", "orders", "at", "nope"))
        .isInstanceOf(UsageException.class)
        .hasMessageContaining("no revision nope");
  }

  @Test
  void aRootWithAUrlIsFetchedByIndexAloneAndSurvivesItsServer() throws IOException {
    Looker.in(company, "../bi/")
        .write(
            "grainline.yml",
            "roots: [{git: '" + folder.resolve("bi").toUri() + "', name: bi}, ../gone]");
    Company.commit(folder.resolve("bi"), 10);
    assertThat(company.problems())
        .hasSize(2)
        .allMatch(problem -> problem.startsWith("missing_root"));
    assertThat(company.impact("orders.total").notes())
        .anyMatch(note -> note.contains("may hide more"));
    assertThat(company.shop.run(new IndexTool()).notes()).isEmpty();
    assertThat(company.reached("orders.total")).contains("sales");
    Files.move(folder.resolve("bi"), folder.resolve("moved"));
    assertThat(company.shop.run(new IndexTool()).notes())
        .singleElement()
        .asString()
        .contains("bi could not be fetched", "those fetched at 2");
    assertThat(company.reached("orders.total")).contains("sales");
  }

  @Test
  void aDbtProjectMayBeTheOtherRoot() {
    Company looker =
        Looker.in(company, "../looker/")
            .write("../looker/grainline.yml", "roots: {warehouse: ../dbt}");
    try (Context context =
        new Context(folder.resolve("looker"), looker.shop.environment()::get, Progress.SILENT)) {
      Impact impact =
          new ImpactTool()
              .run(
                  Requests.bind(
                      ImpactTool.Request.class, Map.of("name", "raw.orders.cents"), Caller.PERSON),
                  context);
      assertThat(impact.affected())
          .extracting(Impact.Affected::file)
          .contains("../dbt/models/orders.sql", "sales.dashboard.lookml");
    }
  }
}
