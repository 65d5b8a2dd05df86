package grainline.compiler;

import grainline.core.Address;
import grainline.core.Diagnostic;
import grainline.core.Evidence;
import grainline.core.Location;
import grainline.core.Strength;
import grainline.graph.Edge;
import grainline.graph.EdgeKind;
import grainline.graph.Node;
import grainline.graph.NodeType;
import grainline.graph.Property;
import grainline.sources.Definition;
import grainline.sources.Settings;
import grainline.sql.text.Dialect;
import grainline.sql.text.TableName;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;

/** Joins compiled definitions into a revision: who reads whom, and what nothing defines. */
final class Linker {
  private static final Comparator<Diagnostic> BY_PLACE =
      Comparator.comparing((Diagnostic problem) -> problem.location().file())
          .thenComparingInt(problem -> problem.location().line());

  final SortedMap<String, Compiled> relations;
  final List<Edge> edges = new ArrayList<>();
  final Map<String, String> mirrors = new TreeMap<>();
  private final SortedMap<String, Compiled> tests = new TreeMap<>();
  private final Inputs inputs;
  private final List<Diagnostic> found = new ArrayList<>();
  private final Set<String> loaded = new HashSet<>();

  Linker(Inputs inputs, Map<String, Compiled> compiled) {
    this.inputs = inputs;
    this.relations = new TreeMap<>(compiled);
    for (String id : inputs.tests.keySet()) {
      Compiled test = Objects.requireNonNull(relations.remove(id));
      tests.put(id, test);
      test.metadata().edges().stream()
          .filter(edge -> edge.kind() != EdgeKind.READS)
          .forEach(edges::add);
    }
    List.copyOf(relations.values()).forEach(this::link);
    linkMirrors();
    edges.addAll(inputs.edges);
  }

  void link(Compiled compiled) {
    linkReads(compiled);
    edges.addAll(compiled.metadata().edges());
    found.addAll(compiled.metadata().renderingProblems());
    found.addAll(compiled.problems());
  }

  void add(Edge edge) {
    edges.add(edge);
    if (edge.kind() == EdgeKind.LOADS) {
      loaded.add(edge.to());
    }
  }

  /** Whether some job writes it. */
  boolean isLoaded(String id) {
    return loaded.contains(id);
  }

  Revision revision(Settings settings, Links links) {
    Set<String> ids = new HashSet<>(relations.keySet());
    ids.addAll(inputs.nodes.keySet());
    Predicate<String> exists = id -> ids.contains(Address.of(id).node());
    Set<Diagnostic> problems = new LinkedHashSet<>(inputs.problems);
    problems.addAll(found);
    return new Revision(
        settings,
        relations,
        tests,
        List.copyOf(inputs.projects),
        List.copyOf(inputs.nodes.values()),
        edges.stream().filter(edge -> exists.test(edge.from()) && exists.test(edge.to())).toList(),
        mirrors,
        problems.stream().sorted(BY_PLACE).toList(),
        links);
  }

  boolean exists(String id) {
    String node = Address.of(id).node();
    return relations.containsKey(node) || inputs.nodes.containsKey(node);
  }

  private void linkReads(Compiled reader) {
    Set<String> seen = new HashSet<>(Set.of(reader.id()));
    for (Definition.Dependency dependency : reader.definition().dependencies()) {
      if (inputs.definitions.containsKey(dependency.id()) && seen.add(dependency.id())) {
        reads(dependency.id(), reader.id(), dependency.location(), Strength.PROVED);
      }
    }
    for (ModelMetadata.Read read : reader.metadata().reads()) {
      if (seen.add(read.table())) {
        Location at = read.location();
        Compiled table =
            relations.computeIfAbsent(read.table(), id -> undefined(id, read.name(), reader, at));
        // A shorter name leaves the rest to the session's defaults, which are not known.
        boolean exact = table.definition().relation().equals(read.name());
        reads(table.id(), reader.id(), at, exact ? Strength.PROVED : Strength.ASSUMED);
      }
    }
  }

  private static Compiled undefined(String id, TableName name, Compiled reader, Location at) {
    Node node =
        new Node(
            id, NodeType.TABLE, name.toString(), at, "", List.of(), Property.UNDEFINED.of(true));
    Dialect dialect = reader.definition().dialect();
    return DefinitionCompiler.listed(Definition.of(node, name, dialect, null), List.of());
  }

  /** One project's source is often another project's model. */
  private void linkMirrors() {
    Map<String, List<Definition>> built = new HashMap<>();
    for (Definition definition : inputs.definitions.values()) {
      if (definition.body() != null || definition.node().type() == NodeType.SEED) {
        built
            .computeIfAbsent(definition.relation().table(), k -> new ArrayList<>())
            .add(definition);
      }
    }
    for (Definition source : inputs.definitions.values()) {
      TableName name = source.relation();
      if (source.node().type() != NodeType.SOURCE || name.parts().size() < 2) {
        continue;
      }
      List<Definition> builders =
          built.getOrDefault(name.table(), List.of()).stream()
              .filter(
                  other -> other.relation().parts().size() > 1 && other.relation().matches(name))
              .toList();
      if (builders.size() == 1) {
        mirrors.put(source.id(), builders.getFirst().id());
        reads(builders.getFirst().id(), source.id(), source.node().location(), Strength.DECLARED);
      }
    }
  }

  private void reads(String from, String to, Location at, Strength strength) {
    edges.add(new Edge(from, to, EdgeKind.READS, new Evidence(at, strength)));
  }
}
