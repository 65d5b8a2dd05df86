package grainline.sources.runs;

import grainline.core.Location;
import grainline.graph.Node;
import grainline.graph.NodeType;
import grainline.graph.Property;
import grainline.sources.LinkContext;
import grainline.sources.bi.Draft;

/** Gives an ML model one node, however many systems know it. */
public final class MlModels {
  private MlModels() {}

  /**
   * The id of the model with this name. A dbt exposure of the type {@code ml} may be it already.
   */
  public static String of(LinkContext linking, String name, Location at) {
    String id = Draft.id(NodeType.ML_MODEL, name);
    if (linking.node(id).isPresent()) {
      return id;
    }
    for (Node node : linking.nodes()) {
      if (node.type() == NodeType.EXPOSURE
          && node.get(Property.TYPE).equals("ml")
          && node.name().equalsIgnoreCase(name.replace('-', '_'))) {
        return node.id();
      }
    }
    linking.add(new Draft(id, NodeType.ML_MODEL, name, at).node());
    return id;
  }
}
