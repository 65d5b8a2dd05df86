package grainline.workspace.impact;

import grainline.core.Address;
import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Location;
import grainline.core.Phrases;
import grainline.core.Strength;
import grainline.diff.Prominence;
import grainline.graph.Edge;
import grainline.graph.EdgeKind;
import grainline.graph.Node;
import grainline.graph.NodeType;
import grainline.graph.Property;
import grainline.graph.query.DownstreamImpact;
import grainline.graph.query.Names;
import grainline.sources.bi.lookml.LookmlSource;
import grainline.workspace.index.Index;
import grainline.workspace.lookup.DiagnosticView;
import grainline.workspace.lookup.Item;
import grainline.workspace.lookup.Lookup;
import grainline.workspace.lookup.Stamp;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Gathers the steps of a {@link DownstreamImpact}, which are by column, into one entry for each
 * node.
 */
public final class Reach {
  private final Index index;
  private final Names names;
  private final Node subject;
  private final IdentityHashMap<Node, List<DownstreamImpact.Step>> certain =
      new IdentityHashMap<>();
  private final IdentityHashMap<Node, DownstreamImpact.Step> doubtful = new IdentityHashMap<>();
  private final Set<Impact.Naming> namedBy = new LinkedHashSet<>();
  private final Set<Edge> testing = new LinkedHashSet<>();

  /** A test, and the name of a table or a column that it checks. */
  public record Test(String id, String name, String of, String file, int line) {}

  public Reach(Index index, Node subject) {
    this.index = index;
    this.names = index.names();
    this.subject = subject;
    String home = Address.of(subject.id()).node();
    List<DownstreamImpact.Step> steps = DownstreamImpact.from(index.graph(), subject.id());
    Set<String> reached = new HashSet<>();
    steps.forEach(step -> reached.add(Address.of(step.edge().to()).node()));
    index.graph().remember(reached);
    for (DownstreamImpact.Step step : steps) {
      // The graph gives the same object for the same id.
      Node node = names.node(Address.of(step.edge().to()).node());
      Location at = step.edge().evidence().location();
      if (node.type() == NodeType.TEST
          && step.doubt() == null
          && Address.of(step.edge().from()).isColumn()
          && step.path().stream().allMatch(this::keepsName)) {
        namedBy.add(new Impact.Naming("test " + node.name(), at.file(), at.line()));
      }
      if (node.type() == NodeType.TEST && step.doubt() == null) {
        testing.add(step.edge());
      }
      if (node.id().equals(home) || node.type() == NodeType.MACRO || node.type() == NodeType.TEST) {
        continue;
      }
      if (step.doubt() == null) {
        certain.computeIfAbsent(node, key -> new ArrayList<>()).add(step);
      } else {
        doubtful.putIfAbsent(node, step);
      }
    }
    Address column = Address.of(subject.id());
    if (column.isColumn()) {
      Stream.concat(
              Stream.of(home),
              steps.stream()
                  .filter(
                      step ->
                          step.doubt() == null && step.path().stream().allMatch(this::keepsName))
                  .map(step -> Address.of(step.edge().to()).node()))
          .distinct()
          .forEach(table -> settings(names.node(table), column.column()));
    }
  }

  /** The tests of the subject and of all that it reaches, each once. */
  public List<Test> tests() {
    Set<Edge> edges = new LinkedHashSet<>(testing);
    wholeTables()
        .sorted(nearest())
        .flatMap(
            node ->
                Stream.concat(
                    index.graph().edgesFrom(node.id()).stream(),
                    index.graph().edgesFromColumns(node.id()).stream()))
        .filter(edge -> edge.kind() == EdgeKind.TESTS)
        .forEach(edges::add);
    Set<String> seen = new HashSet<>();
    List<Test> found = new ArrayList<>();
    for (Edge edge : edges) {
      Node test = names.node(Address.of(edge.to()).node());
      if (seen.add(test.id())) {
        Location at = test.location();
        found.add(
            new Test(test.id(), test.name(), names.node(edge.from()).name(), at.file(), at.line()));
      }
    }
    return found;
  }

