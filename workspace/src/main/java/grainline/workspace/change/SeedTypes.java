package grainline.workspace.change;

import grainline.compiler.Compiled;
import grainline.diff.Comparison;
import grainline.sql.schema.Table;
import grainline.warehouse.catalog.StoredTable;
import grainline.warehouse.profile.ColumnKind;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Tells whether an edited seed would be loaded in the types that its table has now. */
final class SeedTypes {
  /** Text that no loader takes for a null, a number, a flag or a date. */
  private static final Pattern WORD =
      Pattern.compile("(?is)(?!(null|none|nan|inf|infinity|true|false)$)\\p{L}(.*\\S)?");

  private SeedTypes() {}

  /** True only where both files are plain enough to be sure. */
  static boolean areKept(
      Comparison comparison, Compiled old, Compiled now, Optional<StoredTable> stored) {
    List<Table.Column> columns = now.table().columns();
    if (stored.isEmpty() || !columns.equals(old.table().columns())) {
      return false;
    }
    List<List<String>> before = comparison.base().contents().cells(old);
    List<List<String>> after = comparison.head().contents().cells(now);
    for (int i = 0; i < columns.size(); i++) {
      Set<ColumnKind> kinds = kinds(after, i);
      Optional<ColumnKind> held =
          stored.get().column(columns.get(i).name()).map(column -> ColumnKind.of(column.type()));
      if (!kinds.equals(kinds(before, i)) || held.filter(kinds::contains).isEmpty()) {
        return false;
      }
    }
    return true;
  }

  /** The kinds of column that hold these cells just as they are written. */
  private static Set<ColumnKind> kinds(List<List<String>> rows, int column) {
    List<String> cells =
        rows.stream()
            .map(row -> column < row.size() ? row.get(column) : " ")
            .filter(cell -> !cell.isEmpty())
            .toList();
    if (cells.isEmpty()
        || cells.stream()
            .anyMatch(cell -> !cell.equals(cell.strip()) || cell.equalsIgnoreCase("null"))) {
      return Set.of();
    }
    if (all(cells, "-?(0|[1-9]\\d{0,8})")) {
      return Set.of(ColumnKind.NUMBER);
    }
    if (all(cells, "-?(0|[1-9]\\d{0,8})(\\.\\d{1,6})?")) {
      // dbt takes 2.0 for a whole number.
      return all(cells, "[^.]*(\\.0+)?") ? Set.of() : Set.of(ColumnKind.FLOAT, ColumnKind.NUMBER);
    }
    if (all(cells, "\\d{4}-\\d\\d-\\d\\d")) {
      return Set.of(ColumnKind.DATE);
    }
    if (all(cells, "(?i)true|false")) {
      return Set.of(ColumnKind.BOOLEAN);
    }
    return cells.stream().anyMatch(WORD.asMatchPredicate()) ? Set.of(ColumnKind.TEXT) : Set.of();
  }

  private static boolean all(List<String> cells, String pattern) {
    return cells.stream().allMatch(Pattern.compile(pattern).asMatchPredicate());
  }
}
