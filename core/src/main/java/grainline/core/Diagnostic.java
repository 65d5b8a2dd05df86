package grainline.core;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A finding at a place in a file as written.
 *
 * @param rule the rule that found it
 * @param name the model that it is in, or null
 * @param source the text of the line, or null if it is not at hand
 * @param marked the part of that line to underline, or null
 * @param reaches the dashboards and other ends that it distorts
 */
public record Diagnostic(
    String kind,
    String rule,
    Severity severity,
    String message,
    String file,
    int line,
    @Nullable String name,
    @Nullable String source,
    @Nullable String marked,
    String label,
    List<Diagnostic.Place> because,
    List<String> reaches,
    String help,
    Diagnostic.@Nullable Change change) {

  /**
   * The change that brought a finding.
   *
   * @param edits the names of what was edited
   * @param fingerprint identifies what the edits mean, however they are written
   * @param owners who should sign off
   * @param accepted why the change is intended, or null if nobody has said that it is
   */
  public record Change(
      List<String> edits, String fingerprint, List<String> owners, @Nullable String accepted) {}

  /** Another place and what it has to do with the finding. */
  public record Place(String file, int line, String text) {}

  public Diagnostic as(Severity newSeverity, Change newChange) {
    return new Diagnostic(
        kind,
        rule,
        newSeverity,
        message,
        file,
        line,
        name,
        source,
        marked,
        label,
        because,
        reaches,
        help,
        newChange);
  }

  /** Whether it is at least as bad as the threshold. */
  public boolean reaches(Severity threshold) {
    return severity.compareTo(threshold) <= 0;
  }
}
