package grainline.workspace.export;

import com.fasterxml.jackson.databind.ObjectWriter;
import com.fasterxml.jackson.databind.SerializationFeature;
import grainline.core.Address;
import grainline.graph.Edge;
import grainline.graph.EdgeKind;
import grainline.graph.Node;
import grainline.graph.NodeType;
import grainline.graph.Property;
import grainline.graph.query.Flow;
import grainline.io.json.Json;
import grainline.sources.dbt.project.Target;
import grainline.workspace.index.Index;
import grainline.workspace.index.Outline;
import grainline.workspace.index.StoredQuery;
import java.io.IOException;
import java.io.Writer;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Writes one OpenLineage job event a line, for each table that SQL builds, with column lineage. */
public final class OpenLineage {
  private static final String PRODUCER = "urn:grainline";
  private static final String SPEC = "https://openlineage.io/spec/";

  private final Index index;
  private final Flow flow;
  private final @Nullable String namespace;
  private final String now = Instant.now().truncatedTo(ChronoUnit.SECONDS).toString();
  private int edges;

  private OpenLineage(Index index, @Nullable String namespace) {
    this.index = index;
    this.flow = new Flow(index.graph());
    this.namespace = namespace;
  }

  /** {@code namespace} is the datasets', by default their dialect; {@code name} is the jobs'. */
  public static Written write(Writer out, Index index, String name, @Nullable String namespace)
      throws IOException {
    OpenLineage lineage = new OpenLineage(index, namespace);
    ObjectWriter json = Json.mapper().writer(SerializationFeature.ORDER_MAP_ENTRIES_BY_KEYS);
    int events = 0;
    for (Node node : index.relations()) {
      List<StoredQuery> queries = index.queries(node.id());
      List<Outline> inputs =
          index.graph().dependencies(node.id()).stream()
              .filter(edge -> edge.kind() == EdgeKind.READS)
              .map(Edge::from)
              .distinct()
              .flatMap(id -> index.outline(id).stream())
              .toList();
      if (node.type() != NodeType.SOURCE
          && node.type() != NodeType.QUERY
          && (!queries.isEmpty() || !inputs.isEmpty())) {
        out.write(json.writeValueAsString(lineage.event(node, name, queries, inputs)) + "\n");
        events++;
      }
    }
    return new Written(events, lineage.edges, 0);
  }

  private Map<String, Object> event(
      Node node, String name, List<StoredQuery> queries, List<Outline> inputs) {
    Map<String, Object> job = new HashMap<>();
    if (!queries.isEmpty() && !index.isWithheld(node)) {
      job.put("sql", facet("1-1-0/SQLJobFacet", "query", queries.getFirst().query().sql()));
    }
    Map<String, Object> facets = new HashMap<>(Map.of("columnLineage", columnLineage(node)));
    List<Map<String, String>> fields = new ArrayList<>();
    for (Node column : index.graph().columns(node.id())) {
      Map<String, String> field =
          new HashMap<>(
              Map.of(
                  "name",
                  Address.of(column.id()).column(),
                  "type",
                  column.get(Property.TYPE),
                  "description",
                  column.description()));
      field.values().removeIf(String::isEmpty);
      fields.add(field);
    }
    facets.put("schema", facet("1-2-0/SchemaDatasetFacet", "fields", fields));
    if (!node.description().isEmpty()) {
      facets.put(
          "documentation",
          facet("1-1-0/DocumentationDatasetFacet", "description", node.description()));
    }
    if (!node.owners().isEmpty()) {
      facets.put(
          "ownership",
          facet(
              "1-0-1/OwnershipDatasetFacet",
              "owners",
              node.owners().stream().map(o -> Map.of("name", o.name())).toList()));
    }
    Map<String, Object> output = dataset(index.outline(node.id()).orElseThrow());
    output.put("facets", facets);
    edges += inputs.size();
    return Map.of(
        "eventTime",
        now,
        "producer",
        PRODUCER,
        "schemaURL",
        SPEC + "2-0-2/OpenLineage.json#/$defs/JobEvent",
        "job",
        Map.of("namespace", name, "name", node.id(), "facets", job),
        "inputs",
        inputs.stream().map(this::dataset).toList(),
        "outputs",
        List.of(output));
  }

  private Map<String, Object> columnLineage(Node node) {
    Map<String, Object> fields = new HashMap<>();
    for (Node column : index.graph().columns(node.id())) {
      fields.put(
          Address.of(column.id()).column(),
          Map.of("inputFields", inputFields(flow.upstream(column.id()))));
    }
    Map<String, Object> facet = facet("1-2-0/ColumnLineageDatasetFacet", "fields", fields);
    facet.put("dataset", inputFields(flow.influences(node.id())));
    return facet;
  }

  private List<Map<String, Object>> inputFields(List<Edge> sources) {
    Map<String, Set<Map<String, String>>> kinds = new TreeMap<>();
    for (Edge edge : sources) {
      Address from = Address.of(edge.from());
      String subtype =
          switch (edge.kind()) {
            case COPY -> "IDENTITY";
            case TRANSFORM -> "TRANSFORMATION";
            case AGGREGATE -> "AGGREGATION";
            case FILTER, JOIN -> edge.kind().name();
            case GROUP -> "GROUP_BY";
            case ORDER -> "SORT";
            default -> "";
          };
      if (!subtype.isEmpty() && from.isColumn() && !from.column().equals(Address.ANY_COLUMN)) {
        boolean direct =
            Set.of(EdgeKind.COPY, EdgeKind.TRANSFORM, EdgeKind.AGGREGATE).contains(edge.kind());
        kinds
            .computeIfAbsent(edge.from(), id -> new LinkedHashSet<>())
            .add(Map.of("type", direct ? "DIRECT" : "INDIRECT", "subtype", subtype));
      }
    }
    List<Map<String, Object>> fields = new ArrayList<>();
    kinds.forEach(
        (id, transformations) ->
            index
                .outline(Address.of(id).node())
                .map(this::dataset)
                .ifPresent(
                    field -> {
                      field.putAll(
                          Map.of(
                              "field",
                              Address.of(id).column(),
                              "transformations",
                              transformations));
                      fields.add(field);
                    }));
    return fields;
  }

  private Map<String, Object> dataset(Outline outline) {
    List<String> parts = new ArrayList<>(outline.relation().name().parts());
    parts.remove(Target.UNNAMED_DATABASE);
    return new HashMap<>(
        Map.of(
            "namespace",
            namespace == null ? outline.dialect().label() : namespace,
            "name",
            String.join(".", parts)));
  }

  private static Map<String, Object> facet(String schema, String name, Object value) {
    String url =
        SPEC + "facets/" + schema + ".json#/$defs/" + schema.substring(schema.indexOf('/') + 1);
    return new HashMap<>(Map.of("_producer", PRODUCER, "_schemaURL", url, name, value));
  }
}
