package grainline.tools.check;

import grainline.compiler.AnalyzedQuery;
import grainline.compiler.Compiled;
import grainline.compiler.Relation;
import grainline.compiler.Revision;
import grainline.graph.Address;
import grainline.graph.Edge;
import grainline.graph.EdgeKind;
import grainline.graph.Node;
import grainline.graph.NodeType;
import grainline.graph.Problem;
import grainline.sources.snapshot.Snapshot;
import grainline.sql.SqlAnalyzer;
import grainline.sql.plan.BoundQuery;
import grainline.sql.schema.Catalog;
import grainline.sql.schema.Table;
import grainline.sql.text.SqlException;
import grainline.sql.text.TableName;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One of the two revisions that are compared, with its files. */
public final class Side {
  private static final int MOST_REMEMBERED = 20_000;

  /** Whether two versions of a file hold the same text, which a server asks after each edit. */
  private static final Map<List<String>, Boolean> SAME_TEXT = new ConcurrentHashMap<>();

  private final Revision revision;
  private final Map<String, Compiled> relations;
  private final Snapshot files;
  private final Map<String, List<Problem>> problems = new HashMap<>();
  private final Map<String, List<Edge>> edgesInto = new HashMap<>();
  private final Map<String, Node> nodes = new HashMap<>();

  public Side(Revision revision, Snapshot files) {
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

  public Revision revision() {
    return revision;
  }

  Snapshot files() {
    return files;
  }

  public @Nullable Compiled relation(String id) {
    return relations.get(id);
  }

  public @Nullable Node node(String id) {
    Compiled relation = relation(id);
    return relation == null ? nodes.get(id) : relation.definition().node();
  }

  List<Problem> problems(String id) {
    return problems.getOrDefault(id, List.of());
  }

  List<Edge> edgesInto(String id) {
    return edgesInto.getOrDefault(id, List.of());
  }

  /** A file's text, or "" if it is not there. One that cannot be read is among the problems. */
  String text(String file) {
    try {
      return files.exists(file) ? files.text(file) : "";
    } catch (UncheckedIOException e) {
      return "";
    }
  }

  /** Git and the disk name a file's versions differently, so only its text can tell. */
  boolean hasSameText(Side other, String file) {
    if (SAME_TEXT.size() > MOST_REMEMBERED) {
      SAME_TEXT.clear();
    }
    return SAME_TEXT.computeIfAbsent(
        List.of(file, files.version(file), other.files.version(file)),
        versions -> text(file).equals(other.text(file)));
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
      parents.addAll(relation.gist().tables());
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
  Set<String> macros(String id) {
    Set<String> macros = new TreeSet<>();
    Deque<String> waiting = new ArrayDeque<>(List.of(id));
    while (!waiting.isEmpty()) {
      for (Edge edge : edgesInto(waiting.pop())) {
        if (edge.kind() == EdgeKind.CALLS && macros.add(edge.from())) {
          waiting.push(edge.from());
        }
      }
    }
    return macros;
  }

  Table table(String id) {
    Compiled relation = relation(id);
    return relation == null ? Table.unknown(id) : relation.table();
  }

  /** The plan of each of a relation's queries, or none if any does not parse. */
  List<BoundQuery> bind(Compiled relation, Function<String, Table> tables) {
    List<BoundQuery> plans = new ArrayList<>();
    for (AnalyzedQuery query : relation.queries()) {
      Map<String, TableName> names = query.tableNames();
      Catalog catalog =
          name ->
              names.entrySet().stream()
                  .filter(entry -> entry.getValue().matches(name))
                  .max(Comparator.comparing(entry -> entry.getValue().equals(name)))
                  .map(
                      entry ->
                          entry.getKey().equals(relation.id())
                              ? relation.table()
                              : tables.apply(entry.getKey()))
                  .orElseGet(() -> Table.unknown(Relation.undefinedId(name)));
      try {
        plans.add(SqlAnalyzer.bind(query.query().sql(), relation.definition().dialect(), catalog));
      } catch (SqlException e) {
        return List.of();
      }
    }
    return plans;
  }
}
