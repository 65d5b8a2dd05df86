package grainline.tools.lineage;

import grainline.core.Address;
import grainline.core.Location;
import grainline.graph.Edge;
import grainline.graph.EdgeKind;
import grainline.graph.Node;
import grainline.graph.NodeType;
import grainline.graph.Walk;
import grainline.graph.query.FieldVisits;
import grainline.graph.query.Flow;
import grainline.graph.query.Names;
import grainline.graph.store.Graph;
import grainline.tools.lineage.LineageTool.Direction;
import grainline.workspace.index.Index;
import grainline.workspace.lookup.DiagnosticView;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Walks the graph breadth first from one subject. */
final class Tracer {
  private final Graph graph;
  private final Names names;
  private final Flow flow;
  private final Node subject;
  private final LineageTool.Request request;
  private final Set<String> unclear = new LinkedHashSet<>();

  /** An id to go on from, and the fields of it that the walk has come to. */
  private record Visit(String id, List<List<String>> fields) {}

  /** An edge, and whether to go on from its far end. */
  private record Lead(Edge edge, boolean onward) {}

  Tracer(Index index, Node subject, LineageTool.Request request) {
    this.graph = index.graph();
    this.names = index.names();
    this.flow = new Flow(graph);
    this.subject = subject;
    this.request = request;
    isWhole(subject.id());
  }

  Trace.Side walk(Direction direction) {
    Map<String, Integer> hops = new LinkedHashMap<>(Map.of(subject.id(), 0));
    FieldVisits expanded = new FieldVisits();
    Visit first = new Visit(subject.id(), expanded.arrive(subject.id(), FieldVisits.WHOLE));
    Set<Edge> edges = new LinkedHashSet<>();
    Walk.breadthFirst(
        List.of(first),
        (visit, onward) -> {
          String id = visit.id();
          for (Lead lead : direction == Direction.UP ? above(id) : below(id)) {
            String far = direction == Direction.UP ? lead.edge().from() : lead.edge().to();
            List<List<String>> fields =
                FieldVisits.across(lead.edge(), visit.fields(), direction == Direction.UP);
            if (fields.isEmpty()) {
              continue;
            }
            edges.add(lead.edge());
            hops.putIfAbsent(far, hops.getOrDefault(id, 0) + 1);
            if (lead.edge().kind() == EdgeKind.UNKNOWN) {
              unclear.add(Address.of(lead.edge().to()).node());
            }
            List<List<String>> fresh = lead.onward() ? expanded.arrive(far, fields) : List.of();
            if (!fresh.isEmpty()) {
              onward.accept(new Visit(far, fresh));
            }
          }
        });
    hops.remove(subject.id());
    Set<String> shown = new HashSet<>(Set.of(subject.id()));
    List<Trace.Stop> stops = new ArrayList<>();
    hops.forEach(
        (id, distance) -> {
          boolean whole = isWhole(id);
          if ((request.limit() == 0 || stops.size() < request.limit())
              && (request.hops(subject) == 0 || distance <= request.hops(subject))) {
            Node node = names.node(id);
            Location at = node.location();
            stops.add(
                new Trace.Stop(
                    id, node.name(), node.type(), at.file(), at.line(), distance, whole));
            shown.add(id);
          }
        });
    List<Trace.Link> links =
        edges.stream()
            .filter(edge -> shown.contains(edge.from()) && shown.contains(edge.to()))
            .map(Tracer::link)
            .toList();
    return new Trace.Side(stops, links, hops.size());
  }

  /** The main reason for each node that was crossed and is not wholly understood. */
  List<DiagnosticView> doubts() {
    return unclear.stream().map(id -> DiagnosticView.reason(names.node(id), graph)).toList();
  }

  private boolean isWhole(String id) {
    String node = Address.of(id).node();
    if (unclear.contains(node) || !graph.problems(node).isEmpty()) {
      unclear.add(node);
      return false;
    }
    return true;
  }

  /** The order of tasks is no part of the lineage of data, nor are rows part of a field's. */
  private boolean isShown(Edge edge) {
    if (edge.kind() == EdgeKind.PRECEDES) {
      return subject.type() == NodeType.JOB || subject.type() == NodeType.DAG;
    }
    if (edge.kind() != EdgeKind.OVER || request.indirect() || !names.node(edge.to()).isField()) {
      return true;
    }
    return !Address.of(subject.id()).isColumn()
        && (!subject.isField() || flow.upstream(edge.to()).size() == 1);
  }

  private List<Lead> above(String id) {
    List<Lead> leads = new ArrayList<>();
    Address address = Address.of(id);
    for (Edge edge : flow.upstream(id)) {
      if (isShown(edge) && (edge.kind() != EdgeKind.CALLS || subject.type() == NodeType.MACRO)) {
        leads.add(new Lead(edge, !Address.of(edge.from()).column().equals(Address.ANY_COLUMN)));
      }
    }
    if (address.isColumn() && (request.indirect() || id.equals(subject.id()))) {
      for (Edge edge : flow.influences(address.node())) {
        boolean onward = request.indirect() && edge.kind() != EdgeKind.UNKNOWN;
        leads.add(new Lead(edge.between(edge.from(), id), onward));
      }
    }
    return leads;
  }

  private List<Lead> below(String id) {
    List<Lead> leads = new ArrayList<>();
    boolean column = Address.of(id).isColumn();
    for (Edge edge : flow.downstream(id)) {
      if (edge.kind() != EdgeKind.TESTS
          && isShown(edge)
          && (edge.kind() != EdgeKind.MENTIONS || id.equals(subject.id()))) {
        boolean rows = column && names.node(edge.to()).type().isRelation();
        boolean known = edge.kind() != EdgeKind.UNKNOWN && edge.kind() != EdgeKind.MENTIONS;
        leads.add(new Lead(edge, known && (!rows || request.indirect())));
      }
    }
    if (column) {
      flow.readersWithoutColumns(id).forEach(edge -> leads.add(new Lead(edge, true)));
    }
    return leads;
  }

  private static Trace.Link link(Edge edge) {
    Location at = edge.evidence().location();
    return new Trace.Link(
        edge.from(), edge.to(), edge.kind(), at.file(), at.line(), edge.evidence().strength());
  }
}
