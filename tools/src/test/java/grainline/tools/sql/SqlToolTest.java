package grainline.tools.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import grainline.compiler.Progress;
import grainline.core.Diagnostic;
import grainline.tools.frame.Requests;
import grainline.workspace.Caller;
import grainline.workspace.Context;
import grainline.workspace.lookup.DiagnosticView;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.StringReader;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SqlToolTest {
  private static final String FAN_OUT =
      "select sum(total) as t from {{ ref('orders') }} join {{ ref('items') }} using (id)";

  @TempDir Path root;

  @BeforeEach
  void project() throws IOException {
    Files.createDirectories(root.resolve("models"));
    Files.writeString(root.resolve("dbt_project.yml"), "name: shop\n");
    Files.writeString(
        root.resolve("models/orders.sql"),
        "select id, max(total) as total from raw_orders group by 1");
    Files.writeString(
        root.resolve("models/items.sql"), "select distinct parent as id, line from raw_items");
    Files.writeString(root.resolve("models/report.sql"), "\n" + FAN_OUT);
  }

  @Test
  void withNoProjectTheWorkspacesDialectIsUsed() throws IOException {
    Files.delete(root.resolve("dbt_project.yml"));
    Files.writeString(root.resolve("grainline.yml"), "dialect: redshift\n");
    assertThatThrownBy(() -> run(Map.of("sql", "select (1"))).hasMessageContaining("redshift");
  }

  private SqlTool.Result run(Map<String, ?> options) {
    try (Context context = new Context(root, name -> null, Progress.SILENT)) {
      return new SqlTool()
          .run(Requests.bind(SqlTool.Request.class, options, Caller.PERSON), context);
    }
  }

  @Test
  void checksAModelByNameOrPathAndUnsavedText() {
    for (Map<String, String> options :
        List.of(
            Map.of("file", "report"),
            Map.of("file", "models/report.sql"),
            Map.of("sql", "\n" + FAN_OUT),
            Map.of("sql", "\nselect sum(total) t from orders join items using (id)"))) {
      SqlTool.Result result = run(options);
      assertThat(result.findings())
          .extracting(each -> each.kind().label(), Diagnostic::line)
          .containsExactly(tuple("fan_out", 2));
      assertThat(result.columns().getFirst().sources()).containsExactly("orders.total");
    }
  }

  @Test
  void aTableThatNothingDefinesIsNotCalledClean() {
    assertThat(run(Map.of("sql", "select * from ordrs")).unknown())
        .singleElement()
        .extracting(DiagnosticView::message)
        .asString()
        .contains("did you mean orders");
  }

  @Test
  void aRefToNothingIsAnErrorUnlessAPackageIsMissing() throws IOException {
    Map<String, String> typo = Map.of("sql", "select * from {{ ref('ordrs') }}");
    assertThat(run(typo).findings())
        .extracting(each -> each.kind().label())
        .containsExactly("broken_reference");
    Files.writeString(
        root.resolve("packages.yml"), "packages: [{package: acme/more, version: 1.0.0}]");
    assertThat(run(typo).findings()).isEmpty();
    assertThat(run(typo).unknown()).isNotEmpty();
  }

  @Test
  void aCommentSilencesARule() {
    assertThat(run(Map.of("sql", "-- grainline: ignore fan_out\n" + FAN_OUT)).findings()).isEmpty();
    assertThat(run(Map.of("sql", "-- grainline: ignore absent_value\n" + FAN_OUT)).findings())
        .hasSize(1);
  }

  @Test
  void aBaselineExcusesOldFindingsOnly() throws IOException {
    assertThat(run(Map.of("all", true)).failed()).isTrue();
    assertThat(run(Map.of("select", "+orders")).failed()).isFalse();
    run(Map.of("all", true, "update_baseline", true));
    Files.writeString(root.resolve("models/report.sql"), "\n\n\n" + FAN_OUT);
    Files.writeString(root.resolve("models/another.sql"), FAN_OUT);
    SqlTool.Result result = run(Map.of("select", "orders+"));
    assertThat(result.findings()).extracting(Diagnostic::name).containsExactly("another");
    assertThat(result.accepted()).isEqualTo(1);
  }

  @Test
  void aBadLineGetsAnErrorAndTheRestGoOn() throws IOException {
    String lines =
        """
        not json
        {"id": 1, "dialect": "cobol", "sql": "select 1"}
        {"id": "b", "sql": "select from from"}
        {"id": "c", "dialect": "snowflake", "sql": "select a from T", "tables": {"DB.S.t": ["A"]}, "default_database": "db", "default_schema": "s"}
        """;
    StringWriter out = new StringWriter();
    SqlLines.run(new BufferedReader(new StringReader(lines)), out);
    List<String> answers = out.toString().lines().toList();
    assertThat(answers.subList(0, 3)).allMatch(answer -> answer.contains("\"error\""));
    assertThat(answers.getLast())
        .contains("\"id\":\"c\"", "\"sources\":[\"db.s.t.a\"]")
        .doesNotContain("error");
  }
}
