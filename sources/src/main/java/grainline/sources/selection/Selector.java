package grainline.sources.selection;

import grainline.graph.Node;
import grainline.graph.NodeType;
import grainline.io.yaml.Yaml;
import grainline.sources.DbtGraph;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Evaluates dbt's selection syntax: names, methods such as {@code tag:}, {@code +}, {@code @} and
 * {@code *}.
 */
public final class Selector {
  private static final Pattern TERM =
      Pattern.compile("(?:(@)|(\\d*)(\\+))?([^+]+)(?:(\\+)(\\d*))?");

  private static final Pattern METHOD = Pattern.compile("(?s)([\\w.]+):(.*)");

  private final List<DbtGraph> graphs;
  private final List<Node> nodes;
  private final Set<String> members = new HashSet<>();
  private final Function<String, Stream<String>> parents;
  private final Function<String, Stream<String>> children;
  private final List<String> unmatched = new ArrayList<>();

  /** Selects as dbt itself does. */
  public Selector(List<DbtGraph> graphs) {
    this(graphs, List.of(), id -> Stream.of(), id -> Stream.of());
  }

  /**
   * Also selects among a workspace's nodes: any by its id or its path in the workspace, and sources
   * and those outside dbt by name. The graph operators then follow the workspace's edges too.
   */
  public Selector(
      List<DbtGraph> graphs,
      List<Node> nodes,
      Function<String, Stream<String>> parents,
      Function<String, Stream<String>> children) {
    this.graphs = graphs;
    this.nodes = nodes;
    Map<String, List<String>> up = new HashMap<>();
    Map<String, List<String>> down = new HashMap<>();
    for (DbtGraph graph : graphs) {
      for (DbtGraph.Member member : graph.members()) {
        members.add(member.id());
        up.put(member.id(), member.parents());
        member
            .parents()
            .forEach(
                parent -> down.computeIfAbsent(parent, id -> new ArrayList<>()).add(member.id()));
      }
    }
    this.parents = id -> Stream.concat(up.getOrDefault(id, List.of()).stream(), parents.apply(id));
    this.children =
        id -> Stream.concat(down.getOrDefault(id, List.of()).stream(), children.apply(id));
  }

  /** The terms so far that selected nothing. */
  public List<String> unmatched() {
    return unmatched;
  }

  /**
   * The ids selected. Spaces join selections and commas intersect them. Throws {@link
   * IllegalArgumentException} for what is no selection, or depends on more than the project.
   */
  public Set<String> select(String text) {
    Set<String> ids = new HashSet<>();
    for (String part : text.strip().split("\\s+", -1)) {
      List<Set<String>> terms = Arrays.stream(part.split(",", -1)).map(this::term).toList();
      terms.getFirst().stream()
          .filter(id -> terms.stream().allMatch(term -> term.contains(id)))
          .forEach(ids::add);
    }
    return ids;
  }

  /** The ids that the {@code definition} of a selector in selectors.yml selects. */
  public Set<String> select(Yaml definition, Yaml selectors) {
    if (definition.isScalar()) {
      return select(definition.text());
    }
    if (definition.has("union") || definition.has("intersection")) {
      List<Yaml> parts = definition.get("union").or(definition.get("intersection")).items();
      List<Set<String>> sets =
          parts.stream()
              .filter(part -> !isExclusion(part))
              .map(part -> select(part, selectors))
              .toList();
      Set<String> ids = new HashSet<>();
      sets.forEach(ids::addAll);
      if (definition.has("intersection")) {
        sets.forEach(ids::retainAll);
      }
      parts.stream().filter(Selector::isExclusion).forEach(part -> exclude(ids, part, selectors));
      return ids;
    }
    String method =
        definition
            .get("method")
            .textOr(definition.entries().keySet().stream().findFirst().orElse(""));
    String value = definition.get("value").or(definition.get(method)).text();
    Set<String> ids =
        method.equals("selector")
            ? named(value, selectors)
            : select(
                (definition.get("childrens_parents").flagOr(false)
                        ? "@"
                        : definition.get("parents").flagOr(false)
                            ? definition.get("parents_depth").text() + "+"
                            : "")
                    + method
                    + ":"
                    + value
                    + (definition.get("children").flagOr(false)
                        ? "+" + definition.get("children_depth").text()
                        : ""));
    exclude(ids, definition, selectors);
    return ids;
  }

