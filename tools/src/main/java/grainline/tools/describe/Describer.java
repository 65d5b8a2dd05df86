package grainline.tools.describe;

import grainline.core.Address;
import grainline.core.Location;
import grainline.core.Phrases;
import grainline.core.Strength;
import grainline.graph.Edge;
import grainline.graph.EdgeKind;
import grainline.graph.Labels;
import grainline.graph.Node;
import grainline.graph.NodeType;
import grainline.graph.Property;
import grainline.graph.query.Flow;
import grainline.graph.store.Graph;
import grainline.sources.Definition;
import grainline.sql.Analysis;
import grainline.sql.lineage.Lineage;
import grainline.sql.schema.Constraint;
import grainline.sql.schema.Table;
import grainline.sql.text.TimeUnit;
import grainline.tools.answer.Caveat;
import grainline.tools.answer.Connections;
import grainline.tools.answer.ProfileView;
import grainline.workspace.Context;
import grainline.workspace.findings.Earlier;
import grainline.workspace.generated.Blank;
import grainline.workspace.generated.Generated;
import grainline.workspace.index.Index;
import grainline.workspace.index.Outline;
import grainline.workspace.index.StoredQuery;
import grainline.workspace.lookup.DiagnosticView;
import grainline.workspace.lookup.Lookup;
import grainline.workspace.lookup.Stamp;
import grainline.workspace.meaning.Clause;
import grainline.workspace.meaning.Scope;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gathers a {@link Description} from the index. */
final class Describer {
  private final Index index;
  private final Graph graph;
  private final Flow flow;
  private final Node node;
  private final Address address;
  private final @Nullable Outline outline;
  private final int limit;
  private final TableMeanings meanings;
  private final Measures measures;

  Describer(Index index, Node node, int limit, TableMeanings meanings) {
    this.meanings = meanings;
    measures = meanings.measures(index.table(Address.of(node.id()).node()));
    this.index = index;
    this.graph = index.graph();
    this.flow = new Flow(graph);
    this.node = node;
    this.address = Address.of(node.id());
    this.outline = index.outline(address.node()).orElse(null);
    this.limit = limit;
  }

  Description describe(
      DescribeTool.Request request, Context context, @Nullable Connections documents) {
    Table table = index.table(address.node());
    boolean relation = node.type().isRelation();
    List<String> words =
        request.columns().stream()
            .flatMap(each -> Stream.of(each.split(",", -1)))
            .map(word -> word.strip().toLowerCase(Locale.ROOT))
            .filter(word -> !word.isEmpty())
            .toList();
    Predicate<String> asked =
        name -> words.isEmpty() || words.stream().anyMatch(name.toLowerCase(Locale.ROOT)::contains);
    List<Node> columns =
        relation || node.type() == NodeType.SEMANTIC_MODEL
            ? graph.columns(node.id()).stream().filter(column -> asked.test(name(column))).toList()
            : List.of();
    List<Clause> clauses = relation && outline != null ? meanings.population(node.id()) : List.of();
    List<Clause> population =
        clauses.stream().filter(clause -> clause.kind() != Clause.Kind.SOURCE).toList();
    List<StoredQuery> queries = index.queries(address.node());
    Map<String, String> attributes = new LinkedHashMap<>();
    node.attributes().forEach(a -> attributes.merge(a.name(), a.value(), (x, y) -> x + ", " + y));
    Generated.of(
            context,
            () ->
                outline == null
                    ? List.of()
                    : Blank.of(index.names().node(address.node()), index).stream()
                        .filter(blank -> blank.id().equals(node.id()))
                        .toList())
        .forEach(text -> attributes.put(text.heading(), text.text()));
    Grain grain =
        outline == null || !relation ? null : meanings.reader(outline, measures).read(queries);
    return new Description(
        node.id(),
        node.name(),
        node.type(),
        node.location().file(),
        node.location().line(),
        address.isColumn() ? inheritedDescription(node, new HashSet<>()) : node.description(),
        attributes,
        index.names().node(address.node()).owners(),
        outline == null ? null : outline.relation().name().toString(),
        outline == null ? null : outline.understanding(),
        relation && grain != null ? grain.strictKeys() : List.of(),
        grain,
        Clause.nearest(population, limit).stream().map(Describer::condition).toList(),
        population.size(),
        sources(clauses),
        listed(columns, grain),
        columns.size(),
        words,
        relation && table.open(),
        relation && table.open() ? columnsInUse(table).stream().filter(asked).toList() : List.of(),
        expression(queries),
        stated(),
        neighbours(flow.upstream(node.id()), Edge::from),
        neighbours(flow.downstream(node.id()), Edge::to),
        words.isEmpty()
            ? ProfileView.of(context, index, node, limit)
            : only(asked, ProfileView.of(context, index, node, 0)),
        RunsView.of(context, index, address.node()),
        Caveat.on(context, index, node),
        DiagnosticView.about(address.node(), graph),
        request.sql() && !queries.isEmpty() && !index.isWithheld(node)
            ? queries.getFirst().query().sql()
            : null,
        notes(),
        Earlier.on(context, index, List.of(node.id())),
        documents,
        null,
        request.limit() == null && !request.sql(),
        Stamp.of(index));
  }

