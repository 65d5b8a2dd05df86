package grainline.workspace.rowdiff;

import static grainline.sql.write.SqlBuilder.column;
import static grainline.sql.write.SqlBuilder.infix;
import static grainline.sql.write.SqlBuilder.isNull;
import static grainline.sql.write.SqlBuilder.not;
import static grainline.sql.write.SqlBuilder.number;
import static grainline.sql.write.SqlBuilder.over;
import static grainline.sql.write.SqlBuilder.select;
import static grainline.sql.write.SqlBuilder.sorted;

import grainline.core.Span;
import grainline.sql.syntax.Expr;
import grainline.sql.syntax.From;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Fetches the first few rows of each sort of difference. */
final class FirstRows {
  private static final int OF_EACH_SORT = 2;
  private static final List<RowDiff.Kind> KINDS = List.of(RowDiff.Kind.values());

  private FirstRows() {}

  /** Says that the rows which meet a condition, and no earlier one, are of a kind. */
  static Expr.When sort(Expr condition, RowDiff.Kind kind) {
    return new Expr.When(condition, number(KINDS.indexOf(kind)));
  }

  /** The cells must be columns of the table. They order the rows too. */
  static List<RowDiff.Sample> of(
      Versions versions, From table, List<Expr.When> sorts, List<Expr> cells) {
    Expr kind = column("sample_kind");
    Expr place = column("sample_place");
    From sorted =
        select(cells)
            .item(new Expr.Case(null, sorts, null, Span.NONE), "sample_kind")
            .from(table)
            .as("sorted");
    List<Expr.Order> order =
        Stream.concat(cells.stream(), Stream.of(kind)).map(cell -> sorted(cell, false)).toList();
    From placed =
        select(cells)
            .item(kind)
            .item(over("row_number", List.of(), List.of(kind), order), "sample_place")
            .from(sorted)
            .where(not(isNull(kind)))
            .as("placed");
    List<RowDiff.Sample> samples = new ArrayList<>();
    for (List<@Nullable Object> row :
        versions.rows(
            select(kind, place)
                .items(cells)
                .from(placed)
                .where(infix(place, "<=", number(OF_EACH_SORT)))
                .orderByFirst(2))) {
      samples.add(
          new RowDiff.Sample(KINDS.get((int) Versions.count(row, 0)), row.subList(2, row.size())));
    }
    return samples;
  }
}
