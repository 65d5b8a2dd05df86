package grainline.warehouse.sheet;

import grainline.io.text.Bytes;
import grainline.io.text.TextDecoder;
import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One table in a CSV file or a workbook, read a row at a time. Each {@link IOException} says what
 * is wrong with "it", the file, and names the setting that fixes it.
 */
public final class Sheet implements Closeable {
  static final int SAMPLE = 100;
  private static final int START = 1 << 16;
  private static final Pattern TOTAL =
      Pattern.compile("(?i)(grand |sub-?)?(totals?|totaal|totale|sum|summe|gesamt):?");

  private final Rows rows;
  private final char delimiter;
  private final boolean workbook;
  private final Deque<Row> ahead;
  private final Row header;
  private final int width;
  private final boolean titled;

  /** The empty columns to the left of the table. */
  private final int margin;

  private final List<String> notes;

  private Sheet(
      Rows rows, char delimiter, Hints hints, boolean headed, boolean commented, List<String> notes)
      throws IOException {
    this.rows = rows;
    this.delimiter = delimiter;
    this.notes = notes;
    workbook = !(rows instanceof CsvRows);
    List<Row> start = new ArrayList<>();
    for (Row row = rows.next(); row != null; row = start.size() < SAMPLE ? rows.next() : null) {
      if (row.line() >= hints.header()) {
        start.add(row);
      }
    }
    if (start.isEmpty()) {
      throw new IOException("it is empty");
    }
    int found = hints.header() != 0 ? 0 : Headers.find(start);
    List<Row> below = start.subList(found + 1, start.size());
    boolean alike = !headed && hints.header() == 0 && FirstRow.isData(start.get(found), below);
    boolean guessed = alike && !NumberedHeader.is(start.get(found), below);
    boolean bare = guessed || hints.header() == Hints.NO_HEADER;
    int cells = start.get(found).cells().size();
    // With no header, a sparse first row is no title.
    while (bare
        && found > 0
        && start.get(found - 1).cells().size() == cells
        && start.get(found - 1).line() + 1 == start.get(found).line()
        && !start.get(found - 1).cell(0).matches("(?i)sep=|# .*")) {
      found--;
    }
    int above = found;
    titled = above > 0 || commented;
    margin = start.stream().skip(above).mapToInt(Row::margin).min().orElse(0);
    ahead = new ArrayDeque<>();
    start.stream().skip(above).forEach(row -> ahead.add(row.without(margin)));
    header =
        bare
            ? new Row(
                ahead.getFirst().line(),
                Collections.nCopies(
                    ahead.stream().mapToInt(row -> row.cells().size()).max().orElse(0), ""))
            : ahead.remove();
    int widest = ahead.stream().mapToInt(Row::width).max().orElse(0);
    width = Math.max(header.width(), workbook ? widest : Math.min(widest, header.cells().size()));
    if (guessed) {
      notes.add(
          "line "
              + header.line()
              + " is read as a row, since it looks like those below it, and the columns are named column1 and so on. If it is the header, set `header` to "
              + header.line());
    }
    if (alike && !guessed) {
      notes.add(
          "line "
              + header.line()
              + " is taken as the header, with numbers for names, but could be a row. If it is one, set `header` to none");
    }
    if (bare && titled) {
      notes.add("what stands above line " + header.line() + " is skipped");
    } else if (titled) {
      notes.add(
          "its header is taken from line "
              + header.line()
              + ", and what stands above is skipped. Set `header` to say which line it is");
    } else if (!bare
        && !alike
        && hints.header() == 0
        && header.filled().stream().allMatch(Numbers::isNumber)) {
      notes.add("its first row is taken as the header, but holds only numbers");
    }
  }

  /** Opens a file, whose name tells whether it is a workbook or compressed. */
  public static Sheet open(String name, Bytes file, Hints hints) throws IOException {
    return open(name, file, hints, true);
  }

  /** The same for a file that may lack a header, as a seed or an export never does. */
  public static Sheet openData(String name, Bytes file, Hints hints) throws IOException {
    return open(name, file, hints, false);
  }

