package grainline.documents.read;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import grainline.documents.store.Page;
import grainline.graph.NodeType;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReadersTest {
  private static List<Page> pages(String path, byte[] bytes) {
    return Format.of(path).read(path, bytes).pages();
  }

  private static Page read(String path, String text) {
    return pages(path, text.getBytes(StandardCharsets.UTF_8)).getFirst();
  }

  static List<String> sections(Page page) {
    return page.parts().stream().skip(1).map(part -> part.uri().replaceFirst(".*#", "")).toList();
  }

  static List<String> links(Page page) {
    return page.parts().stream()
        .flatMap(part -> part.references().stream())
        .map(link -> link.label() + " > " + link.target())
        .toList();
  }

  @Test
  void repeatedHeadingsGetUrisThatNoOtherHeadingCanTakeOrMove() {
    String text = "# Guide\n## Setup\n## Setup\n## Setup 2\n## Use\n### Setup\n## ???\n";
    assertThat(sections(read("a.md", text)))
        .containsExactly("setup", "setup~2", "setup-2", "use", "use/setup", "section");
    assertThat(
            sections(
                read("a.md", text.replace("# Guide\n", "# Guide\n\nMore.\n## New\n### Setup\n"))))
        .containsAll(sections(read("a.md", text)));
  }

  @Test
  void markdownKeepsLinesAndFindsEveryKindOfLinkOutsideCode() {
    Page page =
        read(
            "a.md",
            """
            ---
            title: Costs: a guide
            id: costs
            ---
            Setext
            ------
            [inline](b.md) [ref][r] [[Page#Part|alias]] <a href="c.md">html</a> `[[code]]` \\[[escaped]]

            ```
            # not a heading [x](no.md)
            ```

            !!! note
                See [noted](d.md).

            {% page-ref page="e.md" %}
            <!-- [[hidden]] -->

            [r]: r.md
            """);
    assertThat(page.parts())
        .extracting(Page.Part::name, Page.Part::line)
        .containsExactly(tuple("Costs: a guide", 1), tuple("Setext", 5));
    assertThat(page.aliases()).containsExactly("costs");
    assertThat(links(page))
        .containsExactly(
            "inline > b.md",
            "ref > r.md",
            "alias > Page#Part",
            "html > c.md",
            "noted > d.md",
            " > e.md");
  }

  @Test
  void aGlossaryHasTermsInListsTablesAndHeadings() {
    Page page =
        read(
            "glossary.md",
            """
            # Glossary
            - **Logo**: a paying customer.

            Note: this is no term.

            | Term | Meaning |
            |---|---|
            | Seat | One login. |

            ## Churn
            The last subscription ended.
            """);
    assertThat(page.parts())
        .filteredOn(part -> part.type() == NodeType.TERM)
        .extracting(Page.Part::name)
        .containsExactly("Logo", "Seat", "Churn");
  }

  @Test
  void htmlLosesItsMenusAndKeepsItsAnchors() {
    Page page =
        read(
            "a.html",
            """
            <title>Fares | Site</title><nav><a href="menu.html">Menu</a></nav>
            <h1>Fares</h1><script>var hidden</script>
            <section id="kids"><h2>Children<a class="headerlink" href="#kids">¶</a></h2>
            <p>See <a href="b.html#x">the <b>rules</b></a> and <code>fct_fares</code>.</p></section>
            """);
    assertThat(page.parts())
        .extracting(Page.Part::name, Page.Part::line)
        .containsExactly(tuple("Fares", 2), tuple("Children", 3));
    assertThat(page.parts().getLast().anchors()).containsExactly("kids");
    assertThat(page.parts().getLast().body().strip()).isEqualTo("See the rules and `fct_fares`.");
    assertThat(links(page)).containsExactly("the rules > b.html#x");
    assertThat(pages("theme.html", "{% extends 'base.html' %}".getBytes(StandardCharsets.UTF_8)))
        .isEmpty();
  }

  @Test
  void plainTextHasUnderlinedAndNumberedHeadings() {
    Page page =
        read(
            "a.txt",
            "Runbook\n=======\n\n1 Start\n\n1. Press the button.\n\n1.1 Checks\n\nLook.\n\n2 Stop\n\nWait.\n");
    assertThat(page.parts().getFirst().name()).isEqualTo("Runbook");
    assertThat(sections(page)).containsExactly("1-start", "1-start/1-1-checks", "2-stop");
  }

  @Test
  void wordHeadingsComeFromStylesInAnyLanguage() throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    Map<String, String> parts =
        Map.of(
            "word/styles.xml",
            """
            <w:styles><w:style w:styleId="Titel"><w:name w:val="Title"/></w:style>
            <w:style w:styleId="berschrift1"><w:name w:val="heading 1"/></w:style>
            <w:style w:styleId="Own"><w:name w:val="Own"/><w:pPr><w:outlineLvl w:val="1"/></w:pPr></w:style></w:styles>
            """,
            "word/_rels/document.xml.rels",
            "<Relationships><Relationship Id=\"r1\" Target=\"b.md\"/></Relationships>",
            "word/document.xml",
            """
            <w:document><w:body>
            <w:p><w:pPr><w:pStyle w:val="Titel"/></w:pPr><w:r><w:t>Handbuch</w:t></w:r></w:p>
            <w:p><w:pPr><w:pStyle w:val="berschrift1"/></w:pPr><w:r><w:t>Mo</w:t></w:r><w:r><w:t>tor</w:t></w:r></w:p>
            <w:p><w:pPr><w:pStyle w:val="Own"/></w:pPr><w:r><w:t>Zündung</w:t></w:r></w:p>
            <w:p><w:del><w:r><w:t>old</w:t></w:r></w:del><w:hyperlink r:id="r1" w:anchor="x"><w:r><w:t>mehr</w:t></w:r></w:hyperlink></w:p>
            </w:body></w:document>
            """);
    try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
      for (Map.Entry<String, String> part : parts.entrySet()) {
        zip.putNextEntry(new ZipEntry(part.getKey()));
        zip.write(part.getValue().getBytes(StandardCharsets.UTF_8));
      }
    }
    Page page = pages("a.docx", bytes.toByteArray()).getFirst();
    assertThat(page.parts().getFirst().name()).isEqualTo("Handbuch");
    assertThat(sections(page)).containsExactly("motor", "motor/zündung");
    assertThat(page.parts().getLast().body().strip()).isEqualTo("mehr");
    assertThat(links(page)).containsExactly("mehr > b.md#x");
    assertThatThrownBy(() -> read("a.docx", "plain")).hasMessageContaining("damaged");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "issues.json|[{\"number\": 7, \"title\": \"Slow\", \"body\": \"It hangs\", \"assignees\": [{\"login\": \"ops\"}]}]",
        "issues.json|[{\"number\": 7, \"title\": \"Slow\", \"body\": \"It hangs\", \"assignee\": \"ops\"}][{\"id\": 1}]",
        "issues.jsonl|{\"iid\": 7, \"title\": \"Slow\", \"description\": \"It hangs\", \"assignee\": {\"name\": \"ops\"}}\n",
        "jira.json|{\"issues\": [{\"key\": \"7\", \"fields\": {\"summary\": \"Slow\", \"assignee\": {\"displayName\": \"ops\"},"
            + " \"description\": {\"type\": \"doc\", \"content\": [{\"type\": \"paragraph\", \"content\": [{\"text\": \"It hangs\"}]}]}}}]}",
        "jira.csv|Summary;Issue key;Assignee;Description\nSlow;7;ops;\"It hangs\"\n",
        "jira.csv|sep=,\nOpen work\n\nSummary, Issue key, Assignee, Description\nSlow, 7, ops, \"It hangs\"\n"
      })
  void eachTicketOfAnExportIsADocument(String file) {
    String[] parts = file.split("\\|");
    Page page = read(parts[0], parts[1]);
    assertThat(page.parts())
        .extracting(Page.Part::uri, Page.Part::name, Page.Part::body)
        .containsExactly(tuple("doc:/" + parts[0] + "/7", "Slow", "It hangs"));
    assertThat(page.attributes()).contains(new grainline.graph.Node.Attribute("owner", "ops"));
  }

  @Test
  void sqlCommentsAreFoundOutsideStrings() {
    assertThat(SqlComments.in("-- one\n-- two\nselect '--no',\n\n 1 /* three */\n\n{# four #}"))
        .extracting(SqlComments.Comment::line, comment -> Draft.squeeze(comment.text()))
        .containsExactly(tuple(1, "one two"), tuple(5, "three"), tuple(7, "four"));
  }
}
