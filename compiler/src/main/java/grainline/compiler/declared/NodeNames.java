package grainline.compiler.declared;

import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Location;
import grainline.graph.Node;
import grainline.graph.NodeType;
import grainline.graph.Property;
import grainline.graph.query.Names;
import grainline.graph.query.NearMisses;
import grainline.sources.LinkContext;
import grainline.sources.identity.TableSpelling;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** Finds what a name in grainline.yml means, before the graph is stored. */
final class NodeNames {
  private final LinkContext linking;
  private final Map<String, List<Node>> byName = new HashMap<>();

  NodeNames(LinkContext linking) {
    this.linking = linking;
    linking.nodes().stream()
        .filter(node -> node.type() != NodeType.TEST && node.type() != NodeType.MACRO)
        .forEach(this::add);
  }

  void add(Node node) {
    Set<String> names =
        new HashSet<>(
            List.of(node.id(), node.name(), node.type().id(node.name()), node.get(Property.LABEL)));
    for (String rest = "." + node.id().substring(node.id().indexOf(':') + 1);
        rest.contains("."); ) {
      rest = rest.substring(rest.indexOf('.') + 1);
      names.add(rest);
    }
    names.addAll(node.aliases());
    names.remove("");
    names.forEach(
        name ->
            byName
                .computeIfAbsent(name.toLowerCase(Locale.ROOT), key -> new ArrayList<>())
                .add(node));
  }

  /** The id of the one node or column that a name means. Anything else becomes a problem. */
  Optional<String> resolve(String name, Location at) {
    List<Node> nodes = nearest(name);
    int dot = Math.max(name.lastIndexOf('.'), name.lastIndexOf('#'));
    if (dot > 0 && nodes.stream().allMatch(Node::isField)) {
      List<Node> tables =
          nearest(name.substring(0, dot)).stream()
              .filter(node -> node.type().isRelation())
              .toList();
      String table = tables.size() == 1 ? tables.getFirst().id() : "";
      String column = name.substring(dot + 1);
      boolean listed =
          linking.table(table).columns().stream()
              .anyMatch(each -> each.name().equalsIgnoreCase(column));
      if (!table.isEmpty() && (listed || (nodes.isEmpty() && linking.table(table).open()))) {
        return Optional.of(linking.column(table, column));
      }
    }
    if (nodes.size() == 1) {
      return Optional.of(nodes.getFirst().id());
    }
    List<String> near =
        nodes.isEmpty()
            ? NearMisses.of(
                name.toLowerCase(Locale.ROOT), List.copyOf(new TreeSet<>(byName.keySet())), 2)
            : nodes.stream().map(Node::id).limit(4).toList();
    linking.add(
        Diagnostic.problem(
            "",
            Code.UNRESOLVED_REFERENCE,
            at,
            nodes.isEmpty()
                ? "nothing is called " + name
                : name + " could mean " + nodes.size() + " things",
            near.isEmpty()
                ? "Use a name that `search` shows, or declare it under `systems`."
                : "Did you mean " + String.join(" or ", near) + "?"));
    return Optional.empty();
  }

  private List<Node> nearest(String name) {
    List<Node> all = byName.getOrDefault(name.toLowerCase(Locale.ROOT), List.of());
    if (all.isEmpty()) {
      return linking
          .find(TableSpelling.of(name))
          .flatMap(match -> linking.node(match.id()))
          .stream()
          .toList();
    }
    int best = all.stream().mapToInt(Names::remoteness).min().orElse(0);
    return all.stream().filter(node -> Names.remoteness(node) == best).distinct().toList();
  }
}
