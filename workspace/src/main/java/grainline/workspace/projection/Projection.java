package grainline.workspace.projection;

import grainline.compiler.cache.Build;
import grainline.core.Address;
import grainline.core.Digest;
import grainline.core.Evidence;
import grainline.core.Location;
import grainline.core.Owner;
import grainline.core.Strength;
import grainline.documents.index.Changes;
import grainline.documents.store.Library;
import grainline.documents.store.Link;
import grainline.documents.store.Mention;
import grainline.documents.store.Place;
import grainline.documents.store.Uris;
import grainline.graph.Edge;
import grainline.graph.Node;
import grainline.graph.NodeType;
import grainline.graph.Star;
import grainline.io.snapshot.Snapshot;
import grainline.sql.schema.Constraint;
import grainline.workspace.Context;
import grainline.workspace.domains.Domain;
import grainline.workspace.domains.Domains;
import grainline.workspace.index.Index;
import grainline.workspace.index.Outline;
import grainline.workspace.library.DocumentSession;
import grainline.workspace.themes.Theme;
import grainline.workspace.themes.Themes;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Walks all that is known. Every vertex comes before the first relationship that has it. */
public final class Projection {
  private final DocumentSession session;
  private final Index index;
  private final Consumer<Vertex> vertices;
  private final Consumer<Relationship> relationships;
  private final Set<String> seen = new HashSet<>();

  private Projection(
      DocumentSession session, Consumer<Vertex> vertices, Consumer<Relationship> relationships) {
    this.session = session;
    this.index = session.index();
    this.vertices = vertices;
    this.relationships = relationships;
  }

  public static void walk(
      DocumentSession session,
      Context context,
      Consumer<Vertex> vertices,
      Consumer<Relationship> relationships) {
    Projection projection = new Projection(session, vertices, relationships);
    List<Node> nodes = session.index().graph().wholeNodes();
    nodes.forEach(projection::node);
    nodes.forEach(projection::edges);
    projection.documents();
    projection.references();
    projection.groups(context);
  }

  /** A value that changes whenever a walk would. */
  public static String version(DocumentSession session) {
    Snapshot files = session.index().files();
    List<String> owners =
        files.files().stream()
            .filter(path -> path.endsWith("CODEOWNERS"))
            .map(files::version)
            .toList();
    return Digest.of(
        Build.STAMP,
        owners.toString(),
        session.stamp().toString(),
        session.library().keyValues().toString());
  }

  /** {@code SEMANTIC_MODEL} has the label {@code SemanticModel}. */
  private static String label(NodeType type) {
    return Arrays.stream(type.name().split("_", -1))
        .map(word -> word.charAt(0) + word.substring(1).toLowerCase(Locale.ROOT))
        .collect(Collectors.joining());
  }

  private void vertex(String id, String label, String name, Map<String, Object> more) {
    if (seen.add(id)) {
      Map<String, Object> properties = new LinkedHashMap<>(more);
      properties.values().removeIf(""::equals);
      properties.put("id", id);
      properties.put("name", name);
      vertices.accept(new Vertex(id, label, new TreeMap<>(properties)));
    }
  }

  private void relate(String from, String type, String to, Map<String, Object> properties) {
    if (seen.contains(from) && seen.contains(to)) {
      relationships.accept(new Relationship(from, type, to, new TreeMap<>(properties)));
    }
  }

