package grainline.workspace.rowdiff;

import static grainline.sql.write.SqlBuilder.STAR;
import static grainline.sql.write.SqlBuilder.as;
import static grainline.sql.write.SqlBuilder.infix;
import static grainline.sql.write.SqlBuilder.number;
import static grainline.sql.write.SqlBuilder.select;
import static grainline.sql.write.SqlBuilder.storedColumn;

import grainline.compiler.view.RevisionView;
import grainline.sql.syntax.From;
import grainline.sql.write.SelectBuilder;
import grainline.warehouse.catalog.StoredTable;
import grainline.warehouse.connect.Engine;
import grainline.workspace.change.Inliner;
import grainline.workspace.index.PersonalColumns;
import grainline.workspace.warehouse.Masking;
import grainline.workspace.warehouse.Trial;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The old and the new version of one model, for queries that read both. */
final class Versions {
  /** The alias of either version in {@link #from}. */
  static final String MODEL = "m";

  private final Inliner inliner;
  private final Trial trial;
  private final From before;
  private final From after;

  /** Throws {@link Trial.Failure}, as all that runs a query does. */
  Versions(String id, Inliner base, RevisionView head, Trial trial) {
    this.trial = trial;
    inliner = base;
    before = base.table(id);
    after = base.beside(head).table(id);
  }

  Engine engine() {
    return trial.engine();
  }

  /** A SELECT from one version, with no items yet. */
  SelectBuilder from(Side side) {
    return select().from(as(side == Side.BEFORE ? before : after, MODEL));
  }

  List<StoredTable.Column> columns(Side side) {
    return inliner.run(
        from(side).item(STAR).where(infix(number(1), "=", number(0))), trial::columns);
  }

  /** The stored tables that either version reads. */
  List<StoredTable> reads() {
    return inliner.run(from(Side.BEFORE).item(STAR), trial::reads);
  }

  boolean holdsPrivateValues() {
    return inliner.holdsPrivateValues();
  }

  /** What {@code query} would hide of these columns of one version. */
  Masking masking(Side side, List<ColumnPair> columns, PersonalColumns personal) {
    SelectBuilder select = from(side);
    columns.forEach(column -> select.item(storedColumn(MODEL, column.on(side).name())));
    return inliner.run(select, sql -> trial.masking(sql, personal));
  }

  List<List<@Nullable Object>> rows(SelectBuilder select) {
    return inliner.run(select, trial::rows);
  }

  /** The count in a cell. */
  static long count(List<@Nullable Object> row, int column) {
    return ((Number) Objects.requireNonNull(row.get(column))).longValue();
  }
}
