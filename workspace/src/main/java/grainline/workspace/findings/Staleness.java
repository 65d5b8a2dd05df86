package grainline.workspace.findings;

import grainline.code.link.Program;
import grainline.compiler.Workers;
import grainline.io.snapshot.Past;
import grainline.io.snapshot.Snapshot;
import grainline.sql.diff.Fingerprint;
import grainline.workspace.Context;
import grainline.workspace.committed.Recomputed;
import grainline.workspace.index.Index;
import grainline.workspace.library.DocumentSession;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Tells whether what a finding rests on still means what it did. For one thread. */
final class Staleness {
  /** A root's name, if it has one, then a branch, if any, and the commit. */
  private static final Pattern HEAD = Pattern.compile("(?:(\\S+) )?(?:\\S*@)?(\\p{XDigit}+)");

  private final Context context;
  private final Index index;
  private final List<Meanings> meanings;
  private final List<Meanings> exact;

  Staleness(Context context, Index index) {
    this(context, index, index.files());
  }

  private Staleness(Context context, Index index, Snapshot files) {
    this.context = context;
    this.index = index;
    // A look-up that is added is harmless only given keys, and a test that is added changes the
    // keys.
    meanings =
        Stream.of(Fingerprint.Reliance.NONE, Fingerprint.Reliance.KEYS)
            .map(
                reliance ->
                    new Meanings(index, files, context, reliance, Fingerprint.Typing.SUPPOSED))
            .toList();
    exact =
        List.of(
            new Meanings(index, files, context, Fingerprint.Reliance.NONE, Fingerprint.Typing.NONE),
            new Meanings(
                index, files, context, Fingerprint.Reliance.KEYS, Fingerprint.Typing.KNOWN));
  }

  /** What these nodes and columns mean now. */
  Hashes hashes(List<String> grounds) {
    return Workers.call(
        () ->
            new Hashes(
                meanings.stream().map(each -> each.of(grounds)).distinct().toList(),
                exact.stream().map(each -> each.of(grounds)).distinct().toList()));
  }

  /** One whose meaning was never recorded cannot be vouched for. */
  boolean isStale(FindingFile file, SavedFinding finding) {
    Hashes saved = saved(file, finding);
    return Workers.call(
        () ->
            !holds(saved.meaning(), meanings, finding)
                || (!saved.exact().isEmpty() && !holds(saved.exact(), exact, finding)));
  }

  private static boolean holds(List<String> saved, List<Meanings> now, SavedFinding finding) {
    return saved.stream()
        .anyMatch(meaning -> now.stream().anyMatch(each -> each.holds(meaning, finding.grounds())));
  }

  /** What they meant when the finding was saved, in the present algorithm. */
  Hashes saved(FindingFile file, SavedFinding finding) {
    if (file.list("meaning").isEmpty()
        || file.field("algorithm").equals(String.valueOf(Fingerprint.VERSION))) {
      return new Hashes(file.list("meaning"), file.list("exact"));
    }
    Recomputed recomputed = new Recomputed(context);
    return Hashes.of(
        recomputed.of(
            Stream.concat(file.list("meaning").stream(), finding.grounds().stream()).toList(),
            () -> recompute(file, finding, recomputed).map(Hashes::lines)));
  }

  /**
   * The working tree comes first while it is untouched, since it may have held edits that the
   * commit lacks.
   */
  private Optional<Hashes> recompute(
      FindingFile file, SavedFinding finding, Recomputed recomputed) {
    if (time(finding)
        .filter(time -> recomputed.isUntouchedSince(index.files(), time))
        .isPresent()) {
      return Optional.of(hashes(finding.grounds()));
    }
    String revision =
        Stream.of(file.field("commit").split(", ", -1))
            .map(HEAD::matcher)
            .filter(Matcher::matches)
            .map(head -> (head.group(1) == null ? "" : head.group(1) + "=") + head.group(2))
            .collect(Collectors.joining(","));
    // Documents and code are read only as they are now, and their hashes are made as they were.
    boolean sameTexts =
        finding.grounds().stream()
            .filter(id -> DocumentSession.isUri(id) || id.startsWith(Program.SCHEME))
            .allMatch(
                id ->
                    file.list("meaning").getFirst().contains(meanings.getFirst().of(List.of(id))));
    if (revision.isEmpty() || !sameTexts) {
      return Optional.empty();
    }
    try (Past past = Past.at(context.indexed().roots().present(), index.files(), revision);
        Index then = context.indexed().openAt(revision)) {
      return Optional.of(new Staleness(context, then, past.files()).hashes(finding.grounds()));
    }
  }

  private static Optional<Instant> time(SavedFinding finding) {
    try {
      return Optional.of(Instant.parse(finding.time()));
    } catch (DateTimeParseException e) {
      return Optional.empty();
    }
  }
}