  private static @Nullable ProfileView only(Predicate<String> asked, @Nullable ProfileView all) {
    return all == null
        ? null
        : new ProfileView(
            all.takenAt(),
            all.rows(),
            all.sampled(),
            all.unique(),
            all.columns().stream().filter(column -> asked.test(column.name())).toList());
  }

  private static Description.Condition condition(Clause clause) {
    Location at = clause.location();
    return new Description.Condition(
        clause.of(), clause.kind(), clause.scopedText(), clause.rank(), at.file(), at.line());
  }

  /** The sources that the rows start from, and not those that are joined to them. */
  private List<String> sources(List<Clause> clauses) {
    List<Clause> sources =
        clauses.stream()
            .filter(
                clause ->
                    clause.kind() == Clause.Kind.SOURCE
                        && clause.scope().kind() != Scope.Kind.MATCH)
            .toList();
    int nearest =
        sources.stream().mapToInt(clause -> clause.scope().joins().size()).min().orElse(0);
    return sources.stream()
        .filter(clause -> clause.scope().joins().size() == nearest)
        .filter(
            clause ->
                !clause.location().equals(node.location())
                    || !clause.of().equals(Labels.label(node)))
        .map(Clause::of)
        .distinct()
        .toList();
  }

  /** The key and the measures, and as many of the other columns as the limit leaves room for. */
  private List<Description.Column> listed(List<Node> columns, @Nullable Grain grain) {
    Set<String> keyed = grain == null ? Set.of() : grain.columns();
    List<Description.Column> all =
        columns.stream()
            .map(
                column ->
                    column(
                        column, !keyed.contains(name(column)) && measures.isMeasure(name(column))))
            .toList();
    Predicate<Description.Column> needed =
        column -> column.measure() || keyed.contains(column.name());
    List<Description.Column> ranked =
        all.stream()
            .sorted(
                Comparator.comparingInt(
                    column ->
                        needed.test(column)
                            ? -1
                            : Measures.importance(column.name(), column.type() != null)))
            .toList();
    Set<Description.Column> kept = Set.copyOf(Phrases.first(ranked, limit));
    return all.stream().filter(column -> needed.test(column) || kept.contains(column)).toList();
  }

  private static String name(Node column) {
    return Address.of(column.id()).column();
  }

  private List<Definition.Stated> ownConstraints() {
    return outline == null
        ? List.of()
        : outline.constraints().stream()
            .filter(stated -> !(stated.constraint() instanceof Constraint.OneRun))
            .toList();
  }

  /** What is declared or derived. What a profile saw is shown with the profile. */
  private Stream<Constraint> constraints() {
    return index.table(address.node()).constraints().stream()
        .filter(constraint -> constraint.strength() != Strength.OBSERVED)
        .filter(constraint -> !(constraint instanceof Constraint.Determines));
  }

