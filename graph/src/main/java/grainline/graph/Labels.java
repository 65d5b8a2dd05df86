package grainline.graph;

import grainline.core.Address;

/** The names by which text shows nodes. */
public final class Labels {
  private Labels() {}

  /** A name as text shows it. A source goes with its group, since models often share its name. */
  public static String label(String id, String name) {
    Address address = Address.of(id);
    if (!id.startsWith(NodeType.SOURCE.id("")) || address.node().indexOf('.') < 0) {
      return name;
    }
    return address.node().substring(id.indexOf('.') + 1)
        + (address.isColumn() ? "." + address.column() : "");
  }

  public static String label(Node node) {
    return label(node.id(), node.name());
  }
}
