package grainline.workspace.datahub;

import grainline.core.Address;
import grainline.core.Strength;
import grainline.graph.Edge;
import grainline.graph.EdgeKind;
import grainline.graph.Node;
import grainline.graph.NodeType;
import grainline.graph.Property;
import grainline.graph.query.Flow;
import grainline.sources.datahub.Proposals;
import grainline.sources.datahub.Urn;
import grainline.workspace.index.Index;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/**
 * The graph's relations as DataHub's datasets. An ephemeral model is none, and is looked through.
 */
public final class Datasets {

  private final Index index;
  private final Flow flow;
  private final String environment;

  public Datasets(Index index, String environment) {
    this.index = index;
    this.environment = environment;
    flow = new Flow(index.graph());
  }

  /** The URN that DataHub gave a node, or else the one that its table would have. */
  Optional<String> urn(String id) {
    return index
        .graph()
        .node(id)
        .flatMap(
            node -> {
              Optional<String> known =
                  node.get(Property.DATAHUB_URNS).stream()
                      .min(Comparator.comparing(urn -> urn.contains("dataPlatform:dbt,")));
              boolean stored =
                  node.type() != NodeType.QUERY
                      && node.type() != NodeType.DERIVED_TABLE
                      && node.type() != NodeType.STREAM
                      && !node.get(Property.EPHEMERAL);
              return known.or(
                  () ->
                      index
                          .outline(id)
                          .filter(outline -> stored)
                          .map(
                              outline ->
                                  Urn.dataset(
                                      outline.dialect().label(),
                                      outline.relation().name().toString(),
                                      environment)));
            });
  }

  public Proposals lineage() {
    Proposals proposals = new Proposals();
    for (Node node : index.relations()) {
      Optional<String> urn = urn(node.id());
      Set<String> upstreams = new TreeSet<>();
      tables(node.id(), new HashSet<>(List.of(node.id())), upstreams);
      if (urn.isEmpty() || upstreams.isEmpty() || index.queries(node.id()).isEmpty()) {
        continue;
      }
      Map<String, Set<Proposals.Field>> columns = new LinkedHashMap<>();
      for (Node column : index.graph().columns(node.id())) {
        Set<Proposals.Field> sources = new LinkedHashSet<>();
        fields(column.id(), new HashSet<>(), sources);
        if (!sources.isEmpty()) {
          columns.put(Address.of(column.id()).column(), sources);
        }
      }
      proposals.add(urn.get(), upstreams, columns);
    }
    return proposals;
  }

  private void tables(String id, Set<String> seen, Set<String> found) {
    for (Edge edge : index.graph().dependencies(id)) {
      if (edge.kind() == EdgeKind.READS && seen.add(edge.from())) {
        urn(edge.from()).ifPresentOrElse(found::add, () -> tables(edge.from(), seen, found));
      }
    }
  }

  private void fields(String column, Set<String> seen, Set<Proposals.Field> found) {
    for (Edge edge : flow.upstream(column)) {
      Address from = Address.of(edge.from());
      if (edge.kind().carriesValues()
          && edge.evidence().strength() != Strength.ASSUMED
          && from.isColumn()
          && !from.column().equals(Address.ANY_COLUMN)
          && seen.add(edge.from())) {
        urn(from.node())
            .ifPresentOrElse(
                urn -> found.add(new Proposals.Field(urn, from.column())),
                () -> fields(edge.from(), seen, found));
      }
    }
  }
}
