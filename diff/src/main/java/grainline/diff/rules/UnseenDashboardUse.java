package grainline.diff.rules;

import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Location;
import grainline.core.Phrases;
import grainline.core.Severity;
import grainline.diff.Comparison;
import grainline.graph.Node;
import grainline.graph.NodeType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * A LookML field or explore is removed, and the dashboards made in Looker's UI are not all known.
 */
final class UnseenDashboardUse {
  private UnseenDashboardUse() {}

  static void check(Report report) {
    for (Diagnostic problem : report.head().revision().problems()) {
      if (problem.code() == Code.UNKNOWN_DASHBOARDS || problem.code() == Code.PARTIAL_DASHBOARDS) {
        // The saved replies may well be all there is, so they fail no check.
        Severity severity =
            problem.code() == Code.UNKNOWN_DASHBOARDS ? Severity.WARNING : Severity.NOTE;
        removed(report.comparison())
            .forEach(
                (file, names) ->
                    report.addLoose(
                        severity,
                        new Location(file, 1),
                        "could not tell whether dashboards or Looks made in Looker's UI use "
                            + Phrases.some(names, 5)
                            + ", which this removes",
                        "run `grainline pull looker URL`, so that they are known"));
      }
    }
  }

  /** The names of the fields, explores and joins that are gone, by their files. */
  private static Map<String, List<String>> removed(Comparison comparison) {
    Set<String> aliases =
        comparison.head.revision().nodes().stream()
            .flatMap(node -> node.aliases().stream())
            .collect(Collectors.toSet());
    Map<String, List<String>> removed = new TreeMap<>();
    for (Node node : comparison.base.revision().nodes()) {
      String file = node.location().file();
      if ((node.isField() || node.type() == NodeType.EXPLORE || node.type() == NodeType.JOIN)
          && file.endsWith(".lkml")
          && comparison.head.node(node.id()) == null
          && !aliases.contains(node.name())
          && comparison.linking.isReadable(file)) {
        removed.computeIfAbsent(file, key -> new ArrayList<>()).add(node.name());
      }
    }
    return removed;
  }
}
