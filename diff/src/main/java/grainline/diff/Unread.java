package grainline.diff;

import grainline.compiler.Compiled;
import grainline.compiler.Understanding;
import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Digest;
import grainline.core.Location;
import grainline.core.Severity;
import java.util.ArrayList;
import java.util.List;

/** Findings on changes that belong to no node and cannot be judged. */
final class Unread {

  private final Comparison comparison;
  private final List<Diagnostic> found = new ArrayList<>();

  private Unread(Comparison comparison) {
    this.comparison = comparison;
  }

  static List<Diagnostic> of(Comparison comparison) {
    Unread unread = new Unread(comparison);
    unread.find();
    unread.found.addAll(comparison.inputs.findings());

    return unread.found;
  }

  /** Files that could not be read, and new models that could not be analyzed. */
  private void find() {
    List<String> known = comparison.base.problems("").stream().map(Diagnostic::message).toList();
    for (Diagnostic problem : comparison.head.problems("")) {
      // What lies outside the roots is in no revision, so it is no part of a change.
      if (!known.contains(problem.message()) && problem.code() != Code.OUTSIDE_WORKSPACE) {
        loose(
            problem.location(),
            "could not tell what " + problem.location().file() + " changes: " + problem.message(),
            problem.help());
      }
    }
    for (Change change : comparison.changes()) {
      Compiled now = comparison.head.relation(change.id);
      if (now != null
          && comparison.base.relation(change.id) == null
          && now.understanding() == Understanding.FAILED
          && change.faults.isEmpty()
          && !now.problems().isEmpty()) {
        loose(
            now.problems().getFirst().location(),
            "could not check the new "
                + now.definition().node().name()
                + ": "
                + now.problems().getFirst().message(),
            now.problems().getFirst().help());
      }
    }
  }

  private void loose(Location at, String message, String help) {
    found.add(finding(comparison.head, at, message, help));
  }

  /** A warning that something about a file could not be told. */
  static Diagnostic finding(RevisionView head, Location at, String message, String help) {
    Diagnostic.Change about =
        new Diagnostic.Change(
            List.of(at.file()),
            Digest.of(message, head.text(at.file())).substring(0, 12),
            List.of(),
            null);
    return new Diagnostic(
        Code.DEFINITION_CHANGE,
        Code.CANNOT_TELL,
        Severity.WARNING,
        message,
        at.file(),
        at.line(),
        null,
        null,
        null,
        "",
        List.of(),
        List.of(),
        help,
        about);
  }
}
