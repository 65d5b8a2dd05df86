package grainline.documents.read;

import grainline.documents.store.Page;
import grainline.graph.Property;
import grainline.io.text.TextDecoder;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Element;
import org.jsoup.parser.Parser;
import org.jspecify.annotations.Nullable;

/**
 * Reads a .docx file. Headings come from outline levels, which do not depend on Word's language.
 */
final class WordReader {
  private static final int LARGEST_PART = 64 << 20;
  private static final Pattern PARTS =
      Pattern.compile(
          "word/(document\\d*|styles|footnotes)\\.xml|word/_rels/document\\d*\\.xml\\.rels|docProps/core\\.xml");
  private static final Pattern FIELD =
      Pattern.compile("HYPERLINK(?: +\"([^\"]*)\")?(?: +\\\\l +\"([^\"]*)\")?|\\bREF +(\\w+)");
  private static final int BODY_LEVEL = 9;

  private final Draft draft = new Draft();
  private final Map<String, Element> styles = new HashMap<>();
  private final Map<String, String> targets = new HashMap<>();

  private WordReader() {}

  static Draft read(byte[] bytes) throws IOException {
    // Word keeps a document that has a password in the container of its older format.
    if (bytes.length > 1 && (bytes[0] & 0xFF) == 0xD0 && (bytes[1] & 0xFF) == 0xCF) {
      throw Unreadable.encrypted();
    }
    Map<String, Element> parts = parts(bytes);
    Element none = new Element("none");
    Element body = parts.getOrDefault("document.xml", none).getElementsByTag("w:body").first();
    if (body == null) {
      throw Unreadable.damaged("it holds no Word document");
    }
    WordReader reader = new WordReader();
    for (Element style : parts.getOrDefault("styles.xml", none).getElementsByTag("w:style")) {
      reader.styles.put(style.attr("w:styleId"), style);
    }
    for (Element link :
        parts.getOrDefault("document.xml.rels", none).getElementsByTag("Relationship")) {
      reader.targets.put(link.attr("Id"), link.attr("Target"));
    }
    body.select("mc|Fallback, w|del, w|moveFrom").remove();
    reader.blocks(body);
    reader.blocks(parts.getOrDefault("footnotes.xml", none));
    Draft draft = reader.draft;
    FrontMatter.inOpening(draft);
    Element core = parts.getOrDefault("core.xml", none);
    if (draft.title.isEmpty() && draft.lines.stream().noneMatch(line -> line.heading != null)) {
      draft.title = core.getElementsByTag("dc:title").text();
    }
    draft.set(Property.AUTHOR, core.getElementsByTag("dc:creator").text());
    draft.set(Property.UPDATED, core.getElementsByTag("dcterms:modified").text());
    return draft;
  }

  private static Map<String, Element> parts(byte[] bytes) throws IOException {
    Map<String, Element> parts = new HashMap<>();
    try (ZipInputStream zip = new ZipInputStream(new ByteArrayInputStream(bytes))) {
      for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
        if (PARTS.matcher(entry.getName()).matches()) {
          byte[] xml = zip.readNBytes(LARGEST_PART + 1);
          if (xml.length > LARGEST_PART) {
            throw Unreadable.tooLarge(LARGEST_PART);
          }
          parts.put(
              entry.getName().replaceAll(".*/|\\d", ""),
              Jsoup.parse(TextDecoder.decode(xml), "", Parser.xmlParser()));
        }
      }
    }
    return parts;
  }

  private void blocks(Element parent) {
    for (Element child : parent.children()) {
      switch (child.tagName()) {
        case "w:p" -> paragraph(child);
        case "w:tr" -> row(child);
        default -> blocks(child);
      }
    }
  }

  private void row(Element row) {
    List<Element> cells = row.getElementsByTag("w:tc");
    Draft.Line line =
        draft.add(
            cells.stream()
                .map(c -> Draft.squeeze(text(c)))
                .collect(Collectors.joining(" | ", "| ", " |")),
            1);
    references(row, line);
    Element before = row.previousElementSibling();
    if (before == null || !before.tagName().equals("w:tr")) {
      draft.add("|" + " --- |".repeat(Math.max(1, row.select("> w|tc").size())), 1);
    }
  }

  private void paragraph(Element paragraph) {
    String style = paragraph.getElementsByTag("w:pStyle").attr("w:val");
    String name = styleName(style);
    if (name.startsWith("toc ")) {
      return;
    }
    Draft.Line line = draft.add(text(paragraph).strip(), 1);
    references(paragraph, line);
    int level = level(paragraph, style);
    if (name.equals("title") && draft.title.isEmpty()) {
      draft.title = Draft.squeeze(line.text);
      line.text = "";
    } else if (level < BODY_LEVEL && !line.text.isBlank()) {
      line.head(level + 1, line.text);
    }
  }

  private String styleName(String id) {
    Element style = styles.get(id);
    return (style == null ? id : style.getElementsByTag("w:name").attr("w:val"))
        .toLowerCase(Locale.ROOT);
  }

  /** The outline level from 0, set on the paragraph, its style or a style that this builds on. */
  private int level(Element paragraph, String styleId) {
    Element holder = paragraph;
    String id = styleId;
    for (int step = 0; holder != null && step < BODY_LEVEL; step++) {
      String level = holder.getElementsByTag("w:outlineLvl").attr("w:val");
      if (level.matches("\\d")) {
        return Integer.parseInt(level);
      }
      if (styleName(id).matches("heading ?[1-9]")) {
        return styleName(id).charAt(styleName(id).length() - 1) - '1';
      }
      holder = styles.get(id);
      id = holder == null ? "" : holder.getElementsByTag("w:basedOn").attr("w:val");
    }
    return BODY_LEVEL;
  }

  private void references(Element block, Draft.Line line) {
    StringBuilder instruction = new StringBuilder();
    StringBuilder label = new StringBuilder();
    for (Element element : block.getAllElements()) {
      switch (element.tagName()) {
        case "w:bookmarkStart" -> line.anchors.add(element.attr("w:name"));
        case "w:hyperlink" ->
            link(targets.get(element.attr("r:id")), element.attr("w:anchor"), text(element), line);
        case "w:fldSimple" -> field(element.attr("w:instr"), text(element), line);
        case "w:instrText" -> instruction.append(element.wholeText());
        case "w:t" -> label.append(element.wholeText());
        case "w:fldChar" -> {
          if (element.attr("w:fldCharType").equals("end")) {
            field(instruction.toString(), label.toString(), line);
            instruction.setLength(0);
          }
          label.setLength(0);
        }
        default -> {}
      }
    }
  }

  private static void field(String instruction, String label, Draft.Line line) {
    Matcher field = FIELD.matcher(instruction);
    if (field.find()) {
      link(field.group(1), field.group(field.start(3) < 0 ? 2 : 3), label, line);
    }
  }

  private static void link(
      @Nullable String target, @Nullable String anchor, String label, Draft.Line line) {
    String section = anchor == null || anchor.isEmpty() ? "" : "#" + anchor;
    line.link(Objects.requireNonNullElse(target, "") + section, label, Page.Style.PATH);
  }

  private static String text(Element block) {
    StringBuilder text = new StringBuilder();
    for (Element element : block.getAllElements()) {
      switch (element.tagName()) {
        case "w:t" -> text.append(element.wholeText());
        case "w:noBreakHyphen" -> text.append('-');
        case "w:tab", "w:br", "w:p" -> text.append(' ');
        default -> {}
      }
    }
    return text.toString();
  }
}
