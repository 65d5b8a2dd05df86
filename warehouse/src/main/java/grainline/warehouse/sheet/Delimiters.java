package grainline.warehouse.sheet;

import java.io.IOException;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds what separates the cells, by trying each candidate on the start of a file. */
final class Delimiters {
  /** Stands for the delimiter of a file of one column. */
  static final char NONE = '\u001F';

  static final List<Character> CANDIDATES = List.of(',', ';', '\t', '|');
  private static final Pattern DECLARED = Pattern.compile("(?i)\"?sep=(.)\"?\\R");

  /** How a delimiter reads the text: the rows that fit its header, and that header's width. */
  private record Fit(char delimiter, int rows, int width) {}

  private Delimiters() {}

  static char find(String start) throws IOException {
    Matcher declared = DECLARED.matcher(start);
    if (declared.lookingAt()) {
      return declared.group(1).charAt(0);
    }
    List<Fit> fits = new ArrayList<>();
    for (char delimiter : CANDIDATES) {
      if (start.indexOf(delimiter) >= 0) {
        fit(start, delimiter).ifPresent(fits::add);
      }
    }
    Comparator<Fit> order = Comparator.comparingInt(Fit::rows).thenComparingInt(Fit::width);
    fits.sort(order.reversed());
    if (fits.size() > 1 && order.compare(fits.get(0), fits.get(1)) == 0) {
      throw new IOException(
          "its cells could be separated by "
              + label(fits.get(0).delimiter())
              + " or by "
              + label(fits.get(1).delimiter())
              + ". Set `delimiter`");
    }
    return fits.isEmpty() ? NONE : fits.getFirst().delimiter();
  }

  private static String label(char delimiter) {
    return delimiter == '\t' ? "tabs" : "'" + delimiter + "'";
  }

  static boolean isPadded(String start, char delimiter) {
    return start.contains(delimiter + " \"") || start.contains("\" " + delimiter);
  }

  private static Optional<Fit> fit(String start, char delimiter) {
    List<Row> rows = sample(start, delimiter);
    int place = Headers.find(rows);
    if (rows.isEmpty() || rows.get(place).width() < 2) {
      return Optional.empty();
    }
    Row header = rows.get(place);
    // A row of data that is cut at its decimal commas is no header.
    boolean foreign =
        place > 0 && header.cells().stream().anyMatch(cell -> cell.matches("(?s).*[;\t|].*"));
    long fitting =
        rows.stream()
            .skip(place)
            .filter(
                row -> row.cells().size() >= header.width() && row.width() <= header.cells().size())
            .count();
    return Optional.of(new Fit(delimiter, foreign ? 0 : (int) fitting, header.width()));
  }

  /** The rows up to the first that this delimiter cannot read, as where the text was cut. */
  private static List<Row> sample(String start, char delimiter) {
    List<Row> rows = new ArrayList<>();
    try (Rows in =
        new CsvRows(
            Backslashes.areUsed(start, delimiter)
                ? new Backslashes(new StringReader(start), delimiter)
                : new StringReader(start),
            delimiter,
            isPadded(start, delimiter))) {
      for (Row row = in.next(); row != null && rows.size() < Sheet.SAMPLE; row = in.next()) {
        rows.add(row);
      }
      return rows;
    } catch (IOException e) {
      return rows;
    }
  }
}
