package grainline.workspace.warehouse;

import grainline.graph.Node;
import grainline.sources.Definition;
import grainline.sql.schema.Constraint;
import grainline.workspace.index.Index;
import grainline.workspace.index.Outline;
import grainline.workspace.index.SeenJoin;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * A join that the workspace knows of.
 *
 * @param stated who says that every row finds a match, or "" if nobody does
 */
record KnownJoin(Node from, Probe.Step step, String stated) {
  /**
   * The foreign keys and relationships tests of these relations, then the joins that SQL makes from
   * them.
   */
  static List<KnownJoin> of(List<Node> nodes, Index index) {
    List<KnownJoin> joins = new ArrayList<>();
    nodes.forEach(node -> joins.addAll(constrained(node, index)));
    Map<String, Node> byId =
        nodes.stream().collect(Collectors.toMap(Node::id, node -> node, (a, b) -> a));
    for (SeenJoin seen : index.seenJoins()) {
      Node left = byId.get(seen.left());
      if (left != null) {
        index
            .graph()
            .node(seen.right())
            .ifPresent(
                right ->
                    joins.add(
                        new KnownJoin(
                            left,
                            new Probe.Step(seen.leftColumns(), right, seen.rightColumns()),
                            "")));
      }
    }
    return joins;
  }

  private static List<KnownJoin> constrained(Node node, Index index) {
    List<KnownJoin> joins = new ArrayList<>();
    for (Definition.Stated stated :
        index.outline(node.id()).map(Outline::constraints).orElse(List.of())) {
      if (stated.constraint() instanceof Constraint.References key) {
        index
            .graph()
            .node(key.table())
            .ifPresent(
                table ->
                    joins.add(
                        new KnownJoin(
                            node,
                            new Probe.Step(key.columns(), table, key.tableColumns()),
                            key.reason())));
      }
    }
    return joins;
  }

  String left() {
    return from.name() + "(" + String.join(", ", step.columns()) + ")";
  }

  String right() {
    return step.table().name() + "(" + String.join(", ", step.tableColumns()) + ")";
  }
}
