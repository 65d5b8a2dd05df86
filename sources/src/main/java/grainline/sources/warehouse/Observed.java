package grainline.sources.warehouse;

import grainline.core.Strength;
import grainline.sql.schema.Constraint;
import grainline.sql.text.Dialect;
import grainline.warehouse.profile.ColumnKind;
import grainline.warehouse.profile.ColumnProfile;
import grainline.warehouse.profile.TableProfile;
import java.time.YearMonth;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** What a profile says of a table's rows, as constraints and against constraints. */
public final class Observed {
  /** Among fewer rows than this, most columns are unique by accident. */
  private static final int FEW_ROWS = 10;

  private Observed() {}

  /** A physical column's name as analysis spells it. */
  static String name(String column, Dialect dialect) {
    // Engines that ignore case keep the spelling of the DDL, which says nothing about quoting.
    return dialect.normalize(column, true);
  }

  /** The constraints that held for every row. A sample gives none. */
  static List<Constraint> constraints(
      TableProfile profile, Dialect dialect, List<Constraint> declared) {
    List<Constraint> found = new ArrayList<>();
    if (profile.sampled() || profile.rows() == 0) {
      return found;
    }
    String when =
        " in " + String.format(Locale.ROOT, "%,d", profile.rows()) + " rows on " + profile.day();
    for (TableProfile.KeyCheck check : profile.keys()) {
      List<String> columns = check.columns().stream().map(column -> name(column, dialect)).toList();
      List<Constraint.Unique> claims =
          declared.stream()
              .flatMap(
                  c ->
                      c instanceof Constraint.Unique unique
                              && Set.copyOf(unique.columns()).equals(Set.copyOf(columns))
                          ? Stream.of(unique)
                          : Stream.empty())
              .toList();
      boolean strict = check.rows() == profile.rows();
      boolean known =
          claims.stream()
              .anyMatch(
                  claim ->
                      claim.strength().atLeast(Strength.OBSERVED)
                          && (claim.strict() || !strict || isNeverNull(columns, declared)));
      if (profile.isUnique(check.columns())
          && !known
          && (!claims.isEmpty() || isNoAccident(check, profile))) {
        found.add(new Constraint.Unique(columns, strict, Strength.OBSERVED, "no repeats" + when));
      }
    }
    for (ColumnProfile column : profile.columns()) {
      List<ColumnProfile.Value> values = column.values();
      if (values != null && column.kind() == ColumnKind.TEXT) {
        List<String> texts = values.stream().map(ColumnProfile.Value::value).sorted().toList();
        found.add(
            new Constraint.Values(
                name(column.name(), dialect), texts, Strength.OBSERVED, "the only values" + when));
      }
      // Monthly rows end on the first of a month without covering only part of it.
      column
          .coverage()
          .filter(
              days ->
                  days.step() < 1.5 || days.partialMonths().contains(YearMonth.from(days.last())))
          .ifPresent(
              days ->
                  found.add(
                      new Constraint.Covers(
                          name(column.name(), dialect),
                          days.first().toString(),
                          days.last().toString(),
                          Strength.OBSERVED,
                          "as seen" + when)));
    }
    return found;
  }

  private static boolean isNeverNull(List<String> columns, List<Constraint> declared) {
    return columns.stream()
        .allMatch(
            column ->
                declared.stream()
                    .anyMatch(
                        c ->
                            c instanceof Constraint.NotNull filled
                                && filled.column().equals(column)));
  }

  private static boolean isNoAccident(TableProfile.KeyCheck check, TableProfile profile) {
    boolean leading = check.columns().equals(List.of(profile.columns().getFirst().name()));
    boolean label =
        check.columns().stream()
            .anyMatch(column -> column.toLowerCase(Locale.ROOT).endsWith("name"));
    return check.rows() > 1 && (leading || (check.rows() >= FEW_ROWS && !label));
  }

  /** How the rows break the constraint, if they do. Even a sample can show that. */
  public static Optional<String> contradiction(Constraint constraint, TableProfile profile) {
    Optional<String> how =
        switch (constraint) {
          case Constraint.Unique unique ->
              profile
                  .check(unique.columns())
                  .filter(check -> check.repeats() > 0)
                  .map(
                      check ->
                          String.join(", ", unique.columns())
                              + " should be unique, but "
                              + rows(check.repeats())
                              + " repeated another");
          case Constraint.NotNull filled ->
              profile
                  .column(filled.column())
                  .filter(column -> column.nulls() > 0)
                  .map(
                      column ->
                          filled.column()
                              + " should never be null, but was in "
                              + rows(column.nulls()));
          case Constraint.Values listed ->
              profile.column(listed.column()).flatMap(column -> unlisted(listed, column));
          default -> Optional.empty();
        };
    return how.map(text -> text + " on " + profile.day() + " (" + constraint.reason() + ")");
  }

  private static Optional<String> unlisted(Constraint.Values listed, ColumnProfile column) {
    List<ColumnProfile.Value> values = column.values();
    if (values == null || column.kind() != ColumnKind.TEXT) {
      return Optional.empty();
    }
    return values.stream()
        .filter(
            value ->
                !listed.values().contains(value.value())
                    && !listed.values().contains(value.value().stripTrailing()))
        .findFirst()
        .map(
            value ->
                listed.column()
                    + " should hold only its listed values, but was '"
                    + value.value()
                    + "' in "
                    + rows(value.rows()));
  }

  private static String rows(long count) {
    return String.format(Locale.ROOT, count == 1 ? "%d row" : "%,d rows", count);
  }
}
