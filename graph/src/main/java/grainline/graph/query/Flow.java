package grainline.graph.query;

import grainline.core.Address;
import grainline.core.Evidence;
import grainline.core.Strength;
import grainline.graph.Edge;
import grainline.graph.EdgeKind;
import grainline.graph.Star;
import grainline.graph.store.Graph;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** The edges at a node or a column, with stars turned into edges for the column in question. */
public final class Flow {
  private final Graph graph;
  private final Map<String, List<Edge>> into = new HashMap<>();
  private final Map<String, List<Edge>> anyColumn = new HashMap<>();
  private final Map<String, List<Edge>> whole = new HashMap<>();
  private final Map<String, List<Star>> stars = new HashMap<>();

  public Flow(Graph graph) {
    this.graph = graph;
  }

  /**
   * The edges that leave an id. Those of a column all start at that column; {@link
   * Address#ANY_COLUMN} stands for the columns that a part which is not understood may add.
   */
  public List<Edge> downstream(String id) {
    Address from = Address.of(id);
    if (!from.isColumn()) {
      return graph.edgesFrom(id);
    }
    boolean unnamed = from.column().equals(Address.ANY_COLUMN);
    List<Edge> edges = new ArrayList<>();
    for (Edge edge : unnamed ? fromUnnamedColumns(from.node()) : fromColumn(from)) {
      edges.add(edge.between(id, edge.to()));
    }
    for (Star star : stars.computeIfAbsent(from.node(), graph::starsFrom)) {
      boolean copies = star.kind() == EdgeKind.COPY;
      if (!copies || !star.except().contains(from.column())) {
        Address to = new Address(star.to(), copies ? from.column() : Address.ANY_COLUMN);
        edges.add(new Edge(id, to.id(), star.kind(), star.evidence()));
      }
    }
    return edges;
  }

  private List<Edge> fromColumn(Address column) {
    List<Edge> edges = new ArrayList<>(graph.edgesFrom(column.id()));
    String any = new Address(column.node(), Address.ANY_COLUMN).id();
    edges.addAll(anyColumn.computeIfAbsent(any, graph::edgesFrom));
    return edges;
  }

  private List<Edge> fromUnnamedColumns(String node) {
    List<Star> entering = graph.starsInto(node);
    return graph.edgesFromColumns(node).stream()
        .filter(
            edge -> {
              String column = Address.of(edge.from()).column();
              return entering.stream().anyMatch(star -> !star.except().contains(column));
            })
        .toList();
  }

  /** Edges from a column to the readers that do not say which columns they use, as dashboards. */
  public List<Edge> readersWithoutColumns(String column) {
    return whole.computeIfAbsent(Address.of(column).node(), graph::edgesFrom).stream()
        .filter(edge -> edge.kind() == EdgeKind.READS)
        .filter(edge -> graph.node(edge.to()).filter(to -> !to.type().isRelation()).isPresent())
        .map(edge -> new Edge(column, edge.to(), edge.kind(), edge.evidence()))
        .toList();
  }

  /** The edges that end at an id. Those of a relation are what it reads and calls as a whole. */
  public List<Edge> upstream(String id) {
    Address to = Address.of(id);
    if (!to.isColumn()) {
      boolean relation = graph.node(id).filter(node -> node.type().isRelation()).isPresent();
      return relation
          ? graph.dependencies(id)
          : edgesInto(id).stream().filter(edge -> edge.to().equals(id)).toList();
    }
    List<Edge> edges = new ArrayList<>();
    edgesInto(to.node()).stream().filter(edge -> edge.to().equals(id)).forEach(edges::add);
    List<Star> passing =
        graph.starsInto(to.node()).stream()
            .filter(star -> !star.except().contains(to.column()))
            .toList();
    for (Star star : passing) {
      String column = star.kind() == EdgeKind.COPY ? to.column() : Address.ANY_COLUMN;
      String from = new Address(star.from(), column).id();
      // With several stars, the column may come from just one of them.
      Evidence evidence =
          passing.size() > 1 && graph.node(from).isEmpty()
              ? new Evidence(star.evidence().location(), Strength.ASSUMED)
              : star.evidence();
      edges.add(new Edge(from, id, star.kind(), evidence));
    }
    return edges;
  }

  /** The edges from the columns that decide which rows a relation has. */
  public List<Edge> influences(String node) {
    return edgesInto(node).stream()
        .filter(edge -> edge.to().equals(node) && Address.of(edge.from()).isColumn())
        .filter(edge -> edge.kind() != EdgeKind.MENTIONS)
        .toList();
  }

  /** The columns of a relation that its readers name, directly or through stars. */
  public List<String> columnsInUse(String node) {
    Set<String> columns = new TreeSet<>();
    collectColumnsInUse(node, Set.of(), new HashSet<>(), columns);
    return List.copyOf(columns);
  }

  private void collectColumnsInUse(
      String node, Set<String> hidden, Set<String> seen, Set<String> columns) {
    if (!seen.add(node)) {
      return;
    }
    for (Edge edge : graph.edgesFromColumns(node)) {
      String column = Address.of(edge.from()).column();
      if (!column.equals(Address.ANY_COLUMN)
          && !hidden.contains(column)
          && edge.evidence().strength() != Strength.ASSUMED) {
        columns.add(column);
      }
    }
    for (Star star : graph.starsFrom(node)) {
      if (star.kind() == EdgeKind.COPY && graph.starsInto(star.to()).size() == 1) {
        Set<String> more = new HashSet<>(hidden);
        more.addAll(star.except());
        collectColumnsInUse(star.to(), more, seen, columns);
      }
    }
  }

  private List<Edge> edgesInto(String node) {
    return into.computeIfAbsent(node, graph::edgesInto);
  }
}
