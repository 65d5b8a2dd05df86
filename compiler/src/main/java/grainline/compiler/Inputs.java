package grainline.compiler;

import grainline.compiler.config.CodeOwners;
import grainline.compiler.config.Configuration;
import grainline.compiler.config.TableOverrides;
import grainline.core.Diagnostic;
import grainline.core.Location;
import grainline.core.Owner;
import grainline.graph.Edge;
import grainline.graph.Node;
import grainline.io.snapshot.Overlay;
import grainline.io.snapshot.Snapshot;
import grainline.sources.Cache;
import grainline.sources.Contribution;
import grainline.sources.DbtGraph;
import grainline.sources.Definition;
import grainline.sources.ProjectConfig;
import grainline.sources.Rereading;
import grainline.sources.Settings;
import grainline.sources.Source;
import grainline.sources.warehouse.Observations;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/** What all sources found in a snapshot, with each id given out once and owners filled in. */
public final class Inputs {
  final SortedMap<String, Definition> definitions = new TreeMap<>();
  final SortedMap<String, Node> nodes = new TreeMap<>();
  final SortedMap<String, Definition> tests = new TreeMap<>();
  final List<ProjectConfig> projects = new ArrayList<>();
  final List<DbtGraph> graphs = new ArrayList<>();
  final List<Edge> edges = new ArrayList<>();
  final List<Diagnostic> problems = new ArrayList<>();

  final SemanticLinking semantics = new SemanticLinking();
  final Map<Source, Rereading> rereadings = new HashMap<>();
  final Configuration configuration;
  final TableOverrides overrides;
  private final CodeOwners codeOwners;

  Inputs(Configuration configuration, CodeOwners codeOwners) {
    this.configuration = configuration;
    this.overrides = new TableOverrides(configuration.section("tables"));
    this.codeOwners = codeOwners;
  }

  public Collection<Definition> definitions() {
    return Collections.unmodifiableCollection(definitions.values());
  }

  public List<Diagnostic> problems() {
    return Collections.unmodifiableList(problems);
  }

  /** Stops, and gives false, at the first shortcut that does not apply. */
  boolean read(
      List<Source> sources,
      Map<Source, Rereading> shortcuts,
      Snapshot snapshot,
      Settings settings,
      Cache cache) {
    Set<String> claimed = new HashSet<>();
    for (Source source : sources) {
      Snapshot rest = claimed.isEmpty() ? snapshot : new Overlay(snapshot, Map.of(), claimed);
      try {
        Rereading shortcut = shortcuts.get(source);
        Contribution found =
            shortcut == null
                ? source.read(rest, settings, cache)
                : shortcut.read(rest, cache).orElse(null);
        if (found == null) {
          return false;
        }
        if (found.rereading() != null) {
          rereadings.put(source, found.rereading());
        }
        add(found);
        found.claimedFolders().forEach(folder -> claimed.addAll(snapshot.filesUnder(folder)));
      } catch (RuntimeException | StackOverflowError e) {
        problems.add(Problems.crash("", new Location(".", 1), e));
      }
    }
    return true;
  }

  /** Lays what the warehouse says over the definitions that the sources found. */
  void observe(Observations observations, Snapshot snapshot) {
    Contribution found = observations.over(definitions(), snapshot);
    found.definitions().forEach(definition -> definitions.put(definition.id(), definition));
    problems.addAll(found.problems());
  }

  private void add(Contribution found) {
    for (Definition definition : found.definitions()) {
      if (isNew(definition.node())) {
        definitions.put(definition.id(), definition.withNode(owned(definition.node())));
      }
    }
    for (Node node : found.nodes()) {
      if (isNew(node)) {
        nodes.put(node.id(), owned(node));
      }
    }
    semantics.add(
        found.semantics(), node -> isNew(node) && nodes.put(node.id(), owned(node)) == null);
    found.tests().forEach(test -> tests.put(test.id(), test));
    projects.addAll(found.projects());
    graphs.addAll(found.graphs());
    edges.addAll(found.edges());
    problems.addAll(found.problems());
  }

  private boolean isNew(Node node) {
    Definition defined = definitions.get(node.id());
    Node first = defined == null ? nodes.get(node.id()) : defined.node();
    if (first != null) {
      problems.add(Problems.duplicate(first, node));
    }
    return first == null;
  }

  Node owned(Node node) {
    List<Owner> listed = node.isInstalled() ? List.of() : codeOwners.of(node.location().file());
    if (listed.isEmpty()) {
      return node;
    }
    List<Owner> owners = Stream.concat(node.owners().stream(), listed.stream()).toList();
    return node.ownedBy(owners);
  }
}
