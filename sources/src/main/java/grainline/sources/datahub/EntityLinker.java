package grainline.sources.datahub;

import grainline.core.Address;
import grainline.core.Location;
import grainline.core.Owner;
import grainline.core.Strength;
import grainline.graph.EdgeKind;
import grainline.graph.Node;
import grainline.graph.NodeType;
import grainline.graph.Property;
import grainline.sources.LinkContext;
import grainline.sources.bi.Draft;
import grainline.sources.identity.TableSpelling;
import grainline.sources.runs.MlModels;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Turns DataHub's entities into nodes, or finds the nodes that they are already. */
final class EntityLinker {
  private static final String SYSTEM = "DataHub";

  private final LinkContext linking;
  private final Map<String, Entity> entities;
  private final Environments environments;
  private final Map<String, Optional<String>> ids = new HashMap<>();
  private final Map<String, List<Link>> links = new LinkedHashMap<>();

  EntityLinker(LinkContext linking, Map<String, Entity> entities) {
    this.linking = linking;
    this.entities = entities;
    Set<String> urns = new LinkedHashSet<>();
    entities.forEach(
        (urn, entity) -> {
          urns.add(urn);
          urns.addAll(entity.all(Metadata.Aspect::inputs));
          urns.addAll(entity.all(Metadata.Aspect::outputs));
          if (Urn.of(urn).type().equals("dataJob")) {
            urns.add(Urn.of(urn).parts().getFirst());
          }
        });
    urns.removeIf(urn -> entities.containsKey(urn) && entities.get(urn).isRemoved());
    environments =
        new Environments(
            urns,
            urn ->
                linking
                    .find(spelling(urn))
                    .map(LinkContext.Match::id)
                    .orElse(spelling(urn).name().toString()));
  }

  /** dbt's entity for a table is a sibling of the warehouse's, and is the same thing here. */
  private static TableSpelling spelling(String dataset) {
    Urn urn = Urn.of(dataset);
    return TableSpelling.of(urn.part(0).endsWith(":dbt") ? urn.part(1) : dataset);
  }

  /** Keeps what a table is called in each environment, and how its columns are written there. */
  private void attachDatasets() {
    Map<String, List<DataHubSource.Dataset>> byNode = new TreeMap<>();
    entities.forEach(
        (urn, entity) -> {
          if (Urn.of(urn).type().equals("dataset") && !entity.isRemoved()) {
            List<String> columns =
                entity.all(Metadata.Aspect::columns).stream()
                    .filter(name -> !name.equals(name.toLowerCase(Locale.ROOT)))
                    .toList();
            linking
                .find(spelling(urn))
                .ifPresent(
                    table ->
                        byNode
                            .computeIfAbsent(table.id(), id -> new ArrayList<>())
                            .add(new DataHubSource.Dataset(urn, columns)));
          }
        });
    byNode.forEach(
        (id, all) ->
            linking.attach(id, DataHubSource.Datasets.NAME, new DataHubSource.Datasets(all)));
  }

  void link() {
    entities.forEach(
        (urn, entity) ->
            node(urn, entity.at())
                .ifPresent(
                    id -> {
                      boolean feature = Urn.of(urn).type().equals("mlFeature");
                      if (!feature) {
                        linking.describe(id, Property.DATAHUB_URNS.of(List.of(urn)));
                        entity
                            .all(Metadata.Aspect::owners)
                            .forEach(owner -> linking.own(id, owner(owner)));
                        links
                            .computeIfAbsent(id, key -> new ArrayList<>())
                            .addAll(entity.all(Metadata.Aspect::links));
                      }
                      entity
                          .all(Metadata.Aspect::inputs)
                          .forEach(input -> edge(input, urn, entity.at()));
                      entity
                          .all(Metadata.Aspect::outputs)
                          .forEach(output -> edge(urn, output, entity.at()));
                      entity
                          .all(Metadata.Aspect::derivations)
                          .forEach(derivation -> columns(derivation, entity.at()));
                      if (Urn.of(urn).type().equals("dataJob")) {
                        edge(Urn.of(urn).parts().getFirst(), urn, entity.at());
                      }
                    }));
    attachDatasets();
    links.values().removeIf(List::isEmpty);
    links.forEach(
        (id, own) -> {
          linking.attach(id, DataHubSource.URN, new DataHubSource.Links(id, own));
          String shown =
              own.stream()
                  .filter(link -> link.finding().isEmpty())
                  .map(link -> link.description() + " <" + link.url() + ">")
                  .collect(Collectors.joining(", "));
          if (!shown.isEmpty()) {
            linking.describe(id, List.of(new Node.Attribute("links", shown)));
          }
        });
  }

