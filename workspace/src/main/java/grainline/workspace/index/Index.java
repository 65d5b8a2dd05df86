package grainline.workspace.index;

import grainline.compiler.Relation;
import grainline.compiler.Surroundings;
import grainline.compiler.TableResolver;
import grainline.compiler.cache.Codec;
import grainline.compiler.semantic.Layer;
import grainline.graph.Node;
import grainline.graph.query.Names;
import grainline.graph.store.Graph;
import grainline.io.snapshot.Snapshot;
import grainline.sources.semantic.Metric;
import grainline.sources.semantic.SemanticModel;
import grainline.sources.semantic.Semantics;
import grainline.sql.Analysis;
import grainline.sql.schema.Catalog;
import grainline.sql.schema.Table;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** One stored revision, open for reading. It never changes while it is open. For one thread. */
public final class Index implements Surroundings, AutoCloseable {
  private final Graph graph;
  private final Overview overview;
  private final Origin origin;
  private Map<String, Object> ofFiles = new ConcurrentHashMap<>();
  private final Map<String, Optional<Outline>> outlines = new HashMap<>();
  private final Map<String, List<Relation>> namesakes = new HashMap<>();

  /** What an index was opened for. */
  record Origin(Snapshot files, String head, boolean past, boolean stale) {}

  Index(Graph graph, Overview overview, Origin origin) {
    this.graph = graph;
    this.overview = overview;
    this.origin = origin;
  }

  /** The same revision for another question, without what earlier ones left in memory. */
  public Index again(boolean stale) {
    graph.forget();
    return through(graph, stale);
  }

  /** The same revision and files through another connection. */
  Index through(Graph other, boolean stale) {
    Index next =
        new Index(other, overview, new Origin(origin.files(), origin.head(), origin.past(), stale));
    next.ofFiles = ofFiles;
    return next;
  }

  /**
   * What follows from {@link #files} alone, made once for this reader and all that are made from
   * it.
   */
  public <T> T ofFiles(String name, Class<T> type, Supplier<T> make) {
    return type.cast(ofFiles.computeIfAbsent(name, key -> make.get()));
  }

  public Graph graph() {
    return graph;
  }

  public Overview overview() {
    return overview;
  }

  /**
   * What git has checked out in each root, as {@code main@61af2424}, or "". In the past, the
   * commits.
   */
  public String head() {
    return origin.head();
  }

  /** Whether it is of a commit, and not of the working tree. */
  public boolean isPast() {
    return origin.past();
  }

  /** The working tree, as it was scanned when the index was opened. */
  public Snapshot files() {
    return origin.files();
  }

  /** Whether the text of the file that defines a node must not be given out. */
  public boolean isWithheld(Node node) {
    return files().isWithheld(node.location().file());
  }

  /** Whether files have changed since, and another process is still indexing them. */
  public boolean isStale() {
    return origin.stale();
  }

  public Names names() {
    return new Names(graph, id -> table(id).open());
  }

  /** What is known of a relation, or nothing for any other id. */
  public Optional<Outline> outline(String id) {
    return outlines.computeIfAbsent(
        id,
        key -> graph.attachment(key, Fragments.OUTLINE).map(b -> Codec.decode(b, Outline.class)));
  }

  /** What is known of every relation, in the order of their ids. */
  public List<Outline> outlines() {
    List<Outline> all = new ArrayList<>();
    for (byte[] bytes : graph.attachments(Fragments.OUTLINE)) {
      Outline outline = Codec.decode(bytes, Outline.class);
      outlines.put(outline.relation().id(), Optional.of(outline));
      all.add(outline);
    }
    return all;
  }

  /** The record that a source attached to a node under this name. */
  public <T extends Record> Optional<T> attached(String id, String name, Class<T> type) {
    return graph.attachment(id, name).map(bytes -> Codec.decode(bytes, type));
  }

  /** Every record attached under this name, in the order of their nodes' ids. */
  public <T extends Record> List<T> attached(String name, Class<T> type) {
    return graph.attachments(name).stream().map(bytes -> Codec.decode(bytes, type)).toList();
  }

  /** The semantic models and metrics. */
  public Layer layer() {
    return new Layer(
        new Semantics(
            attached(Semantics.MODEL, SemanticModel.class),
            attached(Semantics.METRIC, Metric.class)),
        this::table);
  }

  /** Every join that a model, a logged query or a BI tool makes. */
  public List<SeenJoin> seenJoins() {
    return graph.attachments(Fragments.JOINS).stream()
        .flatMap(bytes -> Codec.decode(bytes, Fragments.Joins.class).joins().stream())
        .toList();
  }

  /** Every relation's node, in the order of their ids. */
  public List<Node> relations() {
    return graph.wholeNodes().stream().filter(node -> node.type().isRelation()).toList();
  }

  /** A relation's rendered SQL: the full build first, then an incremental model's other body. */
  public List<StoredQuery> queries(String id) {
    Optional<byte[]> bytes = graph.attachment(id, Fragments.QUERIES);
    List<StoredQuery> queries = new ArrayList<>();
    if (bytes.isPresent()) {
      Fragments.Queries stored = Codec.decode(bytes.get(), Fragments.Queries.class);
      for (int i = 0; i < stored.queries().size(); i++) {
        boolean analyzed = i < stored.analyses().size() && stored.analyses().get(i).length > 0;
        Analysis analysis =
            analyzed ? Codec.decode(stored.analyses().get(i), Analysis.class) : null;
        queries.add(new StoredQuery(stored.queries().get(i), analysis));
      }
    }
    return queries;
  }

  @Override
  public Table table(String id) {
    return outline(id).map(Outline::table).orElseGet(() -> Table.unknown(id));
  }

  @Override
  public List<Relation> namesakes(String table) {
    return namesakes.computeIfAbsent(table, this::readNamesakes);
  }

  private List<Relation> readNamesakes(String table) {
    return graph.aliased(table).stream()
        .flatMap(node -> outline(node.id()).stream())
        .map(Outline::relation)
        .filter(relation -> relation.name().table().equals(table))
        .toList();
  }

  /** The catalog for a statement on its own, which may also call a model by its name. */
  public Catalog catalog() {
    return name -> {
      List<Relation> defined =
          namesakes(name.table()).stream()
              .filter(other -> !graph.node(other.id()).orElseThrow().isUndefined())
              .toList();
      Optional<Relation> chosen = TableResolver.choose(name, defined, null, Set.of());
      if (chosen.isPresent()) {
        return table(chosen.get().id());
      }
      List<Node> named =
          graph.named(name.toString()).stream().filter(node -> node.type().isRelation()).toList();
      return table(named.size() == 1 ? named.getFirst().id() : Relation.undefinedId(name));
    };
  }

  /** The catalog that a relation's own SQL sees, in which its declared dependencies come first. */
  public Catalog catalog(Outline reader) {
    Set<String> declared = Set.copyOf(reader.dependencies());
    return name -> table(resolve(name, reader.relation(), declared));
  }

  @Override
  public void close() {
    graph.close();
  }
}
