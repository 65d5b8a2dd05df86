package grainline.tools.linking;

import static org.assertj.core.api.Assertions.assertThat;

import grainline.tools.Company;
import grainline.workspace.impact.Impact;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OtherBiTest {
  private static final String WORKBOOK =
      """
      <?xml version='1.0' encoding='utf-8' ?>
      <workbook xmlns:user='urn:user'><datasources><datasource caption='Sales' name='federated.1'>
        <connection class='federated'>
          <named-connections><named-connection name='pg'><connection class='postgres' dbname='shop' password='s3cret'/></named-connection></named-connections>
          <relation type='join'>
            <clause><expression op='='><expression op='[orders].[customer_id]'/><expression op='[customers].[id]'/></expression></clause>
            <relation connection='pg' name='orders' table='[main].[orders]' type='table'/>
            <relation connection='pg' name='customers' type='text'>select id, region from main.customers where id &gt;&gt; 0</relation>
          </relation>
          <cols><map key='[Area]' value='[customers].[region]'/><map key='[status]' value='[orders].[status]'/></cols>
          <metadata-records><metadata-record class='column'><remote-name>total</remote-name><local-name>[Total]</local-name><parent-name>[orders]</parent-name></metadata-record></metadata-records>
        </connection>
        <column caption='Revenue' name='[Calculation_1]' role='measure'><calculation class='tableau' formula='SUM([Total]) // not [status]'/></column>
      </datasource></datasources>
      <worksheets><worksheet name='Map'><datasource-dependencies datasource='federated.1'><column name='[Area]'/><column name='[Calculation_1]'/></datasource-dependencies></worksheet></worksheets>
      <dashboards><dashboard name='Overview'><zones><zone><zone name='Map'/></zone></zones></dashboard></dashboards></workbook>
      """;

  @TempDir Path folder;
  private Company company;

  @BeforeEach
  void write() {
    company = new Company(folder.resolve("shop"));
  }

  private void zip(String path, String entry, String text) throws IOException {
    try (ZipOutputStream out =
        new ZipOutputStream(Files.newOutputStream(folder.resolve("shop").resolve(path)))) {
      out.putNextEntry(new ZipEntry(entry));
      out.write(text.getBytes(StandardCharsets.UTF_8));
    }
  }

  @Test
  void tableau() {
    String quotes = "<note>" + "&quot;".repeat(100_001) + "</note></workbook>";
    company.write("sales.twb", WORKBOOK.replace("</workbook>", quotes));
    assertThat(company.problems()).isEmpty();
    assertThat(company.reached("orders.total"))
        .containsExactlyInAnyOrder("monthly", "Sales.Total", "Sales.Revenue", "Map", "Overview");
    assertThat(company.reached("orders.status")).containsExactly("Sales.status");
    assertThat(company.reached("customers.region")).contains("Sales.Area", "Overview");
    assertThat(company.reached("orders.customer_id")).contains("Overview");
  }

  private void tableau(String connection, String relation, String... records) {
    StringBuilder columns = new StringBuilder();
    for (String record : records) {
      columns.append(
          "<metadata-record class='column'><remote-name>%2$s</remote-name><local-name>[%2$s]</local-name><parent-name>[%1$s]</parent-name></metadata-record>"
              .formatted((Object[]) record.split("\\.", -1)));
    }
    company.write(
        "t.tds",
        "<datasource><connection class='federated'><named-connections><named-connection name='c'><connection %s/></named-connection></named-connections>%s<metadata-records>%s</metadata-records></connection></datasource>"
            .formatted(connection, relation, columns));
  }

  @Test
  void tableauPivotsUnionsAndMergedFields() {
    String orders = "<relation connection='c' name='orders' table='[main].[orders]' type='table'/>";
    tableau(
        "class='postgres'",
        """
        <relation name='Pivot' type='pivot'>
          <tag name='Pivot Field Names'><value name='[id]'/><value name='[total]'/></tag>
          <groups><group name='Pivot Field Values'><field name='[orders].[id]'/><field name='[orders].[total]'/></group></groups>
          %s</relation>
        """
            .formatted(orders),
        "Pivot.Pivot Field Names",
        "Pivot.Pivot Field Values",
        "orders.status");
    assertThat(company.problems()).isEmpty();
    assertThat(company.reached("orders.id")).containsExactly("t.Pivot Field Values");
    assertThat(company.reached("orders.status")).containsExactly("t.status");
    tableau(
        "class='postgres'",
        """
        <relation type='project'>
          <bindings><binding name='[Project].[Label]' expression='IFNULL([Union].[status], [Union].[region])'/></bindings>
          <relation name='Union' type='union'>%s<relation connection='c' name='customers' table='[main].[customers]' type='table'/></relation>
        </relation>
        """
            .formatted(orders),
        "Project.Label",
        "Union.id",
        "Union.Table Name");
    assertThat(company.problems()).isEmpty();
    assertThat(company.reached("customers.id")).containsExactly("t.id");
    assertThat(company.reached("customers.region")).containsExactly("t.Label");
  }

  @Test
  void tableauFollowsInitialSqlOrSaysThatItCannot() {
    tableau(
        "class='postgres' one-time-sql='set application_name = [TableauServerUser]; create temp table a as select status from main.orders;"
            + " create temp table b (state) as select * from a; create temp table c as select region from main.customers'",
        "<relation connection='c' name='q' type='text'>select state from b;</relation>",
        "q.state");
    assertThat(company.problems()).isEmpty();
    assertThat(company.reached("orders.status")).containsExactly("t SQL", "t.state");
    tableau(
        "class='sqlserver' one-time-sql='select [status] into #paid from [main].[orders]'",
        "<relation connection='c' name='paid' table='[#paid]' type='table'/>",
        "paid.status");
    assertThat(company.problems()).isEmpty();
    assertThat(company.reached("orders.status")).contains("t.status");
    for (String relation :
        List.of(
            "table='[main].[customers]' type='table'", "stored-proc='[p]' type='stored-proc'")) {
      tableau(
          "class='postgres' one-time-sql='call fill()'",
          "<relation connection='c' name='r' " + relation + "/>");
      assertThat(company.impact("orders.status").notes())
          .singleElement()
          .asString()
          .contains("may hide more");
    }
  }

  @Test
  void anArchiveIsReadInMemoryAndXmlFetchesNothing() throws IOException {
    zip("packed.twbx", "../out.twb", WORKBOOK);
    Files.writeString(folder.resolve("private.txt"), "hidden");
    company
        .write(
            "entity.twb",
            "<!DOCTYPE workbook [<!ENTITY x SYSTEM '"
                + folder.resolve("private.txt").toUri()
                + "'>]><workbook>&x;</workbook>")
        .write("empty.tdsx", "");
    assertThat(company.reached("orders.total")).contains("Overview");
    assertThat(folder.resolve("out.twb")).doesNotExist();
    assertThat(company.problems())
        .hasSize(2)
        .allMatch(problem -> problem.startsWith("unreadable") && !problem.contains("hidden"));
  }

  @Test
  void powerBi() {
    String model = "bi/Shop.SemanticModel/definition/";
    company
        .write(
            model + "expressions.tmdl", "expression Area = \"main\" meta [IsParameterQuery=true]\n")
        .write(
            model + "tables/Sales.tmdl",
            """
            table Sales
            \t/// What was paid.
            \tmeasure 'Paid Amount' =
            \t\t\tCALCULATE([Gross],
            \t\t\t  Sales[State] = "paid")
            \t\tformatString: 0
            \tmeasure Gross = SUM('Sales'[Amount])
            \tcolumn Amount
            \t\tsourceColumn: total
            \tcolumn State
            \tcolumn customer_id
            \tpartition Sales = m
            \t\tsource =
            \t\t\t\tlet Source = PostgreSQL.Database("db", "shop"), T = Source{[Schema=Area,Item="orders"]}[Data],
            \t\t\t\t  R = Table.RenameColumns(T, {{"status", "State"}}) in R
            """)
        .write(
            model + "tables/Months.tmdl",
            """
            table Months
            \tcolumn customer_id
            \tpartition Months = m
            \t\tsource = Snowflake.Databases("a", "b"){[Name="shop",Kind="Database"]}[Data]{[Name="main",Kind="Schema"]}[Data]{[Name="MONTHLY",Kind="Table"]}[Data]
            """)
        .write(
            model + "relationships.tmdl",
            "relationship 1\n\tfromColumn: Sales.customer_id\n\ttoColumn: Months.customer_id\n")
        .json(
            "bi/Board.Report/definition.pbir",
            "{`datasetReference`: {`byPath`: {`path`: `../Shop.SemanticModel`}}}")
        .json("bi/Board.Report/definition/pages/p/page.json", "{`displayName`: `Home`}")
        .json(
            "bi/Board.Report/definition/pages/p/visuals/v/visual.json",
            "{`name`: `v`, `visual`: {`visualType`: `card`, `query`: {`field`: {`Measure`: {`Expression`: {`SourceRef`: {`Entity`: `Sales`}}, `Property`: `Paid Amount`}}}}}");
    assertThat(company.reached("orders.status"))
        .containsExactly("Sales.State", "Sales.Paid Amount", "Home: card", "Board");
    company
        .json(
            "bi/Board.Report/definition.pbir",
            "{`datasetReference`: {`byConnection`: {`connectionString`: `Data Source=powerbi://example;initial catalog=Shop;access mode=readonly`}}}")
        .write(
            "bi/Shop.SemanticModel/TMDLScripts/Script 1.tmdl",
            "createOrReplace\n\ttable Sales\n\t\tmeasure Gross = 1\n");
    assertThat(company.reached("orders.status")).contains("Board");
    assertThat(company.node("Sales.Gross").attribute("sql")).isEqualTo("sum(total)");
    assertThat(company.node("Sales.Paid Amount").description()).isEqualTo("What was paid.");
    assertThat(company.problems())
        .singleElement()
        .asString()
        .startsWith(
            "contradicted_grain: is declared many_to_one, but a row of orders can match several of monthly");
    company.edit(model + "tables/Sales.tmdl", "in R", ", G = Table.Transpose(R) in G");
    assertThat(company.impact("orders.ordered_at").unknown())
        .extracting(Impact.Unknown::name)
        .contains("Board");
  }

  @Test
  void superset() throws IOException {
    zip(
        "dataset_export_1.zip",
        "export/datasets/db/orders.yaml",
        """
        table_name: orders
        schema: main
        uuid: d1
        columns: [{column_name: status}, {column_name: ordered_at}]
        metrics: [{metric_name: revenue, expression: SUM(total)}]
        """);
    company
        .write(
            "superset/charts/a.yaml",
            """
            slice_name: Trend
            uuid: c1
            dataset_uuid: d1
            params: {metrics: [revenue], x_axis_title: status, adhoc_filters: [{expressionType: SQL, clause: WHERE, sqlExpression: customer_id > 0}]}
            """)
        .write(
            "superset/dashboards/a.yaml",
            "dashboard_title: Weekly\nuuid: w\nposition: {CHART-1: {type: CHART, meta: {uuid: c1}}}");
    assertThat(company.problems()).isEmpty();
    assertThat(company.reached("orders.total")).contains("orders.revenue", "Trend", "Weekly");
    assertThat(company.reached("orders.customer_id")).contains("Weekly");
    assertThat(company.reached("orders.status")).containsExactly("orders.status");
  }

  @Test
  void metabaseFollowsSegmentsMeasuresSnippetsAndNestedQueries() {
    String card = "name: %1$s\nentity_id: %1$s\ndataset_query: %2$s\n";
    company
        .write(
            "mb/collections/main/a.yaml",
            card.formatted(
                "Paid",
                "{stages: [{source-table: [Shop, main, orders], aggregation: [[measure, {}, m]], filters: [[segment, {}, s]]}]}"))
        .write(
            "mb/collections/main/b.yaml",
            card.formatted(
                "Areas",
                "{stages: [{native: 'select count(*) from {{t}} where {{snippet: North}}', template-tags: {t: {table-id: [Shop, main, customers]}}}]}"))
        .write(
            "mb/collections/snippets/north.yaml",
            "name: North\ncontent: region = 'n'\nserdes/meta: [{model: NativeQuerySnippet}]")
        .write(
            "mb/databases/shop/segments/s.yaml",
            "entity_id: s\ndefinition: {filter: [=, [field, [Shop, main, orders, status], null], paid]}\nserdes/meta: [{model: Segment}]");
    assertThat(company.problems()).singleElement().asString().contains("uses the measure m");
    company.write(
        "mb/databases/shop/measures/m.yaml",
        "entity_id: m\ndefinition: {query: {aggregation: [[sum, [field, [Shop, main, orders, total], null]]]}}\nserdes/meta: [{model: Measure}]");
    assertThat(company.problems()).isEmpty();
    assertThat(company.reached("orders.status")).containsExactly("Paid");
    assertThat(company.reached("orders.total")).contains("Paid");
    assertThat(company.reached("customers.region")).contains("Areas");
    company.write(
        "mb/collections/main/c.yaml",
        card.formatted(
            "Nested",
            "{query: {source-query: {source-table: [Shop, main, orders]}, breakout: [[field, status, {}]]}}"));
    assertThat(company.reached("orders.status")).contains("Nested");
  }

  @Test
  void metabase() {
    company
        .json(
            "mb/card.json",
            "{`id`: 1, `name`: `Total`, `dataset_query`: {`stages`: [{`source-table`: 7, `aggregation`: [[`sum`, {}, [`field`, {}, 9]]]}]}}")
        .write(
            "mb/collections/a/cards/areas.yaml",
            """
            name: Areas
            entity_id: abc
            creator_id: ops@example.com
            dataset_query: {type: native, native: {query: "select region from main.customers where true [[and id = {{id}}]]"}}
            serdes/meta: [{id: abc, model: Card}]
            """)
        .write(
            "mb/collections/a/cards/states.yaml",
            """
            name: States
            entity_id: def
            dataset_query: {query: {source-table: [Shop, main, orders], breakout: [[field, [Shop, main, orders, status], null]]}}
            serdes/meta: [{id: def, model: Card}]
            """)
        .write(
            "mb/collections/a/dashboards/ops.yaml",
            "name: Ops\nentity_id: x\ndashcards: [{card_id: abc}, {card_id: null}]\nserdes/meta: [{id: x, model: Dashboard}]");
    assertThat(company.problems())
        .hasSize(2)
        .allMatch(problem -> problem.endsWith("that only a number names"));
    company.json(
        "mb/metadata.json",
        "{`initial_sync_status`: `complete`, `tables`: [{`id`: 7, `db_id`: 1, `schema`: `main`, `name`: `orders`, `fields`: [{`id`: 9, `name`: `total`}]}]}");
    assertThat(company.problems()).isEmpty();
    assertThat(company.reached("orders.total")).containsExactly("Total", "monthly");
    assertThat(company.reached("orders.status")).containsExactly("States");
    assertThat(company.reached("customers.id")).contains("Areas", "Ops");
  }
}
