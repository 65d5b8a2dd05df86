package grainline.compiler.declared;

import grainline.compiler.config.Configuration;
import grainline.core.Location;
import grainline.core.Owner;
import grainline.core.Problem;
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
  public void link(Snapshot snapshot, LinkContext estate) {
    Yaml tables = estate.setting("tables");
    if (!tables.isNull() && !tables.isMap()) {
      estate.add(
          new Problem(
              "",
              "bad_configuration",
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
                      && estate
                          .find(TableSpelling.of(from))
                          .filter(
                              match -> estate.node(match.id()).filter(Node::isUndefined).isEmpty())
                          .isEmpty())) {
                estate.add(
                    new Problem(
                        "",
                        LinkContext.UNRESOLVED,
                        at(to),
                        from
                            + " is said to be "
                            + to.textOr("a list or a mapping")
                            + ", which is no known table",
                        "Write a model's name, or a table's whole name."));
              }
            });
    if (Stream.of("systems", "concepts", "edges", "owners")
        .anyMatch(key -> !estate.setting(key).isNull())) {
      new Declarations(estate).link();
    }
    inheritOwners(estate);
  }

  static Location at(Yaml value) {
    return new Location(Configuration.FILE, value.line());
  }

  /** What has no owner falls to whoever owns what loads it, or the dashboard that shows it. */
  private static void inheritOwners(LinkContext estate) {
    Map<String, List<Owner>> inherited = new LinkedHashMap<>();
    for (Edge edge : estate.edges()) {
      boolean tile = edge.kind() == EdgeKind.READS && edge.from().startsWith(NodeType.CHART.id(""));
      if (tile || edge.kind() == EdgeKind.LOADS) {
        String heir = tile ? edge.from() : edge.to();
        Node from = estate.node(tile ? edge.to() : edge.from()).orElse(null);
        if (from != null && estate.node(heir).filter(node -> node.owners().isEmpty()).isPresent()) {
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
    inherited.forEach((id, owners) -> owners.forEach(owner -> estate.own(id, owner)));
  }
}
