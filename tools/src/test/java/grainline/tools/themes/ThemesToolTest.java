package grainline.tools.themes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import grainline.tools.Shop;
import grainline.tools.index.IndexTool;
import grainline.workspace.themes.Theme;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ThemesToolTest {
  @TempDir Path folder;
  private Shop shop;

  @BeforeEach
  void write() {
    shop = new Shop(folder).write("alone.md", "Nothing links here.");
    clique("a", "a", 5);
    clique("b", "b", 4);
    shop.write("a0.md", "## One\n[fuel](a1.md) [bridge](b0.md)\n## Two\nP0001 and P0002\n");
  }

  /** Documents that each link to the first four of a group. */
  private void clique(String name, String target, int size) {
    for (int i = 0; i < size; i++) {
      shop.write(
          name + i + ".md",
          "[%1$s](%1$s0.md) [%1$s](%1$s1.md) [here](%1$s2.md) [here](%1$s3.md)".formatted(target));
    }
  }

  @Test
  void groupsByLinksAndTheTotalsAddUp() {
    ThemesResult all = shop.run(new ThemesTool());
    assertThat(all.themes()).extracting(Theme::size).containsExactly(5, 4);
    assertThat(all.themes().getLast().conductance()).isEqualTo(1 / 25.0);
    assertThat(all.themes().getLast().labels()).containsExactly(new Theme.Label("b", 4));
    assertThat(all.themes().getLast().central().getFirst().uri()).isEqualTo("doc:/b0.md");
    ThemesResult large = shop.run(new ThemesTool(), "min_size", 5);
    assertThat(
            List.of(
                large.themes().size(),
                large.documentsLeftOut(),
                large.ungrouped(),
                large.totalDocuments()))
        .containsExactly(1, 4, 1, 10);
    assertThat(shop.run(new ThemesTool(), "resolution", "0.01").themes()).hasSize(1);
    assertThatThrownBy(() -> shop.run(new ThemesTool(), "resolution", "0"))
        .hasMessageContaining("above 0");
  }

  @Test
  void followsThemesBetweenSnapshots() {
    shop.run(new ThemesTool(), "save", "first");
    assertThat(shop.run(new ThemesTool(), "snapshots", true).snapshots()).hasSize(1);
    clique("b", "a", 4);
    clique("c", "c", 4);
    Function<ThemesResult, List<Evolution.Kind>> kinds =
        result -> result.changes().events().stream().map(Evolution.Event::kind).toList();
    assertThat(kinds.apply(shop.run(new ThemesTool(), "since", "first")))
        .containsExactly(Evolution.Kind.BORN, Evolution.Kind.MERGED);
    assertThat(kinds.apply(shop.run(new ThemesTool(), "since", "2", "until", "first")))
        .containsExactly(Evolution.Kind.SPLIT, Evolution.Kind.DISSOLVED);
    assertThatThrownBy(() -> shop.run(new ThemesTool(), "save", "first"))
        .hasMessageContaining("already");
  }

  @Test
  void countsTheRowsThatEachThemeTouches() {
    shop.write("data/repairs.csv", "vin,code\nx,P0001\nx,P0002\ny,P0002\nz,P0009\n");
    shop.run(new IndexTool(), "warehouse", folder.resolve("data").toString());
    ThemesResult result = shop.run(new ThemesTool(), "by", "repairs.code", "distinct", "vin");
    assertThat(result.themes())
        .extracting(Theme::touches)
        .containsExactly(new Theme.Touch(2, 3, 2L), new Theme.Touch(0, 0, 0L));
    assertThat(result.by().rows()).isEqualTo(4);
  }
}
