package grainline.app.view;

import grainline.core.Address;
import grainline.graph.Edge;
import grainline.graph.EdgeKind;
import grainline.graph.Node;
import grainline.graph.NodeType;
import grainline.tools.describe.TableMeanings;
import grainline.tools.frame.Help;
import grainline.tools.frame.Parameter;
import grainline.workspace.Context;
import grainline.workspace.index.Index;
import grainline.workspace.lookup.Item;
import grainline.workspace.lookup.Lookup;
import grainline.workspace.lookup.Stamp;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** The flow of data around a node, without tests, macros and the order of jobs. */
final class LineageMap {
  private static final int DEEPEST = 12;
  private static final int WIDEST = 60;
  private static final Set<EdgeKind> FLOWS =
      Set.of(EdgeKind.READS, EdgeKind.OVER, EdgeKind.LOADS, EdgeKind.COPY, EdgeKind.UNKNOWN);

  private final Index index;
  private final Node focus;
  private final Sketch sketch = new Sketch();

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

  static Drawing of(Request request, Context context, Function<Index, TableMeanings> meanings) {
    return context.ask(index -> of(request, context.workspace(), index, meanings.apply(index)));
  }

  private static Drawing of(Request request, Path workspace, Index index, TableMeanings meanings) {
    String subject = Lookup.node(index, request.name()).id();
    Node node = index.names().node(Address.of(subject).node());
    LineageMap map = new LineageMap(index, node);
    int width = Math.clamp(request.width(), 2, WIDEST);
    map.sketch.add(List.of(Sketch.item(node)), 1);
    map.spread(false, Math.min(request.up(), DEEPEST), width);
    map.spread(true, Math.min(request.down(), DEEPEST), width);
    return map.sketch.draw(
        new Cards(workspace, index, meanings),
        List.of(subject),
        Lookup.blindSpots(index),
        Stamp.of(index));
  }

  /**
   * Adds one side level by level. Of a level that is too wide, dashboards and the most read stay.
   */
  private void spread(boolean down, int depth, int width) {
    Map<String, Integer> readers = new HashMap<>();
    Comparator<Item> order =
        Comparator.comparing((Item item) -> !Sketch.isDashboard(item.type()))
            .thenComparingInt(
                item -> -readers.computeIfAbsent(item.id(), index.graph()::readerCount))
            .thenComparing(Item::name);
    List<Item> level = List.of(Sketch.item(focus));
    for (int hops = 1; !level.isEmpty(); hops++) {
      Map<String, List<Node>> near = new LinkedHashMap<>();
      level.forEach(item -> near.put(item.id(), neighbours(item.id(), down, new HashSet<>())));
      Stream<Item> fresh =
          near.values().stream()
              .flatMap(List::stream)
              .filter(node -> !sketch.has(node.id()))
              .map(Sketch::item)
              .distinct();
      level = hops > depth ? List.of() : sketch.add(fresh.sorted(order).toList(), width - 1);
      near.forEach(
          (id, others) ->
              others.forEach(other -> sketch.wire(down ? id : other.id(), down ? other.id() : id)));
    }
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
