package grainline.diff.rules;

import grainline.compiler.Compiled;
import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Direction;
import grainline.core.Phrases;
import grainline.core.Severity;
import grainline.diff.Change;
import grainline.diff.GrainChange;
import grainline.graph.Node;
import grainline.sources.Definition;
import grainline.sql.schema.Constraint;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** A key that is tested or declared followed from the SQL, and no longer does. */
final class LostKey {
  private LostKey() {}

  static void check(Change change, Node node, Report report) {
    Compiled now = report.head().relation(change.id());
    if (now == null
        || !change.isAffected()
        || change.broken()
        || change.before().isEmpty()
        || change.analyses().isEmpty()
        || change.roots().stream()
            .noneMatch(root -> report.comparison().change(root).doubt().isEmpty())) {
      return;
    }
    Set<List<String>> told = new HashSet<>();
    for (Definition.Stated stated : now.definition().constraints()) {
      if (stated.constraint() instanceof Constraint.Unique key
          && Collections.disjoint(key.columns(), change.total().removed())
          && !GrainChange.hasKey(report.analysis(change, now).result(), key.columns())
          && GrainChange.hasKey(change.grainBefore().result(), key.columns())
          && told.add(key.columns())) {
        report.add(
            change,
            Diagnostic.at(
                    stated.location(),
                    Code.FAN_OUT,
                    Code.BROKEN_KEY,
                    Severity.WARNING,
                    node.name()
                        + " is no longer sure to have one row per "
                        + Phrases.and(key.columns())
                        + ", as promised by the "
                        + key.reason(),
                    "reduce the rows to that key again, or change the key and the joins that rely on it")
                .moving(Direction.MORE));
      }
    }
  }
}
