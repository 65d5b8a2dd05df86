package grainline.documents.read;

import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Location;
import grainline.documents.store.Page;
import grainline.io.text.TextDecoder;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The kinds of file that documents are read from. Each one's library loads when it is first met.
 */
public enum Format {
  MARKDOWN,
  HTML,
  PDF,
  WORD,
  TEXT,
  TICKETS,
  SQL;

  /** A page that quotes a template has it in code, and not at the start of a line before any. */
  private static final Pattern TEMPLATE =
      Pattern.compile(
          "(?m)\\A(?:(?!.*<(?:pre|code)).*\\n){0,60}?\\s*\\{%-? *(?:extends|block|include|if|for|macro|set)\\b");

  private static final int LARGEST_TEXT = 16 << 20;
  private static final int LARGEST_FILE = 128 << 20;

  /** The documents of one file, and what kept a part of it from being read. */
  public record Parsed(List<Page> pages, @Nullable Diagnostic gap) {}

  /** The format that a file's ending stands for, or null. */
  public static @Nullable Format of(String path) {
    return switch (path.substring(path.lastIndexOf('.') + 1).toLowerCase(Locale.ROOT)) {
      case "md", "markdown", "mdx", "mdown" -> MARKDOWN;
      case "html", "htm" -> HTML;
      case "pdf" -> PDF;
      case "docx" -> WORD;
      case "txt", "rst" -> TEXT;
      case "json", "jsonl", "ndjson", "csv" -> TICKETS;
      case "sql" -> SQL;
      default -> null;
    };
  }

  /** The most bytes that are read of such a file. */
  public int limit() {
    return this == PDF || this == WORD || this == TICKETS ? LARGEST_FILE : LARGEST_TEXT;
  }

  /** Throws {@link Unreadable} for any file that cannot be read, whatever is wrong with it. */
  public Parsed read(String path, byte[] bytes) {
    try {
      Map<String, Draft> drafts = drafts(path, bytes);
      List<Page> pages = new ArrayList<>();
      Diagnostic gap = null;
      for (Map.Entry<String, Draft> draft : drafts.entrySet()) {
        pages.add(
            Sections.of(
                draft.getValue(), draft.getKey().isEmpty() ? path : path + "/" + draft.getKey()));
        if (!draft.getValue().gap.isEmpty()) {
          gap =
              Diagnostic.problem(
                  "",
                  Code.PARTLY_SCANNED_DOCUMENT,
                  new Location(path, 1),
                  "read in part; " + draft.getValue().gap,
                  "If they hold words, add a text layer with an OCR program.");
        }
      }
      return new Parsed(pages, gap);
    } catch (Unreadable e) {
      throw e;
    } catch (IOException | RuntimeException | StackOverflowError | NoClassDefFoundError e) {
      String reason = Objects.requireNonNullElse(e.getMessage(), e.getClass().getSimpleName());
      throw Unreadable.damaged(reason.lines().findFirst().orElse(""));
    }
  }

  private Map<String, Draft> drafts(String path, byte[] bytes) throws IOException {
    return switch (this) {
      case MARKDOWN -> Map.of("", MarkdownReader.read(text(bytes)));
      case HTML -> {
        String html = text(bytes);
        yield TEMPLATE.matcher(html).find() ? Map.of() : Map.of("", HtmlReader.read(html));
      }
      case PDF -> Map.of("", PdfReader.read(bytes));
      case WORD -> Map.of("", WordReader.read(bytes));
      case TEXT -> Map.of("", TextReader.read(text(bytes)));
      case TICKETS -> TicketReader.read(path, text(bytes));
      case SQL -> Map.of();
    };
  }

  private static String text(byte[] bytes) {
    String text = TextDecoder.decode(bytes);
    String clean = text.replace("\0", "");
    if (text.length() - clean.length() > 2 + text.length() / 1000) {
      throw Unreadable.damaged("it is not text");
    }
    return clean;
  }
}
