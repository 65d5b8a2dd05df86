package grainline.workspace.cause;

import static grainline.sql.write.SqlBuilder.COUNT_ALL;
import static grainline.sql.write.SqlBuilder.STAR;
import static grainline.sql.write.SqlBuilder.call;
import static grainline.sql.write.SqlBuilder.column;
import static grainline.sql.write.SqlBuilder.columns;
import static grainline.sql.write.SqlBuilder.infix;
import static grainline.sql.write.SqlBuilder.number;
import static grainline.sql.write.SqlBuilder.rowsPerKey;
import static grainline.sql.write.SqlBuilder.select;
import static grainline.sql.write.SqlBuilder.string;
import static grainline.sql.write.SqlBuilder.table;
import static grainline.sql.write.SqlBuilder.total;

import grainline.core.Phrases;
import grainline.sql.syntax.Expr;
import grainline.sql.syntax.From;
import grainline.sql.syntax.Verbatim;
import grainline.sql.write.SelectBuilder;
import grainline.sql.write.Unparser;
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
  /** The numbers are named after the query's items. */
  private static Proof of(
      Outline outline, SelectBuilder select, String condition, Predicate<List<Double>> confirms) {
    return new Proof(
        Unparser.of(outline.dialect()).query(select), select.aliases(), condition, confirms);
  }

  private static From from(Outline outline) {
    return table(outline.relation().name().parts());
  }

  /** Whether rows are repeated on the intended grain, and are not just new. */
  static Proof repeats(Outline outline, List<String> key) {
    return of(
        outline,
        select()
            .item(total(column("n")), "all_rows")
            .item(total(infix(column("n"), "-", number(1))), "repeated_rows")
            .from(rowsPerKey(from(outline), columns(key))),
        "repeated_rows > 0",
        row -> row.get(1) > 0);
  }

  /** Whether the SQL from before and after an edit gives different rows on today's inputs. */
  static Proof differs(Outline outline, Effects.Effect edit) {
    List<String> shared =
        edit.before().columns().stream().filter(edit.after().columns()::contains).toList();
    List<Expr> compared = shared.isEmpty() ? List.of(STAR) : columns(shared);
    From before = table("before_edit");
    From after = table("after_edit");
    From fresh = select(compared).from(after).except(select(compared).from(before), "fresh");
    return of(
        outline,
        select()
            .with("before_edit", bare(edit.before().sql()))
            .with("after_edit", bare(edit.after().sql()))
            .item(select(COUNT_ALL).from(before).scalar(), "rows_before")
            .item(select(COUNT_ALL).from(after).scalar(), "rows_after")
            .item(select(COUNT_ALL).from(fresh).scalar(), "rows_that_differ"),
        "the SQL from before and after the edit gives different rows",
        row -> !row.get(0).equals(row.get(1)) || row.get(2) > 0);
  }

  private static Verbatim bare(String sql) {
    return new Verbatim("\n" + sql.strip().replaceFirst(";$", "") + "\n");
  }

  /** Whether the table still has as many rows as were suspect, give or take a tenth. */
  static Proof rows(Outline outline, long usual, boolean more) {
    long bound = Math.round(usual * (more ? 1.1 : 0.9));
    return of(
        outline,
        select().item(COUNT_ALL, "all_rows").from(from(outline)),
        "all_rows " + (more ? "> " : "< ") + bound,
        row -> more ? row.getFirst() > bound : row.getFirst() < bound);
  }

  static Proof nulls(Outline outline, String column, double usualShare) {
    return of(
        outline,
        select()
            .item(COUNT_ALL, "all_rows")
            .item(infix(COUNT_ALL, "-", call("count", column(column))), "null_rows")
            .from(from(outline)),
        "null_rows is over " + Math.round(usualShare * 100) + "% of all_rows",
        row -> row.get(1) > row.get(0) * usualShare);
  }

  /** Whether no row is dated on or after a day. */
  static Proof nothingSince(Outline outline, String column, LocalDate day) {
    return of(
        outline,
        select()
            .item(COUNT_ALL, "recent_rows")
            .from(from(outline))
            .where(infix(column(column), ">=", string(day.toString()))),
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
