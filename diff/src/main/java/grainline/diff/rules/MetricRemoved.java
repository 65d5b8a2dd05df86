package grainline.diff.rules;

import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Digest;
import grainline.core.Phrases;
import grainline.core.Severity;
import grainline.graph.Node;
import grainline.sources.semantic.Metric;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/** A metric is asked for by name from outside the workspace, so its removal is never harmless. */
final class MetricRemoved {
  private MetricRemoved() {}

  static void check(Report report) {
    // What a file that no longer parses had defined is not known to be gone.
    Set<String> unread =
        Unread.files(report.comparison()).stream()
            .map(Diagnostic::file)
            .collect(Collectors.toSet());
    for (Metric metric : report.comparison().metrics.before.metrics()) {
      Node node = metric.node();
      if (report.head().node(node.id()) == null
          && !node.isInstalled()
          && !node.isField()
          && !unread.contains(node.location().file())) {
        report.add(
            Diagnostic.at(
                    node.location(),
                    Code.BROKEN_REFERENCE,
                    Code.METRIC_REMOVED,
                    Severity.WARNING,
                    "metric " + node.name() + " is gone",
                    "tools outside the workspace ask for it by name; keep it until they have moved")
                .in(node.name(), null, List.of())
                .brought(
                    List.of(node.name()),
                    Digest.of(node.id(), "removed"),
                    Objects.requireNonNull(report.base().node(node.id())).owners().stream()
                        .map(Phrases::owner)
                        .toList()));
      }
    }
  }
}
