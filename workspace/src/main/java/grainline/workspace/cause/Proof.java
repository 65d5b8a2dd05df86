package grainline.workspace.cause;

import grainline.core.Phrases;
import grainline.sql.text.Dialect;
import grainline.sql.write.Quoting;
import grainline.workspace.change.Effects;
import grainline.workspace.index.Outline;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A query whose one row of numbers confirms a candidate or rules it out.
 *
 * @param names the names of its numbers
 * @param condition in words, what confirms it
 */
record Proof(String sql, List<String> names, String condition, Predicate<List<Double>> confirms) {
  private static String table(Outline outline) {
    return outline.relation().name().parts().stream()
        .map(part -> Quoting.folded(part, outline.dialect()))
        .collect(Collectors.joining("."));
  }

  private static String list(List<String> columns, Outline outline) {
    return columns.stream()
        .map(column -> Quoting.column(column, outline.dialect()))
        .collect(Collectors.joining(", "));
  }

  /** Whether rows are repeated on the intended grain, and are not just new. */
  static Proof repeats(Outline outline, List<String> key) {
    String filled =
        key.stream()
            .map(column -> Quoting.column(column, outline.dialect()) + " is not null")
            .collect(Collectors.joining(" and "));
    return new Proof(
        "select coalesce(sum(n), 0) as all_rows, coalesce(sum(n - 1), 0) as repeated_rows from (select count(*) as n from "
            + table(outline)
            + " where "
            + filled
            + " group by "
            + list(key, outline)
            + ") as counted",
        List.of("all_rows", "repeated_rows"),
        "repeated_rows > 0",
        row -> row.get(1) > 0);
  }

  /** Whether the SQL from before and after an edit gives different rows on today's inputs. */
  static Proof differs(Outline outline, Effects.Effect edit) {
    List<String> shared =
        edit.before().columns().stream().filter(edit.after().columns()::contains).toList();
    String except = outline.dialect() == Dialect.BIGQUERY ? " except distinct " : " except ";
    String columns = shared.isEmpty() ? "*" : list(shared, outline);
    return new Proof(
        "with before_edit as (\n"
            + bare(edit.before().sql())
            + "\n), after_edit as (\n"
            + bare(edit.after().sql())
            + "\n)\n"
            + "select (select count(*) from before_edit) as rows_before, (select count(*) from after_edit) as rows_after,\n"
            + "  (select count(*) from (select "
            + columns
            + " from after_edit"
            + except
            + "select "
            + columns
            + " from before_edit) as fresh) as rows_that_differ",
        List.of("rows_before", "rows_after", "rows_that_differ"),
        "the SQL from before and after the edit gives different rows",
        row -> !row.get(0).equals(row.get(1)) || row.get(2) > 0);
  }

  private static String bare(String sql) {
    return sql.strip().replaceFirst(";$", "");
  }

  /** Whether the table still has as many rows as were suspect, give or take a tenth. */
  static Proof rows(Outline outline, long usual, boolean more) {
    long bound = Math.round(usual * (more ? 1.1 : 0.9));
    return new Proof(
        "select count(*) as all_rows from " + table(outline),
        List.of("all_rows"),
        "all_rows " + (more ? "> " : "< ") + bound,
        row -> more ? row.getFirst() > bound : row.getFirst() < bound);
  }

  static Proof nulls(Outline outline, String column, double usualShare) {
    return new Proof(
        "select count(*) as all_rows, count(*) - count("
            + list(List.of(column), outline)
            + ") as null_rows from "
            + table(outline),
        List.of("all_rows", "null_rows"),
        "null_rows is over " + Math.round(usualShare * 100) + "% of all_rows",
        row -> row.get(1) > row.get(0) * usualShare);
  }

  /** Whether no row is dated on or after a day. */
  static Proof nothingSince(Outline outline, String column, LocalDate day) {
    return new Proof(
        "select count(*) as recent_rows from "
            + table(outline)
            + " where "
            + list(List.of(column), outline)
            + " >= '"
            + day
            + "'",
        List.of("recent_rows"),
        "recent_rows = 0",
        row -> row.getFirst() == 0);
  }

  String words(List<Optional<BigDecimal>> row) {
    return IntStream.range(0, names.size())
        .mapToObj(
            i ->
                names.get(i)
                    + " "
                    + row.get(i).map(number -> Phrases.number(number.longValue())).orElse("null"))
        .collect(Collectors.joining(", "));
  }
}
