package grainline.sql.lineage;

import grainline.core.FieldFlow;
import grainline.core.Span;
import java.util.List;

/**
 * One use of a table's column.
 *
 * @param table the table's id in the catalog
 * @param column the column, or {@code *} for all columns of a table whose columns are not all known
 * @param guessed the name is unqualified and several tables with unknown columns could hold it
 * @param flows which fields of the column are used, and for which fields of the result
 */
public record ColumnUse(
    String table, String column, UseKind kind, Span span, boolean guessed, List<FieldFlow> flows) {
  /** A use of a whole column, as it is. */
  static ColumnUse copy(String table, String column, Span span, boolean guessed) {
    return new ColumnUse(table, column, UseKind.COPY, span, guessed, FieldFlow.COPIED);
  }

  ColumnUse with(List<FieldFlow> others) {
    return others.equals(flows) ? this : new ColumnUse(table, column, kind, span, guessed, others);
  }

  public static final String ALL_COLUMNS = "*";
}
