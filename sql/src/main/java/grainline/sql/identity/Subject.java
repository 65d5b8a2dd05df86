package grainline.sql.identity;

import grainline.core.Span;
import grainline.sql.schema.Table;
import java.util.List;
import java.util.Set;

/**
 * What is known of a table apart from its query.
 *
 * @param keys the sets of columns that are known to be unique, each of which its project may
 *     declare
 * @param uniqueKey the columns that its {@code unique_key} setting names
 * @param columnsInUse columns that nothing lists, but that its readers name
 * @param lookUps the joins of its query that are proved to find one row at most
 * @param accumulates it holds the rows of several runs
 */
public record Subject(
    String name,
    Table table,
    List<Subject.Key> keys,
    List<String> uniqueKey,
    List<String> columnsInUse,
    Set<Span> lookUps,
    boolean accumulates) {
  /**
   * A key. It is {@code declared} if a test or a setting of this table states it, and {@code
   * strict} unless it exempts NULLs.
   */
  public record Key(List<String> columns, boolean declared, boolean strict) {}

  /** A table of which only the columns and constraints are known. */
  public static Subject of(String name, Table table) {
    return new Subject(name, table, List.of(), List.of(), List.of(), Set.of(), false);
  }
}
