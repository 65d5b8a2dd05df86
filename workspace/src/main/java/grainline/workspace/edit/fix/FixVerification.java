package grainline.workspace.edit.fix;

import grainline.compiler.Compiled;
import grainline.compiler.Revision;
import grainline.compiler.view.RevisionView;
import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Severity;
import grainline.diff.Change;
import grainline.diff.Comparison;
import grainline.diff.rules.Findings;
import grainline.io.snapshot.Snapshot;
import grainline.workspace.edit.Draft;
import grainline.workspace.edit.DryRun;
import grainline.workspace.edit.Manual;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Runs {@code check} and {@code sql} over fixes, and takes back those that do anything else. */
final class FixVerification {
  private final RevisionView base;
  private final RevisionView head;
  private final Map<String, List<Candidate>> byModel;

  /** Why the fixes of a model are not offered. */
  private final Map<String, String> refused = new HashMap<>();

  private FixVerification(RevisionView base, RevisionView head, List<Candidate> made) {
    this.base = base;
    this.head = head;
    byModel = made.stream().collect(Collectors.groupingBy(Candidate::model));
  }

  /** Compiles files, and lends their revision for as long as some work takes. */
  interface Lender {
    Map<String, String> lend(Snapshot files, Function<Revision, Map<String, String>> work);
  }

  /** The same candidates, of which those that keep their fix are verified together. */
  static List<Candidate> of(
      RevisionView base, Lender compiler, Draft blank, List<Candidate> candidates) {
    List<Candidate> standing = candidates;
    while (true) {
      Draft draft = blank.blank();
      standing = standing.stream().map(each -> drafted(each, draft)).toList();
      List<Candidate> made = standing.stream().filter(each -> each.fix() != null).toList();
      Snapshot files = draft.overlay();
      Map<String, String> refused =
          made.isEmpty()
              ? Map.of()
              : compiler.lend(
                  files,
                  head ->
                      new FixVerification(base, new RevisionView(head, files), made).refusals());
      if (refused.isEmpty()) {
        return standing;
      }
      standing =
          standing.stream()
              .map(
                  each ->
                      each.fix() != null && refused.containsKey(each.model())
                          ? each.without(refused.get(each.model()))
                          : each)
              .toList();
    }
  }

  private static Candidate drafted(Candidate candidate, Draft draft) {
    String obstacle =
        candidate.fix() == null
            ? ""
            : draft.obstacle(candidate.finding().file(), candidate.edits());
    if (!obstacle.isEmpty()) {
      return candidate.without("its fix is not made, because " + obstacle);
    }
    draft.edit(candidate.finding().file(), candidate.edits(), Manual.Kind.SQL);
    return candidate;
  }

  private Map<String, String> refusals() {
    Comparison comparison = new Comparison(base, head);
    for (Change change : comparison.changes()) {
      Compiled old = base.relation(change.id());
      Compiled now = head.relation(change.id());
      change
          .faults()
          .forEach(
              fault ->
                  blame(change, head.name(change.id()) + " would not build: " + fault.message()));
      if (old == null || now == null || (now.isSameAs(old) && !change.isAffected())) {
        continue;
      }
      List<Diagnostic> before = DryRun.findings(base, old);
      List<Diagnostic> after = DryRun.findings(head, now);
      DryRun.added(before, after)
          .forEach(
              finding ->
                  blame(
                      change,
                      "`sql` would find in "
                          + head.name(change.id())
                          + " that "
                          + finding.message()));
      List<Candidate> fixes = byModel.get(change.id());
      if (fixes != null) {
        own(change, fixes, before, after).ifPresent(reason -> blame(change, reason));
      }
    }
    for (Diagnostic finding : Findings.of(comparison)) {
      if (finding.severity() == Severity.ERROR) {
        blame(comparison.change(finding.node()), "`check` would find that " + finding.message());
      }
    }
    return refused;
  }

  /** What a model's fixes do to it beside what they are meant to. */
  private Optional<String> own(
      Change change, List<Candidate> fixes, List<Diagnostic> before, List<Diagnostic> after) {
    Set<Code> rules = fixes.stream().map(each -> each.finding().code()).collect(Collectors.toSet());
    if (change.after().size() != change.before().size()) {
      return Optional.of("its SQL would not be understood");
    }
    if (rules.stream().anyMatch(rule -> count(after, rule) >= count(before, rule))) {
      return Optional.of("the finding would stay");
    }
    // A column that is spelt right gets its right name.
    return change.own().removed().isEmpty() || rules.contains(Code.UNKNOWN_COLUMN)
        ? Optional.empty()
        : Optional.of("it would lose the column " + change.own().removed().iterator().next());
  }

  private static long count(List<Diagnostic> findings, Code rule) {
    return findings.stream().filter(finding -> finding.code() == rule).count();
  }

  /** Holds it against the model's own fixes, or else those that reach it, or else all. */
  private void blame(Change change, String reason) {
    List<String> reaching = change.roots().stream().filter(byModel::containsKey).toList();
    Collection<String> models =
        byModel.containsKey(change.id())
            ? List.of(change.id())
            : reaching.isEmpty() ? byModel.keySet() : reaching;
    models.forEach(model -> refused.putIfAbsent(model, "its fix was tried, and " + reason));
  }
}
