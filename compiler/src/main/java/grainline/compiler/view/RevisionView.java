package grainline.compiler.view;

import grainline.compiler.AnalyzedQuery;
import grainline.compiler.Compiled;
import grainline.compiler.DefinitionCompiler;
import grainline.compiler.Relation;
import grainline.compiler.Revision;
import grainline.compiler.Surroundings;
import grainline.compiler.intent.Judge;
import grainline.compiler.intent.Models;
import grainline.core.Address;
import grainline.core.Diagnostic;
import grainline.graph.Edge;
import grainline.graph.EdgeKind;
import grainline.graph.Node;
import grainline.graph.NodeType;
import grainline.graph.Walk;
import grainline.io.snapshot.Snapshot;
import grainline.sources.Branching;
import grainline.sources.BuildConfig;
import grainline.sources.Cache;
import grainline.sources.Definition;
import grainline.sources.ProjectConfig;
import grainline.sources.bi.BiDefinition;
import grainline.sql.SqlAnalyzer;
import grainline.sql.plan.BoundQuery;
import grainline.sql.schema.Catalog;
import grainline.sql.schema.Table;
import grainline.sql.text.SqlException;
import grainline.sql.text.TableName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One of the two revisions that are compared, with its files. */
public final class RevisionView {

  private final Revision revision;
  private @Nullable Judge judge;
  private final Map<String, Compiled> relations;
  private final Snapshot files;
  private final Map<String, List<Diagnostic>> problems = new HashMap<>();
  private final Map<String, List<Edge>> edgesInto = new HashMap<>();
  private final Map<String, Node> nodes = new HashMap<>();
  private final Map<String, List<Relation>> namesakes = new HashMap<>();

  public RevisionView(Revision revision, Snapshot files) {
    this.revision = revision;
    this.files = files;
    relations = new HashMap<>(revision.relations());
    revision
        .problems()
        .forEach(
            problem ->
                problems.computeIfAbsent(problem.node(), id -> new ArrayList<>()).add(problem));
    revision
        .edges()
        .forEach(edge -> edgesInto.computeIfAbsent(edge.to(), id -> new ArrayList<>()).add(edge));
    revision.nodes().forEach(node -> nodes.put(node.id(), node));
  }

  /** Judges this revision's models by what the rest of it says was meant. */
  public Judge judge() {
    if (judge == null) {
      judge = new Judge(Models.of(revision));
    }
    return judge;
  }

  public Revision revision() {
    return revision;
  }

  public Snapshot files() {
    return files;
  }

  public @Nullable Compiled relation(String id) {
    return relations.get(id);
  }

  public @Nullable Node node(String id) {
    Compiled relation = relation(id);
    return relation == null ? nodes.get(id) : relation.definition().node();
  }

  public List<Diagnostic> problems(String id) {
    return problems.getOrDefault(id, List.of());
  }

  public List<Edge> edgesInto(String id) {
    return edgesInto.getOrDefault(id, List.of());
  }

  public Contents contents() {
    return new Contents(files);
  }

  /** A file's text, or "" if it is not there. */
  public String text(String file) {
    return contents().text(file);
  }

  /** What a BI tool's node means. */
  public BiDefinition biDefinition(String id) {
    return revision.links().attachments().getOrDefault(id, Map.of()).get(BiDefinition.NAME)
            instanceof BiDefinition known
        ? known
        : BiDefinition.NONE;
  }

  /** Whether a finding may show a line of a file. A profile's may hold a password. */
  public boolean isQuotable(String file) {
    return !files.isWithheld(file) && !file.matches("(.*/)?(\\.env|[^/]*profiles\\.ya?ml)");
  }

  /** The name that a person uses for a node. */
  public String name(String id) {
    Node node = node(id);
    return node == null ? id : node.name();
  }

  public @Nullable ProjectConfig project(String id) {
    return revision.projects().stream()
        .filter(project -> project.id().equals(id))
        .findFirst()
        .orElse(null);
  }

