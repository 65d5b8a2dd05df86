package grainline.compiler;

import grainline.core.Address;
import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Location;
import grainline.core.Owner;
import grainline.core.Strength;
import grainline.graph.Edge;
import grainline.graph.Node;
import grainline.graph.NodeType;
import grainline.graph.Property;
import grainline.graph.Star;
import grainline.graph.query.NearMisses;
import grainline.io.snapshot.Snapshot;
import grainline.io.yaml.Yaml;
import grainline.sources.BuildConfig;
import grainline.sources.Cache;
import grainline.sources.Contribution;
import grainline.sources.DbtGraph;
import grainline.sources.Definition;
import grainline.sources.FileKind;
import grainline.sources.LinkContext;
import grainline.sources.Settings;
import grainline.sources.identity.TableSpelling;
import grainline.sources.semantic.Semantics;
import grainline.sql.lineage.Lineage;
import grainline.sql.schema.Table;
import grainline.sql.syntax.From.Join;
import grainline.sql.text.Dialect;
import grainline.sql.text.TableName;
import grainline.warehouse.history.Run;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jsoup.parser.Parser;
import org.jspecify.annotations.Nullable;

/** The {@link LinkContext} that sources add to, once the SQL is compiled. */
final class Linking implements LinkContext, Surroundings {
  private final Inputs inputs;
  private final Linker linker;
  private final Cache cache;
  private final Settings settings;
  private final SourceFiles files;
  private final List<Star> stars = new ArrayList<>();
  private final List<Join> joins = new ArrayList<>();
  private final Map<String, Map<String, Record>> attachments = new HashMap<>();
  private final Map<String, Run> runs = new LinkedHashMap<>();
  private final Set<Edge> added = new HashSet<>();
  private final Map<String, Map<String, String>> columns = new HashMap<>();
  private final Map<String, String> hashes = new HashMap<>();
  private @Nullable TableResolver identity;
  private @Nullable Dialect dialect;

  Linking(Inputs inputs, Linker linker, Snapshot snapshot, Settings settings, Cache cache) {
    this.inputs = inputs;
    this.linker = linker;
    this.cache = cache;
    this.settings = settings;
    this.files = new SourceFiles(snapshot, cache, inputs.problems);
  }

  Links links() {
    return new Links(
        stars.stream()
            .filter(star -> linker.exists(star.from()) && linker.exists(star.to()))
            .distinct()
            .toList(),
        joins,
        attachments,
        List.copyOf(runs.values()));
  }

  private TableResolver identity() {
    if (identity == null) {
      TableResolver all = new TableResolver(inputs.overrides);
      definitions().stream()
          .filter(definition -> definition.build().storage() != BuildConfig.Storage.EPHEMERAL)
          .forEach(definition -> all.add(Relation.of(definition), definition.dialect()));
      identity = all;
    }
    return identity;
  }

  @Override
  public List<String> files(FileKind kind) {
    return files.of(kind);
  }

  @Override
  public <T extends Record> Optional<T> read(String path, Class<T> type, Parser<T> parser) {
    return files.read(path, type, parser);
  }

  @Override
  public <T extends Record> T cached(String key, Class<T> type, Supplier<T> work) {
    return cache
        .get(key, type)
        .orElseGet(
            () -> {
              T result = work.get();
              cache.put(key, result);
              return result;
            });
  }

  @Override
  public Yaml setting(String key) {
    return inputs.configuration.section(key);
  }

  @Override
  public Dialect dialect() {
    if (dialect == null) {
      Map<Dialect, Integer> votes = new EnumMap<>(Dialect.class);
      inputs
          .definitions
          .values()
          .forEach(found -> votes.merge(found.dialect(), found.counted() ? 100 : 1, Integer::sum));
      Dialect fallback = Objects.requireNonNullElse(settings.dialect(), Dialect.ANSI);
      dialect =
          votes.entrySet().stream()
              .max(Map.Entry.comparingByValue())
              .map(Map.Entry::getKey)
              .orElse(fallback);
    }
    return dialect;
  }

  @Override
  public Optional<Match> find(TableSpelling name) {
    return identity()
        .find(name)
        .map(
            found ->
                new Match(linker.mirrors.getOrDefault(found.id(), found.id()), found.strength()));
  }

