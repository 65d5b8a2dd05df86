package grainline.documents.read;

import grainline.core.Code;
import grainline.documents.store.Page;
import grainline.graph.NodeType;
import grainline.graph.Property;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.pdfbox.Loader;
import org.apache.pdfbox.pdmodel.PDDocument;
import org.apache.pdfbox.pdmodel.PDPage;
import org.apache.pdfbox.pdmodel.common.PDRectangle;
import org.apache.pdfbox.pdmodel.encryption.InvalidPasswordException;
import org.apache.pdfbox.pdmodel.font.FontMappers;
import org.apache.pdfbox.pdmodel.interactive.action.PDAction;
import org.apache.pdfbox.pdmodel.interactive.action.PDActionGoTo;
import org.apache.pdfbox.pdmodel.interactive.action.PDActionLaunch;
import org.apache.pdfbox.pdmodel.interactive.action.PDActionRemoteGoTo;
import org.apache.pdfbox.pdmodel.interactive.action.PDActionURI;
import org.apache.pdfbox.pdmodel.interactive.annotation.PDAnnotation;
import org.apache.pdfbox.pdmodel.interactive.annotation.PDAnnotationLink;
import org.apache.pdfbox.pdmodel.interactive.documentnavigation.destination.PDDestination;
import org.apache.pdfbox.pdmodel.interactive.documentnavigation.destination.PDNamedDestination;
import org.apache.pdfbox.pdmodel.interactive.documentnavigation.destination.PDPageDestination;
import org.apache.pdfbox.pdmodel.interactive.documentnavigation.destination.PDPageXYZDestination;
import org.apache.pdfbox.pdmodel.interactive.documentnavigation.outline.PDOutlineItem;
import org.apache.pdfbox.pdmodel.interactive.documentnavigation.outline.PDOutlineNode;
import org.jspecify.annotations.Nullable;

/** Reads a PDF: sections from its bookmarks or else its type, and links from its annotations. */
final class PdfReader {
  private static final int TAIL = 4096;
  private static final Pattern NO_TITLE =
      Pattern.compile(
          "(?i)|\\(?(untitled|anonymous|unspecified|unknown)\\b.*|microsoft .*|.*\\.\\w{3,4}");

  static {
    FontMappers.set(new PdfFonts());
  }

  private final PDDocument document;
  private final List<PdfLines.Line> lines;
  private final Map<Integer, List<Integer>> byPage = new TreeMap<>();
  private final Draft draft = new Draft();

  /** A link's text, from a letter of one line to a letter of another. */
  private record Span(String target, String label, int line, int start, int lastLine, int end) {}

  private PdfReader(PDDocument document) throws IOException {
    this.document = document;
    this.lines = PdfLines.of(document);
  }

  static Draft read(byte[] bytes) throws IOException {
    int tail = Math.max(0, bytes.length - TAIL);
    // PDFBox reads what it can of a file that was cut short, and does not say what is missing.
    if (!new String(bytes, tail, bytes.length - tail, StandardCharsets.ISO_8859_1)
        .contains("%%EOF")) {
      throw Unreadable.damaged("it is cut short, or is no PDF");
    }
    try (PDDocument document = Loader.loadPDF(bytes)) {
      if (!document.getCurrentAccessPermission().canExtractContent()) {
        throw Unreadable.encrypted();
      }
      return new PdfReader(document).draft();
    } catch (InvalidPasswordException e) {
      throw Unreadable.encrypted();
    }
  }

  private Draft draft() throws IOException {
    for (int i = 0; i < lines.size(); i++) {
      PdfLines.Line line = lines.get(i);
      draft.add(line.text(), line.page());
      byPage.computeIfAbsent(line.page(), page -> new ArrayList<>()).add(i);
    }
    List<String> pictures = new ArrayList<>();
    int number = 0;
    for (PDPage page : document.getPages()) {
      List<Integer> own = byPage.get(++number);
      if (own != null) {
        draft.lines.get(own.getFirst()).anchors.add("page=" + number);
        links(page, own);
      } else if (page.getResources() != null
          && page.getResources().getXObjectNames().iterator().hasNext()) {
        pictures.add(Integer.toString(number));
      }
    }
    if (lines.isEmpty()) {
      throw new Unreadable(
          Code.SCANNED_DOCUMENT,
          "skipped: it has no text" + (pictures.isEmpty() ? "" : ", only pictures, as a scan does"),
          "Add a text layer with an OCR program, or export it again.");
    }
    draft.gap =
        pictures.isEmpty() ? "" : "pages with pictures and no text: " + String.join(", ", pictures);
    FrontMatter.inOpening(draft);
    PdfHeadings headings = new PdfHeadings(lines);
    String printed = headings.takeTitle(draft);
    String stated = stated(document.getDocumentInformation().getTitle());
    draft.title = stated.isEmpty() ? printed : stated;
    draft.set(Property.AUTHOR, stated(document.getDocumentInformation().getAuthor()));
    draft.attribute("pages", Integer.toString(number));
    List<Map.Entry<Integer, Draft.Heading>> marks = new ArrayList<>();
    bookmarks(document.getDocumentCatalog().getDocumentOutline(), 1, new HashSet<>(), marks);
    if (marks.isEmpty()) {
      headings.mark(draft);
    }
    // From the end, so that a heading put in does not move those still to come.
    marks.sort(Map.Entry.comparingByKey());
    for (Map.Entry<Integer, Draft.Heading> mark : marks.reversed()) {
      Draft.Line line = draft.lines.get(mark.getKey());
      if (line.heading != null || !isTitled(line.text, mark.getValue().title())) {
        Draft.Line above = new Draft.Line("", line.number);
        draft.lines.add(mark.getKey(), above);
        line = above;
      }
      line.head(mark.getValue().level(), Slugs.unnumbered(mark.getValue().title()));
    }
    return draft;
  }