  /**
   * Those of which any test may fail. A walk to a whole table passes by the tests of its columns.
   */
  private Stream<Node> wholeTables() {
    return subject.type().isRelation()
        ? Stream.concat(Stream.of(subject), certain.keySet().stream())
        : certain.keySet().stream()
            .filter(
                node ->
                    steps(node).stream()
                        .anyMatch(step -> effect(node, step) == Impact.Effect.ROWS));
  }

  private Comparator<Node> nearest() {
    return Comparator.comparingInt(this::hops).thenComparing(Node::name).thenComparing(Node::id);
  }

  /** The ways in which any impact in this workspace may miss a reader. */
  public static List<String> blindSpots(Index index) {
    List<String> notes = new ArrayList<>();
    long lost = index.graph().problemCount(Code.UNRESOLVED_REFERENCE);
    if (lost > 0) {
      notes.add(
          Phrases.count(lost, "reference")
              + " did not resolve, which may hide more; `status "
              + Code.UNRESOLVED_REFERENCE
              + "` lists them.");
    }
    notes.addAll(Lookup.blindSpots(index));
    return notes;
  }

  /** Whether a step leaves the subject's column under its own name. */
  private boolean keepsName(Edge edge) {
    return edge.kind() == EdgeKind.TESTS
        || (edge.kind() == EdgeKind.COPY
            && Address.of(edge.to()).column().equals(Address.of(subject.id()).column()));
  }

  private void settings(Node table, String column) {
    index.outline(table.id()).stream()
        .flatMap(outline -> outline.namedColumns().stream())
        .filter(named -> named.column().equals(column))
        .forEach(
            named ->
                namedBy.add(
                    new Impact.Naming(
                        named.setting() + " of " + table.name(),
                        table.location().file(),
                        table.location().line())));
  }

  public Impact answer(int limit) {
    List<Node> reached = new ArrayList<>(certain.keySet());
    Comparator<Node> nearest = nearest();
    reached.sort(Comparator.comparing((Node n) -> Prominence.of(n)).thenComparing(nearest));
    Map<NodeType, Integer> totals = new TreeMap<>();
    reached.forEach(node -> totals.merge(node.type(), 1, Integer::sum));
    List<Impact.Unknown> unknown = unknown();
    List<String> notes = new ArrayList<>(Lookup.caveats(index, subject));
    notes.addAll(partlyKnown());
    notes.addAll(unseen(reached));
    notes.addAll(blindSpots(index));
    return new Impact(
        Item.of(subject),
        Phrases.first(reached, limit).stream().sorted(nearest).map(this::affected).toList(),
        reached.size(),
        totals,
        Phrases.first(unknown, limit),
        unknown.size(),
        SignOff.of(reached, limit),
        subject.type().isRelation()
            ? index.graph().testCount(wholeTables().map(Node::id).toList())
            : tests().size(),
        Phrases.first(List.copyOf(namedBy), limit),
        notes,
        null,
        List.of(),
        false,
        Stamp.of(index));
  }

  private List<DownstreamImpact.Step> steps(Node node) {
    return certain.getOrDefault(node, List.of());
  }

  private int hops(Node node) {
    return steps(node).stream().mapToInt(DownstreamImpact.Step::hops).min().orElse(0);
  }

  private static Impact.Effect effect(Node node, DownstreamImpact.Step step) {
    if (node.isField() && step.edge().kind() != EdgeKind.OVER) {
      return Impact.Effect.VALUES;
    }
    if (step.edge().kind() == EdgeKind.MENTIONS) {
      return Impact.Effect.NAMES;
    }
    if (!node.type().isRelation()) {
      return Prominence.of(node) == Prominence.FIELD ? Impact.Effect.ROWS : Impact.Effect.SHOWS;
    }

    return Address.of(step.edge().to()).isColumn() ? Impact.Effect.VALUES : Impact.Effect.ROWS;
  }

