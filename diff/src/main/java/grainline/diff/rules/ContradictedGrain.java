package grainline.diff.rules;

import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Direction;
import grainline.core.Severity;
import grainline.graph.Node;

/** A BI tool or a semantic model declares a key or a relationship that the change makes false. */
final class ContradictedGrain {
  private ContradictedGrain() {}

  static void check(Report report) {
    for (Diagnostic problem : report.head().revision().problems()) {
      Node node = report.head().node(problem.node());
      if (node != null
          && problem.code() == Code.CONTRADICTED_GRAIN
          && report.base().problems(node.id()).stream()
              .noneMatch(old -> old.code() == problem.code())) {
        report.add(
            report.comparison().change(node.id()),
            Diagnostic.at(
                    problem.location(),
                    Code.FAN_OUT,
                    problem.code(),
                    Severity.WARNING,
                    node.name() + ": " + problem.message(),
                    problem.help())
                .moving(Direction.MORE));
      }
    }
  }
}