  @Override
  public Match need(TableSpelling name, String reader, Location at) {
    Optional<Match> found = find(name);
    Match likely =
        found.filter(match -> !isUnknown(match.id())).isPresent()
                || inputs.overrides.apply(name).isPresent()
            ? null
            : identity().sameName(name).orElse(null);
    if (likely != null && estimates(reader)) {
      String built = definition(likely.id()).orElseThrow().relation().toString();
      add(
          Diagnostic.problem(
              reader,
              Code.UNRESOLVED_REFERENCE,
              at,
              "reads " + name.name() + ", which is taken to be the model that is built as " + built,
              "Say which table it is under `tables` in grainline.yml."));
      return likely;
    }
    Match match = found.orElseGet(() -> table(name, List.of(), at, Property.UNDEFINED.of(true)));
    if (isUnknown(match.id())) {
      List<String> near = identity().namesakes(name.name());
      add(
          Diagnostic.problem(
              reader,
              Code.UNRESOLVED_REFERENCE,
              at,
              "reads "
                  + name.name()
                  + ", which nothing in the workspace builds or declares"
                  + (near.isEmpty()
                      ? ""
                      : "; there is "
                          + String.join(" and ", near.subList(0, Math.min(2, near.size())))),
              "Add the project that builds it under `roots` in grainline.yml, or say which table it is under `tables`."));
    }
    return match;
  }

  private boolean isUnknown(String id) {
    return node(id).filter(Node::isUndefined).isPresent() && !linker.isLoaded(id);
  }

  /** A derived table's SQL is bound by the time that its references are reported. */
  private boolean estimates(String reader) {
    return !linker.relations.containsKey(reader);
  }

  @Override
  public Match mention(TableSpelling name, List<String> listed, Location at) {
    return find(name)
        .orElseGet(
            () ->
                table(
                    name,
                    listed,
                    at,
                    name.platform().isEmpty()
                        ? List.of()
                        : List.of(new Node.Attribute("platform", name.platform()))));
  }

  private Match table(
      TableSpelling spelling, List<String> listed, Location at, List<Node.Attribute> attributes) {
    TableName name = identity().rewritten(spelling);
    String id = Relation.undefinedId(name);
    if (!linker.exists(id)) {
      Node node = new Node(id, NodeType.TABLE, name.toString(), at, "", List.of(), attributes);
      Dialect own = Dialect.named(spelling.platform()).orElse(Dialect.ANSI);
      List<Definition.Column> known =
          listed.stream()
              .map(
                  column ->
                      new Definition.Column(column.toLowerCase(Locale.ROOT), "", "", at, List.of()))
              .toList();
      keep(
          DefinitionCompiler.listed(
              new Definition(node, "", false, name, own, known, false, List.of(), List.of(), null),
              List.of()));
    }
    return new Match(id, Strength.DECLARED);
  }

  private void keep(Compiled compiled) {
    identity().add(Relation.of(compiled.definition()), compiled.definition().dialect());
    linker.relations.put(compiled.id(), compiled);
  }

  @Override
  public String column(String relation, String name) {
    Map<String, String> known = columnsOf(relation);
    String lower = name.toLowerCase(Locale.ROOT);
    return Contribution.columnId(
        relation, known.getOrDefault(name, known.getOrDefault(lower, lower)));
  }

  @Override
  public String column(String relation, String name, String reader, Location at) {
    String lower = name.toLowerCase(Locale.ROOT);
    if (!table(relation).open() && !columnsOf(relation).containsKey(lower)) {
      List<String> near = NearMisses.of(lower, List.copyOf(columnsOf(relation).keySet()), 1);
      add(
          Diagnostic.problem(
              reader,
              Code.UNKNOWN_COLUMN,
              at,
              node(relation).map(Node::name).orElse(relation) + " has no column " + lower,
              near.isEmpty()
                  ? "Correct the name, or add the column to the model that it comes from."
                  : "Did you mean " + near.getFirst() + "?"));
    }
    return column(relation, name);
  }

  /** Each column by its own name, and by that name in lower case. */
  private Map<String, String> columnsOf(String relation) {
    return columns.computeIfAbsent(
        relation,
        id -> {
          Map<String, String> names = new LinkedHashMap<>();
          table(id).columns().forEach(column -> names.put(column.name(), column.name()));
          table(id)
              .columns()
              .forEach(
                  column ->
                      names.putIfAbsent(column.name().toLowerCase(Locale.ROOT), column.name()));
          return names;
        });
  }

  @Override
  public Table table(String id) {
    Compiled compiled = linker.relations.get(id);
    return compiled == null ? Table.unknown(id) : compiled.table();
  }

  @Override
  public String hash(String id) {
    return hashes.computeIfAbsent(id, Surroundings.super::hash);
  }

