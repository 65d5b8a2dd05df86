package grainline.compiler.declared;

import grainline.compiler.config.Configuration;
import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Location;
import grainline.core.Owner;
import grainline.graph.Edge;
import grainline.graph.EdgeKind;
import grainline.graph.Node;
import grainline.graph.NodeType;
import grainline.io.snapshot.Snapshot;
import grainline.io.yaml.Yaml;
import grainline.sources.LinkContext;
import grainline.sources.Source;
import grainline.sources.identity.TableSpelling;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The systems, concepts, edges and owners of grainline.yml. It comes after every other source. */
public final class DeclaredSource implements Source {
  @Override
  public boolean watches(String path) {
    return path.equals(Configuration.FILE);
  }

  @Override
  public void link(Snapshot snapshot, LinkContext linking) {
    Yaml tables = linking.setting("tables");
    if (!tables.isNull() && !tables.isMap()) {
      linking.add(
          Diagnostic.problem(
              "",
              Code.BAD_CONFIGURATION,
              at(tables),
              "tables is no mapping, and is left out",
              "Write `legacy.sales: orders` on each line, with no dash before it."));
    }
    tables
        .entries()
        .forEach(
            (from, to) -> {
              if (!to.isScalar()
                  || (!from.endsWith("*")
                      && linking
                          .find(TableSpelling.of(from))
                          .filter(
                              match -> linking.node(match.id()).filter(Node::isUndefined).isEmpty())
                          .isEmpty())) {
                linking.add(
                    Diagnostic.problem(
                        "",
                        Code.UNRESOLVED_REFERENCE,
                        at(to),
                        from
                            + " is said to be "
                            + to.textOr("a list or a mapping")
                            + ", which is no known table",
                        "Write a model's name, or a table's whole name."));
              }
            });
    if (Stream.of("systems", "concepts", "edges", "owners")
        .anyMatch(key -> !linking.setting(key).isNull())) {
      new Declarations(linking).link();
    }
    inheritOwners(linking);
  }

  static Location at(Yaml value) {
    return new Location(Configuration.FILE, value.line());
  }

  /** What has no owner falls to whoever owns what loads it, or the dashboard that shows it. */
  private static void inheritOwners(LinkContext linking) {
    Map<String, List<Owner>> inherited = new LinkedHashMap<>();
    for (Edge edge : linking.edges()) {
      boolean tile = edge.kind() == EdgeKind.READS && edge.from().startsWith(NodeType.CHART.id(""));
      if (tile || edge.kind() == EdgeKind.LOADS) {
        String heir = tile ? edge.from() : edge.to();
        Node from = linking.node(tile ? edge.to() : edge.from()).orElse(null);
        if (from != null
            && linking.node(heir).filter(node -> node.owners().isEmpty()).isPresent()) {
          from.owners()
              .forEach(
                  owner ->
                      inherited
                          .computeIfAbsent(heir, id -> new ArrayList<>())
                          .add(
                              new Owner(
                                  owner.name(),
                                  owner.contact(),
                                  owner.source() + ", through " + from.name())));
        }
      }
    }
    inherited.forEach((id, owners) -> owners.forEach(owner -> linking.own(id, owner)));
  }
}
