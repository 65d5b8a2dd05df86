package grainline.workspace.datahub;

import grainline.core.Address;
import grainline.core.Strength;
import grainline.graph.Edge;
import grainline.graph.EdgeKind;
import grainline.graph.Node;
import grainline.graph.NodeType;
import grainline.graph.Property;
import grainline.graph.query.Flow;
import grainline.sources.datahub.DataHubSource;
import grainline.sources.datahub.Proposals;
import grainline.sources.datahub.Urn;
import grainline.sql.text.Dialect;
import grainline.workspace.index.Index;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The graph's relations as DataHub's datasets. An ephemeral model is none, and is looked through.
 */
public final class Datasets {

  private final Index index;
  private final Flow flow;
  private final String environment;
  private final Map<String, Optional<String>> urns = new HashMap<>();
  private final Map<String, List<String>> spellings = new HashMap<>();

  public Datasets(Index index, String environment) {
    this.index = index;
    this.environment = environment;
    flow = new Flow(index.graph());
  }

  /** The URN that DataHub gave a node in this environment, or else the one that it would have. */
  Optional<String> urn(String id) {
    return urns.computeIfAbsent(
        id, absent -> index.graph().node(id).flatMap(node -> known(node).or(() -> usual(node))));
  }

  private Optional<String> known(Node node) {
    return Stream.concat(
            node.get(Property.DATAHUB_URNS).stream(),
            pulled(node.id()).map(DataHubSource.Dataset::urn))
        .filter(
            urn ->
                !Urn.of(urn).type().equals("dataset")
                    || Urn.of(urn).environment().equals(environment))
        .min(Comparator.comparing(urn -> urn.contains("dataPlatform:dbt,")));
  }

  private Stream<DataHubSource.Dataset> pulled(String id) {
    return index.attached(id, DataHubSource.Datasets.NAME, DataHubSource.Datasets.class).stream()
        .flatMap(datasets -> datasets.all().stream());
  }

  private Optional<String> usual(Node node) {
    boolean stored =
        node.type() != NodeType.QUERY
            && node.type() != NodeType.DERIVED_TABLE
            && node.type() != NodeType.STREAM
            && !node.get(Property.EPHEMERAL);
    return index
        .outline(node.id())
        .filter(outline -> stored)
        .map(
            outline -> {
              String name = outline.relation().name().toString();
              return Urn.dataset(
                  outline.dialect().label(),
                  outline.dialect() == Dialect.BIGQUERY ? cased(node, name) : name,
                  environment);
            });
  }

  /** DataHub keeps the case of BigQuery's names. There any SQL that names a table has it right. */
  private String cased(Node node, String name) {
    if (!node.get(Property.CASED_NAME).isEmpty()) {
      return node.get(Property.CASED_NAME);
    }
    Pattern written = Pattern.compile("(?i)(?<![\\w-])" + Pattern.quote(name) + "(?!\\w)");
    return Stream.concat(
            Stream.of(node.id()), index.graph().edgesFrom(node.id()).stream().map(Edge::to))
        .flatMap(id -> index.queries(id).stream())
        .flatMap(query -> written.matcher(query.query().sql().replace("`", "")).results())
        .map(MatchResult::group)
        .filter(found -> found.contains("."))
        .findFirst()
        .orElse(name);
  }

  /** A column as DataHub writes it, if a pull has shown that. */
  private String spelled(Address column) {
    String urn = urn(column.node()).orElse("");
    return spellings
        .computeIfAbsent(
            urn,
            absent ->
                pulled(column.node())
                    .filter(dataset -> dataset.urn().equals(urn))
                    .flatMap(dataset -> dataset.columns().stream())
                    .toList())
        .stream()
        .filter(column.column()::equalsIgnoreCase)
        .min(Comparator.comparing(name -> !name.equals(column.column())))
        .orElse(column.column());
  }

  /** The environments of the datasets that are known, if this one is not among them. */
  public Set<String> otherEnvironments() {
    Set<String> all = new TreeSet<>();
    for (DataHubSource.Datasets datasets :
        index.attached(DataHubSource.Datasets.NAME, DataHubSource.Datasets.class)) {
      datasets.all().forEach(dataset -> all.add(Urn.of(dataset.urn()).environment()));
    }
    return all.contains(environment) ? Set.of() : all;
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
          columns.put(spelled(Address.of(column.id())), sources);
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
                urn -> found.add(new Proposals.Field(urn, spelled(from))),
                () -> fields(edge.from(), seen, found));
      }
    }
  }
}
