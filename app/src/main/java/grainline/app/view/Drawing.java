package grainline.app.view;

import grainline.graph.NodeType;
import grainline.workspace.lookup.Item;
import grainline.workspace.lookup.Stamp;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A graph with its places, flowing from left to right.
 *
 * @param focus the ids that it was drawn around
 * @param notes what could not be told
 */
public record Drawing(
    List<String> focus,
    List<Drawing.Box> boxes,
    List<Drawing.Wire> wires,
    List<String> notes,
    Stamp revision) {
  /** A node or a fold, in a column, with its top at {@code y}. */
  public record Box(String id, int column, int y, Card card) {}

  /**
   * What a box shows. A fold has no type, and lists what it stands for.
   *
   * @param unsure whether it was analyzed only in part, or not at all
   * @param further how many of its neighbours lie beyond the drawing's edge
   * @param fansOut whether one of its joins repeats the rows that it starts from
   * @param folded the first of {@code foldedTotal} nodes
   */
  public record Card(
      String name,
      @Nullable NodeType type,
      @Nullable String grain,
      @Nullable String strength,
      boolean hasColumns,
      boolean unsure,
      boolean fansOut,
      int further,
      List<Item> folded,
      int foldedTotal) {}

  /** A dependency. {@code through} is its height in each column that it crosses. */
  public record Wire(String from, String to, List<Integer> through, List<Join> joins) {}

  /**
   * A join by which a wire's end takes in its start.
   *
   * @param label what the query calls the joined side, which may be a subquery over the start
   */
  public record Join(
      String kind, String label, String cardinality, boolean fansOut, String why, int line) {}
}
