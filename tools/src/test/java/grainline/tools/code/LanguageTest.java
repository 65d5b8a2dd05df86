package grainline.tools.code;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import grainline.core.Diagnostic;
import grainline.core.UsageException;
import grainline.graph.EdgeKind;
import grainline.graph.NodeType;
import grainline.tools.Commits;
import grainline.tools.Shop;
import grainline.tools.check.CheckTool;
import grainline.tools.describe.DescribeTool;
import grainline.tools.describe.Description;
import grainline.tools.impact.ImpactTool;
import grainline.tools.index.IndexTool;
import grainline.tools.outline.OutlineTool;
import grainline.tools.search.SearchTool;
import grainline.tools.status.StatusTool;
import grainline.workspace.impact.Impact;
import grainline.workspace.symbols.Codebase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** What must hold in every language. */
@ParameterizedClass
@EnumSource(Sample.class)
class LanguageTest {
  private static final int EDITS = Integer.getInteger("grainline.codeEdits", 12);

  @TempDir Path folder;
  private final Sample sample;
  private Shop shop;

  LanguageTest(Sample sample) {
    this.sample = sample;
  }

  @BeforeEach
  void write() {
    shop = sample.writeTo(folder);
  }

  private static String last(String name) {
    return name.replaceFirst(".*[.:/]", "");
  }

  private Impact impact(String name) {
    return shop.run(new ImpactTool(), "name", name, "limit", 0);
  }

  private List<String> nearest(String name) {
    return impact(name).affected().stream()
        .filter(each -> each.hops() == 1 && each.type() != NodeType.MODULE)
        .map(each -> last(each.name()) + " " + each.path().getLast().kind().label())
        .toList();
  }

  private List<Diagnostic> check(String file, String old, String now) throws Exception {
    Commits.add(folder, Map.of(), Instant.EPOCH);
    assertThat(sample.files().get(file)).contains(old);
    shop.write(file, sample.files().get(file).replace(old, now));
    return shop.run(new CheckTool(), "base", "HEAD").findings();
  }

  @Test
  void typesOfOneNameKeepTheirOwnDependents() {
    assertThat(nearest(sample.item))
        .containsExactlyInAnyOrder("Cart holds", "pick returns", "load calls");
    assertThat(nearest(sample.namesake)).containsExactly("choose takes");
    assertThatThrownBy(() -> impact("Item")).hasMessageContainingAll(sample.item, sample.namesake);
  }

  @Test
  void dependentsComeWithTheirHops() {
    assertThat(impact(sample.item).affected())
        .filteredOn(each -> last(each.name()).equals("vague"))
        .singleElement()
        .extracting(Impact.Affected::hops)
        .isEqualTo(2);
  }

  @Test
  void aCallOnAValueOfUnknownTypeIsNoEdgeAndIsNamed() {
    for (String owner : List.of(sample.item, sample.namesake)) {
      Impact impact = impact(owner + ".weigh");
      assertThat(impact.affected())
          .extracting(each -> last(each.name()))
          .containsExactly(owner.equals(sample.item) ? "load" : "choose");
      assertThat(impact.unknown()).extracting(each -> last(each.name())).containsExactly("vague");
    }
  }

  @Test
  void describeGivesDocSourceMembersAndImplementers() {
    Description item = shop.run(new DescribeTool(), "name", sample.item);
    assertThat(item.description()).isEqualTo("Something on a warehouse shelf.");
    assertThat(item.code().source()).contains("cents");
    assertThat(item.code().members())
        .extracting(member -> member.name().replace("_", ""))
        .containsExactly("cents", "weigh", "markup", "price");
    assertThat(shop.run(new DescribeTool(), "name", "Priced").code().implementers())
        .extracting(each -> last(each.name()))
        .containsExactlyInAnyOrder("Item", "Taxed");
    assertThat(
            shop.run(new DescribeTool(), "name", item.code().members().get(2).id())
                .code()
                .visibility())
        .isEqualTo("private");
  }

  @Test
  void searchFindsDocsPrivateItemsAndPlainText() {
    assertThat(shop.run(new SearchTool(), "query", "warehouse shelf").hits().getFirst().name())
        .isEqualTo(sample.item);
    assertThat(shop.run(new SearchTool(), "query", "markup").hits().getFirst().type())
        .isEqualTo(NodeType.METHOD);
    assertThat(shop.run(new SearchTool(), "query", "each.weigh(").hits())
        .anyMatch(hit -> hit.type() == NodeType.LINE && hit.file().equals(sample.userFile));
    assertThat(shop.run(new SearchTool(), "query", "Item").hits())
        .filteredOn(hit -> hit.type() != NodeType.LINE && hit.name().endsWith("Item"))
        .hasSize(2);
  }

  @Test
  void aReExportNamesTheOriginal() {
    if (sample == Sample.JAVA) {
      assertThatThrownBy(() -> impact("Article")).isInstanceOf(UsageException.class);
    } else {
      assertThat(shop.run(new DescribeTool(), "name", "Article").name()).isEqualTo(sample.item);
    }
  }