  private Impact.Affected affected(Node node) {
    List<DownstreamImpact.Step> steps = steps(node);
    DownstreamImpact.Step first =
        Collections.min(steps, Comparator.comparingInt(DownstreamImpact.Step::hops));
    List<Impact.Hop> path = new ArrayList<>();
    Strength strength = Strength.PROVED;
    for (Edge edge : first.path()) {
      Location at = edge.evidence().location();
      path.add(
          new Impact.Hop(
              edge.to(), names.node(edge.to()).name(), edge.kind(), at.file(), at.line()));
      strength = strength.weakest(edge.evidence().strength());
    }
    return new Impact.Affected(
        node.id(),
        node.name(),
        node.type(),
        first.hops(),
        Collections.min(steps.stream().map(step -> effect(node, step)).toList()),
        steps.stream()
            .map(step -> Address.of(step.edge().to()).column())
            .filter(column -> !column.isEmpty())
            .toList(),
        path.getLast().file(),
        path.getLast().line(),
        path,
        strength,
        node.owners(),
        Phrases.orNull(node.get(Property.FIELD_OF)));
  }

  /** Those that are not understood themselves come first, then exposures, then the nearest. */
  private List<Impact.Unknown> unknown() {
    Map<String, DiagnosticView> reasons = new HashMap<>();
    List<Impact.Unknown> unknown = new ArrayList<>();
    doubtful.forEach(
        (node, step) -> {
          if (steps(node).stream().allMatch(known -> effect(node, known) == Impact.Effect.NAMES)) {
            DiagnosticView reason =
                reasons.computeIfAbsent(
                    Objects.requireNonNull(step.doubt()),
                    id -> DiagnosticView.reason(names.node(id), index.graph()));
            unknown.add(
                new Impact.Unknown(node.id(), node.name(), node.type(), step.hops(), reason));
          }
        });
    unknown.sort(
        Comparator.comparing((Impact.Unknown entry) -> !entry.id().equals(entry.reason().id()))
            .thenComparing(entry -> entry.type().isRelation())
            .thenComparingInt(Impact.Unknown::hops)
            .thenComparing(Impact.Unknown::id));
    return unknown;
  }

  /** What may use the subject and has not been read or placed, and what was read some time ago. */
  private List<String> unseen(List<Node> reached) {
    List<String> notes = new ArrayList<>();
    if (Stream.concat(Stream.of(subject), reached.stream())
        .anyMatch(node -> node.location().file().endsWith(".lkml"))) {
      for (Diagnostic problem : index.graph().problems(LookmlSource.LOOKER)) {
        if (problem.code() == Code.UNKNOWN_DASHBOARDS) {
          notes.add(
              "Dashboards and Looks made in Looker's UI are unknown; `grainline pull looker URL` reads them.");
        } else if (problem.code() == Code.PARTIAL_DASHBOARDS) {
          notes.add("Looker: " + problem.message() + ". " + problem.help());
        }
      }
    }
    Map<String, String> ages = new TreeMap<>();
    reached.stream()
        .filter(node -> !node.get(Property.AS_OF).isEmpty())
        .forEach(node -> ages.put(node.location().file(), node.get(Property.AS_OF)));
    ages.forEach((file, time) -> notes.add("What " + file + " says is as of " + time + "."));
    return notes;
  }

  /** Affected nodes in which more may be affected than is listed. */
  private List<String> partlyKnown() {
    List<String> ids = certain.keySet().stream().map(Node::id).toList();
    List<String> partial =
        index.graph().troubled(ids, Code.CONTRADICTED_GRAIN).stream()
            .map(id -> names.node(id).name())
            .sorted()
            .toList();
    return partial.isEmpty()
        ? List.of()
        : List.of(
            "Affected, and not wholly understood (see `status`): " + Phrases.some(partial, 5));
  }
}
