package grainline.tools.sql;

import grainline.core.Diagnostic;
import grainline.io.yaml.Yaml;
import grainline.workspace.committed.CommittedList;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;

/**
 * The findings that a team has seen and lives with. An entry has no line number, so it survives
 * edits around it, and it excuses one finding only.
 */
final class Baseline {
  static final String FILE = "grainline-baseline.yml";

  private final CommittedList file;
  private final List<Map<String, String>> entries = new ArrayList<>();

  Baseline(Path workspace) {
    file = new CommittedList(workspace.resolve(FILE), "findings");
    for (Yaml entry : file.read()) {
      entries.add(
          entry(
              entry.get("file").textOr(""),
              entry.get("rule").textOr(""),
              entry.get("message").textOr("")));
    }
  }

  private static Map<String, String> entry(String file, String rule, String message) {
    return new TreeMap<>(Map.of("file", file, "rule", rule, "message", message));
  }

  private static Map<String, String> entry(Diagnostic finding) {
    return entry(finding.file(), finding.code().label(), finding.message());
  }

  /** The findings that it does not hold. */
  List<Diagnostic> fresh(List<Diagnostic> findings) {
    List<Map<String, String>> left = new ArrayList<>(entries);
    List<Diagnostic> fresh = new ArrayList<>();
    for (Diagnostic finding : findings) {
      if (!left.remove(entry(finding))) {
        fresh.add(finding);
      }
    }
    return fresh;
  }

  /** Replaces the entries of the files that were checked, and keeps the others. */
  void update(Predicate<String> checked, List<Diagnostic> findings) {
    entries.removeIf(entry -> checked.test(entry.getOrDefault("file", "")));
    findings.forEach(finding -> entries.add(entry(finding)));
    entries.sort(Comparator.comparing(Map::toString));
    file.write(entries, "Written by `grainline sql --all --update-baseline`.");
  }
}