  private static Sheet open(String name, Bytes file, Hints hints, boolean headed)
      throws IOException {
    String lower = name.toLowerCase(Locale.ROOT);
    List<String> notes = new ArrayList<>();
    if (lower.endsWith(".xlsx")) {
      return new Sheet(workbook(file, hints, notes), Delimiters.NONE, hints, headed, false, notes);
    }
    Bytes bytes = file.unpacked(name);
    try (InputStream in = bytes.open()) {
      if (HexFormat.of().formatHex(in.readNBytes(4)).matches("504b0304|d0cf11e0")) {
        throw new IOException("it is a workbook or an archive, not text. Save it as .xlsx or .csv");
      }
    }
    Charset charset =
        hints.encoding().isEmpty() ? TextDecoder.charset(bytes) : Charset.forName(hints.encoding());
    String whole = start(bytes, charset);
    int skipped = hints.header() > 0 ? hints.header() - 1 : Comments.count(whole);
    String start =
        skipped == 0 ? whole : whole.lines().skip(skipped).collect(Collectors.joining("\n"));
    char delimiter =
        hints.delimiter().isEmpty() ? Delimiters.find(start) : hints.delimiter().charAt(0);
    boolean escaped = hints.escape().equals(Hints.BACKSLASH);
    if (hints.escape().isEmpty() && Backslashes.areUsed(start, delimiter)) {
      escaped = true;
      notes.add(
          "a backslash in its quoted cells is read as an escape. If it is none, set `escape` to quote");
    }
    BufferedReader text = new BufferedReader(TextDecoder.reader(bytes, charset));
    try {
      for (int line = 0; line < skipped; line++) {
        text.readLine();
      }
      Rows rows =
          new CsvRows(
                  escaped ? new Backslashes(text, delimiter) : text,
                  delimiter,
                  Delimiters.isPadded(start, delimiter))
              .below(skipped);
      return new Sheet(rows, delimiter, hints, headed, skipped > 0 && hints.header() <= 0, notes);
    } catch (IOException e) {
      text.close();
      throw e;
    }
  }

  /** Opens text that is already decoded. */
  public static Sheet of(String text, Hints hints) throws IOException {
    byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
    return open("", () -> new ByteArrayInputStream(bytes), hints);
  }

  private static Rows workbook(Bytes file, Hints hints, List<String> notes) throws IOException {
    try {
      return new WorkbookRows(file, hints, notes);
    } catch (RuntimeException e) {
      throw new IOException("the workbook is damaged: " + e.getMessage(), e);
    }
  }

  private static String start(Bytes bytes, Charset charset) throws IOException {
    char[] start = new char[START];
    try (Reader in = TextDecoder.reader(bytes, charset)) {
      int length = 0;
      for (int read = 0;
          read >= 0 && length < START;
          read = in.read(start, length, START - length)) {
        length += read;
      }
      return new String(start, 0, length);
    } catch (CharacterCodingException e) {
      throw new IOException("its text is not " + charset + ". Set `encoding`", e);
    }
  }

  /** The header's cells as they are written. */
  public List<String> header() {
    return IntStream.range(0, width).mapToObj(header::cell).toList();
  }

  /** The columns' names, each once, as {@link #name} spells them. */
  public List<String> names() {
    return Headers.names(header());
  }

  /** The name of the column with this heading: {@code order_id} for " Order ID". */
  public static String name(String heading) {
    return Headers.name(heading);
  }

  /** Whether cells are separated by this, or there is only one column. */
  public boolean isDelimitedBy(char other) {
    return delimiter == other || delimiter == Delimiters.NONE;
  }

  boolean hasSemicolons() {
    return delimiter == ';';
  }

  boolean isWorkbook() {
    return workbook;
  }

  public boolean hasTitle() {
    return titled;
  }

  /** What was skipped or guessed. */
  public List<String> notes() {
    return List.copyOf(notes);
  }

  /** The next row below the header that is not blank, or null. */
  public @Nullable Row next() throws IOException {
    Row later = ahead.size() < 2 ? rows.next() : null;
    if (later != null) {
      ahead.add(later.without(margin));
    }
    Row row = ahead.poll();
    if (row == null) {
      return null;
    }
    Row.Flaw flaw = flaw(row);
    return flaw == Row.Flaw.NONE ? row : new Row(row.line(), row.cells(), flaw);
  }

  private Row.Flaw flaw(Row row) {
    if (row.width() > width || row.flaw() == Row.Flaw.LONG) {
      return Row.Flaw.LONG;
    }
    if (width > 1 && row.cell(0).equals(header.cell(0)) && row.filled().equals(header.filled())) {
      return Row.Flaw.HEADER;
    }
    if (ahead.isEmpty()) {
      List<String> last = row.filled();
      if (last.size() > 1
          && TOTAL.matcher(last.getFirst()).matches()
          && last.stream().skip(1).allMatch(Numbers::isNumber)) {
        return Row.Flaw.TOTAL;
      }
    }
    return row.cells().size() < width && !workbook ? Row.Flaw.SHORT : Row.Flaw.NONE;
  }

  @Override
  public void close() throws IOException {
    rows.close();
  }
}
