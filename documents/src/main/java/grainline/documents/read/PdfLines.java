package grainline.documents.read;

import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.List;
import org.apache.pdfbox.pdmodel.PDDocument;
import org.apache.pdfbox.pdmodel.font.PDFont;
import org.apache.pdfbox.text.PDFTextStripper;
import org.apache.pdfbox.text.TextPosition;

/** The lines of a PDF, each with its place and the size of its type. */
final class PdfLines extends PDFTextStripper {
  private final List<Line> lines = new ArrayList<>();
  private final StringBuilder text = new StringBuilder();
  private final List<Glyph> glyphs = new ArrayList<>();
  private float size = Float.MAX_VALUE;
  private boolean bold = true;

  /** A letter's middle in the page's own space, where y grows upward, or a space between words. */
  record Glyph(String text, float x, float y) {}

  /** {@code size} is that of its smallest letter, and {@code bold} holds for all of them. */
  record Line(String text, int page, float y, float size, boolean bold, List<Glyph> glyphs) {}

  private PdfLines() {}

  static List<Line> of(PDDocument document) throws IOException {
    PdfLines stripper = new PdfLines();
    stripper.writeText(document, Writer.nullWriter());
    return stripper.lines;
  }

  @Override
  protected void writeString(String word, List<TextPosition> positions) {
    text.append(word);
    org.apache.pdfbox.pdmodel.common.PDRectangle box = getCurrentPage().getCropBox();
    for (TextPosition position : positions) {
      glyphs.add(
          new Glyph(
              position.getUnicode(),
              box.getLowerLeftX()
                  + position.getTextMatrix().getTranslateX()
                  + position.getWidth() / 2,
              box.getLowerLeftY()
                  + position.getTextMatrix().getTranslateY()
                  + position.getHeight() / 2));
      if (position.getUnicode().codePoints().anyMatch(Character::isLetter)) {
        size = Math.min(size, Math.round(2 * Math.abs(position.getYScale())) / 2f);
        bold &= isBold(position.getFont());
      }
    }
  }

  private static boolean isBold(PDFont font) {
    String name = String.valueOf(font.getName());
    return name.contains("Bold") || name.contains("Black") || name.contains("CMBX");
  }

  @Override
  protected void writeWordSeparator() {
    text.append(' ');
    if (!glyphs.isEmpty()) {
      glyphs.add(new Glyph(" ", glyphs.getLast().x(), glyphs.getLast().y()));
    }
  }

  @Override
  protected void writeLineSeparator() {
    if (!text.toString().isBlank() && !glyphs.isEmpty()) {
      boolean lettered = size < Float.MAX_VALUE;
      lines.add(
          new Line(
              Draft.squeeze(text.toString()),
              getCurrentPageNo(),
              glyphs.getFirst().y(),
              lettered ? size : 0,
              lettered && bold,
              List.copyOf(glyphs)));
    }
    text.setLength(0);
    glyphs.clear();
    size = Float.MAX_VALUE;
    bold = true;
  }

  @Override
  protected void writeParagraphEnd() {
    writeLineSeparator();
  }

  @Override
  protected void writePageEnd() {
    writeLineSeparator();
  }
}
