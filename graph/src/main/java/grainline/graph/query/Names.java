package grainline.graph.query;

import grainline.core.Address;
import grainline.graph.Node;
import grainline.graph.NodeType;
import grainline.graph.store.Graph;
import grainline.graph.store.Words;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;

/** Finds what a name means: a full id, or any short form in any letter case. */
public final class Names {
  private static final int SUGGESTIONS = 6;

  private final Graph graph;
  private final Predicate<String> open;

  /** {@code open} says whether a relation may have more columns than are known. */
  public Names(Graph graph, Predicate<String> open) {
    this.graph = graph;
    this.open = open;
  }

  /** Everything that the name could equally well mean: one node, several, or none. */
  public List<Node> resolve(String written) {
    Optional<Node> exact = graph.node(written.strip());
    if (exact.isPresent()) {
      return List.of(exact.get());
    }
    String name = bare(written);
    List<Node> whole = whole(name);
    // A BI tool's field often has the name of the column that it shows.
    boolean field =
        !whole.isEmpty()
            && (whole.getFirst().isField() || whole.getFirst().type() == NodeType.JOIN);
    if (!whole.isEmpty() && !field && !whole.getFirst().type().equals(NodeType.TEST)) {
      return whole;
    }
    for (Split split : splits(name)) {
      List<Node> columns = columns(split, field && !isRead(split));
      if (!columns.isEmpty()) {
        return columns;
      }
    }
    List<Node> bare = graph.named(name);
    return bare.isEmpty()
            || (field && bare.stream().noneMatch(node -> node.type() == NodeType.COLUMN))
        ? whole
        : bare;
  }

  /** A name without its quotes, or a path without its leading dot. */
  public static String bare(String written) {
    String name = written.strip().replace("\"", "").replace("`", "");
    return name.startsWith("./") ? name.substring(2) : name;
  }

  /** Whether anything names this column, which shows that it exists even if nothing lists it. */
  private boolean isRead(Split split) {
    return relations(split.relation()).stream()
        .anyMatch(
            relation ->
                !graph
                    .edgesFrom(new Address(relation.id(), Words.fold(split.column())).id())
                    .isEmpty());
  }

  /** Names close to one that means nothing, best first. */
  public List<String> suggest(String written, WordSearch search) {
    Set<String> near = new LinkedHashSet<>();
    for (Split split : splits(written.strip())) {
      for (Node relation : relations(split.relation())) {
        List<String> columns =
            graph.columns(relation.id()).stream().map(c -> Address.of(c.id()).column()).toList();
        List<String> close = new ArrayList<>(NearMisses.of(split.column(), columns, SUGGESTIONS));
        List<String> words = Words.of(split.column());
        columns.stream().filter(c -> !Collections.disjoint(Words.of(c), words)).forEach(close::add);
        (close.isEmpty() ? columns : close).forEach(c -> near.add(relation.name() + "." + c));
      }
    }
    if (near.isEmpty()) {
      for (String name : NearMisses.of(Words.fold(written), graph.names(), SUGGESTIONS)) {
        graph.named(name).stream()
            .sorted(Comparator.comparingInt(Names::remoteness))
            .limit(2)
            .forEach(node -> near.add(node.name()));
      }
      search
          .first(
              written,
              type -> type != NodeType.TEST && (near.isEmpty() || type != NodeType.COLUMN),
              SUGGESTIONS)
          .stream()
          .limit(SUGGESTIONS)
          .forEach(id -> graph.node(id).ifPresent(node -> near.add(node.name())));
    }
    return near.stream().limit(SUGGESTIONS).toList();
  }

  /** Finds the ids of the nodes that best match some words. */
  public interface WordSearch {
    List<String> first(String words, Predicate<NodeType> wanted, int limit);
  }

  /** The node with this id. A column that only passes through stars is made up on the spot. */
  public Node node(String id) {
    Optional<Node> stored = graph.node(id);
    if (stored.isPresent()) {
      return stored.get();
    }
    Address address = Address.of(id);
    Node relation = graph.node(address.node()).orElseThrow();
    String name = relation.name() + "." + address.column();
    return new Node(id, NodeType.COLUMN, name, relation.location());
  }

  private record Split(String relation, String column) {}

  /** Each way to read a name as a relation and a column, longest relation first. */
  private static List<Split> splits(String name) {
    List<Split> splits = new ArrayList<>();
    for (int at = name.length() - 2; at > 0; at--) {
      if (name.charAt(at) == '.' || name.charAt(at) == '#') {
        splits.add(new Split(name.substring(0, at), name.substring(at + 1)));
      }
    }
    return splits;
  }

  private List<Node> relations(String name) {
    return whole(name).stream()
        .filter(node -> node.type().isRelation() || node.type() == NodeType.SEMANTIC_MODEL)
        .toList();
  }

  private List<Node> columns(Split split, boolean onlyListed) {
    List<Node> known = new ArrayList<>();
    List<Node> possible = new ArrayList<>();
    for (Node relation : relations(split.relation())) {
      Optional<Node> column =
          graph
              .node(new Address(relation.id(), split.column()).id())
              .or(
                  () ->
                      graph.columns(relation.id()).stream()
                          .filter(c -> Address.of(c.id()).column().equalsIgnoreCase(split.column()))
                          .findFirst());
      if (column.isPresent()) {
        known.add(column.get());
      } else if (!onlyListed && relation.type().isRelation() && open.test(relation.id())) {
        possible.add(node(new Address(relation.id(), Words.fold(split.column())).id()));
      }
    }
    return known.isEmpty() ? possible : known;
  }

  /** Nodes other than columns. A node's own name counts for more than an alias of another. */
  private List<Node> whole(String name) {
    Map<String, Node> nodes = new LinkedHashMap<>();
    graph.wholeNamed(name).forEach(node -> nodes.put(node.id(), node));
    graph.aliased(name).forEach(node -> nodes.putIfAbsent(node.id(), node));
    ToIntFunction<Node> distance =
        node -> 2 * remoteness(node) + (node.name().equalsIgnoreCase(name) ? 0 : 1);
    int nearest = nodes.values().stream().mapToInt(distance).min().orElse(0);
    return nodes.values().stream().filter(node -> distance.applyAsInt(node) == nearest).toList();
  }

  /** A model is meant before its source, and before a macro, group or test named after it. */
  public static int remoteness(Node node) {
    int kind =
        switch (node.type()) {
          case MODEL, SEED, SNAPSHOT -> 0;
          case METRIC -> node.isField() ? 5 : 1;
          case SEMANTIC_MODEL -> 4;
          case DASHBOARD -> 1;
          case SOURCE,
              TABLE,
              VIEW,
              QUERY,
              EXPOSURE,
              DERIVED_TABLE,
              ML_MODEL,
              FEATURE_TABLE,
              CONCEPT ->
              node.isUndefined() ? 3 : 2;
          case DATASET, CHART, DAG, SYSTEM -> 3;
          case PROJECT, COLUMN, MACRO, GROUP, EXPLORE, JOB, STREAM -> 4;
          case FIELD, JOIN -> 5;
          case MODULE,
              CLASS,
              STRUCT,
              ENUM,
              TRAIT,
              INTERFACE,
              ALIAS,
              IMPL,
              FUNCTION,
              METHOD,
              PROPERTY,
              VARIANT,
              VARIABLE,
              LINE ->
              6;
          case TEST, LIBRARY, FOLDER, DOCUMENT, SECTION, TERM, DOMAIN -> 6;
        };
    return kind + (node.isInstalled() ? 1 : 0);
  }
}
