package grainline.warehouse.sheet;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Finds the row that names the columns, below any title. */
final class Headers {
  private static final int MAX_ABOVE = 25;

  private Headers() {}

  /** The header's place among a file's first rows. */
  static int find(List<Row> rows) {
    int header = 0;
    while (isAboveHeader(rows, header)) {
      header++;
    }
    return header;
  }

  private static boolean isAboveHeader(List<Row> rows, int place) {
    if (isAboveValues(rows, place)) {
      return true;
    }
    for (int later = place + 1; later < Math.min(rows.size(), MAX_ABOVE); later++) {
      if (namesBetter(rows, later, rows.get(place))) {
        return true;
      }
    }
    return false;
  }

  /** Whether a row is plainly a remark, above a table that starts with values and has no header. */
  private static boolean isAboveValues(List<Row> rows, int place) {
    if (place + 1 >= Math.min(rows.size(), MAX_ABOVE) || rows.get(place).filled().size() > 1) {
      return false;
    }
    String text = rows.get(place).filled().stream().findFirst().orElse("");
    Row next = rows.get(place + 1);
    if (text.matches("(?i)sep=.?")) {
      return true;
    }
    boolean remark = text.startsWith("# ") || next.line() > rows.get(place).line() + 1;
    return remark
        && (next.filled().size() > 2
            ? isValue(next.filled().getFirst())
            : isAboveValues(rows, place + 1));
  }

  private static boolean namesBetter(List<Row> rows, int place, Row first) {
    Row row = rows.get(place);
    List<String> names = row.filled();
    int before = first.filled().size();
    // pandas and R leave the name of the index empty.
    boolean index =
        first.cell(0).isBlank() && first.width() == row.width() && before == row.width() - 1;
    if (names.size() < before || index || isValue(names.getFirst())) {
      return false;
    }
    List<Row> below = rows.subList(place + 1, rows.size());
    if (2 * below.stream().filter(other -> other.cells().size() >= row.width()).count()
        < Math.max(1, below.size())) {
      return false;
    }
    boolean words = isWords(row);
    boolean aboveValues = words && !isWords(below.getFirst());
    boolean apart = row.line() > rows.get(place - 1).line() + 1;
    if (names.size() == before) {
      return aboveValues && apart && !isWords(first);
    }
    return before == 1
        || aboveValues
        || (words && apart)
        || (2 * before <= names.size() && (words || first.cells().size() < names.size()));
  }

  private static boolean isWords(Row row) {
    return row.filled().stream().noneMatch(Headers::isValue);
  }

  private static boolean isValue(String cell) {
    return Numbers.isNumber(cell)
        || Dates.parse(cell, true) != null
        || Dates.parse(cell, false) != null;
  }

  /** A column's name in lower case, with one underscore for all that stands between its words. */
  static String name(String cell) {
    return Row.trim(cell)
        .toLowerCase(Locale.ROOT)
        .replaceAll("^[^\\p{L}\\p{M}\\p{N}_]+|[^\\p{L}\\p{M}\\p{N}_]+$", "")
        .replaceAll("[^\\p{L}\\p{M}\\p{N}_]+", "_");
  }

  /** A name for each column. One that has none is numbered, and so is a repeat. */
  static List<String> names(List<String> header) {
    Set<String> names = new LinkedHashSet<>();
    for (String cell : header) {
      String name = name(cell).isEmpty() ? "column" + (names.size() + 1) : name(cell);
      String free = name;
      for (int n = 2; !names.add(free); n++) {
        free = name + "_" + n;
      }
    }
    return List.copyOf(names);
  }
}
