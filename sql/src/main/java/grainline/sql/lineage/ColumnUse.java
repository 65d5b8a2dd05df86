package grainline.sql.lineage;

import grainline.core.Span;

/**
 * One use of a table's column.
 *
 * @param table the table's id in the catalog
 * @param column the column, or {@code *} for all columns of a table whose columns are not all known
 * @param guessed the name is unqualified and several tables with unknown columns could hold it
 */
public record ColumnUse(String table, String column, UseKind kind, Span span, boolean guessed) {
  public static final String ALL_COLUMNS = "*";
}
