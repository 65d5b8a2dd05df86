package grainline.warehouse.profile;

import grainline.warehouse.connect.Engine;
import grainline.warehouse.connect.Session;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Looks for personal data inside a column's values. None of what it reads is kept. */
final class QuotedPersonal {
  private static final int ROWS = 1000;

  private QuotedPersonal() {}

  /** An aggregate that gives one value that may have an email in it, however rare those are. */
  static String candidate(Engine engine, String column, ColumnKind kind) {
    // Only in these two can every type be cast to text. An enum needs the cast.
    boolean casts = engine == Engine.DUCKDB || engine == Engine.POSTGRES;
    if (kind != ColumnKind.TEXT && !(casts && kind == ColumnKind.OTHER)) {
      return "null";
    }
    String text = casts ? "cast(" + column + " as varchar)" : column;
    return "max(case when " + text + " like '%@%.%' then " + text + " end)";
  }

  /** Whether the column could have some that the profile has not seen yet. */
  static boolean isOpen(ColumnProfile column) {
    return (column.kind() == ColumnKind.TEXT || column.kind() == ColumnKind.OTHER)
        && column.distinct() != 0
        && column.values() == null
        && !column.personal()
        && !column.quotesPersonal();
  }

  /** The columns that have some in the first rows of a table. */
  static Set<ColumnProfile> inFirstRows(
      Session session, String table, List<ColumnProfile> columns, Duration timeout) {
    String sql =
        columns.stream()
            .map(column -> session.engine().quote(column.name()))
            .collect(Collectors.joining(", ", "select ", " from " + table + " limit " + ROWS));
    return session.query(
        sql,
        timeout,
        ROWS,
        result -> {
          Set<ColumnProfile> found = new HashSet<>();
          while (found.size() < columns.size() && result.next()) {
            for (int i = 0; i < columns.size(); i++) {
              String text = found.contains(columns.get(i)) ? null : result.getString(i + 1);
              if (text != null && Personal.isIn(text)) {
                found.add(columns.get(i));
              }
            }
          }
          return found;
        });
  }
}