  @Test
  void everyPlaceHoldsItsSymbol() throws IOException {
    List<OutlineTool.Row> rows =
        shop.run(new OutlineTool(), "depth", 0, "limit", 0).rows().stream()
            .filter(row -> row.uri().startsWith("code:"))
            .toList();
    assertThat(rows).hasSizeGreaterThan(14);
    for (OutlineTool.Row row : rows) {
      Description described = shop.run(new DescribeTool(), "name", row.uri());
      assertThat(line(row.file(), row.line()))
          .contains(row.name())
          .isEqualTo(line(described.file(), described.line()));
      for (SearchTool.Hit hit : shop.run(new SearchTool(), "query", row.name()).hits()) {
        assertThat(line(hit.file(), hit.line()))
            .contains(
                hit.type() == NodeType.LINE
                    ? hit.name()
                    : hit.type() == NodeType.MODULE ? "" : last(hit.name()));
      }
      // A dependent's line is that of the use, which may spell the name as an import does.
      for (Impact.Affected user : impact(row.uri()).affected()) {
        if (user.hops() == 1
            && described.code().members().isEmpty()
            && user.path().getLast().kind() != EdgeKind.IMPLEMENTS) {
          assertThat(line(user.file(), user.line())).contains(row.name());
        }
      }
    }
  }

  private String line(String file, int number) throws IOException {
    return Files.readAllLines(folder.resolve(file)).get(number - 1);
  }

  @Test
  void filesSavedOnWindowsReadTheSame() {
    String plain =
        shop.text(new DescribeTool(), "name", sample.item)
            + shop.text(new ImpactTool(), "name", sample.item);
    sample.files().forEach((path, text) -> shop.write(path, "\uFEFF" + text.replace("\n", "\r\n")));
    assertThat(
            shop.text(new DescribeTool(), "name", sample.item)
                + shop.text(new ImpactTool(), "name", sample.item))
        .isEqualTo(plain);
  }

  @Test
  void aSyntaxErrorCostsOnlyWhatItHides() {
    shop.write(sample.userFile, sample.files().get(sample.userFile) + "\n" + sample.nonsense);
    assertThat(nearest(sample.namesake)).containsExactly("choose takes");
    assertThat(shop.text(new StatusTool())).contains(sample.userFile, "syntax");
  }

  @Test
  void whatIsNotSourceIsSkippedAndCounted() {
    String text = sample.files().get(sample.itemFile);
    shop.write(".gitignore", "ignored*\n")
        .write("ignored" + sample.extension(), text)
        .write("made" + sample.extension(), sample.generated + "\n" + text)
        .write("binary" + sample.extension(), "a\0\0\0b")
        .write("wide" + sample.extension(), "x".repeat(9000))
        .write("huge" + sample.extension(), text.repeat(9000));
    assertThat(shop.run(new IndexTool()).code().skipped())
        .isEqualTo(Map.of("generated", 1, "binary", 1, "minified", 1, "oversized", 1));
    assertThatThrownBy(() -> impact("Item")).hasMessageContaining("2 things");
  }

  @Test
  void checkNamesWhatARemovalBreaks() throws Exception {
    assertThat(check(sample.itemFile, "weigh", "measure"))
        .singleElement()
        .satisfies(
            finding -> {
              assertThat(finding.kind().label()).isEqualTo("broken_reference");
              assertThat(line(finding.file(), finding.line())).contains("pick(cart).weigh()");
            });
  }

  @Test
  void checkNamesTheDependentsOfANewSignature() throws Exception {
    String type =
        sample == Sample.RUST
            ? "weigh(&self) -> u32"
            : sample == Sample.PYTHON
                ? "weigh(self) -> int"
                : sample == Sample.JAVA ? "int weigh()" : "weigh(): number";
    assertThat(check(sample.itemFile, type, type.replaceAll("u32|int|number", "double")))
        .singleElement()
        .satisfies(
            finding -> {
              assertThat(finding.kind().label()).isEqualTo("definition_change");
              assertThat(finding.reaches()).extracting(LanguageTest::last).containsExactly("load");
            });
  }

  @Test
  void checkIsSilentOnABodyAndSaysThatItDidNotLook() throws Exception {
    assertThat(check(sample.itemFile, " 2", " 3")).isEmpty();
    assertThat(shop.run(new CheckTool(), "base", "HEAD").codeFiles()).isOne();
  }

  @Test
  void aRefreshGivesWhatACleanIndexDoes() {
    Random random = new Random(sample.ordinal());
    List<String> words =
        List.of(
            "Item", "Priced", "Cart", "Ware", "Article", "weigh", "price", "pick", "first", "menu",
            "stock");
    Map<String, String> files = sample.files();
    List<String> paths =
        files.keySet().stream().filter(path -> path.endsWith(sample.extension())).toList();
    graph();
    for (int round = 0; round < EDITS; round++) {
      String path = paths.get(random.nextInt(paths.size()));
      List<String> present = words.stream().filter(files.get(path)::contains).toList();
      String edited =
          files
              .get(path)
              .replaceFirst(
                  present.get(random.nextInt(present.size())),
                  words.get(random.nextInt(words.size())));
      shop.write(
          path, "\n".repeat(random.nextInt(2)) + (round % 3 == 2 ? files.get(path) : edited));
      List<Object> refreshed = graph();
      shop.run(new IndexTool(), "rebuild", true);
      assertThat(refreshed).as("round " + round).isEqualTo(graph());
    }
  }

  private List<Object> graph() {
    return shop.context()
        .ask(
            index -> {
              try (Codebase code = new Codebase(shop.context(), index)) {
                List<Object> all = new ArrayList<>();
                for (String file : code.graph().files()) {
                  all.addAll(
                      List.of(
                          code.graph().in(file),
                          Set.copyOf(code.graph().usesIn(file)),
                          code.graph().in(file).stream()
                              .map(symbol -> code.graph().aliases(symbol.key()))
                              .toList()));
                }
                return all;
              }
            });
  }
}
