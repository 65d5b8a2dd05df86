package grainline.tools.outline;

import grainline.core.Location;
import grainline.graph.Node;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One hierarchy: the library, the workspace's files, the domains. */
interface Containment {
  /** A thing that may hold others. {@code location} is null if it lies in no one file. */
  record Entry(String uri, String name, String type, @Nullable Location location) {
    static Entry of(Node node) {
      return new Entry(node.id(), node.name(), node.type().label(), node.location());
    }
  }

  /** What an outline of the whole workspace starts from. */
  List<Entry> tops();

  /** What a name means in this hierarchy, if anything. */
  Optional<Entry> find(String name);

  /** What an entry holds directly, in reading order. */
  List<Entry> children(Entry parent);

  /** What an entry refers to outside itself, each under the label of its link. */
  default List<Entry> links(Entry from) {
    return List.of();
  }
}
