package grainline.workspace.index;

import grainline.compiler.AnalyzedQuery;
import grainline.compiler.Compiled;
import grainline.compiler.Relation;
import grainline.compiler.Revision;
import grainline.compiler.cache.Build;
import grainline.compiler.cache.Codec;
import grainline.compiler.semantic.Wiring;
import grainline.core.Address;
import grainline.core.Digest;
import grainline.core.Location;
import grainline.graph.Edge;
import grainline.graph.EdgeKind;
import grainline.graph.Node;
import grainline.graph.NodeType;
import grainline.graph.Property;
import grainline.graph.Star;
import grainline.graph.store.Fragment;
import grainline.io.snapshot.Snapshot;
import grainline.sources.Contribution;
import grainline.sources.Definition;
import grainline.sources.LinkContext;
import grainline.sources.Rendering;
import grainline.sources.semantic.SemanticModel;
import grainline.sources.semantic.Semantics;
import grainline.sql.schema.Table;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;

/**
 * Cuts a revision into the store's fragments. Each is hashed from its inputs, before it is built.
 */
final class Fragments {
  static final String OUTLINE = "outline";
  static final String QUERIES = "queries";
  static final String JOINS = "joins";

  private final Revision revision;
  private final Hashes hashes;
  private final Snapshot files;
  private final Map<String, List<Edge>> incoming = new HashMap<>();
  private final Map<String, List<Star>> linkedStars = new HashMap<>();
  private final Map<String, List<SeenJoin>> declaredJoins = new HashMap<>();
  private final List<Fragment.Deferred> deferredFragments = new ArrayList<>();

  /** A relation's queries, and beside each its encoded analysis or no bytes. */
  record Queries(List<Rendering.Query> queries, List<byte[]> analyses) {}

  record Joins(List<SeenJoin> joins) {}

  Fragments(Revision revision, Hashes hashes, Snapshot files) {
    this.files = files;
    this.revision = revision;
    this.hashes = hashes;
    hashes.trim(revision.relations().size() + revision.nodes().size());
    for (Edge edge : revision.edges()) {
      incoming.computeIfAbsent(Address.of(edge.to()).node(), id -> new ArrayList<>()).add(edge);
    }
    for (Star star : revision.links().stars()) {
      linkedStars.computeIfAbsent(star.to(), id -> new ArrayList<>()).add(star);
    }
    for (LinkContext.Join join : revision.links().joins()) {
      declaredJoins
          .computeIfAbsent(join.reader(), id -> new ArrayList<>())
          .add(
              new SeenJoin(
                  join.reader(),
                  join.left(),
                  join.leftColumns(),
                  join.right(),
                  join.rightColumns(),
                  false,
                  join.location()));
    }
    deferredFragments.addAll(
        List.copyOf(revision.relations().values()).parallelStream().map(this::ofRelation).toList());
    deferredFragments.addAll(revision.nodes().parallelStream().map(this::ofNode).toList());
  }

  List<Fragment.Deferred> deferredFragments() {
    return deferredFragments;
  }

  /** A hash of all that the graph is made from, whichever build made it. */
  String hash() {
    Digest whole = new Digest().add(Codec.encode(revision.problems()));
    deferredFragments.forEach(
        deferred -> whole.add(deferred.hash().substring(Build.STAMP.length())));
    return whole.finish();
  }

  private static Fragment.Deferred deferred(String id, String hash, Supplier<Fragment> fragment) {
    return new Fragment.Deferred(id, Build.STAMP + hash, fragment);
  }

  /**
   * What a file that is withheld describes in words. Facts that were pulled in are no such file.
   */
  private boolean isWithheld(Location location) {
    return files.isWithheld(location.file()) && !location.file().startsWith(".grainline/");
  }

  private Node shown(Node node) {
    return isWithheld(node.location()) ? node.describedAs("") : node;
  }

  private Fragment.Deferred ofNode(Node whole) {
    Node node = shown(whole);
    List<Edge> edges = incoming.getOrDefault(node.id(), List.of());
    Map<String, byte[]> attachments = attached(node.id());
    List<SeenJoin> joins = declaredJoins.get(node.id());
    if (joins != null) {
      attachments.put(JOINS, Codec.encode(new Joins(joins)));
    }
    return deferred(
        node.id(),
        hashes.of(node.id(), node, edges, attachments),
        () -> new Fragment(node, aliases(node), fields(node), edges, List.of(), attachments));
  }

  private List<Node> fields(Node node) {
    Record attached =
        revision.links().attachments().getOrDefault(node.id(), Map.of()).get(Semantics.MODEL);
    return attached instanceof SemanticModel model ? Wiring.fields(model) : List.of();
  }

  private Map<String, byte[]> attached(String id) {
    Map<String, byte[]> attachments = new TreeMap<>();
    revision
        .links()
        .attachments()
        .getOrDefault(id, Map.of())
        .forEach((name, value) -> attachments.put(name, Codec.encode(value)));
    return attachments;
  }

