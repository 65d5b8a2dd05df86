package grainline.tools.lineage;

import grainline.core.Strength;
import grainline.graph.EdgeKind;
import grainline.graph.NodeType;
import grainline.workspace.lookup.DiagnosticView;
import grainline.workspace.lookup.Item;
import grainline.workspace.lookup.Stamp;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The part of the graph around one node or column.
 *
 * @param depth the most hops that are listed, or 0 for any number
 * @param unknown what is not understood on the way
 * @param mermaid the same as a Mermaid flowchart, if that was asked for
 */
public record Trace(
    Item subject,
    Trace.@Nullable Side upstream,
    Trace.@Nullable Side downstream,
    int depth,
    List<DiagnosticView> unknown,
    int totalUnknown,
    List<String> notes,
    LineageTool.Format format,
    @Nullable String mermaid,
    Stamp revision) {

  /**
   * All that lies in one direction, nearest first.
   *
   * @param total how many nodes there are, whatever the limit and the depth
   */
  public record Side(List<Stop> nodes, List<Link> edges, int total) {}

  /** A node on the way. {@code whole} is false if some of its SQL is not understood. */
  public record Stop(
      String id, String name, NodeType type, String file, int line, int hops, boolean whole) {}

  /** An edge, pointing the way that data flows, with its line in the file as written. */
  public record Link(
      String from, String to, EdgeKind kind, String file, int line, Strength strength) {}
}
