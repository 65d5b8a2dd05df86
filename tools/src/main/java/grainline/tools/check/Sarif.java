package grainline.tools.check;

import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Phrases;
import grainline.io.json.Json;
import grainline.workspace.edit.fix.Suggestion;
import java.io.File;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.ResourceBundle;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Findings as SARIF 2.1.0, for code scanning. */
final class Sarif {
  private final ResourceBundle descriptions =
      ResourceBundle.getBundle("grainline.tools.check.rules");
  private final CheckTool.Result checked;

  Sarif(CheckTool.Result checked) {
    this.checked = checked;
  }

  String write() {
    List<Diagnostic> findings = checked.findings();
    List<Object> rules =
        findings.stream().map(Diagnostic::code).distinct().<Object>map(this::rule).toList();
    Map<String, Object> run =
        object(
            "tool",
            Map.of("driver", object("name", "Grainline", "rules", rules)),
            "results",
            findings.stream().map(this::result).toList());
    return Json.write(object("version", "2.1.0", "runs", List.of(run)));
  }

  /** GitHub asks each rule for all three texts. */
  private Map<String, Object> rule(Code code) {
    String name = code.label();
    String text =
        descriptions.containsKey(name) ? descriptions.getString(name) : name.replace('_', ' ');
    Map<String, Object> rule = object("id", name, "shortDescription", Map.of("text", text));
    rule.put("fullDescription", Map.of("text", text + "."));
    rule.put(
        "help",
        Map.of(
            "text",
            text
                + ". Each finding has its own help, and `grainline check --witness` shows rows on which it happens."));
    return rule;
  }

  private Map<String, Object> fix(Suggestion fix) {
    List<Map<String, Object>> replacements =
        fix.edits().stream()
            .map(
                edit ->
                    object(
                        "deletedRegion",
                        object(
                            "startLine",
                            edit.line(),
                            "endLine",
                            edit.line() + edit.old().lines().count() - 1),
                        "insertedContent",
                        Map.of("text", edit.now())))
            .toList();
    return object(
        "description",
        message(fix.title()),
        "artifactChanges",
        List.of(object("artifactLocation", artifact(fix.file()), "replacements", replacements)));
  }

  private static Map<String, Object> object(
      String firstKey, Object first, String secondKey, Object second) {
    return new TreeMap<>(Map.of(firstKey, first, secondKey, second));
  }

  private Map<String, Object> result(Diagnostic finding) {
    String text =
        finding.message()
            + (finding.reaches().isEmpty()
                ? ""
                : ". Reaches " + Phrases.some(finding.reaches(), 10))
            + (finding.help().isEmpty() ? "" : ". Help: " + finding.help());
    Map<String, Object> result =
        object("ruleId", finding.code(), "level", Json.label(finding.severity()));
    result.put("message", message(text));
    result.put(
        "locations", List.of(Map.of("physicalLocation", place(finding.file(), finding.line()))));
    result.put(
        "relatedLocations",
        Stream.concat(
                finding.because().stream(),
                finding.intent().stream()
                    .map(
                        intent ->
                            new Diagnostic.Place(intent.file(), intent.line(), intent.text())))
            .distinct()
            .map(
                place ->
                    object(
                        "physicalLocation",
                        place(place.file(), place.line()),
                        "message",
                        message(place.text())))
            .toList());
    List<Map<String, Object>> fixes =
        checked.fixes().stream().filter(fix -> fix.fixes(finding)).map(this::fix).toList();
    if (!fixes.isEmpty()) {
      result.put("fixes", fixes);
    }
    Diagnostic.Change change = finding.change();
    if (change != null) {
      result.put(
          "partialFingerprints",
          Map.of(
              "grainlineChange/v1",
              change.fingerprint() + ":" + finding.code() + ":" + finding.name()));
      if (change.accepted() != null) {
        result.put(
            "suppressions",
            List.of(object("kind", "external", "justification", change.accepted())));
      }
    }
    return result;
  }

  /** In a message, brackets make a link and braces a placeholder. */
  private static Map<String, Object> message(String text) {
    return Map.of(
        "text", text.replace("[", "\\[").replace("]", "\\]").replace("{", "{{").replace("}", "}}"));
  }

  private Map<String, Object> place(String file, int line) {
    return object(
        "artifactLocation", artifact(file), "region", Map.of("startLine", Math.max(1, line)));
  }

  /** Code scanning finds a file by its path from the repository's root. */
  private Map<String, Object> artifact(String file) {
    String path =
        Path.of(checked.folder() + file).normalize().toString().replace(File.separatorChar, '/');
    return Map.of(
        "uri",
        URLEncoder.encode(path, StandardCharsets.UTF_8).replace("+", "%20").replace("%2F", "/"));
  }
}
