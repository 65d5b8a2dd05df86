package grainline.workspace.rowdiff;

import static grainline.sql.write.SqlBuilder.and;
import static grainline.sql.write.SqlBuilder.call;
import static grainline.sql.write.SqlBuilder.column;
import static grainline.sql.write.SqlBuilder.derived;
import static grainline.sql.write.SqlBuilder.infix;
import static grainline.sql.write.SqlBuilder.number;
import static grainline.sql.write.SqlBuilder.select;
import static grainline.sql.write.SqlBuilder.total;
import static grainline.sql.write.SqlBuilder.unionAll;
import static grainline.sql.write.SqlBuilder.when;

import grainline.sql.syntax.Expr;
import grainline.sql.syntax.From;
import grainline.sql.write.SelectBuilder;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Compares two versions of a model that has no key, as EXCEPT ALL would in both directions. It
 * needs every column, since values that only trade places between rows would otherwise not show.
 */
record MultisetDiff(Versions versions, List<ColumnPair> values, double tolerance) {
  private static final Expr OLD = column("n_old");
  private static final Expr NEW = column("n_new");
  private static final Expr MORE = infix(NEW, ">", OLD);
  private static final Expr FEWER = infix(NEW, "<", OLD);
  private static final Expr COPIED = and(List.of(MORE, infix(OLD, ">", number(0))));

  /** What differs. The {@code repeated} are those of the added that equal an old row. */
  record Counts(long added, long removed, long repeated) {}

  Counts count() {
    Expr gain = infix(NEW, "-", OLD);
    List<@Nullable Object> row =
        versions
            .rows(
                select(
                        total(when(MORE, gain)),
                        total(when(FEWER, infix(OLD, "-", NEW))),
                        total(when(COPIED, gain)))
                    .from(groups()))
            .getFirst();
    return new Counts(Versions.count(row, 0), Versions.count(row, 1), Versions.count(row, 2));
  }

  List<RowDiff.Sample> samples(List<ColumnPair> shown) {
    return FirstRows.of(
        versions,
        groups(),
        List.of(
            FirstRows.sort(COPIED, RowDiff.Kind.REPEATED),
            FirstRows.sort(MORE, RowDiff.Kind.ADDED),
            FirstRows.sort(FEWER, RowDiff.Kind.REMOVED)),
        shown.stream().map(each -> column("c" + values.indexOf(each))).toList());
  }

  /** Each distinct row, and how often either version has it. */
  private From groups() {
    SelectBuilder select =
        select()
            .item(call("sum", column("in_old")), "n_old")
            .item(call("sum", column("in_new")), "n_new")
            .from(derived(unionAll(List.of(version(Side.BEFORE), version(Side.AFTER))), "stacked"));
    List<Expr> by = new ArrayList<>();
    for (int i = 0; i < values.size(); i++) {
      Expr value = column("v" + i);
      boolean rounded = values.get(i).isRounded(tolerance);
      select.item(rounded ? call("min", value) : value, "c" + i);
      by.addAll(rounded ? ColumnPair.rounded(value, tolerance) : List.of(value));
    }
    return select.groupBy(by).as("grouped");
  }

  private SelectBuilder version(Side side) {
    SelectBuilder select =
        versions
            .from(side)
            .item(number(side == Side.BEFORE ? 1 : 0), "in_old")
            .item(number(side == Side.AFTER ? 1 : 0), "in_new");
    for (int i = 0; i < values.size(); i++) {
      select.item(values.get(i).value(side, Versions.MODEL), "v" + i);
    }
    return select;
  }
}
