package grainline.app.view;

import grainline.core.Address;
import grainline.graph.Edge;
import grainline.graph.EdgeKind;
import grainline.graph.Node;
import grainline.graph.query.Flow;
import grainline.workspace.index.Index;
import grainline.workspace.lookup.Lookup;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A relation's columns. {@code open} says that it may have more, which nobody lists. */
public record Columns(List<Columns.Column> columns, boolean open) {
  /** A column, and the columns that its value comes from. */
  public record Column(String name, List<Feed> from) {}

  /** A column of another node. */
  public record Feed(String node, String column, EdgeKind kind) {}

  static Columns of(Index index, String name) {
    String id = Address.of(Lookup.node(index, name).id()).node();
    Flow flow = new Flow(index.graph());
    Map<String, String> names = new LinkedHashMap<>();
    for (Node column : index.graph().columns(id)) {
      names.put(column.id(), Address.of(column.id()).column());
    }
    boolean open = index.outline(id).map(outline -> outline.table().open()).orElse(false);
    if (open) {
      flow.columnsInUse(id).forEach(column -> names.put(new Address(id, column).id(), column));
    }
    List<Column> columns = new ArrayList<>();
    names.forEach((column, label) -> columns.add(new Column(label, feeds(flow.upstream(column)))));
    return new Columns(columns, open);
  }

  private static List<Feed> feeds(List<Edge> edges) {
    return edges.stream()
        .filter(edge -> Address.of(edge.from()).isColumn())
        .filter(
            edge ->
                Set.of(EdgeKind.COPY, EdgeKind.TRANSFORM, EdgeKind.AGGREGATE).contains(edge.kind()))
        .map(
            edge ->
                new Feed(
                    Address.of(edge.from()).node(), Address.of(edge.from()).column(), edge.kind()))
        .distinct()
        .toList();
  }
}
