package grainline.documents.read;

import grainline.documents.store.Page;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;
import org.jsoup.nodes.Node;
import org.jsoup.nodes.TextNode;
import org.jsoup.parser.Parser;
import org.jsoup.select.NodeVisitor;
import org.jspecify.annotations.Nullable;

/** Reads a web page's content, without its scripts, menus and footer. */
final class HtmlReader implements NodeVisitor {
  private static final String FURNITURE =
      "script, style, template, noscript, svg, nav, body > footer, [role=navigation], a.headerlink";
  private static final Set<String> CELLS = Set.of("td", "th");

  private final Draft draft = new Draft();
  private final StringBuilder text = new StringBuilder();
  private final List<String> anchors = new ArrayList<>();
  private final List<Page.Reference> links = new ArrayList<>();
  private int number = 1;
  private int preformatted;
  private int cells;
  private int headings;

  private HtmlReader() {}

  static Draft read(String html) {
    Document page = Jsoup.parse(html, "", Parser.htmlParser().setTrackPosition(true));
    page.select(FURNITURE).remove();
    Element main = page.selectFirst("main, [role=main]");
    Element content = main == null ? page.body() : main;
    HtmlReader reader = new HtmlReader();
    content.traverse(reader);
    reader.endLine();
    Draft draft = reader.draft;
    // A page's own title tends to have its site's name added.
    draft.title = content.select("h1").size() == 1 ? "" : page.title();
    for (String name : List.of("owner", "author", "description")) {
      draft.attribute(name, page.select("meta[name=" + name + "]").attr("content"));
    }
    draft.aliases.add(page.select("link[rel=canonical]").attr("href"));
    draft.aliases.add(page.select("meta[name=id]").attr("content"));
    return draft;
  }

  @Override
  public void head(Node node, int depth) {
    if (node instanceof TextNode words) {
      if (text.isEmpty() && words.isBlank()) {
        return;
      }
      if (text.isEmpty()) {
        number = Math.max(number, words.sourceRange().start().lineNumber());
      }
      text.append(preformatted > 0 ? words.getWholeText() : words.text());
    } else if (node instanceof Element element) {
      open(element);
    }
  }

  private void open(Element element) {
    String tag = element.normalName();
    if (breaks(element)) {
      endLine();
      number = Math.max(number, element.sourceRange().start().lineNumber());
    }
    for (String anchor : List.of(element.id(), tag.equals("a") ? element.attr("name") : "")) {
      if (!anchor.isEmpty()) {
        anchors.add(anchor);
      }
    }
    headings += level(tag) > 0 ? 1 : 0;
    switch (tag) {
      case "a" -> {
        int line = Math.max(number, element.sourceRange().start().lineNumber());
        if (!element.attr("href").isBlank()) {
          links.add(
              new Page.Reference(
                  element.attr("href").strip(), element.text(), Page.Style.PATH, line));
        }
      }
      case "pre" -> preformatted++;
      case "code" -> text.append(preformatted + headings > 0 ? "" : "`");
      case "li" -> text.append(cells > 0 ? " " : "- ");
      case "dd" -> text.append(": ");
      case "td", "th" -> {
        text.append(text.isEmpty() ? "| " : " ");
        cells++;
      }
      case "br", "p", "div" -> text.append(text.isEmpty() ? "" : " ");
      default -> {}
    }
  }

  @Override
  public void tail(Node node, int depth) {
    if (!(node instanceof Element element)) {
      return;
    }
    String tag = element.normalName();
    if (CELLS.contains(tag)) {
      text.append(" |");
      cells--;
    } else if (tag.equals("code") && preformatted + headings == 0) {
      text.append('`');
    }
    if (level(tag) > 0) {
      headings--;
      Draft.Line line = endLine();
      if (line != null) {
        line.head(level(tag), line.text);
      }
    } else if (breaks(element)) {
      endLine();
      if (tag.equals("tr") && element.selectFirst("td") == null) {
        draft.add("|" + " --- |".repeat(Math.max(1, element.childrenSize())), number);
      }
    }
    preformatted -= tag.equals("pre") ? 1 : 0;
  }

  private boolean breaks(Element element) {
    String tag = element.normalName();
    return level(tag) > 0
        || (cells + headings == 0
            && !CELLS.contains(tag)
            && (element.isBlock() || tag.equals("br")));
  }

  private static int level(String tag) {
    return tag.length() == 2 && tag.charAt(0) == 'h' && Character.isDigit(tag.charAt(1))
        ? tag.charAt(1) - '0'
        : 0;
  }

  /** Anchors wait for the next text, since a section's wrapper comes before its heading. */
  private Draft.@Nullable Line endLine() {
    String words =
        preformatted > 0 ? text.toString().stripTrailing() : Draft.squeeze(text.toString());
    if (words.equals("-") || words.equals(":")) {
      return null;
    }
    text.setLength(0);
    if (words.isEmpty() && links.isEmpty()) {
      return null;
    }
    Draft.Line line = draft.add(words, number);
    line.code = preformatted > 0;
    line.anchors.addAll(anchors);
    line.references.addAll(links);
    anchors.clear();
    links.clear();
    return line;
  }
}
