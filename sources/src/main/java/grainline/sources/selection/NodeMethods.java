package grainline.sources.selection;

import grainline.graph.Node;
import grainline.graph.NodeType;
import grainline.graph.Property;
import grainline.sources.dbt.project.Paths;
import java.util.Locale;
import java.util.function.Predicate;

/** The selection methods for what is no part of a dbt project, such as a table or a dashboard. */
final class NodeMethods {
  private NodeMethods() {}

  static Predicate<Node> test(String method, String value) {
    Predicate<String> glob = Globs.name(value);
    return switch (method) {
      case "fqn" -> {
        // Such a node has no folders in its name, so any part of its name or its path will do.
        String lower = value.toLowerCase(Locale.ROOT);
        Predicate<String> name = Globs.name(lower);
        Predicate<String> part = Globs.name("*." + lower + ".*");
        yield node ->
            name.test(node.name().toLowerCase(Locale.ROOT))
                || (node.type() != NodeType.SOURCE
                    && part.test(
                        ("." + node.location().file() + ".")
                            .replace('/', '.')
                            .toLowerCase(Locale.ROOT)));
      }
      case "path" -> under(value);
      case "file" ->
          node ->
              glob.test(Paths.name(node.location().file()))
                  || glob.test(Paths.stem(node.location().file()));
      case "tag" -> node -> node.get(Property.TAGS).stream().anyMatch(glob);
      case "resource_type" -> node -> node.type().label().equals(value);
      case "config.materialized" -> node -> node.get(Property.MATERIALIZED).equals(value);
      default -> node -> false;
    };
  }

  /** Whether its file is at or below a path from the workspace's root. */
  private static Predicate<Node> under(String value) {
    Predicate<String> path = Globs.path(value);
    return node -> DbtMethods.upwards(node.location().file()).anyMatch(path);
  }
}
