package grainline.tools.findings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import grainline.compiler.Progress;
import grainline.core.UsageException;
import grainline.tools.describe.DescribeTool;
import grainline.tools.frame.Requests;
import grainline.tools.frame.Tool;
import grainline.tools.impact.ImpactTool;
import grainline.workspace.Caller;
import grainline.workspace.Context;
import grainline.workspace.findings.Earlier;
import grainline.workspace.findings.SavedFinding;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FindingsToolTest {
  private static final String ORDERS =
      "select id, status, total from {{ source('raw', 'orders') }} where status <> 'void'";
  @TempDir Path root;

  @BeforeEach
  void project() throws IOException {
    Files.createDirectories(root.resolve("models"));
    Files.writeString(root.resolve("dbt_project.yml"), "name: shop\n");
    Files.writeString(
        root.resolve("models/all.yml"),
        """
        sources: [{name: raw, tables: [{name: orders}]}]
        exposures: [{name: board, type: dashboard, owner: {name: Finance}, depends_on: ["ref('revenue')"]}]
        """);
    write("orders", ORDERS);
    write(
        "revenue",
        "select status, sum(total) as revenue, count(*) as n from {{ ref('orders') }} group by 1");
  }

  private void write(String model, String sql) throws IOException {
    Files.writeString(root.resolve("models/" + model + ".sql"), sql);
  }

  private <Q extends Record, R extends Record> R run(Tool<Q, R> tool, Map<String, ?> options) {
    try (Context context = new Context(root, name -> null, Progress.SILENT)) {
      return tool.run(Requests.bind(tool.requestType(), options, Caller.PERSON), context);
    }
  }

  @Test
  void anIdThatAnotherSubjectHasIsRefusedAndNothingIsLost() {
    add("orders", "voids", "Voids are left out", "Seen in March.");
    assertThatThrownBy(() -> add("revenue", "voids", "Another", "Other text."))
        .hasMessageContaining("is about model:shop.orders");
    assertThat(run(new FindingsTool(), Map.of()).findings())
        .singleElement()
        .extracting(SavedFinding::title)
        .isEqualTo("Voids are left out");
  }

  private SavedFinding add(String name, String id, String title, String body) {
    return run(
            new FindingsTool(),
            Map.of("action", "add", "name", name, "id", id, "title", title, "body", body))
        .findings()
        .getFirst();
  }

  private List<SavedFinding> list() {
    return run(new FindingsTool(), Map.of("action", "list", "limit", 0)).findings();
  }

  private List<String> stale() {
    return list().stream().filter(SavedFinding::stale).map(SavedFinding::id).sorted().toList();
  }

  @Test
  void oneOnASectionGoesStaleWhenThatSectionSaysSomethingElse() throws IOException {
    Path policy = root.resolve("policy.md");
    Files.writeString(policy, "# Policy\n## Refunds\nThey are netted.\n## Tax\nIncluded.\n");
    add("doc:/policy.md#refunds", "section", "Not what the model does", "");
    add("policy.md", "whole", "Out of date", "");
    assertThat(run(new DescribeTool(), Map.of("name", "doc:/policy.md")).earlierFindings())
        .hasSize(2);
    Files.writeString(policy, "# Policy\n## Refunds\nThey are\nnetted.\n## Tax\nLeft out.\n");
    assertThat(stale()).containsExactly("whole");
    Files.writeString(policy, "# Policy\n## Refunds\nThey count.\n## Tax\nIncluded.\n");
    assertThat(stale()).containsExactly("section", "whole");
  }

  @Test
  void goesStaleOnlyWhenItsMeaningChanges() throws IOException {
    for (String name : List.of("board", "revenue", "revenue.n", "revenue.revenue")) {
      add(name, name, "A title", "");
    }
    write(
        "orders",
        "-- tidied\nwith o as (select * from {{ source('raw', 'orders') }})\nselect total, id, status, 1 as one from o where not status = 'void'");
    assertThat(stale()).isEmpty();
    write("orders", ORDERS.replace("total", "total * 2 as total"));
    assertThat(stale()).containsExactly("board", "revenue", "revenue.revenue");
    write("orders", ORDERS.replace("void", "open"));
    assertThat(stale()).hasSize(4);
    write("orders", ORDERS);
    assertThat(stale()).isEmpty();
    Files.delete(root.resolve("models/revenue.sql"));
    assertThat(stale()).hasSize(4);
  }

  @Test
  void anUpdateReplacesOurTextAndKeepsAPersons() throws IOException {
    Path file = root.resolve(add("revenue", "gap", "First", "Machine one").file());
    assertThat(add("revenue", "gap", "Second", "Machine two").body()).isEqualTo("Machine two");
    Files.writeString(
        file,
        ("\uFEFF"
                + Files.readString(file).replace("\"Second\"", "Mine\nticket: [OPS-1]")
                + "\nA person's note\n")
            .replace("\n", "\r\n"));
    SavedFinding third = add("revenue", "gap", "Third", "Machine three");
    assertThat(third.title()).isEqualTo("Mine");
    assertThat(third.body())
        .contains("Machine three", "A person's note")
        .doesNotContain("Machine two");
    Files.writeString(file, Files.readString(file).replace("Machine three", "Corrected three"));
    assertThat(add("revenue", "gap", "Fourth", "Machine four").body())
        .contains("Corrected three", "A person's note", "Machine four");
    assertThat(Files.readString(file)).contains("ticket: [OPS-1]");
    assertThat(list()).singleElement().extracting(SavedFinding::title).isEqualTo("Mine");
  }

  @Test
  void oneGoesStaleWhenAColumnIsTakenFromAnotherThatMayDifferInType() throws IOException {
    String joined =
        "select %s as id from {{ ref('orders') }} a join {{ ref('orders') }} b on a.id = b.status";
    write("pairs", joined.formatted("a.id"));
    add("pairs", "pairs", "First", "");
    write("pairs", joined.formatted("a.ID"));
    assertThat(stale()).isEmpty();
    write("pairs", joined.formatted("b.status"));
    assertThat(stale()).containsExactly("pairs");
  }

  @Test
  void anyIdAndTitleStayText() {
    SavedFinding saved =
        add("revenue", "../Up: #1", "a: b\n---\nid: other", "---\n<!-- grainline: end -->");
    assertThat(saved.file()).matches("grainline-findings/up-1-\\w{8}\\.md");
    assertThat(list()).containsExactly(saved);
    assertThat(saved.title()).isEqualTo("a: b\n---\nid: other");
    assertThat(saved.body()).isEqualTo("---\n<!-- grainline: end -->");
  }

  @Test
  void aBrokenFileIsNamedAndNeverOverwritten() throws IOException {
    Path file =
        Files.writeString(
            root.resolve(add("revenue", "gap", "First", "").file()), "<<<<<<< ours\n");
    assertThat(run(new FindingsTool(), Map.of()).notes())
        .singleElement()
        .asString()
        .contains("gap.md");
    assertThatThrownBy(() -> add("revenue", "gap", "Again", "")).isInstanceOf(UsageException.class);
    assertThat(file).hasContent("<<<<<<< ours");
  }

  @Test
  void otherAnswersShowIt() {
    add("revenue.revenue", "gap", "First", "");
    assertThat(run(new DescribeTool(), Map.of("name", "revenue")).earlierFindings())
        .extracting(Earlier::id)
        .containsExactly("gap");
    assertThat(
            run(new ImpactTool(), Map.of("name", "orders.total", "save", true)).earlierFindings())
        .extracting(Earlier::id)
        .containsExactlyInAnyOrder("gap", "impact-shop.orders#total");
  }
}
