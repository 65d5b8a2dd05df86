package grainline.sql.grain;

import grainline.core.Span;
import grainline.core.Strength;
import grainline.sql.schema.Risk;
import java.util.List;

/**
 * What one join does to the rows of each side.
 *
 * @param kind {@code inner}, {@code left}, {@code semi} and so on
 * @param label what the query calls the right side
 * @param on the equalities that hold between columns of tables, as far as they are plain copies
 */
public record JoinFact(
    String kind,
    String label,
    JoinFact.Shape shape,
    JoinFact.Side left,
    JoinFact.Side right,
    List<JoinFact.Pair> on,
    Span span) {
  /** How rows are matched. */
  public enum Shape {
    EQUALITY,
    RANGE,
    AS_OF,
    CROSS,
    LATERAL
  }

  /**
   * The fate of one side's rows.
   *
   * @param strength how well "never repeated" is backed
   * @param why the premises of "never repeated", or what repeats the rows
   */
  public record Side(Risk repeated, boolean mayBeDropped, Strength strength, String why) {}

  /** Two columns that the join equates. Tables are given by their ids. */
  public record Pair(String leftTable, String leftColumn, String rightTable, String rightColumn) {}

  /** Such as {@code many-to-one}, with {@code unknown} for a side of which no key is known. */
  public String cardinality() {
    return count(right.repeated()) + "-to-" + count(left.repeated());
  }

  /** Whether each row of the left finds at most one row, as opposed to being expanded. */
  public boolean isLookUp() {
    return left.repeated() == Risk.NEVER;
  }

  private static String count(Risk risk) {
    return switch (risk) {
      case NEVER -> "one";
      case UNKNOWN -> "unknown";
      case LIKELY, BY_DESIGN -> "many";
    };
  }
}
