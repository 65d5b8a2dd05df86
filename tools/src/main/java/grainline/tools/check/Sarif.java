package grainline.tools.check;

import grainline.core.Diagnostic;
import grainline.core.Phrases;
import grainline.io.json.Json;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Findings as SARIF 2.1.0, for code scanning. */
final class Sarif {
  private Sarif() {}

  static String write(List<Diagnostic> findings) {
    List<Object> rules =
        findings.stream()
            .map(Diagnostic::code)
            .distinct()
            .<Object>map(rule -> Map.of("id", rule))
            .toList();
    Map<String, Object> run =
        object(
            "tool",
            Map.of("driver", object("name", "Grainline", "rules", rules)),
            "results",
            findings.stream().map(Sarif::result).toList());
    return Json.write(object("version", "2.1.0", "runs", List.of(run)));
  }

  private static Map<String, Object> object(
      String firstKey, Object first, String secondKey, Object second) {
    return new TreeMap<>(Map.of(firstKey, first, secondKey, second));
  }

  private static Map<String, Object> result(Diagnostic finding) {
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

  private static Map<String, Object> place(String file, int line) {
    String uri =
        URLEncoder.encode(file, StandardCharsets.UTF_8).replace("+", "%20").replace("%2F", "/");
    return object(
        "artifactLocation", Map.of("uri", uri), "region", Map.of("startLine", Math.max(1, line)));
  }
}
