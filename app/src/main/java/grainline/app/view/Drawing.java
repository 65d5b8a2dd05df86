package grainline.app.view;

import grainline.core.Code;
import grainline.core.Severity;
import grainline.graph.NodeType;
import grainline.workspace.lookup.Item;
import grainline.workspace.lookup.Stamp;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A graph with its places, flowing from left to right.
 *
 * @param focus the ids that it was drawn around; a column's is drawn as its relation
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
   * @param gap what is not understood of it, if anything
   * @param further how many of its neighbours lie beyond the drawing's edge
   */
  public record Card(
      String name,
      @Nullable NodeType type,
      @Nullable String grain,
      @Nullable String strength,
      boolean hasColumns,
      @Nullable Gap gap,
      List<Finding> findings,
      int further,
      List<Item> folded) {
    /** One that tells nothing but a name. */
    static Card plain(String name, @Nullable NodeType type, int further, List<Item> folded) {
      return new Card(name, type, null, null, false, null, List.of(), further, folded);
    }
  }

  /** Why a node's lineage is not all known. {@code whole} says that none of its SQL is. */
  public record Gap(boolean whole, Code code, String message, String file, int line) {}

  /** An error or a warning in a model's SQL. */
  public record Finding(Code rule, Severity severity, String message, String file, int line) {}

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
