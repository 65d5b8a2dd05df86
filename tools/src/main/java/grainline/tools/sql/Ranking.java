package grainline.tools.sql;

import grainline.core.Address;
import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Location;
import grainline.core.Severity;
import grainline.graph.EdgeKind;
import grainline.graph.Node;
import grainline.graph.NodeType;
import grainline.graph.Walk;
import grainline.graph.store.Graph;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Puts a project's findings in the order in which to mend them: each cause once, widest first. */
final class Ranking {
  private final Graph graph;
  private final Map<String, Set<String>> nodesByFile;
  private final Map<String, List<String>> readers = new HashMap<>();

  private record Ranked(Diagnostic finding, int dashboards, int reached) {}

  Ranking(Graph graph, Map<String, Set<String>> nodesByFile) {
    this.graph = graph;
    this.nodesByFile = nodesByFile;
  }

  List<Diagnostic> rank(List<Diagnostic> findings) {
    Map<Object, List<Diagnostic>> byCause = new LinkedHashMap<>();
    findings.forEach(
        finding ->
            byCause.computeIfAbsent(cause(finding), cause -> new ArrayList<>()).add(finding));
    return byCause.values().stream()
        .map(this::merged)
        .sorted(
            Comparator.<Ranked, Severity>comparing(each -> each.finding().severity())
                .thenComparingInt(each -> -each.dashboards())
                .thenComparingInt(each -> -each.reached())
                .thenComparing(each -> each.finding().file())
                .thenComparingInt(each -> each.finding().line()))
        .map(Ranked::finding)
        .toList();
  }

  /** The cause of repeated rows is the join. One slip that a file makes many times is one cause. */
  private static Object cause(Diagnostic finding) {
    if (finding.kind() == Code.BROKEN_REFERENCE
        || finding.code() == Code.NULL_COMPARISON
        || finding.code() == Code.NEVER_TRUE) {
      return List.of(finding.file(), finding.code());
    }
    if (finding.kind() != Code.FAN_OUT || finding.because().isEmpty()) {
      return finding;
    }
    Diagnostic.Place first = finding.because().getFirst();
    return new Location(first.file(), first.line());
  }

  private Ranked merged(List<Diagnostic> all) {
    Diagnostic first =
        Collections.min(
            all,
            Comparator.comparing(Diagnostic::severity)
                .thenComparing(each -> each.code() == Code.REPEATED_MEASURE));
    List<Diagnostic.Place> because = new ArrayList<>(first.because());
    all.stream()
        .filter(each -> !each.equals(first))
        .forEach(
            each ->
                because.add(
                    new Diagnostic.Place(
                        each.file(), each.line(), "for the same reason, " + each.message())));
    List<Node> reached =
        downstream(
            all.stream()
                .flatMap(each -> nodesByFile.getOrDefault(each.file(), Set.of()).stream())
                .toList());
    List<String> dashboards =
        reached.stream()
            .filter(node -> node.type() == NodeType.DASHBOARD || node.type() == NodeType.EXPOSURE)
            .map(Node::name)
            .sorted()
            .distinct()
            .toList();
    return new Ranked(
        first.explained(because).in(first.name(), first.source(), dashboards),
        dashboards.size(),
        reached.size());
  }

  private List<Node> downstream(List<String> start) {
    return Walk.reach(start, id -> readers.computeIfAbsent(id, this::readersOf).stream()).stream()
        .flatMap(id -> graph.node(id).stream())
        .toList();
  }

  private List<String> readersOf(String id) {
    return graph.edgesFrom(id).stream()
        .filter(edge -> edge.kind() != EdgeKind.TESTS)
        .map(edge -> Address.of(edge.to()).node())
        .distinct()
        .toList();
  }
}
