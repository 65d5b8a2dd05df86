package grainline.warehouse.profile;

import static grainline.sql.write.SqlBuilder.COUNT_ALL;
import static grainline.sql.write.SqlBuilder.NULL;
import static grainline.sql.write.SqlBuilder.column;
import static grainline.sql.write.SqlBuilder.operator;
import static grainline.sql.write.SqlBuilder.select;
import static grainline.sql.write.SqlBuilder.storedColumn;
import static grainline.sql.write.SqlBuilder.unionAll;

import grainline.sql.syntax.Expr;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Lists the values of the columns that have few, with their counts. */
record ValueLister(Profiling profile) {
  private static final int LONGEST_VALUE = 100;

  static boolean hasFewValues(ColumnProfile column) {
    boolean listable =
        column.kind() == ColumnKind.TEXT
            || column.kind() == ColumnKind.NUMBER
            || column.kind() == ColumnKind.BOOLEAN;
    return listable
        && !column.personal()
        && column.distinct() > 0
        && column.distinct() <= (column.estimated() ? 2L : 1L) * Profiler.MAX_VALUES;
  }

  /** Each row of the result has a value in at most one column, and then its count. */
  void list(List<ColumnProfile> batch) {
    List<Expr> names = batch.stream().map(column -> storedColumn(column.name())).toList();
    List<Expr> sets = names.stream().map(name -> operator("row", List.of(name))).toList();
    // DuckDB reads one column for each branch, and that is faster there than grouping sets.
    String sql =
        profile.engine.isLocal()
            ? profile
                .engine
                .unparser()
                .query(
                    unionAll(
                        names.stream()
                            .map(
                                name ->
                                    select(
                                            names.stream()
                                                .map(other -> other.equals(name) ? name : NULL)
                                                .toList())
                                        .item(COUNT_ALL)
                                        .from(profile.source)
                                        .groupBy(List.of(name)))
                            .toList()))
            : profile.sql(
                select(names).item(COUNT_ALL).groupBy(List.of(operator("grouping sets", sets))));
    int most = batch.size() * Profiler.MAX_VALUES * 10;
    Map<ColumnProfile, List<ColumnProfile.Value>> byColumn = new HashMap<>();
    boolean whole =
        profile.session.query(
            sql,
            profile.timeout,
            most + 1,
            result -> {
              int read = 0;
              while (read++ <= most && result.next()) {
                for (int i = 0; i < batch.size(); i++) {
                  String value =
                      batch.get(i).kind() == ColumnKind.BOOLEAN
                          ? Objects.toString(result.getObject(i + 1), null)
                          : result.getString(i + 1);
                  if (value != null) {
                    byColumn
                        .computeIfAbsent(batch.get(i), column -> new ArrayList<>())
                        .add(new ColumnProfile.Value(value, result.getLong(batch.size() + 1)));
                  }
                }
              }
              return read <= most + 1;
            });
    if (whole) {
      byColumn.forEach(this::keep);
    }
  }

  private void keep(ColumnProfile column, List<ColumnProfile.Value> values) {
    values.sort(
        Comparator.comparingLong(ColumnProfile.Value::rows)
            .reversed()
            .thenComparing(ColumnProfile.Value::value));
    boolean few =
        values.size() <= Profiler.MAX_VALUES
            && values.stream().allMatch(value -> value.value().length() <= LONGEST_VALUE);
    ColumnProfile checked =
        column.counted(values.size(), List.copyOf(values)).withoutQuotedPersonal();
    ColumnProfile counted = few ? checked : checked.counted(values.size(), null);
    profile.columns.put(
        column.name(),
        values.stream().anyMatch(value -> Personal.isValue(value.value()))
            ? counted.asPersonal()
            : counted);
    if (Profiler.looksLikeIdentifier(column.name()) || profile.isClaimed(column.name())) {
      profile.keys.add(
          new TableProfile.KeyCheck(
              List.of(column.name()),
              values.stream().mapToLong(ColumnProfile.Value::rows).sum(),
              values.size()));
    }
  }
}
