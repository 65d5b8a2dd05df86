package grainline.warehouse.sheet;

import grainline.io.text.Bytes;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.dhatim.fastexcel.reader.Cell;
import org.dhatim.fastexcel.reader.ExcelReaderException;
import org.dhatim.fastexcel.reader.ReadableWorkbook;
import org.dhatim.fastexcel.reader.ReadingOptions;
import org.dhatim.fastexcel.reader.SheetVisibility;
import org.jspecify.annotations.Nullable;

/** The rows of one sheet of an .xlsx file, with each cell as the text that a clean CSV has. */
final class WorkbookRows implements Rows {
  /** Excel itself shows no more, and what lies beyond is the noise of binary fractions. */
  private static final MathContext DIGITS = new MathContext(15);

  private static final int DOUBLE_DIGITS = 17;
  private static final Pattern PLACES = Pattern.compile("[#,0]*0\\.(0+)");
  private static final Pattern NOT_A_CODE =
      Pattern.compile("\"[^\"]*\"|\\\\.|[_*].|\\[[^\\]]*]|(?i)general|e[+-]");

  private final ReadableWorkbook book;
  private final Iterator<org.dhatim.fastexcel.reader.Row> rows;
  private final boolean comma;
  private final Map<String, String> codes = new HashMap<>();

  WorkbookRows(Bytes bytes, Hints hints, List<String> notes) throws IOException {
    comma = hints.decimal().equals(",");
    try (InputStream in = bytes.open()) {
      book = new ReadableWorkbook(in, new ReadingOptions(true, true));
    } catch (IOException | RuntimeException e) {
      throw new IOException("it is no .xlsx workbook, or is damaged or has a password", e);
    }
    var sheets =
        book.getSheets()
            .filter(
                sheet ->
                    !hints.sheet().isEmpty() || sheet.getVisibility() == SheetVisibility.VISIBLE)
            .toList();
    List<String> names = sheets.stream().map(sheet -> sheet.getName()).toList();
    int chosen =
        hints.sheet().isEmpty() && !names.isEmpty()
            ? firstTable(sheets)
            : names.indexOf(hints.sheet());
    if (chosen < 0) {
      throw new IOException(
          "it has no sheet '" + hints.sheet() + "'. Set `sheet` to one of " + names);
    }
    if (hints.sheet().isEmpty() && names.size() > 1) {
      notes.add(
          "of its sheets "
              + names
              + ", only "
              + names.get(chosen)
              + " is read. Set `sheet` to choose");
    }
    rows = sheets.get(chosen).openStream().iterator();
  }

  /** The first sheet that is more than a cover of notes. */
  private static int firstTable(List<org.dhatim.fastexcel.reader.Sheet> sheets) throws IOException {
    for (int i = 0; sheets.size() > 1 && i < sheets.size(); i++) {
      try (var start = sheets.get(i).openStream().limit(Sheet.SAMPLE)) {
        if (start.filter(row -> row.getPhysicalCellCount() > 1).count() > 1) {
          return i;
        }
      }
    }
    return 0;
  }

  @Override
  public @Nullable Row next() throws IOException {
    try {
      while (rows.hasNext()) {
        var cells = rows.next();
        List<String> texts = new ArrayList<>();
        for (Cell cell : cells) {
          texts.add(cell == null || cell.getValue() == null ? "" : text(cell));
        }
        Row row = new Row(cells.getRowNum(), texts);
        if (row.width() > 0) {
          return row;
        }
      }
      return null;
    } catch (ExcelReaderException e) {
      throw new IOException("the workbook is damaged: " + e.getMessage(), e);
    }
  }

  /**
   * A date is a number with a date's format, and a code such as 01234 one with a format of zeros.
   */
  private String text(Cell cell) {
    if (!(cell.getValue() instanceof BigDecimal number)) {
      return String.valueOf(cell.getValue());
    }
    int id = Objects.requireNonNullElse(cell.getDataFormatId(), 0);
    String format =
        (id >= 27 && id <= 36) || (id >= 50 && id <= 58)
            ? "y"
            : codes.computeIfAbsent(
                Objects.requireNonNullElse(cell.getDataFormatString(), ""),
                written -> NOT_A_CODE.matcher(written).replaceAll("").toLowerCase(Locale.ROOT));
    boolean day = format.contains("y") || format.contains("d");
    boolean time = format.contains("h") || format.contains("s");
    if (number.signum() >= 0
        && number.doubleValue() < 3e6
        && (day || (time && number.intValue() == 0))) {
      LocalDateTime moment =
          (book.isDate1904()
                  ? LocalDate.of(1904, 1, 1)
                  : LocalDate.of(1899, 12, number.intValue() < 61 ? 31 : 30))
              .atStartOfDay()
              .plus(Math.round(number.doubleValue() * 86_400_000), ChronoUnit.MILLIS);
      String clock = DateTimeFormatter.ISO_LOCAL_TIME.format(moment);
      boolean midnight = moment.toLocalTime().toNanoOfDay() == 0;
      return day ? moment.toLocalDate() + (time || !midnight ? " " + clock : "") : clock;
    }
    // More digits than any double has were not written from one, and are meant.
    BigDecimal shown =
        (number.scale() > 0 && number.precision() <= DOUBLE_DIGITS ? number.round(DIGITS) : number)
            .stripTrailingZeros();
    Matcher places = PLACES.matcher(format);
    String plain =
        (places.matches()
                ? shown.setScale(Math.max(shown.scale(), places.group(1).length()))
                : shown)
            .toPlainString();
    if (format.matches("0{2,}(-?0+)*") && plain.matches("\\d+")) {
      return "0".repeat(Math.max(0, format.replace("-", "").length() - plain.length())) + plain;
    }
    return comma ? plain.replace('.', ',') : plain;
  }

  @Override
  public void close() throws IOException {
    book.close();
  }
}
