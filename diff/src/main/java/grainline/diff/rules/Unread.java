package grainline.diff.rules;

import grainline.compiler.Compiled;
import grainline.compiler.Understanding;
import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Location;
import grainline.core.Severity;
import grainline.diff.Change;
import grainline.diff.Comparison;
import java.util.List;
import java.util.Set;

/** A file, a new model or a new package version cannot be read, so what it changes is not known. */
final class Unread {
  private Unread() {}

  static void check(Report report) {
    Comparison comparison = report.comparison();
    files(comparison)
        .forEach(
            problem ->
                report.addLoose(
                    Severity.WARNING,
                    problem.location(),
                    "could not tell what " + problem.file() + " changes: " + problem.message(),
                    problem.help()));
    for (Change change : comparison.changes()) {
      Compiled now = comparison.head.relation(change.id());
      if (now != null
          && comparison.base.relation(change.id()) == null
          && now.understanding() == Understanding.FAILED
          && change.faults().isEmpty()
          && !now.problems().isEmpty()) {
        Diagnostic problem = now.problems().getFirst();
        report.addLoose(
            Severity.WARNING,
            problem.location(),
            "could not check the new " + now.definition().node().name() + ": " + problem.message(),
            problem.help());
      }
    }
    for (String file : comparison.inputs.unusedPackageFiles()) {
      report.addLoose(
          Severity.WARNING,
          new Location(file, 1),
          "could not tell what the new package versions change: only one version of each is at hand",
          "read the packages' release notes, or compare the output of dbt compile");
    }
  }

  /**
   * The new problems that belong to no node. What lies outside the roots is in no revision, so it
   * is no part of a change.
   */
  static List<Diagnostic> files(Comparison comparison) {
    return comparison.head.problems("").stream()
        .filter(
            problem ->
                problem.code() != Code.OUTSIDE_WORKSPACE
                    && comparison.base.problems("").stream()
                        .noneMatch(old -> problem.saysSameAs(old) || guessAlike(problem, old)))
        .toList();
  }

  /** An edit may tip the guess of a dialect. Each revision's SQL is still read and compared. */
  private static boolean guessAlike(Diagnostic one, Diagnostic other) {
    Set<Code> guesses = Set.of(Code.GUESSED_ADAPTER, Code.UNKNOWN_ADAPTER);
    return guesses.contains(one.code())
        && guesses.contains(other.code())
        && one.file().equals(other.file());
  }
}
