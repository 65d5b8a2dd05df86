package grainline.warehouse.profile;

import static grainline.sql.write.SqlBuilder.COUNT_ALL;
import static grainline.sql.write.SqlBuilder.call;
import static grainline.sql.write.SqlBuilder.column;
import static grainline.sql.write.SqlBuilder.countDistinct;
import static grainline.sql.write.SqlBuilder.rowsPerKey;
import static grainline.sql.write.SqlBuilder.select;
import static grainline.sql.write.SqlBuilder.storedColumn;
import static grainline.sql.write.SqlBuilder.total;

import grainline.sql.syntax.From;
import grainline.sql.write.SelectBuilder;
import grainline.sql.write.SqlBuilder;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** Counts exactly what is claimed to be a key of a table, or looks like one. */
record KeyChecker(Profiling profile) {
  private static final int MAX_PAIRS = 3;

  private static final Pattern POSITION =
      Pattern.compile(
          "(.*_)?(seq\\w*|line|position|index|version|rank|date|day|week|month|year|period)");

  void checkKeys() {
    List<ColumnProfile> candidates =
        profile.columns.values().stream()
            .filter(
                column -> column.kind() != ColumnKind.OTHER && !isChecked(List.of(column.name())))
            .filter(column -> profile.isClaimed(column.name()) || mayBeKey(column))
            .toList();
    if (!candidates.isEmpty()) {
      countExactly(candidates);
    }
    profile.task.keys().stream().filter(key -> key.size() > 1).forEach(this::checkTogether);
    if (profile.rows > 1
        && profile.task.keys().stream().noneMatch(key -> key.size() > 1)
        && profile.keys.stream().noneMatch(key -> key.distinct() == profile.rows)) {
      for (List<String> pair : likelyPairs()) {
        checkTogether(pair);
        if (profile.keys.stream().anyMatch(key -> key.distinct() == profile.rows)) {
          break;
        }
      }
    }
  }

  /** Amounts and time stamps are often unique by accident, so only identifiers are tried. */
  private boolean mayBeKey(ColumnProfile column) {
    boolean named =
        column.kind() == ColumnKind.UUID
            || Profiler.looksLikeIdentifier(column.name())
            || column.equals(profile.columns.values().iterator().next());
    // DuckDB's estimate can be off by a third.
    return named
        && column.kind() != ColumnKind.FLOAT
        && column.distinct() > 0
        && 2 * column.distinct() >= profile.rows - column.nulls();
  }

  private void countExactly(List<ColumnProfile> candidates) {
    if (candidates.stream().noneMatch(ColumnProfile::estimated)) {
      candidates.forEach(
          column ->
              profile.keys.add(
                  new TableProfile.KeyCheck(
                      List.of(column.name()), profile.rows - column.nulls(), column.distinct())));
      return;
    }
    // Both counts come from one scan, so a write between scans cannot fake a key.
    SelectBuilder counts = select();
    candidates.stream()
        .map(column -> storedColumn(column.name()))
        .forEach(name -> counts.item(call("count", name)).item(countDistinct(name)));
    profile.session.query(
        profile.sql(counts),
        profile.timeout,
        0,
        result -> {
          result.next();
          for (int i = 0; i < candidates.size(); i++) {
            ColumnProfile column = candidates.get(i);
            profile.keys.add(
                new TableProfile.KeyCheck(
                    List.of(column.name()), result.getLong(2 * i + 1), result.getLong(2 * i + 2)));
            profile.columns.put(
                column.name(), column.counted(profile.keys.getLast().distinct(), column.values()));
          }
          return profile.keys;
        });
  }

  /** The first identifier with each of the next few identifiers, positions or periods. */
  private List<List<String>> likelyPairs() {
    List<ColumnProfile> parts =
        profile.columns.values().stream()
            .filter(
                column ->
                    column.nulls() == 0
                        && column.distinct() > 1
                        && column.kind() != ColumnKind.FLOAT)
            .filter(
                column ->
                    Profiler.looksLikeIdentifier(column.name())
                        || POSITION.matcher(Personal.words(column.name())).matches())
            .toList();
    return parts.stream()
        .skip(1)
        .filter(second -> 4.0 * parts.getFirst().distinct() * second.distinct() >= profile.rows)
        .limit(MAX_PAIRS)
        .map(second -> List.of(parts.getFirst().name(), second.name()))
        .toList();
  }

  private void checkTogether(List<String> key) {
    if (isChecked(key)
        || key.stream()
            .map(profile.columns::get)
            .anyMatch(column -> column == null || column.kind() == ColumnKind.OTHER)) {
      return;
    }
    From counted = rowsPerKey(profile.source, key.stream().map(SqlBuilder::storedColumn).toList());
    String sql =
        profile.engine.unparser().query(select(total(column("n")), COUNT_ALL).from(counted));
    profile.keys.add(
        profile.session.query(
            sql,
            profile.timeout,
            0,
            result -> {
              result.next();
              return new TableProfile.KeyCheck(key, result.getLong(1), result.getLong(2));
            }));
  }

  private boolean isChecked(List<String> key) {
    return profile.keys.stream()
        .anyMatch(check -> Set.copyOf(check.columns()).equals(Set.copyOf(key)));
  }
}