  private Owner owner(String urn) {
    Entity known = entities.get(urn);
    String name = known == null ? "" : known.text(Metadata.Aspect::name);
    return new Owner(
        name.isEmpty() ? Urn.of(urn).part(0) : name,
        known == null ? "" : known.text(Metadata.Aspect::email),
        SYSTEM);
  }

  /** Where the workspace has the SQL, its own lineage is newer than a catalog's. */
  private boolean isCompiled(String id) {
    return linking.definition(id).filter(definition -> definition.body() != null).isPresent();
  }

  private void edge(String fromUrn, String toUrn, Location at) {
    String source = Urn.of(fromUrn).type();
    String target = Urn.of(toUrn).type();
    EdgeKind kind =
        source.equals("dataFlow") || (source.equals("dataJob") && target.equals("dataJob"))
            ? EdgeKind.PRECEDES
            : source.equals("dataJob") ? EdgeKind.LOADS : EdgeKind.READS;
    node(fromUrn, at)
        .ifPresent(
            from ->
                node(toUrn, at)
                    .filter(to -> !to.equals(from) && (kind == EdgeKind.LOADS || !isCompiled(to)))
                    .ifPresent(to -> linking.link(from, to, kind, at, Strength.DECLARED)));
  }

  private void columns(Metadata.Derivation derivation, Location at) {
    for (String output : derivation.to()) {
      column(output, at)
          .filter(to -> !isCompiled(Address.of(to).node()))
          .ifPresent(
              to ->
                  derivation
                      .from()
                      .forEach(
                          input ->
                              column(input, at)
                                  .filter(from -> !from.equals(to))
                                  .ifPresent(
                                      from ->
                                          linking.link(
                                              from,
                                              to,
                                              EdgeKind.TRANSFORM,
                                              at,
                                              Strength.DECLARED))));
    }
  }

  private Optional<String> column(String field, Location at) {
    Urn urn = Urn.of(field);
    return urn.type().equals("schemaField")
        ? node(urn.parts().getFirst(), at)
            .map(table -> linking.column(table, Urn.column(urn.part(1))))
        : Optional.empty();
  }

  private Optional<String> node(String text, Location mentioned) {
    Optional<String> id = ids.get(text);
    if (id == null) {
      Entity entity = entities.getOrDefault(text, new Entity(mentioned, List.of()));
      id = entity.isRemoved() ? Optional.empty() : Optional.ofNullable(make(text, entity));
      ids.put(text, id);
    }
    return id;
  }

  private @Nullable String make(String text, Entity entity) {
    Urn urn = Urn.of(text);
    String suffix = environments.suffix(text);
    return switch (urn.type()) {
      case "dataset" ->
          linking
              .mention(
                  suffix.isEmpty()
                      ? spelling(text)
                      : TableSpelling.of(spelling(text).platform(), List.of(urn.part(1) + suffix)),
                  entity.all(Metadata.Aspect::columns),
                  entity.at())
              .id();
      case "chart" -> add(NodeType.CHART, entity, urn.part(0), urn.part(1));
      case "dashboard" -> add(NodeType.DASHBOARD, entity, urn.part(0), urn.part(1));
      case "dataFlow" -> add(NodeType.DAG, entity, urn.part(0), urn.part(1) + suffix);
      case "dataJob" ->
          add(
              NodeType.JOB,
              entity,
              Urn.of(urn.part(0)).part(0),
              Urn.of(urn.part(0)).part(1),
              urn.part(1) + suffix);
      case "mlFeatureTable" -> add(NodeType.FEATURE_TABLE, entity, urn.part(1));
      // A feature is known by its table.
      case "mlFeature" -> add(NodeType.FEATURE_TABLE, table(urn.part(0), entity), urn.part(0));
      case "mlModel" -> MlModels.of(linking, urn.part(1) + suffix, entity.at());
      default -> null;
    };
  }

  private Entity table(String name, Entity feature) {
    return entities.entrySet().stream()
        .filter(
            entry ->
                entry.getKey().startsWith("urn:li:mlFeatureTable:")
                    && Urn.of(entry.getKey()).part(1).equals(name))
        .map(Map.Entry::getValue)
        .findFirst()
        .orElse(new Entity(feature.at(), List.of()));
  }

  private String add(NodeType type, Entity entity, String... parts) {
    String id = Draft.id(type, parts);
    String name = entity.text(Metadata.Aspect::name);
    linking.add(
        new Draft(id, type, name.isEmpty() ? parts[parts.length - 1] : name, entity.at())
            .described(entity.text(Metadata.Aspect::description))
            .with("tool", parts.length > 1 ? parts[0] : "")
            .with(Property.AS_OF, entity.text(Metadata.Aspect::asOf))
            .node());
    return id;
  }
}
