package grainline.tools.coverage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import grainline.tools.Shop;
import grainline.tools.answer.Connections;
import grainline.tools.describe.DescribeTool;
import grainline.tools.frame.Outcome;
import grainline.tools.index.IndexTool;
import grainline.workspace.Caller;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CoverageToolTest {
  @TempDir Path folder;
  private Shop shop;

  @BeforeEach
  void write() {
    shop = new Shop(folder);
    shop.write(
        "data/repairs.csv",
        "code,email\nP0001,a@example.com\nP0002,a@example.com\nP0002,b@example.com\nP0003,b@example.com\n,c@example.com\n");
    shop.write("data/parts.csv", "part\nIC-1001-A\nIC-1001-B\n");
    shop.write("docs/used.md", "P0001 or P0777. Fit IC-1001-A. Ask a@example.com.");
    shop.write(
        "docs/unused.md", "## P0888\nNot P00021, and [not this](https://example.com/P0002).");
    shop.write("other/silent.md", "No code.");
    shop.run(new IndexTool(), "warehouse", folder.resolve("data").toString());
  }

  private List<String> values(String document) {
    return shop.run(new DescribeTool(), "name", document).documents().values().items().stream()
        .map(Connections.Tie::name)
        .toList();
  }

  @Test
  void listsTheGapsOnBothSidesWithTrueTotals() {
    CoverageTool.Result result = shop.run(new CoverageTool(), "column", "repairs.code", "limit", 1);
    assertThat(result.undocumented()).containsExactly(new CoverageTool.Value("P0002", 2));
    assertThat(
            List.of(
                result.totalUndocumented(),
                result.totalAbsent(),
                result.usedDocuments(),
                result.silentDocuments()))
        .containsExactly(2, 2, 1, 1);
    assertThat(List.of(result.undocumentedRows(), result.emptyRows(), result.totalRows()))
        .containsExactly(3L, 1L, 5L);
    assertThat(result.unused())
        .extracting(CoverageTool.Unused::uri)
        .containsExactly("doc:/docs/unused.md");
    assertThat(
            shop.run(new CoverageTool(), "column", "repairs.code", "under", "other")
                .totalUndocumented())
        .isEqualTo(3);
  }

  @Test
  void linksToKeyValuesAreStoredAndFollowEdits() {
    assertThat(values("docs/used.md")).containsExactly("IC-1001-A");
    shop.run(new CoverageTool(), "column", "repairs.code");
    shop.write("docs/new.md", "Also P0001.");
    assertThat(values("docs/new.md")).containsExactly("P0001");
  }

  @Test
  void personalValuesAreNeitherStoredNorShownToAgents() {
    assertThat(shop.run(new CoverageTool(), "column", "repairs.email").totalUndocumented())
        .isEqualTo(2);
    assertThat(values("docs/used.md")).containsExactly("IC-1001-A");
    assertThatThrownBy(
            () ->
                Outcome.of(
                    new CoverageTool(),
                    Map.of("column", "repairs.email"),
                    Caller.AGENT,
                    shop.context()))
        .hasMessageContaining("personal data");
    assertThatThrownBy(() -> shop.run(new CoverageTool(), "column", "repairs"))
        .hasMessageContaining("TABLE.COLUMN");
  }
}
