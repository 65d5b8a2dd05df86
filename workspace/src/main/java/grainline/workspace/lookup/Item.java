package grainline.workspace.lookup;

import grainline.graph.Labels;
import grainline.graph.Node;
import grainline.graph.NodeType;

/** A node as answers name it. */
public record Item(String id, String name, NodeType type, String file, int line) {
  public static Item of(Node node) {
    return new Item(
        node.id(), node.name(), node.type(), node.location().file(), node.location().line());
  }

  public String label() {
    return Labels.label(id, name);
  }
}
