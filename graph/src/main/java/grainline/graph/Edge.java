package grainline.graph;

import grainline.core.Evidence;
import grainline.core.FieldFlow;
import java.util.List;

/**
 * A dependency, pointing the way that data flows: {@code to} depends on {@code from}.
 *
 * @param flows between two columns, which fields of the one feed which of the other
 */
public record Edge(
    String from, String to, EdgeKind kind, Evidence evidence, List<FieldFlow> flows) {
  /** An edge that tells no fields apart. */
  public Edge(String from, String to, EdgeKind kind, Evidence evidence) {
    this(from, to, kind, evidence, kind == EdgeKind.COPY ? FieldFlow.COPIED : FieldFlow.MIXED);
  }

  /** The same dependency between other ends. */
  public Edge between(String otherFrom, String otherTo) {
    return new Edge(otherFrom, otherTo, kind, evidence, flows);
  }
}
