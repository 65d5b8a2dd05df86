package grainline.warehouse.sheet;

import java.util.List;
import java.util.stream.IntStream;

/** Tells whether a table's first row holds values, like the rows below it, and so is no header. */
final class FirstRow {
  private FirstRow() {}

  static boolean isData(Row first, List<Row> below) {
    if (isNumbering(first)) {
      return false;
    }
    if (below.isEmpty()) {
      return first.filled().stream()
          .map(FirstRow::shape)
          .noneMatch(shape -> shape.equals("year") || isWord(shape));
    }
    boolean alike = false;
    for (int i = 0; i < first.width(); i++) {
      int column = i;
      String own = shape(Row.trim(first.cell(i)));
      List<String> shapes =
          below.stream()
              .map(row -> Row.trim(row.cell(column)))
              .filter(cell -> !cell.isEmpty())
              .map(FirstRow::shape)
              .toList();
      if (first.cell(i).isBlank() || shapes.isEmpty()) {
        continue;
      }
      // A year heads a column of other numbers, but may be one of them if it is not alone.
      long same =
          shapes.stream()
              .filter(shape -> shape.equals(own) || (own.equals("number") && shape.equals("year")))
              .count();
      boolean fits = own.equals("year") ? same > 0 : 2 * same > shapes.size();
      if (!fits && 2 * shapes.stream().filter(shape -> !isWord(shape)).count() > shapes.size()) {
        return false;
      }
      alike |= fits && (!isWord(own) || own.contains("9"));
    }
    return alike;
  }

  /** Columns that are numbered from 0, as pandas does, or from 1 after a named one. */
  private static boolean isNumbering(Row row) {
    List<String> cells = row.filled();
    return (cells.size() > 1 && counts(cells, 0))
        || (cells.size() > 3
            && !Numbers.isNumber(cells.getFirst())
            && counts(cells.subList(1, cells.size()), 1));
  }

  private static boolean counts(List<String> cells, int from) {
    return IntStream.range(0, cells.size())
        .allMatch(i -> cells.get(i).equals(String.valueOf(from + i)));
  }

  /** What kind of value a cell holds. A code with digits keeps its pattern, as in "word AB-99". */
  private static String shape(String cell) {
    if (Numbers.isNumber(cell)) {
      return cell.matches("(19|20)\\d\\d") ? "year" : "number";
    }
    if (Dates.parse(cell, true) != null || Dates.parse(cell, false) != null) {
      return "date";
    }
    if (cell.matches("(?i)true|false")) {
      return "flag";
    }
    if (cell.matches("[^@\\s]+@[^@\\s]+")) {
      return "address";
    }
    return cell.matches("(?s).*\\d\\d.*") ? "word " + cell.replaceAll("\\d", "9") : "word";
  }

  private static boolean isWord(String shape) {
    return shape.startsWith("word");
  }
}