  private Fragment.Deferred ofRelation(Compiled compiled) {
    List<Edge> edges = incoming.getOrDefault(compiled.id(), List.of());
    String hash =
        hashes.of(
            compiled.id(),
            compiled.definitionHash(),
            edges,
            linkedStars.getOrDefault(compiled.id(), List.of()),
            attached(compiled.id()),
            compiled.understanding().name() + isWithheld(compiled.definition().node().location()),
            compiled.problems(),
            compiled.metadata().content());
    return deferred(compiled.id(), hash, () -> fragment(compiled.borrowed(), edges));
  }

  static Outline outline(Compiled compiled) {
    Definition definition = compiled.definition();
    Set<String> missing = new LinkedHashSet<>();
    definition.columns().forEach(column -> missing.add(column.name()));
    compiled.table().columns().forEach(column -> missing.remove(column.name()));
    return new Outline(
        Relation.of(definition),
        definition.dialect(),
        definition.counted(),
        compiled.understanding(),
        compiled.table(),
        definition.constraints(),
        definition.dependencies().stream().map(Definition.Dependency::id).distinct().toList(),
        List.copyOf(missing),
        compiled.metadata().keyNotes(),
        definition.build().columns(),
        compiled.documentedTypes());
  }

  private Fragment fragment(Compiled compiled, List<Edge> given) {
    Node node = shown(compiled.definition().node());
    List<Edge> edges = new ArrayList<>(given);
    List<Star> stars = new ArrayList<>(linkedStars.getOrDefault(node.id(), List.of()));
    Set<String> inputs = new LinkedHashSet<>();
    for (Edge edge : given) {
      if (edge.from().equals(revision.mirrors().get(node.id()))) {
        stars.add(new Star(edge.from(), node.id(), EdgeKind.COPY, List.of(), edge.evidence()));
      } else if (edge.kind() == EdgeKind.READS) {
        inputs.add(edge.from());
      }
    }
    List<StoredQuery> queries =
        compiled.queries().stream()
            .map(query -> new StoredQuery(query.query(), query.analysis().orElse(null)))
            .toList();
    ColumnEdges lineage = new ColumnEdges(compiled, queries, inputs);
    edges.addAll(lineage.edges());
    stars.addAll(lineage.stars());
    List<String> aliases = aliases(node);
    addEndings(compiled.definition().relation().toString(), aliases);
    if (compiled.definition().body() != null || node.type() == NodeType.SEED) {
      aliases.add(node.location().file());
    }
    Map<String, byte[]> attachments = attached(node.id());
    attachments.put(OUTLINE, Codec.encode(outline(compiled)));
    if (!compiled.rendering().queries().isEmpty()) {
      List<byte[]> analyses =
          compiled.queries().stream().map(AnalyzedQuery::encodedAnalysis).toList();
      attachments.put(QUERIES, Codec.encode(new Queries(compiled.rendering().queries(), analyses)));
    }
    List<SeenJoin> joins = SeenJoin.in(node.id(), queries);
    if (!joins.isEmpty()) {
      attachments.put(JOINS, Codec.encode(new Joins(joins)));
    }
    return new Fragment(node, aliases, columns(compiled, lineage), edges, stars, attachments);
  }

  private List<Node> columns(Compiled compiled, ColumnEdges lineage) {
    Node relation = compiled.definition().node();
    Map<String, Definition.Column> listed = new HashMap<>();
    compiled.definition().columns().forEach(column -> listed.putIfAbsent(column.name(), column));
    Map<String, Node> columns = new LinkedHashMap<>();
    for (Table.Column column : compiled.table().columns()) {
      Definition.Column documented = listed.get(column.name());
      List<Node.Attribute> attributes = new ArrayList<>();
      if (column.type().isKnown()) {
        attributes.addAll(Property.TYPE.of(column.type().name()));
      }
      Location place = lineage.place(column.name());
      if (documented != null) {
        attributes.addAll(documented.attributes());
        place = place == null ? documented.location() : place;
      }
      columns.putIfAbsent(
          column.name(),
          new Node(
              Contribution.columnId(relation.id(), column.name()),
              NodeType.COLUMN,
              relation.name() + "." + column.name(),
              place == null ? relation.location() : place,
              documented == null || isWithheld(documented.location())
                  ? ""
                  : documented.description(),
              List.of(),
              attributes));
    }
    columns.remove("");
    return List.copyOf(columns.values());
  }

  /** {@code model:shop.orders} also goes by {@code shop.orders} and {@code model.shop.orders}. */
  private static List<String> aliases(Node node) {
    List<String> aliases = new ArrayList<>(List.of(node.id()));
    if (node.type() != NodeType.TEST) {
      aliases.add(node.id().replaceFirst(":", "."));
      aliases.add(node.type().id(node.name()));
      addEndings(node.id().substring(node.id().indexOf(':') + 1), aliases);
    }
    aliases.addAll(node.aliases());
    String label = node.get(Property.LABEL);
    if (!label.isEmpty()) {
      aliases.add(label);
    }
    return aliases;
  }

  private static void addEndings(String dotted, List<String> aliases) {
    int start = 0;
    do {
      aliases.add(dotted.substring(start));
      start = dotted.indexOf('.', start) + 1;
    } while (start > 0);
  }
}
