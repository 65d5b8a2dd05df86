package grainline.diff.rules;

import grainline.compiler.Compiled;
import grainline.compiler.view.RevisionView;
import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Severity;
import grainline.diff.Change;
import grainline.diff.GrainChange;
import grainline.graph.EdgeKind;
import grainline.graph.Node;
import grainline.sources.Definition;
import java.util.HashSet;
import java.util.Set;

/**
 * A contract or a setting still puts a constraint on a column that is gone. {@link BrokenTests} has
 * the tests.
 */
final class ConstraintOnLostColumn {
  private ConstraintOnLostColumn() {}

  static void check(Change change, Node node, Report report) {
    Compiled now = report.head().relation(node.id());
    if (now == null
        || change.broken()
        || change.before().isEmpty()
        || change.analyses().isEmpty()) {
      return;
    }
    Set<String> told = new HashSet<>();
    for (Definition.Stated stated : now.definition().constraints()) {
      GrainChange.about(stated.constraint()).stream()
          .filter(change.total().removed()::contains)
          .findFirst()
          .filter(gone -> !isTest(stated, report.head()) && told.add(gone))
          .ifPresent(
              gone ->
                  report.add(
                      change,
                      Diagnostic.at(
                          stated.location(),
                          Code.BROKEN_REFERENCE,
                          Code.BROKEN_REFERENCE,
                          Severity.ERROR,
                          "the "
                              + stated.constraint().reason()
                              + " names "
                              + gone
                              + ", which is gone",
                          "move or remove it along with the column")));
    }
  }

  private static boolean isTest(Definition.Stated stated, RevisionView head) {
    return head.revision().edges().stream()
        .anyMatch(
            edge ->
                edge.kind() == EdgeKind.TESTS
                    && edge.evidence().location().equals(stated.location()));
  }
}
