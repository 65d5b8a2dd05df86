package grainline.diff;

import java.util.List;

/** Finds the edits that reach a node. */
record Blame(Comparison comparison) {
  /** Its parents must have their roots already. */
  void findRoots(ChangeDraft change, List<Change> parents) {
    Change found = change.finish();
    if ((found.isEdit() && (comparison.base.node(change.id) != null || !change.own.isEmpty()))
        || (!change.faults.isEmpty()
            && parents.stream().allMatch(parent -> parent.roots.isEmpty()))) {
      change.roots.add(change.id);
    }
    List<Change> causes =
        parents.stream()
            .filter(parent -> change.isAffected() && parent.isAffected() && matters(parent, found))
            .toList();
    for (Change parent : causes) {
      if (found.uses(parent, parent.total)) {
        boolean ownEdit =
            !parent.doubt.isEmpty()
                || !parent.buildings.isEmpty()
                || found.uses(parent, parent.own);
        parent.roots.stream()
            .filter(root -> ownEdit || !root.equals(parent.id))
            .forEach(change.roots::add);
      }
    }
    change.indirect.forEach(id -> change.roots.addAll(comparison.change(id).roots));
    if (change.roots.isEmpty()) {
      causes.forEach(parent -> change.roots.addAll(parent.roots));
    }
  }

  /** A column that is gone does not touch a reader that was fixed along with it. */
  private static boolean matters(Change parent, Change reader) {
    boolean onlyRemoves =
        !parent.broken && !parent.total.rows() && parent.total.changed().isEmpty();
    return !onlyRemoves || !reader.isEdit() || !reader.faults.isEmpty();
  }
}
