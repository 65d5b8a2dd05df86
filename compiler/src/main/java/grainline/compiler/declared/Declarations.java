package grainline.compiler.declared;

import grainline.compiler.config.Configuration;
import grainline.core.Address;
import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Location;
import grainline.core.Owner;
import grainline.core.Strength;
import grainline.graph.EdgeKind;
import grainline.graph.Node;
import grainline.graph.NodeType;
import grainline.graph.Property;
import grainline.io.yaml.Yaml;
import grainline.sources.LinkContext;
import grainline.sources.bi.Draft;
import grainline.sources.identity.Owners;
import grainline.sources.selection.Selector;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Adds what the sections of grainline.yml declare. */
final class Declarations {
  private static final Pattern SELECTION =
      Pattern.compile(
          "[^:]*[?\\[][^:]*|[^:]*\\.(sql|py|csv)|(fqn|file|version|access|resource_type|config\\.[\\w.]+):.*");

  private final LinkContext linking;
  private final NodeNames names;

  Declarations(LinkContext linking) {
    this.linking = linking;
    this.names = new NodeNames(linking);
  }

  void link() {
    List<Yaml> systems =
        entries("systems", "name", "description", "owner", "owners", "feeds", "reads");
    List<Yaml> concepts =
        entries("concepts", "name", "description", "owner", "owners", "synonyms", "about");
    systems.forEach(entry -> declare(NodeType.SYSTEM, entry));
    concepts.forEach(entry -> declare(NodeType.CONCEPT, entry));
    for (Yaml system : systems) {
      each(system.get("feeds"), (id, at) -> edge(id(NodeType.SYSTEM, system), id, at));
      each(system.get("reads"), (id, at) -> edge(id, id(NodeType.SYSTEM, system), at));
    }
    concepts.forEach(
        concept ->
            each(concept.get("about"), (id, at) -> edge(id, id(NodeType.CONCEPT, concept), at)));
    for (Yaml edge : entries("edges", "from", "to", "description")) {
      each(edge.get("from"), (from, at) -> each(edge.get("to"), (to, end) -> edge(from, to, at)));
    }
    entries("owners", "name", "email", "slack", "contact", "owns").forEach(this::own);
  }

  /** A section's entries, written as a list or as a mapping from their names. */
  private List<Yaml> entries(String section, String... keys) {
    Yaml written = linking.setting(section);
    List<Yaml> all = new ArrayList<>(written.items());
    if (written.isScalar() || written.has(keys[0])) {
      all.add(written);
    } else {
      written
          .entries()
          .forEach(
              (name, entry) -> {
                Map<String, Yaml> named =
                    new LinkedHashMap<>(
                        entry.isMap() || entry.isNull()
                            ? entry.entries()
                            : Map.of(keys[keys.length - 1], entry));
                named.put(keys[0], Yaml.of(name, entry.line()));
                all.add(new Yaml(Yaml.Kind.MAP, "", entry.line(), List.of(), named));
              });
    }
    List<Yaml> good = new ArrayList<>();
    for (Yaml entry : all) {
      if (!entry.get(keys[0]).texts().isEmpty()
          && List.of(keys).containsAll(entry.entries().keySet())
          && (!section.equals("edges") || entry.has("to"))) {
        good.add(entry);
      } else {
        linking.add(
            Diagnostic.problem(
                "",
                Code.BAD_CONFIGURATION,
                DeclaredSource.at(entry),
                "this entry of " + section + " is not understood",
                "Its keys are " + String.join(", ", keys) + "."));
      }
    }
    return good;
  }

  private static String id(NodeType type, Yaml entry) {
    return Draft.id(
        type, entry.get("name").text().toLowerCase(Locale.ROOT).replaceAll("[\\s.]+", "_"));
  }

  private void declare(NodeType type, Yaml entry) {
    Node node =
        new Draft(id(type, entry), type, entry.get("name").text(), DeclaredSource.at(entry))
            .described(entry.get("description").text())
            .with(Property.ALIASES, entry.get("synonyms").texts())
            .node();
    if (linking.add(node)) {
      names.add(node);
    } else if (!node.description().isEmpty()) {
      linking.describe(node.id(), List.of(new Node.Attribute("declared as", node.description())));
    }
    Owners.of(entry, Configuration.FILE).forEach(owner -> linking.own(node.id(), owner));
  }

