package grainline.diff.rules;

import grainline.core.Diagnostic;
import grainline.diff.Change;
import grainline.diff.Comparison;
import grainline.diff.edit.Attribution;
import grainline.graph.Node;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** Runs the rules over a comparison. */
public final class Findings {
  /** A rule about one node. */
  private interface Rule {
    void check(Change change, Node node, Report report);
  }

  /** The rules about a node's own SQL and settings, with that on its own edit first. */
  private static final List<Rule> OF_SQL =
      List.of(
          EditedMeaning::check,
          Regressions::check,
          BuildChange::check,
          WillNotBuild::check,
          NewInSql::check,
          LostLookUp::check,
          ConstraintOnLostColumn::check,
          MovedTable::check);

  private static final List<Consumer<Report>> OF_WORKSPACE =
      List.of(
          MetricRemoved::check,
          BrokenTests::check,
          ContradictedGrain::check,
          UnseenDashboardUse::check,
          Unread::check,
          BrokenContracts::check,
          Deletions::check);

  private Findings() {}

  public static List<Diagnostic> of(Comparison comparison) {
    Attribution attribution = new Attribution(comparison);
    Report report = new Report(comparison, attribution, new KeyDoubts(comparison, attribution));
    BrokenPin pins = new BrokenPin(comparison);
    for (Change change : comparison.changes()) {
      Node node = comparison.head.node(change.id());
      if (node != null && !node.isInstalled()) {
        // Sources that move together are one edit, which the first of them tells of.
        if (attribution.movedWith(change.id()).getFirst().equals(change.id())) {
          OF_SQL.forEach(rule -> rule.check(change, node, report));
        }
        MetricChange.check(change, node, report);
        pins.check(change, node, report);
      }
    }
    OF_WORKSPACE.forEach(rule -> rule.accept(report));
    // A package that several projects use is compiled once for each.
    Set<List<Object>> seen = new HashSet<>();
    return report.findings().stream()
        .filter(finding -> seen.add(List.of(finding.code(), finding.location(), finding.message())))
        .toList();
  }

  /** What is found in each node's SQL and settings, with the finding on its own edit first. */
  public static Map<String, List<Diagnostic>> byNode(Comparison comparison) {
    Attribution attribution = new Attribution(comparison);
    KeyDoubts keys = new KeyDoubts(comparison, attribution);
    Map<String, List<Diagnostic>> byNode = new HashMap<>();
    for (Change change : comparison.changes()) {
      Node node = comparison.head.node(change.id());
      if (node != null) {
        Report report = new Report(comparison, attribution, keys);
        OF_SQL.forEach(rule -> rule.check(change, node, report));
        byNode.put(change.id(), report.findings());
      }
    }
    return byNode;
  }
}
