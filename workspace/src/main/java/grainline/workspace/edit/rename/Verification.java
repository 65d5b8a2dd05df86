package grainline.workspace.edit.rename;

import grainline.compiler.Compiled;
import grainline.compiler.view.RevisionView;
import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Location;
import grainline.core.Severity;
import grainline.diff.Change;
import grainline.diff.Comparison;
import grainline.diff.rules.Findings;
import grainline.graph.Node;
import grainline.sql.diff.Difference;
import grainline.sql.edit.NameChange;
import grainline.workspace.edit.Draft;
import grainline.workspace.edit.DryRun;
import grainline.workspace.edit.Manual;
import java.util.HashSet;
import java.util.Set;

/**
 * Runs {@code check} and {@code sql} over a rename. Whatever they find beside the rename itself is
 * listed, unless a manual step that is listed already accounts for it.
 */
final class Verification {
  private final Draft draft;
  private final RevisionView base;
  private final RevisionView head;
  private final Comparison comparison;
  private String moved = "";

  /** The files that have a manual step in SQL, in a setting or in another tool. */
  private final Set<String> unfinished = new HashSet<>();

  /** The nodes in those files, and all that is downstream of one which alters or fails. */
  private final Set<String> excused = new HashSet<>();

  Verification(Draft draft, RevisionView base, RevisionView head) {
    this.draft = draft;
    this.base = base;
    this.head = head;
    comparison = new Comparison(base, head);
    draft.manual().stream()
        .filter(step -> step.kind() != Manual.Kind.MIGRATION)
        .forEach(step -> unfinished.add(step.file()));
  }

  /** Takes it that all which reads a table will differ until its manual step is done. */
  Verification excusing(String table) {
    excused.add(table);
    return this;
  }

  /** Takes it that the BI views over a table are meant to name another. */
  Verification following(String table) {
    moved = table;
    return this;
  }

  /** {@code renamed} has the tables that are meant to lose the old name of a column. */
  void ofRename(NameChange change, Set<String> renamed) {
    for (Change each : comparison.changes()) {
      Node node = head.node(each.id());
      if (node == null) {
        continue;
      }
      boolean listed = unfinished.contains(draft.before(node.location()).file());
      boolean inherited = head.parents(each.id()).stream().anyMatch(excused::contains);
      if (listed || inherited) {
        if (each.isAffected() || (listed && node.type().isRelation())) {
          excused.add(each.id());
        }
      } else if (!each.faults().isEmpty()) {
        each.faults().forEach(this::broken);
        excused.add(each.id());
      } else if (!each.doubt().isEmpty()) {
        leave(
            node.location(),
            Manual.Kind.SQL,
            "could not tell what becomes of " + node.name() + ": " + each.doubt());
        excused.add(each.id());
      } else if (LookmlEdits.isLookml(node.location())
          && head.parents(each.id()).contains(moved)
          && !each.own().isEmpty()) {
        excused.add(each.id());
      } else if (alters(each.own(), renamed.contains(each.id()) ? change.from() : "")) {
        leave(
            node.location(),
            Manual.Kind.UNVERIFIED,
            "`check` does not confirm that "
                + node.name()
                + " stays the same. Apply the diff with `git apply`, and `check` says why.");
        excused.add(each.id());
      } else {
        newFindings(each);
      }
    }
    for (Diagnostic finding : Findings.of(comparison)) {
      if (finding.severity() == Severity.ERROR
          && (finding.kind() == Code.BROKEN_REFERENCE || finding.code() == Code.PIN)
          && !excused.contains(finding.node())
          && !unfinished.contains(draft.before(finding.location()).file())) {
        broken(finding);
      }
    }
    for (Diagnostic problem : head.problems("")) {
      if (draft.isEdited(draft.before(problem.location()).file())
          && base.problems("").stream()
              .noneMatch(
                  old ->
                      old.code() == problem.code()
                          && old.file().equals(draft.before(problem.location()).file()))) {
        leave(problem.location(), Manual.Kind.UNVERIFIED, "after the edit: " + problem.message());
      }
    }
  }

  private static boolean alters(Difference own, String lost) {
    return own.rows()
        || !own.changed().isEmpty()
        || !own.removed().stream().allMatch(lost::equalsIgnoreCase);
  }

  private void broken(Diagnostic fault) {
    Location at = draft.before(fault.location());
    if (!draft.isLeft(at)) {
      draft.leave(
          at,
          at.file().endsWith(".sql") ? Manual.Kind.SQL : Manual.Kind.PROPERTIES,
          "this will fail: " + fault.message());
    }
  }

  private void newFindings(Change change) {
    Compiled old = base.relation(change.id());
    Compiled now = head.relation(change.id());
    if (old != null && now != null && !now.isSameAs(old)) {
      for (Diagnostic finding :
          DryRun.added(DryRun.findings(base, old), DryRun.findings(head, now))) {
        leave(
            now.queries().getFirst().query().locate(finding.span().start()),
            Manual.Kind.UNVERIFIED,
            "`sql` finds this only under the new name: " + finding.message());
      }
    }
  }

  private void leave(Location inHead, Manual.Kind kind, String reason) {
    draft.leave(draft.before(inHead), kind, reason);
  }
}
