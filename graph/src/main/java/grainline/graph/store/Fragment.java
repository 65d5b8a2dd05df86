package grainline.graph.store;

import grainline.graph.Edge;
import grainline.graph.Node;
import grainline.graph.Star;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/**
 * The unit of a refresh: one node with its columns and every edge that ends in them.
 *
 * @param aliases other names by which a person may ask for the node
 * @param attachments named values that the store keeps for its caller without reading them
 */
public record Fragment(
    Node node,
    List<String> aliases,
    List<Node> columns,
    List<Edge> edges,
    List<Star> stars,
    Map<String, byte[]> attachments) {

  /**
   * A fragment that is only built if the store does not hold it already.
   *
   * @param hash changes whenever the fragment would
   */
  public record Deferred(String id, String hash, Supplier<Fragment> fragment) {}
}