  /** Does something for each node that a name, a pattern or a list of those means. */
  private void each(Yaml written, BiConsumer<String, Location> action) {
    for (Yaml item : written.isList() || written.isNull() ? written.items() : List.of(written)) {
      Location at = DeclaredSource.at(item);
      String name = item.text().strip();
      if (name.matches(".*[*/+].*|(tag|path|group|package):.*") && !name.contains("://")) {
        select(name, at).forEach(id -> action.accept(id, at));
      } else {
        names.resolve(name, at).ifPresent(id -> action.accept(id, at));
      }
    }
  }

  private Set<String> selected(String pattern) {
    List<Node> nodes =
        linking.nodes().stream()
            .filter(
                node ->
                    !List.of(NodeType.TEST, NodeType.MACRO, NodeType.PROJECT).contains(node.type()))
            .toList();
    // A bare folder may lie at any depth, which in dbt it may not.
    String selection = pattern.matches("[^\\s:,+@]*/[^\\s:,+]*") ? "path:**/" + pattern : pattern;
    Set<String> ids =
        new Selector(linking.dbtGraphs(), nodes, id -> ends(id, true), id -> ends(id, false))
            .select(selection);
    ids.retainAll(nodes.stream().map(Node::id).collect(Collectors.toSet()));
    return ids;
  }

  private List<String> select(String pattern, Location at) {
    try {
      Set<String> ids = selected(pattern);
      if (ids.isEmpty()) {
        linking.add(
            Diagnostic.problem(
                "",
                Code.UNRESOLVED_REFERENCE,
                at,
                pattern + " matches nothing",
                "Write a folder, a name with * in it, or tag:TAG."));
      }
      return ids.stream().sorted().toList();
    } catch (IllegalArgumentException e) {
      linking.add(
          Diagnostic.problem(
              "",
              Code.BAD_CONFIGURATION,
              at,
              pattern + " is not understood",
              String.valueOf(e.getMessage())));
      return List.of();
    }
  }

  private Stream<String> ends(String id, boolean up) {
    return linking.edges().stream()
        .filter(edge -> edge.kind() == EdgeKind.READS && (up ? edge.to() : edge.from()).equals(id))
        .map(edge -> up ? edge.from() : edge.to());
  }

  private void edge(String from, String to, Location at) {
    Address start = Address.of(from);
    boolean table = linking.definition(Address.of(to).node()).isPresent();
    if (start.isColumn()) {
      linking.link(
          from,
          to,
          table && !Address.of(to).isColumn() ? EdgeKind.FILTER : EdgeKind.TRANSFORM,
          at,
          Strength.DECLARED);
      linking.link(start.node(), Address.of(to).node(), EdgeKind.OVER, at, Strength.DECLARED);
    } else if (table && linking.definition(from).isPresent()) {
      // Nothing says which columns are used, so any may be.
      linking.link(
          new Address(from, Address.ANY_COLUMN).id(),
          to,
          EdgeKind.TRANSFORM,
          at,
          Strength.DECLARED);
      linking.link(from, Address.of(to).node(), EdgeKind.OVER, at, Strength.DECLARED);
    } else {
      linking.link(from, to, table ? EdgeKind.LOADS : EdgeKind.READS, at, Strength.DECLARED);
    }
  }

  private void own(Yaml entry) {
    List<Owner> owners =
        Owners.of(
            new Yaml(Yaml.Kind.MAP, "", entry.line(), List.of(), Map.of("owner", entry)),
            Configuration.FILE);
    Yaml owns = entry.get("owns");
    Consumer<String> own = id -> owners.forEach(owner -> linking.own(Address.of(id).node(), owner));
    for (Yaml item : owns.isList() || owns.isNull() ? owns.items() : List.of(owns)) {
      String name = item.text().strip();
      // A dotted name is a folder if dbt finds anything in it, and else a table or a column.
      if (SELECTION.matcher(name).matches()
          || (name.matches("\\w+(\\.\\w+)+") && !selected(name).isEmpty())) {
        select(name, DeclaredSource.at(item)).forEach(own);
      } else {
        each(item, (id, at) -> versions(id, name).forEach(own));
      }
    }
  }

  /** A model's own name means all of its versions. */
  private Stream<String> versions(String id, String name) {
    String model = id.replaceFirst("(?<=\\." + Pattern.quote(name) + "\\.v)[^.]+$", "");
    return model.equals(id)
        ? Stream.of(id)
        : linking.nodes().stream().map(Node::id).filter(each -> each.startsWith(model));
  }
}
