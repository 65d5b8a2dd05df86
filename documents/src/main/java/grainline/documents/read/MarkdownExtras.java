package grainline.documents.read;

import grainline.documents.store.Page;
import grainline.graph.Property;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What Obsidian, GitBook, MkDocs, dbt and inline HTML add to Markdown. */
final class MarkdownExtras {
  private static final Pattern WIKI =
      Pattern.compile("(?<!\\\\)\\[\\[([^\\[\\]|]+?)(?:\\\\?\\|([^\\[\\]]*))?\\]\\]");
  private static final Pattern HTML_LINK =
      Pattern.compile(
          "(?i)<(?:a|img)\\s[^<>]*?\\b(?:href|src)=[\"']([^\"'<>]*)[\"'][^<>]*>([^<]*)");
  private static final Pattern ANCHOR =
      Pattern.compile(
          "<\\w+\\s(?:[^<>]*?\\s)?(?:id|name)=[\"']([^\"'<>]+)[\"']|\\{:? *#([\\w.-]+)[^{}]*\\}"
              + "|(?:^|\\s|\\]\\])(\\^[\\w-]+)\\s*$");
  private static final Pattern GITBOOK =
      Pattern.compile("\\{% *(?:page-ref page|embed url|file src|include) ?=?\"([^\"]+)\"");
  private static final Pattern SNIPPET = Pattern.compile("^\\s*-+8<-+ +\"([^\"]+)\"");
  private static final Pattern ADDRESS =
      Pattern.compile("(?<![\"'=\\w])https?://[^\\s<>\\]\\[()|\"]*[\\w/]");
  private static final Pattern INDENTING =
      Pattern.compile("(?:!!!|\\?\\?\\?\\+?|===) +\\S.*|: {3}.*");
  private static final Pattern DOCS = Pattern.compile("\\{%-? *docs +(\\w+) *-?%\\}");
  private static final Pattern END_DOCS = Pattern.compile("\\{%-? *enddocs *-?%\\}");
  private static final int DOCS_LEVEL = 7;

  private MarkdownExtras() {}

  /** MkDocs indents the text of a note or a tab, which CommonMark would take for code. */
  static String[] asCommonMark(String[] lines) {
    String[] plain = lines.clone();
    for (int i = 0; i < plain.length; i++) {
      if (!plain[i].isEmpty()
          && "!?=:".indexOf(plain[i].charAt(0)) >= 0
          && INDENTING.matcher(plain[i]).matches()) {
        for (int below = i + 1; below < plain.length && isIndented(plain[below]); below++) {
          plain[below] = plain[below].replaceFirst("^(?: {4}|\t)", "");
        }
      }
    }
    return plain;
  }

  private static boolean isIndented(String line) {
    return line.isBlank() || line.startsWith("    ") || line.startsWith("\t");
  }

  /** Reads the lines, in which code and ordinary links are blank, from a line of the draft on. */
  static void read(char[][] rest, Draft draft, int first) {
    boolean inBlock = false;
    boolean inComment = false;
    for (int i = 0; i < rest.length; i++) {
      String text = new String(rest[i]);
      if (inComment || text.contains("<!--")) {
        String whole = (inComment ? "<!--" : "") + text;
        inComment = whole.lastIndexOf("<!--") > whole.lastIndexOf("-->");
        text = whole.replaceAll("<!--.*?(-->|$)", " ");
      }
      Draft.Line line = draft.lines.get(first + i);
      links(text, line);
      if (text.startsWith("::: ") || SNIPPET.matcher(text).find() || text.contains("{% include")) {
        draft.set(Property.PARTLY_GENERATED, true);
      }
      Draft.Heading heading = line.heading;
      if (inBlock && heading != null) {
        // A docs block is one description, whatever headings it has.
        line.heading = null;
        line.text = text;
      }
      if (text.contains("{%")) {
        Matcher docs = DOCS.matcher(text);
        if (docs.find()) {
          String after = DOCS.matcher(line.text).replaceFirst("");
          line.head(DOCS_LEVEL, docs.group(1));
          line.text = after;
          line.docsBlock = true;
          inBlock = true;
        }
        inBlock &= !END_DOCS.matcher(text).find();
        line.text = END_DOCS.matcher(line.text).replaceAll("");
      }
    }
  }

  private static void links(String text, Draft.Line line) {
    if (text.contains("[[")) {
      for (Matcher wiki = WIKI.matcher(text); wiki.find(); ) {
        String label = wiki.group(2) == null ? wiki.group(1) : wiki.group(2);
        line.link(wiki.group(1), label, Page.Style.WIKI);
      }
    }
    if (text.contains("<")) {
      for (Matcher html = HTML_LINK.matcher(text); html.find(); ) {
        line.link(html.group(1).replace("&amp;", "&"), html.group(2), Page.Style.PATH);
      }
    }
    if (text.contains("<") || text.contains("{") || text.contains("^")) {
      for (Matcher anchor = ANCHOR.matcher(text); anchor.find(); ) {
        line.anchors.add(anchor.group(anchor.start(1) >= 0 ? 1 : anchor.start(2) >= 0 ? 2 : 3));
      }
      for (Matcher tag = GITBOOK.matcher(text); tag.find(); ) {
        line.link(tag.group(1), "", Page.Style.PATH);
      }
    }
    addresses(text, line);
  }

  /** Adds the web addresses that stand bare in a text. */
  static void addresses(String text, Draft.Line line) {
    if (text.contains("://")) {
      for (Matcher address = ADDRESS.matcher(text); address.find(); ) {
        line.link(address.group(), "", Page.Style.PATH);
      }
    }
  }
}