  @Override
  public List<Relation> namesakes(String table) {
    return definitions().stream()
        .filter(found -> found.relation().table().equals(table))
        .map(Relation::of)
        .toList();
  }

  @Override
  public String resolve(TableName name, @Nullable Relation reader, Set<String> declared) {
    for (String id : declared) {
      if (definition(id).filter(found -> found.relation().equals(name)).isPresent()) {
        return id;
      }
    }
    TableSpelling spelling = TableSpelling.of("", name.parts());
    return find(spelling)
        .map(Match::id)
        .orElseGet(() -> Relation.undefinedId(identity().rewritten(spelling)));
  }

  @Override
  public Optional<Node> node(String id) {
    return definition(id).map(Definition::node).or(() -> Optional.ofNullable(inputs.nodes.get(id)));
  }

  @Override
  public List<Node> nodes() {
    return Stream.concat(
            definitions().stream().map(Definition::node), inputs.nodes.values().stream())
        .toList();
  }

  @Override
  public List<DbtGraph> dbtGraphs() {
    return inputs.graphs;
  }

  @Override
  public List<Definition> definitions() {
    return linker.relations.values().stream().map(Compiled::definition).toList();
  }

  @Override
  public Optional<Definition> definition(String id) {
    return Optional.ofNullable(linker.relations.get(id)).map(Compiled::definition);
  }

  @Override
  public List<Edge> edges() {
    return Collections.unmodifiableList(linker.edges);
  }

  @Override
  public void define(Definition given) {
    if (linker.exists(given.id())) {
      return;
    }
    Definition definition = given.withNode(dated(inputs.owned(given.node())));
    Compiled compiled = new DefinitionCompiler(definition, this, cache).compile(List.of());
    keep(compiled);
    linker.link(compiled);
    for (AnalyzedQuery query : compiled.queries()) {
      Map<String, TableName> names = query.tableNames();
      for (Lineage.Read read : query.reads()) {
        TableName name = names.get(read.table());
        Definition table =
            definition(read.table()).filter(found -> found.node().isUndefined()).orElse(null);
        if (name != null && table != null) {
          need(
              TableSpelling.of("", name.parts()),
              definition.id(),
              query.query().locate(read.span().start()));
        }
      }
    }
  }

  private Node dated(Node node) {
    String age = files.age(node.location().file());
    return age == null ? node : node.with(Property.AS_OF, age);
  }

  @Override
  public boolean add(Node node) {
    boolean free = !linker.exists(node.id());
    if (free) {
      inputs.nodes.put(node.id(), dated(inputs.owned(node)));
    }
    return free;
  }

  @Override
  public void add(Edge edge) {
    for (String from : spellings(edge.from())) {
      for (String to : spellings(edge.to())) {
        Edge each = new Edge(from, to, edge.kind(), edge.evidence());
        if (!from.equals(to) && added.add(each)) {
          linker.add(each);
        }
      }
    }
  }

  /** An id, and the same in each other source that declares its table. */
  private List<String> spellings(String id) {
    if (!id.startsWith("source:")) {
      return List.of(id);
    }
    Address address = Address.of(id);
    return Stream.concat(
            Stream.of(id),
            identity().twins(address.node()).stream()
                .map(twin -> new Address(twin, address.column()).id()))
        .toList();
  }

  @Override
  public void add(Star star) {
    spellings(star.to())
        .forEach(
            to ->
                stars.add(new Star(star.from(), to, star.kind(), star.except(), star.evidence())));
  }

  @Override
  public void add(Diagnostic problem) {
    inputs.problems.add(problem);
  }

  @Override
  public void add(Semantics semantics) {
    inputs.semantics.add(semantics, this::add);
  }

  @Override
  public void add(Join join) {
    joins.add(join);
  }

  @Override
  public void add(Run run) {
    runs.merge(run.key(), run, Run::with);
  }

  @Override
  public void own(String id, Owner owner) {
    change(id, node -> node.with(owner));
  }

  @Override
  public void describe(String id, List<Node.Attribute> attributes) {
    change(id, node -> node.with(attributes));
  }

  private void change(String id, UnaryOperator<Node> change) {
    inputs.nodes.computeIfPresent(id, (key, node) -> change.apply(node));
    linker.relations.computeIfPresent(
        id, (key, old) -> old.withNode(change.apply(old.definition().node())));
  }

  @Override
  public void attach(String id, String name, Record value) {
    attachments.computeIfAbsent(id, key -> new TreeMap<>()).put(name, value);
  }
}
