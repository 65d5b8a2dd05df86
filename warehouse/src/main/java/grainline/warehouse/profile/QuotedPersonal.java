package grainline.warehouse.profile;

import static grainline.sql.write.SqlBuilder.NULL;
import static grainline.sql.write.SqlBuilder.call;
import static grainline.sql.write.SqlBuilder.cast;
import static grainline.sql.write.SqlBuilder.infix;
import static grainline.sql.write.SqlBuilder.select;
import static grainline.sql.write.SqlBuilder.storedColumn;
import static grainline.sql.write.SqlBuilder.string;
import static grainline.sql.write.SqlBuilder.when;

import grainline.sql.syntax.Expr;
import grainline.sql.syntax.From;
import grainline.warehouse.connect.Engine;
import grainline.warehouse.connect.Session;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Looks for personal data inside a column's values. None of what it reads is kept. */
final class QuotedPersonal {
  private static final int ROWS = 1000;

  private QuotedPersonal() {}

  /** An aggregate that gives one value that may have an email in it, however rare those are. */
  static Expr candidate(Engine engine, Expr column, ColumnKind kind) {
    // Only in these two can every type be cast to text. An enum needs the cast.
    boolean casts = engine == Engine.DUCKDB || engine == Engine.POSTGRES;
    if (kind != ColumnKind.TEXT && !(casts && kind == ColumnKind.OTHER)) {
      return NULL;
    }
    Expr text = casts ? cast(column, "varchar") : column;
    return call("max", when(infix(text, "like", string("%@%.%")), text));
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
      Session session, From table, List<ColumnProfile> columns, Duration timeout) {
    String sql =
        session
            .engine()
            .unparser()
            .query(
                select(columns.stream().map(column -> storedColumn(column.name())).toList())
                    .from(table)
                    .limit(ROWS));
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
