package grainline.tools.linking;

import static org.assertj.core.api.Assertions.assertThat;

import grainline.io.json.Json;
import grainline.tools.Company;
import grainline.workspace.impact.Impact;
import java.nio.file.Path;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Queries in the forms that Power BI Desktop writes. */
class PowerQueryTest {
  private static final String MODEL = "bi/Shop.SemanticModel/definition/";

  @TempDir Path folder;
  private Company company;

  @BeforeEach
  void write() {
    company =
        new Company(folder)
            .write(
                MODEL + "expressions.tmdl",
                """
                expression Area = "main" meta [IsParameterQuery=true, Type="Text"]

                expression Fetch =
                \t\t(name as text, optional unused as nullable number) as table =>
                \t\t  PostgreSQL.Database("db", "shop"){[Schema=Area, Item=name]}[Data]

                expression Orders = Fetch("orders")

                expression 'All Customers' = Fetch("customers")
                """);
  }

  /** A table T with the column X, and a measure of it. */
  private void table(String query) {
    company.write(
        MODEL + "tables/T.tmdl",
        "table T\n\tmeasure Sum = SUM(T[X])\n\tcolumn X\n\t\tsourceColumn: x\n\tpartition T = m\n\t\tsource =\n"
            + query.indent(16));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Odbc.Query(\"dsn=shop\", \"with c as (select status from main.orders)#(cr,lf)select status x from c\")",
        "Odbc.Query(\"dsn=shop\", \"select [status] as [x] from [main].[orders]\")",
        "OleDb.Query(\"provider=MSOLEDBSQL;data source=db\", \"select top (5) [status] x from main.orders with (nolock)\")",
        "Sql.Database(\"db\", \"shop\", [Query=\"select replace([status], '\\', '[a]') x -- it's#(lf)from main.orders where dateadd(day, 1, ordered_at) > 0\"])",
        "Value.NativeQuery(GoogleBigQuery.Database(){[Name=\"shop\"]}[Data], \"select concat(status, \"\"!\"\") x from `main.orders` # all\", null, [EnableFolding=true])",
        "Value.NativeQuery(PostgreSQL.Database(\"db\", \"shop\"), \"select status x from \" & Area & \".orders\")",
        "Odbc.Query(\"dsn=shop\", Text.Combine({\"select status x\", \"from main.orders\"}, \" \"))",
        "Table.RenameColumns(AmazonRedshift.Database(\"db\", \"shop\"){[Name=\"main\"]}[Data]{[Name=\"orders\"]}[Data], {\"status\", \"x\"})",
        "let Orders = Orders, Unused = Fetch(\"customers\"), R = Table.DuplicateColumn(Orders, \"status\", \"x\") in R",
        "Table.AddColumn(Fetch(if Area = \"main\" then \"orders\" else \"other\"), \"x\", (row) => try Text.Upper(row[status]) otherwise null, type nullable text)",
        "Table.RenameColumns(Table.RenameColumns(Orders, {{\"status\", \"id\"}, {\"id\", \"status\"}}), {{\"id\", \"x\"}})",
        "Table.ExpandTableColumn(Table.NestedJoin(#\"All Customers\", {\"id\"}, Orders, {\"customer_id\"}, \"O\", JoinKind.LeftOuter), \"O\", {\"status\"}, {\"x\"})",
        "Table.RenameColumns(Table.Combine({Orders, Csv.Document(File.Contents(\"old.csv\")), #\"All Customers\"}), {{\"status\", \"x\"}})",
        "Table.Group(Orders, {\"customer_id\"}, {{\"x\", each List.Max([status]), type text}, {\"n\", each Table.RowCount(_), Int64.Type}})",
        "Table.SplitColumn(Orders[[status], [id]], \"status\", Splitter.SplitTextByDelimiter(\" \"), {\"x\", \"y\"})"
      })
  void aColumnIsFollowedToItsField(String query) {
    table(query);
    assertThat(company.problems()).isEmpty();
    assertThat(company.reached("orders.status")).contains("T.X", "T.Sum");
    assertThat(company.reached("customers.region")).isEmpty();
    assertThat(company.impact("orders.total").unknown()).isEmpty();
    assertThat(company.reached("orders.total")).containsExactly("monthly");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "PowerPlatform.Dataflows(null){[Id=\"Workspaces\"]}[Data]{[entity=\"orders\", version=\"\"]}[Data]",
        "Table.Combine({#\"All Customers\", AnalysisServices.Database(\"a\", \"b\")})",
        "Fetch(Date.ToText(DateTime.LocalNow()))",
        "Table.SelectRows(PostgreSQL.Database(\"db\", \"shop\"), each [Schema] = Area)",
        "Sql.Database(\"db\", \"shop\", [Query=\"exec report\"])",
        "Odbc.Query(\"dsn=shop\", Text.FromBinary(File.Contents(\"q.sql\")))",
        "Expression.Evaluate(\"Orders\", #shared)",
        "Missing",
        "let a = (",
        "let f = (n) => @f(n) + @f(n) in f(1)"
      })
  void aSourceThatIsNotUnderstoodMayHideReaders(String query) {
    table(query);
    assertThat(company.impact("orders.status").notes())
        .singleElement()
        .asString()
        .containsPattern("may hide more|which tables these read");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Table.UnpivotOtherColumns(Orders, {\"id\"}, \"name\", \"x\")",
        "Table.AddColumn(Orders, \"x\", each Record.FieldCount(_))",
        "Table.AddColumn(#\"All Customers\", \"x\", each List.Count(Table.ToRows(Orders)))",
        "Table.RemoveColumns(Orders, List.Skip(Table.ColumnNames(Orders)))",
        "Table.Distinct(Orders)"
      })
  void aStepThatIsNotUnderstoodMayUseAnyColumn(String query) {
    table(query);
    assertThat(company.impact("orders.status").unknown())
        .extracting(Impact.Unknown::name)
        .contains("T.X");
  }

  @Test
  void aStepFailsWithoutAColumnThatItNames() {
    String query =
        "Table.RenameColumns(Table.RemoveColumns(Orders, {\"status\"}%s), {{\"total\", \"x\"}})";
    table(query.formatted(""));
    assertThat(company.reached("orders.status")).containsExactly("T");
    Company.commit(folder, 0);
    company.edit("models/orders.sql", "status, ", "upper(status) as status, ");
    assertThat(Json.write(company.check())).doesNotContain("T.Sum", "broken_reference");
    company.edit("models/orders.sql", "upper(status) as status, ", "");
    assertThat(Json.write(company.check())).contains("broken_reference", "T.tmdl");
    assertThat(company.problems())
        .singleElement()
        .asString()
        .contains("orders has no column status");
    table(query.formatted(", MissingField.Ignore"));
    assertThat(company.problems()).isEmpty();
  }

  @Test
  void aMeasureHasSqlOnlyOverAColumnThatIsCopied() {
    table("Table.RenameColumns(Orders, {{\"total\", \"x\"}})");
    assertThat(company.node("T.Sum").attribute("sql")).isEqualTo("sum(total)");
    for (String query :
        List.of(
            "Table.AddColumn(Orders, \"x\", each [total] * 2)",
            "Table.TransformColumns(Table.RenameColumns(Orders, {\"total\", \"x\"}), {{\"x\", Number.Abs}})",
            "Table.ReplaceValue(Table.RenameColumns(Orders, {\"total\", \"x\"}), 0, 1, Replacer.ReplaceValue, {\"x\"})")) {
      table(query);
      assertThat(company.node("T.Sum").attribute("sql")).as(query).isEmpty();
      assertThat(company.reached("orders.total")).contains("T.Sum");
    }
  }

  @Test
  void aTableOfValuesDependsOnlyOnWhatItIsMadeFrom() {
    table(
        """
        let Days = List.Dates(List.Min(Orders[ordered_at]), 9, #duration(1, 0, 0, 0)) /* nine */,
          Listed = Table.FromList(Days, Splitter.SplitByNothing(), type table [x = date])
        in Table.FirstN(Listed, 5)
        """);
    assertThat(company.problems()).isEmpty();
    assertThat(company.reached("orders.ordered_at")).contains("T.X");
    assertThat(company.reached("orders.status")).isEmpty();
  }

  @Test
  void aQueryPastTheLimitsMayHideReaders() {
    IntFunction<String> chain =
        steps ->
            IntStream.range(0, steps)
                .mapToObj(n -> ", s%d = Table.Buffer(s%d)".formatted(n + 1, n))
                .collect(
                    Collectors.joining(
                        "",
                        "let s0 = Table.RenameColumns(Orders, {\"status\", \"x\"})",
                        " in s" + steps));
    table(chain.apply(280));
    assertThat(company.reached("orders.status")).contains("T.X");
    for (String query :
        List.of(chain.apply(5000), "(".repeat(5000), "Orders" + "[a]".repeat(50_000))) {
      table(query);
      assertThat(company.problems())
          .anyMatch(problem -> problem.startsWith("unresolved_reference"));
    }
  }

  @Test
  void everyPartitionAndARefreshPolicyAreRead() {
    String start = "table T\n\tcolumn id\n";
    company.write(
        MODEL + "tables/T.tmdl",
        start
            + "\tpartition a = m\n\t\tsource = Orders\n\tpartition b = m\n\t\tsource = #\"All Customers\"\n");
    assertThat(company.reached("orders.id")).containsExactly("T.id");
    assertThat(company.reached("customers.id")).containsExactly("T.id");
    company.write(
        MODEL + "tables/T.tmdl",
        start
            + "\trefreshPolicy\n\t\tpolicyType: basic\n\t\tsourceExpression = Orders\n\tpartition 2024 = policyRange\n");
    assertThat(company.reached("orders.id")).containsExactly("T.id");
  }
}