  private static String stated(@Nullable String value) {
    return value == null || NO_TITLE.matcher(value.strip()).matches() ? "" : Draft.squeeze(value);
  }

  private static boolean isTitled(String text, String title) {
    return Slugs.key(Slugs.unnumbered(text)).equals(Slugs.key(Slugs.unnumbered(title)));
  }

  private void bookmarks(
      @Nullable PDOutlineNode parent,
      int level,
      Set<Object> seen,
      List<Map.Entry<Integer, Draft.Heading>> marks)
      throws IOException {
    PDOutlineItem item = parent == null ? null : parent.getFirstChild();
    for (; item != null && seen.add(item.getCOSObject()); item = item.getNextSibling()) {
      String title = Objects.requireNonNullElse(item.getTitle(), "");
      int at = line(destination(item.getDestination(), item.getAction()), title);
      if (at >= 0 && !title.isBlank()) {
        marks.add(Map.entry(at, new Draft.Heading(level, title, NodeType.SECTION)));
      }
      bookmarks(item, level + 1, seen, marks);
    }
  }

  private @Nullable PDPageDestination destination(
      @Nullable PDDestination direct, @Nullable PDAction action) throws IOException {
    PDDestination given = action instanceof PDActionGoTo jump ? jump.getDestination() : direct;
    return given instanceof PDNamedDestination named
        ? document.getDocumentCatalog().findNamedDestinationPage(named)
        : given instanceof PDPageDestination page ? page : null;
  }

  /** The line that has this title on a destination's page, else the first below its top, or -1. */
  private int line(@Nullable PDPageDestination destination, String title) {
    List<Integer> own =
        destination == null ? null : byPage.get(destination.retrievePageNumber() + 1);
    if (own == null) {
      return -1;
    }
    int top = destination instanceof PDPageXYZDestination point ? point.getTop() : -1;
    List<Integer> below =
        own.stream().filter(i -> top <= 0 || lines.get(i).y() <= top + 6).toList();
    return Stream.concat(below.stream(), own.stream())
        .filter(i -> !title.isEmpty() && isTitled(lines.get(i).text(), title))
        .findFirst()
        .orElse(below.isEmpty() ? own.getLast() : below.getFirst());
  }

  private void links(PDPage page, List<Integer> own) throws IOException {
    for (PDAnnotation annotation : page.getAnnotations()) {
      if (annotation instanceof PDAnnotationLink link && link.getRectangle() != null) {
        add(span(target(link), link.getRectangle(), own));
      }
    }
  }

  private @Nullable Span last;

  /** A link that wraps has an annotation for each of its lines. */
  private void add(Span span) {
    Span before = last;
    last = span;
    if (before != null && before.target().equals(span.target()) && follows(before, span)) {
      List<Page.Reference> references = draft.lines.get(before.line()).references;
      if (!references.isEmpty()) {
        references.removeLast();
      }
      String label = before.label() + " " + span.label();
      last =
          new Span(
              span.target(), label, before.line(), before.start(), span.lastLine(), span.end());
    }
    draft.lines.get(last.line()).link(last.target(), last.label(), Page.Style.PATH);
  }

  private boolean follows(Span before, Span span) {
    List<PdfLines.Glyph> glyphs = lines.get(before.lastLine()).glyphs();
    boolean same = span.line() == before.lastLine();
    return !span.target().isEmpty()
        && (same
            ? span.start() >= before.end()
            : span.line() == before.lastLine() + 1 && span.start() == 0)
        && glyphs.subList(before.end(), same ? span.start() : glyphs.size()).stream()
            .allMatch(glyph -> glyph.text().isBlank());
  }

  private Span span(String target, PDRectangle box, List<Integer> own) {
    StringBuilder label = new StringBuilder();
    Span span = null;
    for (int i : own) {
      List<PdfLines.Glyph> glyphs = lines.get(i).glyphs();
      for (int at = 0; at < glyphs.size(); at++) {
        if (box.contains(glyphs.get(at).x(), glyphs.get(at).y())) {
          label
              .append(span != null && span.lastLine() != i ? " " : "")
              .append(glyphs.get(at).text());
          span =
              new Span(
                  target,
                  "",
                  span == null ? i : span.line(),
                  span == null ? at : span.start(),
                  i,
                  at + 1);
        }
      }
    }
    if (span == null) {
      int near =
          Collections.min(
              own,
              Comparator.comparingDouble(i -> Math.abs(lines.get(i).y() - box.getLowerLeftY())));
      return new Span(target, "", near, 0, near, 0);
    }
    return new Span(
        target, label.toString(), span.line(), span.start(), span.lastLine(), span.end());
  }

  private String target(PDAnnotationLink link) throws IOException {
    PDAction action = link.getAction();
    if (action instanceof PDActionURI address) {
      return Objects.requireNonNullElse(address.getURI(), "");
    }
    if (action instanceof PDActionRemoteGoTo other && other.getFile() != null) {
      return Objects.requireNonNullElse(other.getFile().getFile(), "");
    }
    if (action instanceof PDActionLaunch other && other.getFile() != null) {
      return Objects.requireNonNullElse(other.getFile().getFile(), "");
    }
    int at = line(destination(link.getDestination(), action), "");
    if (at < 0) {
      return "";
    }
    draft.lines.get(at).anchors.add("line=" + (at + 1));
    return "#line=" + (at + 1);
  }
}
