package grainline.sources.bi.powerquery;

import grainline.core.Location;
import grainline.sources.bi.NativeSql;
import grainline.sources.bi.Workbook.Column;
import grainline.sources.bi.Workbook.Origin;
import grainline.sources.identity.TableSpelling;
import grainline.sql.text.Placeholder;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;

/** What one table's query has read so far, and what of that was not understood. */
final class Reads {
  final Map<String, Origin> origins = new LinkedHashMap<>();
  final Set<Column> choosing = new LinkedHashSet<>();
  final Set<Column> named = new LinkedHashSet<>();

  /** What rows were sorted by, which decides those that a later step keeps. */
  final Set<Column> sorting = new LinkedHashSet<>();

  /** Steps that may use any column of the origins. */
  final Set<String> unknownSteps = new TreeSet<>();

  /** Why it may read tables beside the origins. */
  final Set<String> unread = new TreeSet<>();

  private final Location at;

  Reads(Location at) {
    this.at = at;
  }

  Rows table(String platform, List<String> path) {
    TableSpelling name =
        TableSpelling.of(platform, path.subList(Math.max(0, path.size() - 3), path.size()));
    return origin(name.toString(), alias -> new Origin(alias, name, NativeSql.NONE, at));
  }

  Rows query(String platform, Value sql) {
    choosing.addAll(sources(sql, "SQL that is computed"));
    if (!(sql instanceof Value.Scalar known)
        || known.text().strip().startsWith(Placeholder.UNKNOWN)) {
      return lost("its SQL is only known when it runs");
    }
    NativeSql query = new NativeSql(known.text(), platform, "");
    return origin(query.toString(), alias -> new Origin(alias, null, query, at));
  }

  private Rows origin(String key, Function<String, Origin> make) {
    String alias = "origin " + origins.size();
    return Rows.of(origins.computeIfAbsent(key, absent -> make.apply(alias)).alias());
  }

  Rows lost(String reason) {
    unread.add(reason);
    return Rows.OUTSIDE;
  }

  /** A value where a table is wanted. */
  Rows rows(Value value) {
    if (value instanceof Rows rows) {
      return rows;
    }
    if (value instanceof Folder folder) {
      return folder.left() == 0 && !folder.path().isEmpty()
          ? table(folder.platform(), folder.path())
          : lost("its query does not show which table it reads");
    }
    choosing.addAll(sources(value, "a table made from other values"));
    return Rows.OUTSIDE;
  }

  /** The columns that a value comes from. If they cannot be listed, {@code step} is unknown. */
  List<Column> sources(Value value, String step) {
    Set<Column> found = new LinkedHashSet<>();
    Set<Value> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    List<Value> pending = new ArrayList<>(List.of(value));
    for (int i = 0; i < pending.size(); i++) {
      if (seen.add(pending.get(i))) {
        switch (pending.get(i)) {
          case Value.Scalar scalar -> found.addAll(scalar.sources());
          case Value.Items list -> pending.addAll(list.items());
          case Value.Fields record -> pending.addAll(record.fields().values());
          case Value.Closure function -> {
            if (!function.library()) {
              pending.add(function.body().apply(List.of()));
            }
          }
          case Value.Row row -> pending.add(row.table());
          case Folder folder -> pending.add(rows(folder));
          case Rows rows -> {
            pending.addAll(rows.made().values());
            if (rows.isOpen()) {
              unknownSteps.add(step);
            }
          }
        }
      }
    }
    return List.copyOf(found);
  }

  /** A column that the query fails without. */
  Value require(Rows rows, String name) {
    Value column = rows.column(name);
    if (!rows.made().containsKey(name)) {
      named.addAll(sources(column, ""));
    }
    return column;
  }
}
