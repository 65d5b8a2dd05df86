package grainline.documents.read;

import grainline.documents.store.Page;
import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.commonmark.node.AbstractVisitor;
import org.commonmark.node.Code;
import org.commonmark.node.FencedCodeBlock;
import org.commonmark.node.HardLineBreak;
import org.commonmark.node.Heading;
import org.commonmark.node.Image;
import org.commonmark.node.IndentedCodeBlock;
import org.commonmark.node.Link;
import org.commonmark.node.LinkReferenceDefinition;
import org.commonmark.node.Node;
import org.commonmark.node.SoftLineBreak;
import org.commonmark.node.SourceSpan;
import org.commonmark.node.Text;
import org.commonmark.parser.IncludeSourceSpans;
import org.commonmark.parser.Parser;

/** Reads CommonMark. What the dialects add is left to {@link MarkdownExtras}. */
final class MarkdownReader extends AbstractVisitor {
  private static final Parser PARSER =
      Parser.builder().includeSourceSpans(IncludeSourceSpans.BLOCKS_AND_INLINES).build();
  private static final Pattern OWN_ANCHOR = Pattern.compile("\\s*\\{:? *#([^ }]+)[^}]*\\}\\s*$");

  private final Draft draft;
  private final int firstLine;

  /** The lines with code and finished links blanked out. */
  private final char[][] rest;

  private MarkdownReader(Draft draft, int firstLine, String[] lines) {
    this.draft = draft;
    this.firstLine = firstLine;
    this.rest = Arrays.stream(lines).map(String::toCharArray).toArray(char[][]::new);
  }

  static Draft read(String text) {
    Draft draft = new Draft();
    String[] lines = text.split("\n", -1);
    FrontMatter.take(lines, draft);
    append(lines, draft, 0);
    if (draft.lines.stream()
        .flatMap(line -> line.references.stream())
        .anyMatch(link -> link.style() == Page.Style.WIKI)) {
      for (Draft.Line line : draft.lines) {
        line.references.replaceAll(
            link ->
                link.style() == Page.Style.PATH
                    ? new Page.Reference(
                        link.target(), link.label(), Page.Style.PATH_OR_NAME, link.line())
                    : link);
      }
    }
    return draft;
  }

  /** Adds lines to a draft, all with one number, or with their own if that is 0. */
  static void append(String[] lines, Draft draft, int number) {
    int first = draft.lines.size();
    for (int i = 0; i < lines.length; i++) {
      draft.add(lines[i], number == 0 ? i + 1 : number);
    }
    String[] plain = MarkdownExtras.asCommonMark(lines);
    MarkdownReader reader = new MarkdownReader(draft, first, plain);
    PARSER.parse(String.join("\n", plain)).accept(reader);
    MarkdownExtras.read(reader.rest, draft, first);
  }

  @Override
  public void visit(Heading heading) {
    visitChildren(heading);
    String title = text(heading);
    Matcher anchor = OWN_ANCHOR.matcher(title);
    if (anchor.find()) {
      line(heading).anchors.add(anchor.group(1));
      title = title.substring(0, anchor.start());
    }
    if (!title.isBlank()) {
      heading.getSourceSpans().forEach(span -> line(span).text = "");
      line(heading)
          .head(heading.getLevel(), title.replaceAll("\\[\\[(?:[^]|]*\\|)?([^]]*)]]", "$1"));
    }
  }

  @Override
  public void visit(Link link) {
    visitChildren(link);
    // A footnote looks like a reference link to CommonMark.
    if (!text(link).startsWith("^")) {
      line(link).link(link.getDestination(), text(link), Page.Style.PATH);
      blank(link);
    }
  }

  @Override
  public void visit(Image image) {
    line(image).link(image.getDestination(), text(image), Page.Style.PATH);
    blank(image);
  }

  @Override
  public void visit(LinkReferenceDefinition definition) {
    if (!definition.getLabel().startsWith("^")) {
      blank(definition);
    }
  }

  @Override
  public void visit(Code code) {
    blank(code);
  }

  @Override
  public void visit(FencedCodeBlock block) {
    blank(block);
    block.getSourceSpans().forEach(span -> line(span).code = true);
  }

  @Override
  public void visit(IndentedCodeBlock block) {
    blank(block);
    block.getSourceSpans().forEach(span -> line(span).code = true);
  }

  private void blank(Node node) {
    for (SourceSpan span : node.getSourceSpans()) {
      char[] line = rest[span.getLineIndex()];
      int end = Math.min(line.length, span.getColumnIndex() + span.getLength());
      Arrays.fill(line, Math.min(end, span.getColumnIndex()), end, ' ');
    }
  }

  private Draft.Line line(Node node) {
    Node placed = node;
    while (placed.getSourceSpans().isEmpty()) {
      placed = placed.getParent();
    }
    return line(placed.getSourceSpans().getFirst());
  }

  private Draft.Line line(SourceSpan span) {
    return draft.lines.get(firstLine + span.getLineIndex());
  }

  private static String text(Node parent) {
    StringBuilder text = new StringBuilder();
    for (Node node = parent.getFirstChild(); node != null; node = node.getNext()) {
      text.append(
          switch (node) {
            case Text words -> words.getLiteral();
            case Code code -> code.getLiteral();
            case SoftLineBreak soft -> " ";
            case HardLineBreak hard -> " ";
            default -> text(node);
          });
    }
    return text.toString();
  }
}
