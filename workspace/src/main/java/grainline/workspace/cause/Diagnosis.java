package grainline.workspace.cause;

import grainline.core.Diagnostic;
import grainline.core.Owner;
import grainline.warehouse.history.Run;
import grainline.workspace.findings.Earlier;
import grainline.workspace.lookup.Item;
import grainline.workspace.lookup.Stamp;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The likely causes of a wrong number, best first.
 *
 * @param commits how many commits were looked at
 * @param profiled how many tables upstream have profiles to compare
 * @param runs how many runs, tests and freshness checks were looked at
 * @param ticket the diagnosis as Markdown, if that was asked for
 * @param issue the address of the issue that it was filed as
 */
public record Diagnosis(
    Item subject,
    Symptom symptom,
    List<Diagnosis.Candidate> candidates,
    int total,
    int upstream,
    int commits,
    int profiled,
    int runs,
    List<Earlier> earlierFindings,
    List<String> notes,
    @Nullable String ticket,
    @Nullable String issue,
    Stamp revision) {
  /**
   * One possible cause.
   *
   * @param commit the full hash of an edit's commit; null if it is not committed, or is no edit
   * @param message the commit's subject
   * @param path the names from here to the subject
   * @param evidence what the edit was, and what was seen that it would explain
   * @param run the first run that loaded the edit, or the run that went wrong
   * @param ownersOf if it has no owner, the nearest node downstream, whose owners those are
   * @param confirmedIf what the query's result must be for this to be a cause
   */
  public record Candidate(
      String id,
      String name,
      String kind,
      double confidence,
      String summary,
      String file,
      int line,
      @Nullable String commit,
      @Nullable String author,
      @Nullable String message,
      String time,
      int hops,
      List<String> path,
      List<Diagnostic.Place> evidence,
      @Nullable Load run,
      List<Owner> owners,
      @Nullable String ownersOf,
      @Nullable String query,
      @Nullable String confirmedIf,
      @Nullable Verdict verdict,
      @Nullable String measured) {}

  /** A run, as a candidate names it. */
  public record Load(String name, String system, Run.Status status, String time, String key) {}

  /** What a candidate's query showed. */
  public enum Verdict {
    CONFIRMED,
    RULED_OUT,
    COULD_NOT_RUN
  }

  public Diagnosis delivered(
      @Nullable String text, @Nullable String address, List<Earlier> findings) {
    return new Diagnosis(
        subject,
        symptom,
        candidates,
        total,
        upstream,
        commits,
        profiled,
        runs,
        findings,
        notes,
        text,
        address,
        revision);
  }
}
