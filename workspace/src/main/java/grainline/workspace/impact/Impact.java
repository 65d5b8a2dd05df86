package grainline.workspace.impact;

import grainline.core.Diagnostic;
import grainline.core.Owner;
import grainline.core.Strength;
import grainline.graph.EdgeKind;
import grainline.graph.NodeType;
import grainline.workspace.edit.Patch;
import grainline.workspace.edit.Patching;
import grainline.workspace.findings.Earlier;
import grainline.workspace.lookup.DiagnosticView;
import grainline.workspace.lookup.Item;
import grainline.workspace.lookup.Stamp;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a change to one node or column reaches.
 *
 * @param affected nearest first; when the list is cut, dashboards are kept before all else, and BI
 *     fields last
 * @param totals how many of each type are affected, listed or not
 * @param unknown what may or may not be affected, because the way there is not understood
 * @param owners who owns what is affected, listed or not
 * @param tests how many tests check what is affected
 * @param namedBy the tests and settings that name the subject, a column, and fail without it
 * @param brief whether its text has only the names
 */
public record Impact(
    Item subject,
    List<Impact.Affected> affected,
    int total,
    Map<NodeType, Integer> totals,
    List<Impact.Unknown> unknown,
    int totalUnknown,
    List<Impact.Share> owners,
    int tests,
    List<Impact.Naming> namedBy,
    List<String> notes,
    Impact.@Nullable Tried tried,
    List<Earlier> earlierFindings,
    boolean brief,
    Stamp revision)
    implements Patching {
  /**
   * What {@code check} would find once a described change is made.
   *
   * @param patch for a rename, the edits that make it
   * @param noPatch why there are none
   */
  public record Tried(
      List<Diagnostic> findings, int total, @Nullable Patch patch, @Nullable String noPatch) {}

  @Override
  public @Nullable Patch patch() {
    return tried == null ? null : tried.patch();
  }

  public Impact with(@Nullable Tried outcome, List<Earlier> earlier, boolean namesOnly) {
    return new Impact(
        subject,
        affected,
        total,
        totals,
        unknown,
        totalUnknown,
        owners,
        tests,
        namedBy,
        notes,
        outcome,
        earlier,
        namesOnly,
        revision);
  }

  /** A test, or a table's setting, that names a column. */
  public record Naming(String name, String file, int line) {}

  /** What a change does to a node. */
  public enum Effect {
    /** Which rows it has may change, and with them any value. */
    ROWS,
    /** The values of some columns may change. */
    VALUES,
    /** It shows what is affected, and does not say which columns. */
    SHOWS,
    /** It only names the column: it breaks if that is dropped or renamed. */
    NAMES,
    /** It is code that uses what comes before it on the path. */
    DEPENDS
  }

  /**
   * A node that is reached. Its file and line are where it takes the change in.
   *
   * @param columns its columns whose values are computed from the subject
   * @param path the steps from the subject to here
   * @param strength that of the weakest step
   * @param dataset for a BI tool's field or measure, the name of its view or dataset
   */
  public record Affected(
      String id,
      String name,
      NodeType type,
      int hops,
      Effect effect,
      List<String> columns,
      String file,
      int line,
      List<Hop> path,
      Strength strength,
      List<Owner> owners,
      @Nullable String dataset) {}

  /** One step of a path: where it arrives, how, and at which line. */
  public record Hop(String id, String name, EdgeKind kind, String file, int line) {}

  /**
   * A node of which it could not be told.
   *
   * @param reason what is not understood, in this node or in one on the way to it
   */
  public record Unknown(String id, String name, NodeType type, int hops, DiagnosticView reason) {}

  /**
   * An owner, or with no name those that have none, and the affected nodes that are theirs.
   *
   * @param sources what says that they are
   * @param names the first of them
   */
  public record Share(
      String name, String contact, int nodes, List<String> sources, List<String> names) {}
}
