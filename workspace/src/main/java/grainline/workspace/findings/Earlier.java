package grainline.workspace.findings;

import grainline.workspace.Context;
import grainline.workspace.index.Index;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;

/** An earlier finding, as other answers mention it. */
public record Earlier(
    String id,
    String subject,
    String title,
    String severity,
    String author,
    String time,
    String file,
    boolean stale) {
  /** The most that an answer mentions. */
  public static final int MAX = 10;

  public static Earlier of(SavedFinding finding) {
    return new Earlier(
        finding.id(),
        finding.subject(),
        finding.title(),
        finding.severity(),
        finding.author(),
        finding.time(),
        finding.file(),
        finding.stale());
  }

  /** The newest findings on any of these nodes. */
  public static List<Earlier> on(Context context, Index index, Collection<String> ids) {
    return FindingStore.exists(context) ? few(new FindingStore(context, index).on(ids)) : List.of();
  }

  /** The newest findings on anything. */
  public static List<Earlier> recent(Context context, Index index) {
    return FindingStore.exists(context)
        ? few(new FindingStore(context, index).list(finding -> true))
        : List.of();
  }

  private static List<Earlier> few(List<SavedFinding> findings) {
    return findings.stream()
        .sorted(Comparator.comparing(SavedFinding::stale))
        .limit(MAX)
        .map(Earlier::of)
        .toList();
  }
}
