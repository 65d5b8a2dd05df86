package grainline.workspace.joins;

import grainline.core.Address;
import grainline.core.Phrases;
import grainline.core.Strength;
import grainline.graph.Edge;
import grainline.graph.EdgeKind;
import grainline.graph.query.Flow;
import grainline.graph.store.Graph;
import grainline.workspace.joins.JoinPaths.Origin;
import grainline.workspace.joins.JoinPaths.Reason;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Joins that follow from lineage: a copy of a column joins wherever the column does. */
final class Kinship {
  private final Flow flow;
  private final Tables tables;
  private final Map<String, Set<String>> originals = new HashMap<>();
  private final Map<String, Set<String>> origins = new HashMap<>();
  private final Map<String, String> roots = new HashMap<>();

  Kinship(Graph graph, Tables tables) {
    this.flow = new Flow(graph);
    this.tables = tables;
  }

  /** The column and all that it is a copy of, nearest first. */
  private Set<String> originals(String column) {
    Set<String> found = originals.get(column);
    if (found == null) {
      found = new LinkedHashSet<>(List.of(column));
      originals.put(column, found);
      for (Edge edge : flow.upstream(column)) {
        if (edge.kind() == EdgeKind.COPY && edge.evidence().strength() != Strength.ASSUMED) {
          found.addAll(List.copyOf(originals(edge.from())));
        }
      }
    }
    return found;
  }

  /**
   * The same, and also through a cast or a clean-up: an expression over one column whose name says
   * that it is the same kind of thing.
   */
  Set<String> origins(String column) {
    Set<String> found = origins.get(column);
    if (found == null) {
      found = new LinkedHashSet<>(List.of(column));
      origins.put(column, found);
      List<Edge> inputs =
          flow.upstream(column).stream()
              .filter(edge -> edge.kind() == EdgeKind.COPY || edge.kind() == EdgeKind.TRANSFORM)
              .toList();
      boolean single = inputs.stream().map(Edge::from).distinct().count() == 1;
      for (Edge edge : inputs) {
        if ((edge.kind() == EdgeKind.COPY && edge.evidence().strength() != Strength.ASSUMED)
            || (single && areNamedAlike(column, edge.from()))) {
          found.addAll(List.copyOf(origins(edge.from())));
        }
      }
    }
    return found;
  }

  private static boolean areNamedAlike(String one, String other) {
    KeyName first = KeyName.of(Address.of(one).column(), List.of());
    KeyName second = KeyName.of(Address.of(other).column(), List.of());
    return first.column().equals(second.column())
        || (first.kind() == second.kind() && first.kind() != KeyName.Kind.OTHER);
  }

  /** The columns that a table's readers name. */
  List<String> columnsInUse(String table) {
    return flow.columnsInUse(table);
  }

  /** The furthest column upstream from which this one alone is copied or cast. */
  String root(String column) {
    String root = roots.get(column);
    if (root == null) {
      roots.put(column, column);
      List<String> sources =
          flow.upstream(column).stream()
              .filter(edge -> edge.kind() == EdgeKind.COPY || edge.kind() == EdgeKind.TRANSFORM)
              .map(Edge::from)
              .distinct()
              .toList();
      root = sources.size() == 1 ? root(sources.getFirst()) : column;
      roots.put(column, root);
    }
    return root;
  }

  /** Links the two tables to whatever the originals of their columns join, and to each other. */
  void extend(Links links, String from, String to) {
    List<Link> known = links.all();
    Set<String> targets = new LinkedHashSet<>(List.of(from, to));
    known.forEach(link -> Collections.addAll(targets, link.left.table(), link.right.table()));
    Map<String, Map<String, String>> copies = new LinkedHashMap<>();
    for (String table : List.of(from, to)) {
      Map<String, String> byOriginal = copies.computeIfAbsent(table, key -> new HashMap<>());
      for (String column : tables.columns(table)) {
        originals(new Address(table, column).id())
            .forEach(id -> byOriginal.putIfAbsent(id, column));
      }
    }
    for (Link link : known) {
      for (Link.Step step : List.of(link.from(link.left), link.from(link.right))) {
        copies.keySet().forEach(table -> inherit(links, step, table, copies));
      }
    }
    copies.forEach(
        (table, byOriginal) ->
            targets.forEach(target -> shareKeys(links, table, byOriginal, target)));
  }

  private void inherit(
      Links links, Link.Step step, String table, Map<String, Map<String, String>> copies) {
    End near = copyOf(step.near(), table, copies.getOrDefault(table, Map.of()));
    if (near == null) {
      return;
    }
    List<End> far = new ArrayList<>(List.of(step.far()));
    copies.forEach(
        (other, columns) ->
            Optional.ofNullable(copyOf(step.far(), other, columns)).ifPresent(far::add));
    Reason first = step.link().evidence.getFirst();
    for (End end : far) {
      if (!end.table().equals(table) && !links.has(near, end)) {
        String detail =
            "copied from "
                + tables.label(step.near())
                + " = "
                + tables.label(step.far())
                + " ("
                + first.detail()
                + ")";
        links.add(near, end, new Reason(Origin.LINEAGE, first.strength(), detail, first.at()));
      }
    }
  }

  private static @Nullable End copyOf(End end, String table, Map<String, String> byOriginal) {
    List<String> columns = new ArrayList<>();
    for (int i = 0; i < end.columns().size(); i++) {
      String column = byOriginal.get(end.columnId(i));
      if (column == null) {
        return null;
      }
      columns.add(column);
    }
    return new End(table, columns);
  }

  /** A table that holds copies of the same originals as another's key joins on that key. */
  private void shareKeys(Links links, String table, Map<String, String> byOriginal, String target) {
    for (List<String> key : target.equals(table) ? List.<List<String>>of() : tables.keys(target)) {
      List<String> shared = new ArrayList<>();
      for (String column : key) {
        originals(new Address(target, column).id()).stream()
            .filter(byOriginal::containsKey)
            .findFirst()
            .ifPresent(shared::add);
      }
      if (!key.isEmpty() && shared.size() == key.size()) {
        End near = new End(table, shared.stream().map(byOriginal::get).toList());
        End far = new End(target, key);
        if (!links.has(near, far)) {
          String detail =
              "both come from " + Phrases.and(shared.stream().map(tables::name).toList());
          links.add(near, far, new Reason(Origin.LINEAGE, Strength.PROVED, detail, null));
        }
      }
    }
  }
}
