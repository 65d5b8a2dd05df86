package grainline.diff.rules;

import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Severity;
import grainline.diff.BiChanges;
import grainline.diff.Change;
import grainline.graph.Node;

/**
 * dbt or the warehouse will refuse a node that it took before, as when it reads a column that is
 * gone.
 */
final class WillNotBuild {
  private WillNotBuild() {}

  static void check(Change change, Node node, Report report) {
    String fails =
        node.type().isRelation() || !BiChanges.isOwn(node) ? " will not build: " : " will fail: ";
    for (Diagnostic fault : change.faults()) {
      report.add(
          change,
          Diagnostic.at(
              fault.location(),
              Code.BROKEN_REFERENCE,
              Code.BROKEN_REFERENCE,
              Severity.ERROR,
              node.name() + fails + fault.message(),
              fault.help()));
    }
  }
}
