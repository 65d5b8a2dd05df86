package grainline.sql.bind;

import grainline.core.Code;
import grainline.sql.syntax.Expr;
import grainline.sql.text.Dialect;
import java.util.List;

/** Finds a bare name that two tables have, as after a column is added to one of them. */
final class Ambiguous {
  private Ambiguous() {}

  /** Only tables whose columns are all known count: another's may be documented and gone. */
  static void report(Binder binder, Expr.Ref ref, Scope scope) {
    String name = ref.parts().getFirst().in(binder.dialect);
    Scope nearest =
        scope instanceof Scope.Aliases aliases && aliases.lookup().apply(name) == null
            ? aliases.parent()
            : scope;
    if (ref.parts().size() > 1
        || !(nearest instanceof Scope.Rows rows)
        || isSettledByUsing(binder.dialect, name, rows)) {
      return;
    }
    List<String> meanings =
        rows.fields().stream()
            .filter(field -> field.isNamed() && !field.merged() && field.name().equals(name))
            .map(Field::qualifier)
            .filter(
                table -> !table.isEmpty() && !table.getLast().equals(name) && isClosed(table, rows))
            .map(table -> table.getLast() + "." + name)
            .distinct()
            .toList();
    if (meanings.size() > 1) {
      binder.gap(
          Code.INVALID_SQL,
          name + " is ambiguous: write " + String.join(" or ", meanings),
          ref.span());
    }
  }

  /**
   * DuckDB takes a column that USING merged before a later table's. Snowflake takes the left
   * table's column of any name, in accounts that lack its behaviour change 2256.
   */
  private static boolean isSettledByUsing(Dialect dialect, String name, Scope.Rows rows) {
    return rows.fields().stream()
        .filter(Field::merged)
        .anyMatch(
            field ->
                dialect == Dialect.SNOWFLAKE
                    || (dialect == Dialect.DUCKDB && field.name().equals(name)));
  }

  private static boolean isClosed(List<String> table, Scope.Rows rows) {
    return rows.fields().stream()
        .noneMatch(field -> field.rest() != null && field.qualifier().equals(table));
  }
}
