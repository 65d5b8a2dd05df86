package grainline.app.view;

import grainline.core.Address;
import grainline.graph.Edge;
import grainline.graph.EdgeKind;
import grainline.graph.Node;
import grainline.graph.NodeType;
import grainline.tools.frame.Help;
import grainline.tools.frame.Parameter;
import grainline.workspace.index.Index;
import grainline.workspace.lookup.Item;
import grainline.workspace.lookup.Lookup;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The flow of data around a node, without tests, macros and the order of jobs. */
final class LineageMap {
  private static final int DEEPEST = 12;
  private static final int WIDEST = 60;
  private static final Set<EdgeKind> FLOWS =
      Set.of(EdgeKind.READS, EdgeKind.OVER, EdgeKind.LOADS, EdgeKind.COPY, EdgeKind.UNKNOWN);

  private final Index index;
  private final Node focus;

  /** How much to draw. */
  record Request(
      @Parameter(help = Help.NAME, required = true) String name,
      @Parameter(help = "How many levels upstream, up to 12.", fallback = "2") int up,
      @Parameter(help = "How many levels downstream, up to 12.", fallback = "2") int down,
      @Parameter(
              help = "The most boxes in a level, from 2 to 60. The rest are folded.",
              fallback = "9")
          int width) {}

  private LineageMap(Index index, Node focus) {
    this.index = index;
    this.focus = focus;
  }

  static Drawing of(Request request, Index index) {
    Node node = index.names().node(Address.of(Lookup.node(index, request.name()).id()).node());
    LineageMap map = new LineageMap(index, node);
    Map<String, Integer> readers = new HashMap<>();
    Comparator<Item> order =
        Comparator.comparing((Item item) -> !isShown(item))
            .thenComparingInt(
                item -> -readers.computeIfAbsent(item.id(), index.graph()::readerCount));
    int width = Math.clamp(request.width(), 2, WIDEST);
    Sketch sketch = new Sketch(index);
    for (boolean down : List.of(false, true)) {
      int depth = Math.min(down ? request.down() : request.up(), DEEPEST);
      sketch.spread(
          List.of(Sketch.item(node)),
          new Sketch.Spread(down, depth, width, order, item -> true),
          id ->
              map.neighbours(id, down, new HashSet<>()).stream()
                  .distinct()
                  .map(Sketch::item)
                  .toList());
    }
    List<String> notes = new ArrayList<>(Lookup.caveats(index, node));
    notes.addAll(Lookup.blindSpots(index));
    return sketch.draw(List.of(node.id()), notes.stream().distinct().toList());
  }

  /** Whether people look at it. */
  static boolean isShown(Item item) {
    return item.type() == NodeType.DASHBOARD || item.type() == NodeType.EXPOSURE;
  }

  private List<Node> neighbours(String id, boolean down, Set<String> passed) {
    List<Node> found = new ArrayList<>();
    for (Edge edge : down ? index.graph().edgesFrom(id) : index.graph().dependencies(id)) {
      String other = Address.of(down ? edge.to() : edge.from()).node();
      Node node = index.graph().node(other).orElse(null);
      if (node == null || !flows(edge) || !passed.add(other)) {
        continue;
      }
      if (Sketch.isPassedThrough(node)) {
        found.addAll(neighbours(other, down, passed));
      } else {
        found.add(node);
      }
    }
    return found;
  }

  private boolean flows(Edge edge) {
    if (edge.from().equals(focus.id()) && !focus.type().isRelation()) {
      return true;
    }
    if (edge.to().equals(focus.id()) && focus.type() == NodeType.TEST) {
      return true;
    }
    // One job runs every model, and would be wired to each box.
    boolean built = edge.kind() == EdgeKind.LOADS && edge.to().matches("(model|seed|snapshot):.*");
    return FLOWS.contains(edge.kind()) && !built && !edge.to().startsWith("test:");
  }
}
