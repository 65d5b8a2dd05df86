package grainline.graph.query;

import grainline.core.Address;
import grainline.graph.Edge;
import grainline.graph.EdgeKind;
import grainline.graph.Walk;
import grainline.graph.store.Graph;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How far a change reaches. A change of values spreads by column. Once it decides a relation's
 * rows, it spreads to every reader. What lies beyond a part that is not understood is reached too,
 * but is kept apart from what is certain.
 */
public final class DownstreamImpact {

  private final Flow flow;
  private final FieldVisits visits = new FieldVisits();
  private final Map<String, Step> reached = new LinkedHashMap<>();
  private final Map<String, Step> mentions = new LinkedHashMap<>();

  /** The arrival at one id by the shortest way. A step is equal only to itself. */
  public static final class Step {
    private final Edge edge;
    private final @Nullable Step previous;
    private final int hops;
    private final @Nullable String doubt;
    private final boolean sameColumn;

    private final List<List<String>> fields;

    private Step(Edge edge, @Nullable Step previous) {
      this.fields =
          FieldVisits.across(edge, previous == null ? FieldVisits.WHOLE : previous.fields, false);
      this.edge = edge;
      this.previous = previous;
      this.hops = previous == null ? 1 : previous.hops + 1;
      String inherited = previous == null ? null : previous.doubt;
      this.doubt =
          inherited == null && edge.kind() == EdgeKind.UNKNOWN
              ? Address.of(edge.to()).node()
              : inherited;
      this.sameColumn =
          (previous == null || previous.sameColumn)
              && edge.kind() == EdgeKind.COPY
              && Address.of(edge.from()).column().equals(Address.of(edge.to()).column());
    }

    public Edge edge() {
      return edge;
    }

    public int hops() {
      return hops;
    }

    /** The first node on the way that is not understood, or null if the way is certain. */
    public @Nullable String doubt() {
      return doubt;
    }

    /** The edges from the start to here. */
    public List<Edge> path() {
      List<Edge> path = new ArrayList<>();
      for (Step step = this; step != null; step = step.previous) {
        path.add(step.edge);
      }
      return path.reversed();
    }
  }

  private DownstreamImpact(Graph graph) {

    this.flow = new Flow(graph);
  }

  /** One step for each node and column that a change at {@code start} reaches, certain first. */
  public static List<Step> from(Graph graph, String start) {
    return new DownstreamImpact(graph).walk(start);
  }

  private List<Step> walk(String start) {
    Walk.inOrder(
        leave(start, null),
        Comparator.<Step, Boolean>comparing(step -> step.doubt != null)
            .thenComparingInt(Step::hops),
        (step, onward) -> {
          String id = step.edge.to();
          if (step.edge.kind() == EdgeKind.MENTIONS) {
            mentions.putIfAbsent(id, step);
          } else if (!id.equals(start) && !visits.arrive(id, step.fields).isEmpty()) {
            reached.putIfAbsent(id, step);
            leave(id, step).forEach(onward);
          }
        });
    List<Step> steps = new ArrayList<>(reached.values());
    steps.addAll(mentions.values());
    return steps;
  }

  private List<Step> leave(String id, @Nullable Step arrival) {
    List<Step> steps = new ArrayList<>();
    Address address = Address.of(id);
    if (arrival != null
        && arrival.doubt != null
        && address.isColumn()
        && reached.containsKey(address.node())) {
      // The relation's rows have reached every reader already.
      return steps;
    }
    for (Edge edge : flow.downstream(id)) {
      // A late job holds up those after it, but a change to what it reads does not.
      if (edge.kind() == EdgeKind.PRECEDES
          && arrival != null
          && arrival.edge.kind() != EdgeKind.PRECEDES) {
        continue;
      }
      // Merely naming a column matters only where dropping or renaming the start would show.
      if (edge.kind() != EdgeKind.MENTIONS || arrival == null || arrival.sameColumn) {
        steps.add(new Step(edge, arrival));
      }
    }
    if (address.isColumn()) {
      flow.readersWithoutColumns(id).forEach(edge -> steps.add(new Step(edge, arrival)));
    }
    steps.removeIf(step -> step.fields.isEmpty());
    return steps;
  }
}
