package grainline.workspace.change;

import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Phrases;
import grainline.core.Severity;
import grainline.core.UsageException;
import grainline.io.yaml.Yaml;
import grainline.sql.diff.Fingerprint;
import grainline.workspace.Context;
import grainline.workspace.committed.CommittedList;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Changes that a team has said it means, by their fingerprints. The file is only ever added to. */
public final class Accepted {
  public static final String FILE = "grainline-accepted.yml";

  private final Map<String, String> reasons = new HashMap<>();

  private final CommittedList file;

  /**
   * The entries that bear on these findings, of a check that starts from the commit {@code base}.
   */
  public Accepted(Context context, String base, List<Diagnostic> findings) {
    file = new CommittedList(context.workspace().resolve(FILE), "changes");
    List<EarlierAcceptance> earlier = new ArrayList<>();
    for (Yaml entry : file.read()) {
      String fingerprint = entry.get("fingerprint").textOr("");
      String reason = entry.get("reason").textOr("");
      reasons.put(fingerprint, reason);
      if (!entry.get("algorithm").textOr("").equals(String.valueOf(Fingerprint.VERSION))) {
        earlier.add(
            new EarlierAcceptance(
                fingerprint,
                entry.get("base").textOr(""),
                entry.get("finding").textOr(""),
                reason));
      }
    }
    for (EarlierAcceptance entry : earlier.reversed()) {
      if (findings.stream()
          .anyMatch(
              finding ->
                  finding.change() != null
                      && !reasons.containsKey(finding.change().fingerprint())
                      && entry.mayCover(finding))) {
        entry
            .fingerprints(context, base)
            .forEach(fingerprint -> reasons.put(fingerprint, entry.reason()));
      }
    }
  }

  /** A broken pin and what will not build cannot be accepted. */
  public static boolean isAcceptable(Diagnostic finding) {
    return finding.code() != Code.PIN
        && !(finding.kind() == Code.BROKEN_REFERENCE && finding.severity() == Severity.ERROR);
  }

  /** The finding as a note with its reason, if it is accepted. */
  public Diagnostic apply(Diagnostic finding) {
    Diagnostic.Change change = finding.change();
    String reason = change == null ? null : reasons.get(change.fingerprint());
    return change == null || reason == null || !isAcceptable(finding)
        ? finding
        : finding.as(
            Severity.NOTE,
            new Diagnostic.Change(change.edits(), change.fingerprint(), change.owners(), reason));
  }

  public void add(String fingerprint, String reason, String base, List<Diagnostic> findings) {
    Diagnostic finding =
        findings.stream()
            .filter(
                each -> each.change() != null && each.change().fingerprint().equals(fingerprint))
            .findFirst()
            .orElseThrow(
                () ->
                    new UsageException(
                        "No finding of this change has the fingerprint "
                            + Phrases.brief(fingerprint, 40)
                            + ". Run `check` to see them."));
    if (reasons.put(fingerprint, reason) == null) {
      Map<String, String> entry = new LinkedHashMap<>();
      entry.put("fingerprint", fingerprint);
      entry.put("algorithm", String.valueOf(Fingerprint.VERSION));
      entry.put("base", base);
      entry.put("finding", finding.message());
      entry.put("reason", reason);
      file.append(entry, "Written by `grainline check --accept`.");
    }
  }
}