  /** Whether a table was rendered for its project's production target. */
  public boolean isProduction(Compiled table) {
    ProjectConfig project = project(table.definition().project());
    return project == null || project.production();
  }

  /** The ids of the tables that a project builds. */
  public List<String> built(String project) {
    return revision.relations().values().stream()
        .filter(
            table ->
                table.definition().project().equals(project)
                    && table.definition().build().storage() != BuildConfig.Storage.EXTERNAL)
        .map(Compiled::id)
        .toList();
  }

  /** The ids of all tables that a name in SQL could mean. */
  public List<String> named(TableName name) {
    return namesakes(name.table()).stream()
        .filter(table -> table.name().matches(name))
        .map(Relation::id)
        .toList();
  }

  private List<Relation> namesakes(String table) {
    if (namesakes.isEmpty()) {
      for (Compiled known : revision.relations().values()) {
        namesakes
            .computeIfAbsent(known.definition().relation().table(), key -> new ArrayList<>())
            .add(Relation.of(known.definition()));
      }
    }
    return namesakes.getOrDefault(table, List.of());
  }

  /** One of this revision's own templates along other branches. */
  public Branching.Variant variant(Branching templates, Map<String, String> choices) {
    return revision
        .settings()
        .disclosure()
        .forOwnFiles(() -> templates.variant(choices, this::table));
  }

  /** A model as it is along other branches, over this revision's tables. */
  public Compiled compile(Compiled model, Branching.Variant variant) {
    Surroundings tables =
        new Surroundings() {
          @Override
          public List<Relation> namesakes(String table) {
            return RevisionView.this.namesakes(table);
          }

          @Override
          public Table table(String id) {
            return RevisionView.this.table(id);
          }
        };
    Definition definition = model.definition().withBody(upstream -> variant.rendering());
    return new DefinitionCompiler(definition, tables, Cache.NONE).compile(List.of());
  }

  /** The ids of the nodes that a node reads. */
  public Set<String> parents(String id) {
    Set<String> parents = new LinkedHashSet<>();
    for (Edge edge : edgesInto(id)) {
      if (edge.kind() != EdgeKind.CALLS
          && edge.kind() != EdgeKind.TESTS
          && edge.kind() != EdgeKind.PRECEDES) {
        parents.add(Address.of(edge.from()).node());
      }
    }
    Compiled relation = relation(id);
    if (relation != null) {
      parents.addAll(relation.metadata().tables());
    }
    String builder = revision.mirrors().get(id);
    if (builder != null) {
      parents.add(builder);
    }
    // A metric has edges from the columns that it uses, which the rest of a semantic model cannot
    // break.
    if (id.startsWith(NodeType.METRIC.id(""))) {
      parents.removeIf(parent -> parent.startsWith(NodeType.SEMANTIC_MODEL.id("")));
    }
    parents.remove(id);
    return parents;
  }

  /** The ids of the macros that a node is rendered with, at any depth. */
  public Set<String> macros(String id) {
    Function<String, Stream<String>> called =
        caller ->
            edgesInto(caller).stream()
                .filter(
                    edge ->
                        edge.kind() == EdgeKind.CALLS
                            && edge.from().startsWith(NodeType.MACRO.id("")))
                .map(Edge::from);
    return new TreeSet<>(Walk.reach(called.apply(id).toList(), called));
  }

  public Table table(String id) {
    Compiled relation = relation(id);
    return relation == null ? Table.unknown(id) : relation.table();
  }

  /** The plan of each of a relation's queries, or none if any does not parse. */
  public List<BoundQuery> bind(Compiled relation, Function<String, Table> tables) {
    List<BoundQuery> plans = new ArrayList<>();
    for (AnalyzedQuery query : relation.queries()) {
      Catalog catalog =
          query.catalog(id -> id.equals(relation.id()) ? relation.table() : tables.apply(id));
      try {
        plans.add(SqlAnalyzer.bind(query.query().sql(), relation.definition().dialect(), catalog));
      } catch (SqlException e) {
        return List.of();
      }
    }
    return plans;
  }
}
