package grainline.documents.read;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import grainline.documents.store.Page;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import org.apache.pdfbox.pdmodel.PDDocument;
import org.apache.pdfbox.pdmodel.PDPage;
import org.apache.pdfbox.pdmodel.PDPageContentStream;
import org.apache.pdfbox.pdmodel.common.PDRectangle;
import org.apache.pdfbox.pdmodel.encryption.AccessPermission;
import org.apache.pdfbox.pdmodel.encryption.StandardProtectionPolicy;
import org.apache.pdfbox.pdmodel.font.FontMappers;
import org.apache.pdfbox.pdmodel.font.PDType1Font;
import org.apache.pdfbox.pdmodel.font.Standard14Fonts;
import org.apache.pdfbox.pdmodel.graphics.color.PDDeviceGray;
import org.apache.pdfbox.pdmodel.graphics.image.PDImageXObject;
import org.apache.pdfbox.pdmodel.interactive.action.PDActionURI;
import org.apache.pdfbox.pdmodel.interactive.annotation.PDAnnotationLink;
import org.apache.pdfbox.pdmodel.interactive.documentnavigation.outline.PDDocumentOutline;
import org.apache.pdfbox.pdmodel.interactive.documentnavigation.outline.PDOutlineItem;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class PdfReaderTest {
  private static final String BODY =
      "10 The body of the text is set in the commonest size of type.";

  private final PDDocument document = new PDDocument();

  @BeforeAll
  static void useNoSystemFonts() {
    FontMappers.set(new PdfFonts());
  }

  @AfterEach
  void close() throws IOException {
    document.close();
  }

  /** Adds a page. Each line is its size, its text and perhaps " > " and where it links to. */
  private PDPage page(String... lines) throws IOException {
    PDPage page = new PDPage();
    document.addPage(page);
    try (PDPageContentStream out = new PDPageContentStream(document, page)) {
      for (int i = 0; i < lines.length; i++) {
        String[] parts = lines[i].substring(3).split(" > ");
        out.beginText();
        out.setFont(
            new PDType1Font(Standard14Fonts.FontName.HELVETICA),
            Integer.parseInt(lines[i].substring(0, 2)));
        out.newLineAtOffset(50, 700 - 30 * i);
        out.showText(parts[0]);
        out.endText();
        if (parts.length > 1) {
          PDActionURI action = new PDActionURI();
          action.setURI(parts[1]);
          PDAnnotationLink link = new PDAnnotationLink();
          link.setAction(action);
          link.setRectangle(new PDRectangle(50, 698 - 30 * i, 400, 14));
          page.getAnnotations().add(link);
        }
      }
    }
    return page;
  }

  private void scan() throws IOException {
    try (PDPageContentStream out =
        new PDPageContentStream(document, page(), PDPageContentStream.AppendMode.APPEND, false)) {
      byte[] dot = {0};
      out.drawImage(
          new PDImageXObject(
              document,
              new java.io.ByteArrayInputStream(dot),
              org.apache.pdfbox.cos.COSName.FLATE_DECODE,
              1,
              1,
              8,
              PDDeviceGray.INSTANCE),
          0,
          0);
    }
  }

  private byte[] bytes() throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    document.save(bytes);
    return bytes.toByteArray();
  }

  private Format.Parsed read() throws IOException {
    return Format.PDF.read("a.pdf", bytes());
  }

  @Test
  void numberedHeadingsNestAndALinkThatWrapsIsOneLink() throws IOException {
    page(
        "20 Engine manual",
        "10 Document: eng-1",
        "14 1 Ignition",
        BODY,
        "12 1.1 Coils",
        "10 See the > doc://b#x",
        "10 other manual > doc://b#x");
    page("14 2 Fuel", BODY);
    Page page = read().pages().getFirst();
    assertThat(page.parts().getFirst().name()).isEqualTo("Engine manual");
    assertThat(page.aliases()).containsExactly("eng-1");
    assertThat(ReadersTest.sections(page)).containsExactly("ignition", "ignition/coils", "fuel");
    assertThat(page.parts().getLast().line()).isEqualTo(2);
    assertThat(ReadersTest.links(page)).containsExactly("See the other manual > doc://b#x");
  }

  @Test
  void largerTypeMakesHeadingsWhereNothingIsNumbered() throws IOException {
    page("16 Ignition", BODY, "13 Coils", BODY, "16 Fuel", BODY);
    assertThat(ReadersTest.sections(read().pages().getFirst()))
        .containsExactly("ignition", "ignition/coils", "fuel");
  }

  @Test
  void bookmarksWinOverType() throws IOException {
    PDDocumentOutline outline = new PDDocumentOutline();
    document.getDocumentCatalog().setDocumentOutline(outline);
    for (String title : List.of("Oil", "Not printed")) {
      PDOutlineItem item = new PDOutlineItem();
      item.setTitle(title);
      item.setDestination(page(BODY, "10 Oil", "16 Large", "10 Under " + title));
      outline.addLast(item);
    }
    Page page = read().pages().getFirst();
    assertThat(ReadersTest.sections(page)).containsExactly("oil", "not-printed");
    assertThat(page.parts().get(1).body().strip()).isEqualTo("Large\nUnder Oil");
  }

  @Test
  void aScanIsSkippedAndAPartlyScannedFileSaysSo() throws IOException {
    scan();
    assertThatThrownBy(this::read)
        .isInstanceOf(Unreadable.class)
        .hasMessageContaining("as a scan does");
    page(BODY);
    assertThat(read().gap().message()).endsWith("no text: 1");
  }

  @Test
  void damagedAndEncryptedFilesAreSkipped() throws IOException {
    page(BODY);
    byte[] whole = bytes();
    for (byte[] bytes :
        List.of(
            Arrays.copyOf(whole, whole.length / 2),
            new byte[0],
            "%PDF-1.4 none %%EOF".getBytes(StandardCharsets.UTF_8))) {
      assertThatThrownBy(() -> Format.PDF.read("a.pdf", bytes))
          .isInstanceOf(Unreadable.class)
          .hasMessageContaining("damaged");
    }
    document.protect(new StandardProtectionPolicy("owner", "user", new AccessPermission()));
    assertThatThrownBy(this::read).isInstanceOf(Unreadable.class).hasMessageContaining("encrypted");
  }
}
