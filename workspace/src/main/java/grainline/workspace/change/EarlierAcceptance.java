package grainline.workspace.change;

import grainline.compiler.Workers;
import grainline.compiler.view.Exclusions;
import grainline.compiler.view.RevisionView;
import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.diff.Comparison;
import grainline.diff.rules.Findings;
import grainline.io.snapshot.GitLog;
import grainline.io.snapshot.Past;
import grainline.io.snapshot.Root;
import grainline.io.snapshot.Snapshot;
import grainline.workspace.Context;
import grainline.workspace.committed.Recomputed;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * An entry of {@value Accepted#FILE} whose fingerprint an earlier algorithm made. Its change is
 * compared again: from its stored base to the commit that added the entry.
 */
record EarlierAcceptance(String fingerprint, String base, String message, String reason) {
  private static final int MAX_COMMITS = 10_000;

  /** Whether it may be about a finding, which spares comparing the others. */
  boolean mayCover(Diagnostic finding) {
    return finding.message().equals(message)
        || (finding.name() != null && position(finding.name()) >= 0);
  }

  private int position(String name) {
    Matcher word =
        Pattern.compile("(?<![\\w.])" + Pattern.quote(name) + "(?!\\w)").matcher(message);
    return word.find() ? word.start() : -1;
  }

  /**
   * The fingerprints that its finding has now. {@code checked} is the commit that the present check
   * starts from.
   */
  List<String> fingerprints(Context context, String checked) {
    Recomputed recomputed = new Recomputed(context);
    return recomputed.of(
        List.of(fingerprint, base),
        () -> {
          List<Root> roots = context.indexed().roots().present();
          Snapshot working = context.workingTree();
          boolean known = GitLog.timeOf(roots.getFirst(), base).isPresent();
          try (Past before = Past.base(roots, working, known ? base : checked)) {
            Optional<String> commit =
                addedIn(roots, working).filter(hash -> !hash.equals(before.commit()));
            if (commit.isEmpty()) {
              return recomputed.isUntouchedSince(working, recomputed.modified(Accepted.FILE))
                  ? Optional.of(choose(findings(context, before.files(), working), known))
                  : Optional.empty();
            }
            try (Past after = Past.at(roots, working, commit.get())) {
              return Optional.of(choose(findings(context, before.files(), after.files()), known));
            }
          }
        });
  }

  /** The oldest commit whose file has the entry. */
  private Optional<String> addedIn(List<Root> roots, Snapshot working) {
    for (GitLog.Commit commit :
        GitLog.read(
                roots.getFirst(),
                new GitLog.Bounds(Instant.MIN, null, MAX_COMMITS),
                Accepted.FILE::equals)
            .commits()
            .reversed()) {
      try (Past past = Past.only(roots, working, roots.getFirst(), commit.hash())) {
        if (past.files().exists(Accepted.FILE)
            && past.files().text(Accepted.FILE).contains(fingerprint)) {
          return Optional.of(commit.hash());
        }
      }
    }
    return Optional.empty();
  }

  private static List<Diagnostic> findings(Context context, Snapshot base, Snapshot head) {
    Exclusions compiled = Exclusions.agreed(base, head);
    return context
        .indexed()
        .compare(
            compiled.base(),
            compiled.head(),
            (old, now) ->
                Workers.call(
                    () ->
                        Findings.of(
                            new Comparison(
                                new RevisionView(old, base), new RevisionView(now, head)))));
  }

  /**
   * The entry keeps only its finding's words. Where none has those now, it is the finding on the
   * SQL of the model that they name first, but only if the base is the very one that was stored.
   */
  private List<String> choose(List<Diagnostic> findings, boolean sameBase) {
    return findings.stream()
        .filter(finding -> finding.message().equals(message))
        .findFirst()
        .or(
            () ->
                findings.stream()
                    .filter(
                        finding ->
                            sameBase
                                && (finding.code() == finding.kind()
                                    || finding.kind() == Code.FAN_OUT)
                                && mayCover(finding))
                    .min(
                        Comparator.comparingInt(
                            finding -> position(Objects.requireNonNull(finding.name())))))
        .map(finding -> List.of(Objects.requireNonNull(finding.change()).fingerprint()))
        .orElse(List.of());
  }
}
