package grainline.diff.rules;

import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Direction;
import grainline.core.Severity;
import grainline.diff.Change;
import grainline.graph.Node;
import grainline.graph.NodeType;

/**
 * An edit upstream alters a metric, whose meaning includes everything that decides who is counted.
 */
final class MetricChange {
  private MetricChange() {}

  static void check(Change change, Node node, Report report) {
    // What could not be told is no evidence that the metric changes.
    boolean judged =
        change.roots().stream()
            .map(report.comparison()::change)
            .anyMatch(
                root ->
                    (root.own().rows() || (root.doubt().isEmpty() && !root.own().isEmpty()))
                        || root.buildings().stream()
                            .anyMatch(building -> building.code() != Code.CANNOT_TELL));
    if (judged
        && node.type() == NodeType.METRIC
        && !node.isField()
        && !change.total().isEmpty()
        && !change.isEdit()
        && !change.broken()
        && report.base().node(change.id()) != null) {
      boolean rows = change.total().rows();
      report.add(
          change,
          Diagnostic.at(
                  node.location(),
                  rows ? Code.POPULATION_CHANGE : Code.DEFINITION_CHANGE,
                  Code.METRIC_CHANGE,
                  Severity.WARNING,
                  "metric "
                      + node.name()
                      + (rows
                          ? " is computed over a different set of rows"
                          : " is computed from values that have changed"),
                  "`grainline metric " + node.name() + "` shows its whole definition")
              .moving(rows ? Direction.EITHER : null));
    }
  }
}
