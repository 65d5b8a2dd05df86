package grainline.tools.outline;

import grainline.core.Address;
import grainline.core.Location;
import grainline.graph.Edge;
import grainline.graph.Labels;
import grainline.graph.Node;
import grainline.graph.NodeType;
import grainline.workspace.index.Index;
import grainline.workspace.lookup.Lookup;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The graph's nodes by where they are written: folders, files, what these define, and columns. */
final class FileTree implements Containment {
  private static final String SCHEME = "file:";

  private final Index index;
  private @Nullable TreeMap<String, List<Node>> byFile;

  FileTree(Index index) {
    this.index = index;
  }

  private SortedMap<String, List<Node>> byFile() {
    if (byFile == null) {
      byFile =
          index.graph().wholeNodes().stream()
              .filter(
                  node ->
                      !node.isInstalled() && !node.isUndefined() && node.type() != NodeType.TEST)
              .sorted(Comparator.comparingInt(node -> node.location().line()))
              .collect(
                  Collectors.groupingBy(
                      node -> node.location().file(), TreeMap::new, Collectors.toList()));
    }
    return byFile;
  }

  @Override
  public List<Entry> tops() {
    return byFile().isEmpty() ? List.of() : List.of(folder(""));
  }

  @Override
  public Optional<Entry> find(String name) {
    String path = name.replaceFirst("^file:", "").replaceFirst("^\\./|^\\.$", "");
    List<Node> named =
        path.endsWith("/") || path.isEmpty() ? List.of() : index.names().resolve(name);
    if (!named.isEmpty()) {
      Node node = Lookup.node(index, name);
      String file = node.location().file();
      return Optional.of(
          node.type() == NodeType.PROJECT
              ? folder(file.substring(0, file.lastIndexOf('/') + 1))
              : Entry.of(node));
    }
    String folder = path.isEmpty() || path.endsWith("/") ? path : path + "/";
    if (!index.graph().hasFileUnder(folder)) {
      return Optional.empty();
    }
    return Optional.of(byFile().containsKey(path) ? file(path) : folder(folder));
  }

  private static Entry folder(String path) {
    return path.isEmpty()
        ? new Entry(SCHEME + "./", "Definitions", "folder", null)
        : new Entry(
            SCHEME + path,
            path.substring(path.lastIndexOf('/', path.length() - 2) + 1, path.length() - 1),
            "folder",
            null);
  }

  /** A file that defines one thing is shown as that thing. */
  private Entry file(String path) {
    List<Node> nodes = byFile().getOrDefault(path, List.of());
    return nodes.size() == 1
        ? Entry.of(nodes.getFirst())
        : new Entry(
            SCHEME + path,
            path.substring(path.lastIndexOf('/') + 1),
            "file",
            new Location(path, 1));
  }

  @Override
  public List<Entry> children(Entry parent) {
    if (!parent.uri().startsWith(SCHEME)) {
      return index.graph().columns(parent.uri()).stream()
          .map(c -> new Entry(c.id(), Address.of(c.id()).column(), c.type().label(), c.location()))
          .toList();
    }
    String path = parent.uri().substring(SCHEME.length()).replaceFirst("^\\./", "");
    if (byFile().containsKey(path)) {
      return byFile().getOrDefault(path, List.of()).stream().map(Entry::of).toList();
    }
    Set<Entry> entries = new LinkedHashSet<>();
    for (String file : byFile().subMap(path, path + Character.MAX_VALUE).keySet()) {
      int slash = file.indexOf('/', path.length());
      entries.add(slash < 0 ? file(file) : folder(file.substring(0, slash + 1)));
    }
    return List.copyOf(entries);
  }

  @Override
  public List<Entry> links(Entry from) {
    Map<String, Entry> links = new LinkedHashMap<>();
    for (Edge edge : index.graph().dependencies(from.uri())) {
      String name = Labels.label(index.names().node(edge.from()));
      links.putIfAbsent(
          edge.from(),
          new Entry(
              edge.from(), edge.kind().label() + " " + name, "link", edge.evidence().location()));
    }
    return List.copyOf(links.values());
  }
}