  private Description.Column column(Node column, boolean measure) {
    String name = name(column);
    TimeUnit unit = outline == null ? null : meanings.identity(node.id()).period(name);
    List<String> facts =
        constraints()
            .filter(constraint -> Claims.columns(constraint).equals(List.of(name)))
            .filter(
                constraint ->
                    !(constraint instanceof Constraint.Repeats
                        || constraint instanceof Constraint.Covers))
            .map(
                constraint ->
                    unit != null && constraint instanceof Constraint.Period
                        ? "by " + unit.label()
                        : Claims.predicate(constraint, graph))
            .distinct()
            .toList();
    return new Description.Column(
        name,
        Phrases.orNull(column.get(Property.TYPE)),
        Phrases.orNull(column.description()),
        facts,
        measure,
        column.location().file(),
        column.location().line());
  }

  private List<String> columnsInUse(Table table) {
    Set<String> unlisted = new LinkedHashSet<>(flow.columnsInUse(node.id()));
    table.columns().forEach(column -> unlisted.remove(column.name()));
    return List.copyOf(unlisted);
  }

  /** A column that is only copied means what its original does. */
  private String inheritedDescription(Node column, Set<String> seen) {
    if (!column.description().isEmpty()) {
      return column.description()
          + (column.id().equals(node.id()) ? "" : " (as " + column.name() + ", which it copies)");
    }
    List<Edge> sources = flow.upstream(column.id());
    return sources.size() == 1
            && sources.getFirst().kind() == EdgeKind.COPY
            && seen.add(column.id())
        ? inheritedDescription(index.names().node(sources.getFirst().from()), seen)
        : "";
  }

  private @Nullable String expression(List<StoredQuery> queries) {
    for (StoredQuery query : queries) {
      Analysis analysis = query.analysis();
      if (analysis != null && address.isColumn()) {
        for (Lineage.Output output : analysis.lineage().outputs()) {
          if (output.name().equals(address.column())) {
            return Phrases.orNull(Phrases.brief(output.span().of(query.query().sql()), 1000));
          }
        }
      }
    }
    return null;
  }

  /** A relation's own constraints; for a column, all that is known of it. */
  private List<Description.Stated> stated() {
    Map<Constraint, Location> written = new HashMap<>();
    ownConstraints().forEach(stated -> written.putIfAbsent(stated.constraint(), stated.location()));
    return constraints()
        .filter(
            c ->
                address.isColumn()
                    ? Claims.columns(c).contains(address.column())
                    : written.containsKey(c))
        .map(
            constraint -> {
              Location at = written.getOrDefault(constraint, node.location());
              String claim =
                  constraint instanceof Constraint.Repeats
                      ? Claims.predicate(constraint, graph)
                      : Claims.sentence(constraint, graph);
              return new Description.Stated(claim, constraint.strength(), at.file(), at.line());
            })
        .distinct()
        .toList();
  }

  private Description.Neighbours neighbours(List<Edge> edges, Function<Edge, String> farEnd) {
    Map<String, Edge> first = new LinkedHashMap<>();
    edges.stream()
        .filter(edge -> edge.kind() != EdgeKind.TESTS || node.type() == NodeType.TEST)
        .forEach(edge -> first.putIfAbsent(farEnd.apply(edge), edge));
    List<Description.Neighbour> nodes = new ArrayList<>();
    for (Edge edge : Phrases.first(List.copyOf(first.values()), limit)) {
      Node other = index.names().node(farEnd.apply(edge));
      Location at = edge.evidence().location();
      nodes.add(
          new Description.Neighbour(
              other.id(), other.name(), other.type(), edge.kind(), at.file(), at.line()));
    }
    return new Description.Neighbours(nodes, first.size());
  }

  private List<String> notes() {
    List<String> notes = new ArrayList<>(Lookup.caveats(index, node));
    if (outline != null && !address.isColumn() && !outline.missingColumns().isEmpty()) {
      notes.add(
          "Documented, but not produced by the SQL: "
              + Phrases.some(outline.missingColumns(), limit == 0 ? 0 : 10));
    }
    return notes;
  }
}