  private static Map<String, Object> placed(Location at, List<Node.Attribute> attributes) {
    Map<String, Object> properties = new HashMap<>();
    for (Node.Attribute attribute : attributes) {
      properties.putIfAbsent(
          attribute.name().toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]+", "_"),
          attribute.value());
    }
    properties.put("file", at.file());
    properties.put("line", at.line());
    return properties;
  }

  private static Map<String, Object> evidence(
      Location at, Strength strength, String name, String value) {
    return Map.of("file", at.file(), "line", at.line(), "strength", strength.label(), name, value);
  }

  private void node(Node node) {
    Map<String, Object> properties = placed(node.location(), node.attributes());
    properties.put("description", node.description());
    Optional<Outline> outline = index.outline(node.id());
    outline.ifPresent(known -> properties.put("relation", known.relation().name().toString()));
    outline.stream()
        .flatMap(known -> known.table().constraints().stream())
        .flatMap(
            c ->
                c instanceof Constraint.Unique key && key.strict()
                    ? Stream.of(key)
                    : Stream.empty())
        .findFirst()
        .ifPresent(
            key ->
                properties.putAll(
                    Map.of(
                        "grain",
                        String.join(", ", key.columns()),
                        "grain_strength",
                        key.strength().label())));
    vertex(node.id(), label(node.type()), node.name(), properties);
    owners(node.id(), node.owners());
    int position = 0;
    for (Node column : index.graph().columns(node.id())) {
      column(column, Map.of("position", ++position));
    }
  }

  private void column(Node column, Map<String, Object> position) {
    Address address = Address.of(column.id());
    Map<String, Object> properties = placed(column.location(), column.attributes());
    properties.put("description", column.description());
    properties.put("table", index.names().node(address.node()).name());
    vertex(column.id(), label(column.type()), address.column(), properties);
    relate(address.node(), "CONTAINS", column.id(), position);
  }

  private void owners(String id, List<Owner> owners) {
    for (Owner owner : owners) {
      vertex("owner:" + owner.name(), "Owner", owner.name(), Map.of("contact", owner.contact()));
      relate("owner:" + owner.name(), "OWNS", id, Map.of("source", owner.source()));
    }
  }

  /** The vertex at an edge's end. A column that nothing lists is added when it is first read. */
  private String end(String id) {
    Address address = Address.of(id);
    if (address.column().equals(Address.ANY_COLUMN)) {
      return address.node();
    }
    if (!seen.contains(id) && seen.contains(address.node())) {
      column(index.names().node(id), Map.of());
    }
    return id;
  }

  private void edges(Node node) {
    for (Edge edge : new LinkedHashSet<>(index.graph().edgesInto(node.id()))) {
      String type =
          switch (edge.kind()) {
            case READS, CALLS, TESTS -> edge.kind().name();
            case COPY, TRANSFORM, AGGREGATE -> "DERIVES_FROM";
            case UNKNOWN -> "MAY_USE";
            default -> "USES";
          };
      Evidence evidence = edge.evidence();
      relate(
          end(edge.to()),
          type,
          end(edge.from()),
          evidence(evidence.location(), evidence.strength(), "kind", edge.kind().label()));
    }
    for (Star star : index.graph().starsInto(node.id())) {
      Evidence evidence = star.evidence();
      relate(
          star.to(),
          "SELECTS_ALL",
          star.from(),
          evidence(evidence.location(), evidence.strength(), "kind", star.kind().label()));
    }
    for (Constraint constraint : index.table(node.id()).constraints()) {
      if (constraint instanceof Constraint.References key) {
        relate(
            node.id(),
            "REFERENCES",
            key.table(),
            Map.of(
                "columns",
                String.join(", ", key.columns()),
                "to",
                String.join(", ", key.tableColumns()),
                "strength",
                key.strength().label()));
      }
    }
  }

  private void documents() {
    Library library = session.library();
    List<Place> documents = library.documents(Uris.LIBRARY);
    Map<String, Changes.Change> changes = session.changes(documents);
    for (Place document : documents) {
      Map<Long, String> uris = new HashMap<>(Map.of(0L, folder(Uris.folder(document.uri()))));
      for (Place part : library.parts(document.uri())) {
        Map<String, Object> properties = placed(part.location(), part.attributes());
        properties.put("text", library.body(part.key()).strip());
        properties.put("document", document.uri());
        Changes.Change change = changes.get(part.uri());
        if (change != null) {
          properties.put("changed", change.date());
          properties.put("changed_by", Objects.requireNonNullElse(change.author(), ""));
        }
        vertex(part.uri(), label(part.type()), part.name(), properties);
        relate(
            uris.getOrDefault(part.parent(), ""),
            "CONTAINS",
            part.uri(),
            part.parent() == 0 ? Map.of() : Map.of("position", uris.size() - 1));
        uris.put(part.key(), part.uri());
      }
      owners(document.uri(), session.owners(document));
    }
  }

  private String folder(String uri) {
    if (uri.equals(Uris.LIBRARY)) {
      vertex(uri, label(NodeType.LIBRARY), "Documents", Map.of());
    } else if (!seen.contains(uri)) {
      String parent = folder(Uris.folder(uri));
      vertex(
          uri,
          label(NodeType.FOLDER),
          Uris.decode(uri.substring(parent.length(), uri.length() - 1)),
          Map.of());
      relate(parent, "CONTAINS", uri, Map.of());
    }
    return uri;
  }

  private void references() {
    Library library = session.library();
    for (Link link : library.linksFrom(Uris.LIBRARY)) {
      Map<String, Object> properties =
          evidence(link.location(), Strength.DECLARED, "label", link.label());
      if (link.isInside()) {
        relate(link.from(), "LINKS_TO", link.to(), properties);
      } else if (link.state() == Link.State.FILE) {
        index.graph().inFile(link.to()).stream()
            .filter(node -> node.type().isRelation() && !node.isUndefined())
            .forEach(node -> relate(link.from(), "LINKS_TO", node.id(), properties));
      }
    }
    for (Mention mention : library.mentionsIn(Uris.LIBRARY)) {
      relate(
          mention.uri(),
          "MENTIONS",
          mention.node(),
          evidence(mention.location(), mention.strength(), "text", mention.text()));
    }
    Set<List<String>> made = new HashSet<>();
    for (Mention mention : library.valuesIn(Uris.LIBRARY)) {
      String value = "value:" + mention.text();
      if (seen.contains(mention.node())) {
        vertex(value, "Value", mention.text(), Map.of());
        if (made.add(List.of(mention.node(), value))) {
          relate(mention.node(), "HOLDS", value, Map.of());
        }
        if (made.add(List.of(mention.uri(), value))) {
          relate(
              mention.uri(),
              "MENTIONS",
              value,
              evidence(mention.location(), mention.strength(), "text", mention.text()));
        }
      }
    }
  }

  private void groups(Context context) {
    for (Theme theme : Themes.of(session.library(), 1)) {
      String id = "theme:" + theme.id();
      vertex(
          id,
          "Theme",
          theme.id(),
          Map.of(
              "size", theme.size(), "cohesion", theme.cohesion().name().toLowerCase(Locale.ROOT)));
      theme.documents().forEach(uri -> relate(uri, "IN_THEME", id, Map.of()));
    }
    for (Domain domain : Domains.of(context, index).all()) {
      vertex(domain.id(), label(NodeType.DOMAIN), domain.name(), Map.of("size", domain.size()));
      for (Domain.Member model : domain.models()) {
        relate(
            model.id(),
            "IN_DOMAIN",
            domain.id(),
            Map.of(
                "because",
                String.join("; ", model.because()),
                "strength",
                Strength.ASSUMED.label()));
      }
    }
  }
}
