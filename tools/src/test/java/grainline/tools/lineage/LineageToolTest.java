package grainline.tools.lineage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import grainline.graph.EdgeKind;
import grainline.tools.Shop;
import grainline.workspace.lookup.DiagnosticView;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LineageToolTest {
  private Shop shop;

  @BeforeEach
  void stock(@TempDir Path folder) {
    shop = new Shop(folder).stocked();
  }

  @Test
  void aColumnIsTracedToItsSourceWithLinesAsWritten() {
    assertThat(shop.text(new LineageTool(), "name", "stg_orders.total"))
        .isEqualTo(
            """
            models/stg_orders.sql:4: column stg_orders.total

            Upstream (2)
            └─ base_orders.cents  transform  models/stg_orders.sql:4
               └─ raw.orders.cents  copy  models/base_orders.sql:1

            Downstream (2)
            └─ revenue.revenue  aggregate  models/revenue.sql:2
               └─ board_deck  exposure  models/schema.yml:11
            """);
  }

  @Test
  void whatDecidesTheRowsIsFollowedOnlyOnRequest() {
    assertThat(shop.text(new LineageTool(), "name", "revenue.revenue", "direction", "up"))
        .contains("stg_orders.status  filter", "stg_customers.customer_id  join")
        .doesNotContain("raw.orders.status");
    assertThat(shop.text(new LineageTool(), "name", "regions.region", "indirect", true))
        .contains("raw.orders.status");
  }

  @Test
  void aFieldOfAStructIsFollowedFromModelToModel() {
    shop.model(
            "packed", "select {'cost': total, 'state': status} as s from {{ ref('stg_orders') }}")
        .model("passed", "select * from {{ ref('packed') }}")
        .model("unpacked", "select s.cost, s.state from {{ ref('passed') }}");
    assertThat(shop.text(new LineageTool(), "name", "unpacked.cost"))
        .contains("stg_orders.total")
        .doesNotContain("stg_orders.status");
    assertThat(shop.text(new LineageTool(), "name", "stg_orders.total"))
        .contains("unpacked.cost")
        .doesNotContain("unpacked.state");
    assertThat(shop.text(new LineageTool(), "name", "packed.s"))
        .contains("stg_orders.status", "unpacked.cost", "unpacked.state");
  }

  @Test
  void depthBoundsTheListButNotTheTotal() {
    Trace trace = shop.run(new LineageTool(), "name", "regions", "direction", "up", "depth", 1);
    assertThat(trace.downstream()).isNull();
    assertThat(trace.upstream().nodes()).extracting(Trace.Stop::name).containsExactly("revenue");
    assertThat(trace.upstream().total()).isEqualTo(6);
  }

  @Test
  void theNamesFormatHasNoPlaces() {
    assertThat(shop.text(new LineageTool(), "name", "stg_orders.total", "format", "names"))
        .contains("base_orders.cents, orders.cents", "revenue.revenue, board_deck")
        .doesNotContain("base_orders.sql");
  }

  @Test
  void namesInMermaidStayText() {
    shop.model("odd", "select region as \"a\"\"]-->x\" from {{ ref('regions') }}");
    assertThat(
            shop.text(
                new LineageTool(),
                "name",
                "regions.region",
                "direction",
                "down",
                "format",
                "mermaid"))
        .isEqualTo(
            """
            flowchart LR
              n0["regions.region"]
              n1["odd.a#34;#93;--#62;x"]
              n0 -->|copy| n1
              style n0 stroke-width:3px
            """);
  }

  @Test
  void aFailedModelShowsAsUnknown() {
    shop.model("stg_orders", "select (( from {{ ref('base_orders') }}");
    Trace trace = shop.run(new LineageTool(), "name", "revenue.revenue", "direction", "up");
    assertThat(trace.unknown())
        .extracting(DiagnosticView::name, doubt -> doubt.code().label())
        .containsExactly(tuple("stg_orders", "syntax_error"));
    assertThat(trace.upstream().edges()).anyMatch(link -> link.kind() == EdgeKind.UNKNOWN);
  }
}
