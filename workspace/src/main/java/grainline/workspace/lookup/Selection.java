package grainline.workspace.lookup;

import grainline.core.UsageException;
import grainline.graph.Edge;
import grainline.graph.EdgeKind;
import grainline.graph.Node;
import grainline.sources.DbtGraph;
import grainline.sources.selection.Selector;
import grainline.workspace.index.Index;
import java.util.List;
import java.util.Set;

/** Chooses relations by dbt's selection syntax. */
public final class Selection {
  private Selection() {}

  /** The relations selected. Spaces join selections and commas intersect them. */
  public static List<Node> of(Index index, String text) {
    List<Node> relations = index.relations();
    Selector selector =
        new Selector(
            index.attached(DbtGraph.NAME, DbtGraph.class),
            relations,
            id -> index.graph().dependencies(id).stream().map(Edge::from),
            id ->
                index.graph().edgesFrom(id).stream()
                    .filter(edge -> edge.kind() == EdgeKind.READS)
                    .map(Edge::to));
    Set<String> ids;
    try {
      ids = selector.select(text);
    } catch (IllegalArgumentException e) {
      throw new UsageException(String.valueOf(e.getMessage()));
    }
    if (!selector.unmatched().isEmpty()) {
      throw new UsageException(
          "'" + selector.unmatched().getFirst() + "' selects nothing. Try `search`.");
    }
    return relations.stream().filter(node -> ids.contains(node.id())).toList();
  }
}
