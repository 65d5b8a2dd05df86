package grainline.sources.selection;

import grainline.graph.Node;
import grainline.graph.NodeType;
import grainline.graph.Property;
import grainline.io.yaml.Yaml;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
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

  private final List<Node> nodes;
  private final Function<String, Stream<String>> parents;
  private final Function<String, Stream<String>> children;
  private final List<String> unmatched = new ArrayList<>();

  public Selector(
      List<Node> nodes,
      Function<String, Stream<String>> parents,
      Function<String, Stream<String>> children) {
    this.nodes = nodes;
    this.parents = parents;
    this.children = children;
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
    Set<String> start =
        nodes.stream().filter(test(parts.group(4))).map(Node::id).collect(Collectors.toSet());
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

  private static Predicate<Node> test(String selector) {
    int colon = selector.indexOf(':');
    String value = selector.substring(colon + 1).replaceAll("^\\./|/+$", "");
    String glob = Pattern.quote(value).replace("*", "\\E.*\\Q");
    Pattern name = Pattern.compile("(?i)" + glob);
    Pattern path = Pattern.compile("(.*/)?" + glob + "(/.*)?");
    Pattern dotted = Pattern.compile("(?i)(.*\\.)?" + glob + "(\\..*)?");
    if (selector.matches("(model|seed|snapshot|table|view|query):.*")) {
      return node -> node.id().equals(selector);
    }
    String method = colon < 0 ? "" : selector.substring(0, colon).replaceFirst("^config\\.", "");
    return switch (method) {
      case "", "fqn" ->
          node ->
              name.matcher(node.name()).matches()
                  || path.matcher(node.location().file()).matches()
                  || (node.type() != NodeType.SOURCE
                      && Stream.of(node.location().file().replace('/', '.'), qualified(node))
                          .anyMatch(each -> dotted.matcher(each).matches()));
      case "path", "file" -> node -> path.matcher(node.location().file()).matches();
      case "tag", "tags" ->
          node ->
              node.get(Property.TAGS).stream()
                  .anyMatch(tag -> !tag.isEmpty() && name.matcher(tag).matches());
      case "source" ->
          node ->
              node.type() == NodeType.SOURCE
                  && dotted.matcher(node.id().replace(':', '.')).matches();
      case "package" ->
          node ->
              name.matcher(node.id().replaceAll("^\\w+:|\\..*", "")).matches()
                  || (value.equals("this") && !node.isInstalled());
      case "resource_type" -> node -> node.type().label().equals(value);
      case "materialized" -> node -> name.matcher(node.get(Property.MATERIALIZED)).matches();
      case "group" -> node -> name.matcher(node.get(Property.GROUP)).matches();
      case "access" -> node -> name.matcher(node.get(Property.ACCESS)).matches();
      case "incremental_strategy" ->
          node -> name.matcher(node.get(Property.INCREMENTAL_STRATEGY)).matches();
      default -> {
        if (!method.startsWith("meta.")) {
          throw new IllegalArgumentException(
              "The selection method '" + method + "' is not supported. Use a name, path: or tag:.");
        }
        Property<String> entry = Property.meta(method.substring("meta.".length()));
        yield node -> name.matcher(node.get(entry)).matches();
      }
    };
  }

  /** The package, the folders below its models, and the name. */
  private static String qualified(Node node) {
    return node.id().replaceAll("^\\w+:|\\..*", "")
        + "."
        + node.location()
            .file()
            .replaceFirst("^(.*?/)?(models|seeds|snapshots)/", "")
            .replace('/', '.');
  }
}