  /** The ids that a selector of selectors.yml selects. It may use those listed before it. */
  public Set<String> named(String name, Yaml selectors) {
    List<Yaml> all = selectors.items();
    for (int i = 0; i < all.size(); i++) {
      if (all.get(i).get("name").text().equals(name)) {
        return select(
            all.get(i).get("definition"),
            new Yaml(Yaml.Kind.LIST, "", 1, all.subList(0, i), Map.of()));
      }
    }
    throw new IllegalArgumentException("There is no selector '" + name + "' in selectors.yml.");
  }

  /** What a call of dbt with no selection selects: the default selector, or else all. */
  public Set<String> byDefault(Yaml selectors) {
    return selectors.items().stream()
        .filter(selector -> selector.get("default").flagOr(false))
        .findFirst()
        .map(selector -> named(selector.get("name").text(), selectors))
        .orElseGet(() -> select("*"));
  }

  private static boolean isExclusion(Yaml part) {
    return part.entries().keySet().equals(Set.of("exclude"));
  }

  private void exclude(Set<String> ids, Yaml holder, Yaml selectors) {
    holder.get("exclude").items().forEach(each -> ids.removeAll(select(each, selectors)));
  }

  private Set<String> term(String term) {
    Matcher parts = TERM.matcher(term);
    if (!parts.matches()) {
      throw new IllegalArgumentException(
          "'"
              + term
              + "' is not a selection. Write a name, path:FOLDER or tag:TAG, with + before it for parents or after it for children.");
    }
    Set<String> start = matches(parts.group(4));
    if (start.isEmpty()) {
      unmatched.add(parts.group(4));
    }
    if (parts.group(1) != null) {
      return spread(spread(start, "", children), "", parents);
    }
    Set<String> all = new HashSet<>(start);
    if (parts.group(3) != null) {
      all.addAll(spread(start, parts.group(2), parents));
    }
    if (parts.group(5) != null) {
      all.addAll(spread(start, parts.group(6), children));
    }
    return all;
  }

  private static Set<String> spread(
      Set<String> start, String steps, Function<String, Stream<String>> next) {
    Set<String> seen = new HashSet<>(start);
    List<String> frontier = List.copyOf(start);
    for (int left =
            steps.isEmpty() || steps.length() > 6 ? Integer.MAX_VALUE : Integer.parseInt(steps);
        left > 0 && !frontier.isEmpty();
        left--) {
      frontier = frontier.stream().flatMap(next).filter(seen::add).toList();
    }
    return seen;
  }

  private Set<String> matches(String criterion) {
    if (criterion.matches("(model|seed|snapshot|table|view|query):.*")) {
      return nodes.stream().map(Node::id).filter(criterion::equals).collect(Collectors.toSet());
    }
    Matcher written = METHOD.matcher(criterion);
    String method = written.matches() ? written.group(1) : DbtMethods.implied(criterion);
    String value = written.matches() ? written.group(2) : criterion;
    Set<String> ids = new HashSet<>();
    // Asked even with no project, so that a method which does not exist is an error.
    for (DbtGraph graph : graphs.isEmpty() ? List.of(new DbtGraph("", "", List.of())) : graphs) {
      graph.members().stream()
          .filter(DbtMethods.test(graph, method, value))
          .forEach(member -> ids.add(member.id()));
    }
    nodes.stream()
        .filter(
            node ->
                method.equals("path")
                    || !members.contains(node.id())
                    || (method.equals("fqn") && node.type() == NodeType.SOURCE))
        .filter(NodeMethods.test(method, value))
        .forEach(node -> ids.add(node.id()));
    return ids;
  }
}
