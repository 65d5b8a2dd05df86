package grainline.tools.library;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import grainline.core.Owner;
import grainline.documents.store.Link;
import grainline.documents.store.Place;
import grainline.documents.store.Uris;
import grainline.tools.Shop;
import grainline.tools.answer.Connections;
import grainline.tools.describe.DescribeTool;
import grainline.tools.index.IndexTool;
import grainline.tools.outline.OutlineTool;
import grainline.tools.search.SearchTool;
import grainline.tools.status.StatusTool;
import grainline.workspace.library.DocumentSession;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LibraryTest {
  @TempDir Path folder;
  private Path root;
  private Shop shop;

  @BeforeEach
  void open() {
    root = folder.resolve("work");
    shop = new Shop(root);
  }

  private List<String> targets(String from) {
    return DocumentSession.ask(
        shop.context(),
        session ->
            session.library().linksFrom(from).stream()
                .map(link -> link.state() == Link.State.RESOLVED ? link.to() : link.state().label())
                .toList());
  }

  private List<String> documents() {
    return DocumentSession.ask(
        shop.context(),
        session -> session.library().documents(Uris.LIBRARY).stream().map(Place::uri).toList());
  }

  private List<String> problems() {
    return shop.run(new StatusTool(), "limit", 0).problems().stream()
        .map(p -> p.code() + " " + p.file() + ":" + p.line())
        .toList();
  }

  @Test
  void resolvesEachConvention() {
    shop.write(
        "mkdocs.yml", "site_url: https://docs.example.com/shop/\nemoji: !!python/name:x.y\n");
    shop.write(".gitbook.yaml", "root: ./docs\nredirects:\n  old/page: guide/README.md\n");
    shop.write("docs/guide/README.md", "# Guide\n");
    shop.write(".gitbook/assets/a.png", "");
    shop.write(
        "docs/Fuel & Air.md",
        "---\nid: fuel\naliases: [Petrol]\n---\n## Pumps & Lines\n### Test\n## Filter {#clean}\n### Test\nA fact. ^fact\n");
    String fuel = "doc:/docs/Fuel%20&%20Air.md";
    Map<String, String> links = new LinkedHashMap<>();
    links.put("[a](Fuel%20&%20Air.md#pumps--lines)", fuel + "#pumps-lines");
    links.put("[a](<fuel & air#pumps-and-lines>)", fuel + "#pumps-lines");
    links.put("[a](doc://fuel#test-1)", fuel + "#filter/test");
    links.put("[a](kb://fuel#filter/test)", fuel + "#filter/test");
    links.put("[a](doc://fuel#pumps-lines/filter)", fuel + "#filter");
    links.put("[a](doc://fuel#clean)", fuel + "#filter");
    links.put("[[Petrol#Filter#Test|a]]", fuel + "#filter/test");
    links.put("[[fuel & air#^fact]]", fuel + "#filter/test");
    links.put("[a](guide/)", "doc:/docs/guide/README.md");
    links.put("[a](../guide/)", "doc:/docs/guide/README.md");
    links.put("[a](/old/page)", "doc:/docs/guide/README.md");
    links.put("[a](https://docs.example.com/shop/guide/index.html)", "doc:/docs/guide/README.md");
    links.put("![a](../.gitbook/assets/a.png)", "file");
    links.put("[a](https://example.com/guide/)", "external");
    links.put("[a](doc://fuel#nowhere)", "no section");
    links.put("[a](doc://diesel)", "broken");
    shop.write("docs/start.md", String.join("\n", links.keySet()));
    assertThat(targets("doc:/docs/start.md")).containsExactlyElementsOf(links.values());
    assertThat(problems())
        .containsExactly("broken_link docs/start.md:16", "broken_anchor docs/start.md:15");
  }

  @Test
  void oneEditReadsOneFileAndIncomingLinksFollow() throws IOException {
    shop.write("a.md", "[path](b.md#two) [id](doc://bee#two)")
        .write("b.md", "---\nid: bee\n---\n## One\n")
        .write("c.md", "Other.");
    assertThat(shop.run(new IndexTool()).library().filesRead()).isEqualTo(3);
    assertThat(shop.run(new IndexTool()).library().filesRead()).isZero();
    assertThat(targets("doc:/a.md")).containsExactly("no section", "no section");

    shop.write("b.md", "---\nid: bee\n---\n## One\n### Two\n");
    assertThat(shop.run(new IndexTool()).library().filesRead()).isEqualTo(1);
    assertThat(targets("doc:/a.md")).containsExactly("doc:/b.md#one/two", "doc:/b.md#one/two");

    Files.move(root.resolve("b.md"), root.resolve("models/b.md"));
    assertThat(targets("doc:/a.md")).containsExactly("broken", "doc:/models/b.md#one/two");
    assertThat(shop.text(new StatusTool())).contains("there is a file of that name at models/b.md");

    Files.delete(root.resolve("models/b.md"));
    assertThat(targets("doc:/a.md")).containsExactly("broken", "broken");
    assertThat(shop.run(new SearchTool(), "query", "bee").hits()).isEmpty();
  }

  @Test
  void anExportedSiteAndTheSkillAreNoDocumentsButTheirNeighboursAre() throws IOException {
    for (String path :
        List.of(
            "docs/.grainline-site",
            "docs/index.html",
            "docs/own.md",
            ".github/skills/grainline/SKILL.md",
            ".github/skills/own/SKILL.md")) {
      shop.write(path, "Words.");
    }
    assertThat(documents())
        .containsExactlyInAnyOrder("doc:/docs/own.md", "doc:/.github/skills/own/SKILL.md");
  }

  @Test
  void readsOnlyTheUsersOwnDocuments() throws IOException {
    for (String path :
        List.of(
            "README.md",
            "models/README.md",
            "dbt_packages/p/README.md",
            "target/index.html",
            "grainline-findings/f.md",
            "requirements-dev.txt",
            "secret/a.md")) {
      shop.write(path, "Words.");
    }
    shop.write("grainline.yml", "exclude: [/secret]\n")
        .write("seeds/tickets.csv", "id,subject,description\n1,a,b\n")
        .write("bad.pdf", "no");
    Path outside = Files.createDirectories(folder.resolve("outside"));
    Files.writeString(outside.resolve("private.md"), "Confidential.");
    Files.writeString(outside.resolve("private.sql"), "-- Confidential.");
    Files.createSymbolicLink(root.resolve("away"), outside);
    Files.createSymbolicLink(root.resolve("models/loop"), root);
    Files.createSymbolicLink(root.resolve("self.md"), root.resolve("self.md"));
    assertThat(documents()).containsExactly("doc:/README.md", "doc:/models/README.md");
    assertThat(problems())
        .containsExactlyInAnyOrder("outside_workspace away:1", "damaged_document bad.pdf:1");
    SearchTool.Result found = shop.run(new SearchTool(), "query", "confidential");
    assertThat(found.hits()).isEmpty();
    assertThat(String.join(" ", found.notes())).contains("bad.pdf", "away");
  }

  @Test
  void anotherRootIsAFolderOfTheLibrary() {
    shop.write("../book/CODEOWNERS", "* @writers\n")
        .write("../book/a.md", "[b](/deep/b.md)")
        .write("../book/deep/b.md", "B.");
    shop.write("grainline.yml", "roots: [../book]\n").write("deep/b.md", "[a](../../book/a.md)");
    assertThat(targets("doc:/@book/a.md")).containsExactly("doc:/@book/deep/b.md");
    assertThat(targets("doc:/deep/b.md")).containsExactly("doc:/@book/a.md");
    assertThat(shop.run(new DescribeTool(), "name", "../book/a.md").owners())
        .extracting(Owner::name)
        .containsExactly("@writers");
  }

  @Test
  void aDamagedStoreIsReadAgain() throws IOException {
    shop.write("a.md", "Words.");
    documents();
    Files.writeString(root.resolve(".grainline/documents.db"), "damage ".repeat(1000));
    assertThat(documents()).containsExactly("doc:/a.md");
  }

  @Test
  void linksNamesToTheDataThatTheyMean() {
    shop.stocked()
        .write("models/docs.md", "{% docs area %}\nThe sales territory.\n{% enddocs %}\n");
    shop.write(
        "glossary.md",
        "- **Territory**: the `region` in stg_customers.\n- **Takings**: see `revenue.revenue`.\n");
    shop.write("plain.md", "Our revenue by region has a `status`.\n");
    Function<String, List<String>> named =
        uri ->
            shop.run(new DescribeTool(), "name", uri).documents().mentions().items().stream()
                .map(Connections.Tie::name)
                .toList();
    assertThat(named.apply("territory")).containsExactly("stg_customers", "stg_customers.region");
    assertThat(named.apply("doc:/models/docs.md#area")).containsExactly("stg_customers.region");
    assertThat(named.apply("plain.md")).isEmpty();
    assertThat(shop.text(new DescribeTool(), "name", "revenue"))
        .contains("glossary.md:2: glossary › Takings");

    shop.model(
        "stg_customers",
        "select id as customer_id, region as area from {{ source('raw', 'customers') }}");
    assertThat(named.apply("territory")).containsExactly("stg_customers");
  }

  @Test
  void outlineGivesReadingOrderWithLinksLastAndDescribeGivesText() {
    shop.write("book/SUMMARY.md", "[z](z.md) [a](a10.md)")
        .write("book/README.md", "Start.")
        .write("book/a10.md", "")
        .write("book/b10.md", "")
        .write("book/b2.md", "");
    shop.write(
        "book/z.md",
        "# Zed\nSee [the start](README.md).\n## Second\nText.\n### Inner\nDeep.\n## First\n");
    assertThat(shop.run(new OutlineTool(), "uri", "book", "depth", 1).rows())
        .extracting(OutlineTool.Row::name)
        .containsExactly("book", "README", "Zed", "a10", "b2", "b10", "SUMMARY");
    assertThat(shop.text(new OutlineTool(), "uri", "doc:/book/z.md", "depth", 1))
        .isEqualTo(
            """
            Zed            document  doc:/book/z.md
              Second (+1)  section   doc:/book/z.md#second
              First        section   doc:/book/z.md#first
              → the start  link      doc:/book/README.md
            """);
    assertThat(shop.run(new DescribeTool(), "name", "book/z.md#second").description())
        .isEqualTo("Text.\n\n## Inner\n\nDeep.");
    assertThatThrownBy(() -> shop.run(new OutlineTool(), "uri", "doc:/book/z.md#third"))
        .hasMessageContaining("no such section");
    assertThat(shop.stocked().run(new OutlineTool(), "uri", "stg_customers", "depth", 1).rows())
        .extracting(OutlineTool.Row::type)
        .containsExactly("model", "column", "column", "link");
  }

  @Test
  void theLastChangeIsTheCommitThatGaveTheFileItsText() throws Exception {
    shop.write("a.md", "One.");
    try (org.eclipse.jgit.api.Git git =
        org.eclipse.jgit.api.Git.init().setDirectory(root.toFile()).call()) {
      git.add().addFilepattern("a.md").call();
      git.commit().setMessage("Add").setSign(false).setAuthor("Docs", "docs@example.com").call();
    }
    assertThat(shop.run(new DescribeTool(), "name", "a.md").attributes().get("changed"))
        .contains(" by Docs in ");
    shop.write("a.md", "Two.");
    assertThat(shop.run(new DescribeTool(), "name", "a.md").attributes().get("changed"))
        .startsWith("1970-")
        .doesNotContain("Docs");
  }
}
