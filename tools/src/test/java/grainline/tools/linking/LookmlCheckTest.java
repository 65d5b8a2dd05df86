package grainline.tools.linking;

import static org.assertj.core.api.Assertions.assertThat;

import grainline.tools.Company;
import grainline.tools.check.CheckTool;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LookmlCheckTest {
  private static final String VIEW = "looker/views/orders.view.lkml";

  @TempDir Path folder;
  private Company company;

  @BeforeEach
  void commit() {
    company = Looker.in(new Company(folder), "looker/");
    Company.commit(folder, 1);
  }

  private List<String> findings() {
    return company.check().findings().stream()
        .map(finding -> finding.kind() + ": " + finding.message())
        .toList();
  }

  private List<String> affected() {
    return company.check().affected().stream().map(CheckTool.Affected::name).toList();
  }

  @Test
  void aRewriteWithTheSameMeaningIsSilent() {
    company
        .edit(VIEW, "sql: ${total} ;;", "label: \"Paid\" sql: (${TABLE}.TOTAL) -- in dollars\n;;")
        .edit(VIEW, "filters: [status: \"paid\"]", "filters: { field: status value: \"paid\" }")
        .edit(
            VIEW, "measure: count", "measure: most { type: max sql: ${total} ;; }\nmeasure: count");
    assertThat(findings()).isEmpty();
    assertThat(affected()).isEmpty();
  }

  @Test
  void aColumnThatIsRenamedOnBothSidesChangesNoField() {
    company
        .edit("models/orders.sql", "id, customer_id, status,", "id, customer_id, status as state,")
        .edit(VIEW, "sql: status ;;", "sql: state ;;");
    assertThat(affected()).doesNotContain("orders.status", "sales");
  }

  @Test
  void anEditedMeasureReachesItsTileAndDashboard() {
    company.edit(VIEW, "\"paid\"", "\"paid,open\"");
    assertThat(findings())
        .containsExactly(
            "population_change: measure orders.revenue counts a different set of rows");
    assertThat(company.check().findings().getFirst().line()).isEqualTo(11);
    assertThat(affected()).containsExactly("orders.revenue", "by_month", "sales");
  }

  @Test
  void anEditedJoinReachesOnlyTheTilesThatNeedIt() {
    company.edit("looker/shop.model.lkml", "relationship:", "type: inner relationship:");
    assertThat(findings())
        .containsExactly("population_change: join orders.buyer counts a different set of rows");
    assertThat(affected()).containsExactly("orders.buyer", "by_region", "sales");
  }

  @Test
  void anEditedModelReachesOnlyWhatUsesTheColumn() {
    company.edit("models/orders.sql", "cents / 100", "cents / 10");
    assertThat(affected())
        .containsExactlyInAnyOrder(
            "orders", "monthly", "orders.total", "orders.revenue", "by_month", "sales");
  }

  @Test
  void aDroppedColumnBreaksItsField() {
    company.edit("models/customers.sql", "id, region", "id");
    assertThat(findings())
        .contains("broken_reference: customers.region will fail: there is no column region");
    assertThat(affected()).contains("by_region", "sales").doesNotContain("by_month");
  }

  @Test
  void aDeletedModelBreaksItsView() throws IOException {
    Files.delete(folder.resolve("models/customers.sql"));
    company.edit("models/sources.yml", "name: customers,", "name: people,");
    assertThat(findings())
        .singleElement()
        .asString()
        .startsWith("broken_reference: customers will fail: reads customers");
  }

  @Test
  void aRemovedFieldBreaksItsTileAndMayBreakUnseenOnes() {
    company.edit(VIEW, "measure: count { type: count }", "");
    assertThat(findings())
        .hasSize(2)
        .contains("broken_reference: by_region will fail: the view orders has no field count")
        .anyMatch(finding -> finding.contains("Looker's UI use orders.count"));
    company.edit(
        VIEW, "measure: revenue", "measure: rows { type: count alias: [count] }\nmeasure: revenue");
    assertThat(findings()).isEmpty();
  }

  @Test
  void aSavedReplyLeavesANoteOnARemovedField() {
    company
        .json("looker.json", "{`id`: `1`, `title`: `One`, `dashboard_elements`: []}")
        .edit(VIEW, "measure: count { type: count }", "");
    assertThat(company.check().findings())
        .filteredOn(finding -> finding.message().contains("Looker's UI use orders.count"))
        .extracting(finding -> finding.severity().name())
        .containsExactly("NOTE");
  }

  @Test
  void aNewGrainContradictsAnExplore() {
    company.write(
        "models/customers.sql",
        "select customer_id as id, status as region from {{ ref('orders') }} group by 1, 2");
    assertThat(findings())
        .anyMatch(
            finding -> finding.startsWith("fan_out: orders.buyer: is declared many_to_one, but"));
  }

  @Test
  void anUnreadableFileCannotBeJudged() {
    company.write(VIEW, "view: orders {");
    assertThat(findings()).singleElement().asString().contains("could not tell what " + VIEW);
  }
}
