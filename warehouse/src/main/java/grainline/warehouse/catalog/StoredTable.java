package grainline.warehouse.catalog;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A table or view as the catalog describes it.
 *
 * @param sql a view's definition, or ""
 * @param rows the catalog's estimate, or -1
 * @param bytes the catalog's estimate, or -1
 * @param version a value that changes whenever its rows or columns do, or "" if there is none
 */
public record StoredTable(
    StoredName relation,
    boolean view,
    String comment,
    String sql,
    long rows,
    long bytes,
    String version,
    List<StoredTable.Column> columns,
    List<StoredTable.Key> keys) {

  /** A column, spelled as the warehouse spells it. */
  public record Column(String name, String type, boolean nullable, String comment) {}

  /** A primary key or unique constraint, or a foreign key if it has a {@code target}. */
  public record Key(
      List<String> columns,
      boolean primary,
      @Nullable StoredName target,
      List<String> targetColumns,
      boolean enforced) {}

  /** The column of this name, in another letter case if need be. */
  public Optional<Column> column(String name) {
    return StoredName.find(columns, Column::name, name);
  }

  /** The warehouse's spelling of all of these columns, if it has them all. */
  public Optional<List<String>> spell(List<String> names) {
    List<String> found =
        names.stream().flatMap(name -> column(name).stream()).map(Column::name).toList();
    return found.size() == names.size() ? Optional.of(found) : Optional.empty();
  }
}
