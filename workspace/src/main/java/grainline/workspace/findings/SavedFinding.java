package grainline.workspace.findings;

import java.util.List;
import java.util.stream.Stream;

/**
 * What somebody found out.
 *
 * @param subject the id of the node or column that it is about
 * @param evidence the ids of what else it rests on
 * @param builtOn the ids of the earlier findings that it started from
 * @param time an ISO instant
 * @param stale the meaning of its subject or evidence has changed, so it is no answer any more
 */
public record SavedFinding(
    String id,
    String subject,
    String kind,
    String severity,
    String title,
    String body,
    List<String> evidence,
    List<String> builtOn,
    String author,
    String time,
    String file,
    boolean stale) {
  SavedFinding judged(boolean isStale) {
    return new SavedFinding(
        id, subject, kind, severity, title, body, evidence, builtOn, author, time, file, isStale);
  }

  /** The subject and the evidence. */
  public List<String> grounds() {
    return Stream.concat(Stream.of(subject), evidence.stream()).distinct().toList();
  }
}
