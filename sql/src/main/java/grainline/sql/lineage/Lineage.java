package grainline.sql.lineage;

import grainline.core.Span;
import java.util.List;

/**
 * What a query reads.
 *
 * @param outputs the output columns that are known by name
 * @param openStars stars over tables that may have more columns, which are output as well
 * @param influences columns that decide which rows come out, or their order
 * @param mentions every table column that the text names, used or not: dropping one breaks the
 *     query
 * @param reads every table that the text names
 * @param opaqueRows a part that is not understood decides which rows come out
 * @param opaqueColumns a part that is not understood may output more columns
 */
public record Lineage(
    List<Lineage.Output> outputs,
    List<Lineage.OpenStar> openStars,
    List<ColumnUse> influences,
    List<ColumnUse> mentions,
    List<Lineage.Read> reads,
    boolean opaqueRows,
    boolean opaqueColumns) {
  /**
   * An output column.
   *
   * @param span the select item that last computed or renamed it
   * @param uses its direct sources, and the columns that only partition, order or filter its value
   * @param opaque its value depends on a part that is not understood
   */
  public record Output(String name, String type, Span span, List<ColumnUse> uses, boolean opaque) {}

  /** Any column of {@code table} that is not in {@code except} comes out under its own name. */
  public record OpenStar(String table, List<String> except, Span span) {}

  /** A table named in the text. */
  public record Read(String table, Span span) {}
}
