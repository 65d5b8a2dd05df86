package grainline.workspace.rowdiff;

import static grainline.sql.write.SqlBuilder.COUNT_ALL;
import static grainline.sql.write.SqlBuilder.column;
import static grainline.sql.write.SqlBuilder.countDistinct;
import static grainline.sql.write.SqlBuilder.countIf;
import static grainline.sql.write.SqlBuilder.isNull;
import static grainline.sql.write.SqlBuilder.select;
import static grainline.sql.write.SqlBuilder.total;

import grainline.sql.syntax.Expr;
import grainline.sql.syntax.From;
import grainline.sql.write.SelectBuilder;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What the old version's rows say of a key, in which NULL is a value like any other.
 *
 * @param repeats the rows past the first of each value
 * @param nullable for each column, whether a row has NULL in it
 */
record KeyCheck(long rows, long repeats, List<Boolean> nullable) {
  static KeyCheck of(Versions versions, List<ColumnPair> key) {
    List<Expr> values = key.stream().map(each -> each.value(Side.BEFORE, Versions.MODEL)).toList();
    SelectBuilder old = versions.from(Side.BEFORE);
    return values.size() == 1
        ? counted(versions, old, values.getFirst())
        : grouped(versions, old, values);
  }

  /** This is cheaper than a grouping, but not every engine counts several columns so. */
  private static KeyCheck counted(Versions versions, SelectBuilder old, Expr key) {
    List<@Nullable Object> row =
        versions
            .rows(old.items(List.of(COUNT_ALL, countDistinct(key), countIf(isNull(key)))))
            .getFirst();
    long rows = Versions.count(row, 0);
    boolean nullable = Versions.count(row, 2) > 0;
    return new KeyCheck(
        rows, rows - Versions.count(row, 1) - (nullable ? 1 : 0), List.of(nullable));
  }

  private static KeyCheck grouped(Versions versions, SelectBuilder old, List<Expr> key) {
    From groups = old.keyItems(key).item(COUNT_ALL, "n").groupByFirst(key.size()).as("g");
    SelectBuilder select = select(total(column("n")), COUNT_ALL).from(groups);
    SelectBuilder.keys("g", key.size()).forEach(name -> select.item(countIf(isNull(name))));
    List<@Nullable Object> row = versions.rows(select).getFirst();
    long rows = Versions.count(row, 0);
    // With no key, an empty table still gives one group.
    return new KeyCheck(
        rows,
        Math.max(0, rows - Versions.count(row, 1)),
        IntStream.range(2, row.size()).mapToObj(i -> Versions.count(row, i) > 0).toList());
  }
}
