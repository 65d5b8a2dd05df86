package grainline.tools.answer;

import grainline.tools.frame.Text;
import java.math.BigDecimal;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Writes rows in aligned columns, each on one line. */
public final class Grid {
  /** A longer cell is written whole, but does not widen its column. */
  private static final int WIDEST = 40;

  private Grid() {}

  public static void print(List<String> columns, List<List<@Nullable Object>> rows, Text out) {
    int[] widths = columns.stream().mapToInt(String::length).toArray();
    boolean[] numeric = new boolean[widths.length];
    for (List<@Nullable Object> row : rows) {
      for (int i = 0; i < widths.length; i++) {
        widths[i] = Math.max(widths[i], Math.min(WIDEST, text(row.get(i)).length()));
        numeric[i] |= row.get(i) instanceof Number;
      }
    }
    out.add(Text.Style.STRONG, line(columns, widths, numeric)).line();
    rows.forEach(row -> out.line(line(row, widths, numeric)));
  }

  private static String line(
      List<? extends @Nullable Object> cells, int[] widths, boolean[] numeric) {
    StringJoiner line = new StringJoiner("  ");
    for (int i = 0; i < widths.length; i++) {
      String text = text(cells.get(i));
      String gap = " ".repeat(Math.max(0, widths[i] - text.length()));
      line.add(numeric[i] ? gap + text : text + gap);
    }
    return line.toString().stripTrailing();
  }

  private static String text(@Nullable Object cell) {
    return switch (cell) {
      case null -> "NULL";
      case BigDecimal number -> number.toPlainString();
      case Double number -> BigDecimal.valueOf(number).toPlainString();
      default -> cell.toString().replace("\n", "\\n").replace("\t", "\\t");
    };
  }
}
