package grainline.workspace.change;

import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Phrases;
import grainline.core.Severity;
import grainline.core.UsageException;
import grainline.io.yaml.Yaml;
import grainline.sql.diff.Fingerprint;
import grainline.workspace.committed.CommittedList;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Changes that a team has said it means, by their fingerprints. The file is only ever added to. */
public final class Accepted {
  public static final String FILE = "grainline-accepted.yml";

  private final Map<String, String> reasons = new HashMap<>();
  private final CommittedList file;

  public Accepted(Path workspace) {
    file = new CommittedList(workspace.resolve(FILE), "changes");
    for (Yaml entry : file.read()) {
      if (entry.get("algorithm").textOr("").equals(String.valueOf(Fingerprint.VERSION))) {
        reasons.put(entry.get("fingerprint").textOr(""), entry.get("reason").textOr(""));
      }
    }
  }

  /** The finding as a note with its reason, if it is accepted. What will not build never is. */
  public Diagnostic apply(Diagnostic finding) {
    Diagnostic.Change change = finding.change();
    String reason = change == null ? null : reasons.get(change.fingerprint());
    boolean firm =
        finding.code() == Code.PIN
            || (finding.kind() == Code.BROKEN_REFERENCE && finding.severity() == Severity.ERROR);
    return change == null || reason == null || firm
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
