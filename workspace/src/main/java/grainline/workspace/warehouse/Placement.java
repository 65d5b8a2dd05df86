package grainline.workspace.warehouse;

import grainline.core.UsageException;
import grainline.graph.Node;
import grainline.graph.NodeType;
import grainline.warehouse.catalog.StoredName;
import grainline.warehouse.catalog.StoredTable;
import grainline.workspace.index.Index;
import grainline.workspace.lookup.Selection;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Which nodes of the graph stand for each physical table. */
public final class Placement {
  private final Map<StoredName, List<Node>> nodes = new HashMap<>();

  public Placement(Access access, Index index) {
    for (Node node : index.relations()) {
      access
          .table(node)
          .ifPresent(
              table ->
                  nodes.computeIfAbsent(table.relation(), relation -> new ArrayList<>()).add(node));
    }
    // A source may name a table that a model builds. The model then says more.
    nodes
        .values()
        .forEach(same -> same.sort(Comparator.comparing(node -> node.type() == NodeType.SOURCE)));
  }

  /** The physical tables of a dbt selection. */
  public static Set<StoredTable> select(List<String> words, Access access, Index index) {
    Set<StoredTable> tables = new LinkedHashSet<>();
    for (String word : words) {
      List<Node> named =
          word.matches("[\\w ]+(\\.[\\w ]+)+") ? index.names().resolve(word) : List.of();
      List<StoredTable> found =
          (named.isEmpty() ? Selection.of(index, word) : named)
              .stream().flatMap(node -> access.table(node).stream()).toList();
      if (found.isEmpty()) {
        throw new UsageException(
            "The warehouse has no table for '"
                + word
                + "'. Build it first, or see `grainline describe` for the name that it would have.");
      }
      tables.addAll(found);
    }
    return tables;
  }

  public List<Node> of(StoredTable table) {
    return nodes.getOrDefault(table.relation(), List.of());
  }
}
