package grainline.app.view;

import grainline.core.Phrases;
import grainline.graph.NodeType;
import grainline.workspace.index.Index;
import java.util.List;

/** Everything that has a page. */
public record Assets(List<Assets.Asset> assets) {
  /** One of them, with the start of its description. */
  public record Asset(String id, String name, NodeType type, String file, String description) {}

  static Assets of(Index index) {
    return new Assets(
        index.graph().wholeNodes().stream()
            .filter(node -> node.type() != NodeType.TEST)
            .filter(node -> node.type() != NodeType.MACRO || !node.isInstalled())
            .map(
                node ->
                    new Asset(
                        node.id(),
                        node.name(),
                        node.type(),
                        node.location().file(),
                        Phrases.brief(node.description(), 160)))
            .toList());
  }
}
