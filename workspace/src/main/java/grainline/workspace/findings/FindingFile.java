package grainline.workspace.findings;

import grainline.core.Digest;
import grainline.io.json.Json;
import grainline.io.yaml.Yaml;
import grainline.io.yaml.YamlException;
import grainline.sql.diff.Fingerprint;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One finding's file: YAML front matter, then Markdown. It notes a digest of each part as Grainline
 * wrote it, so that an update can tell a person's edits and leave them.
 */
final class FindingFile {
  private static final String FORMAT = "1";
  private static final String BEGIN =
      "<!-- grainline: an update replaces the text up to the end mark, unless you edit it -->\n";
  private static final String END = "<!-- grainline: end -->";
  private static final Pattern PARTS =
      Pattern.compile("\\s*---[ \\t]*\\n(.*?\\n)?---[ \\t]*(?:\\n|$)(.*)", Pattern.DOTALL);
  static final FindingFile EMPTY = new FindingFile("", Yaml.ABSENT, "");

  private final String front;
  private final Yaml fields;
  private final String text;

  private FindingFile(String front, Yaml fields, String text) {
    this.front = front;
    this.fields = fields;
    this.text = text;
  }

  /** Throws {@link IllegalArgumentException} with the reason if the text is no finding. */
  static FindingFile parse(String whole) {
    Matcher parts = PARTS.matcher(whole);
    if (!parts.matches() || parts.group(1) == null) {
      throw new IllegalArgumentException("it does not start with front matter between --- lines");
    }
    Yaml fields;
    try {
      fields = Yaml.parse(parts.group(1));
    } catch (YamlException e) {
      throw new IllegalArgumentException(
          "line " + (e.line() + 1) + " is not valid YAML: " + e.reason(), e);
    }
    if (!fields.get("format").textOr(FORMAT).equals(FORMAT)) {
      throw new IllegalArgumentException("it was written by a newer Grainline");
    }
    for (String key : List.of("id", "subject", "title")) {
      if (fields.get(key).textOr("").isBlank()) {
        throw new IllegalArgumentException("it has no " + key);
      }
    }
    return new FindingFile(parts.group(1), fields, parts.group(2));
  }

  String field(String key) {
    return fields.get(key).textOr("");
  }

  List<String> list(String key) {
    return fields.get(key).texts();
  }

  SavedFinding finding(String file) {
    return new SavedFinding(
        field("id"),
        field("subject"),
        fields.get("kind").textOr("note"),
        fields.get("severity").textOr("note"),
        field("title"),
        withoutMarks().strip(),
        list("evidence"),
        list("built_on"),
        field("author"),
        field("time"),
        file,
        false);
  }

  private String withoutMarks() {
    int begin = text.indexOf(BEGIN);
    int end = text.lastIndexOf(END);
    return begin < 0 || end < begin
        ? text
        : text.substring(0, begin)
            + text.substring(begin + BEGIN.length(), end)
            + text.substring(end + END.length());
  }

  /** The file's text with the draft laid over it. */
  String updated(
      Draft draft,
      List<String> evidence,
      List<String> meanings,
      List<String> exact,
      String commit,
      Instant now) {
    Map<String, String> written = new LinkedHashMap<>();
    Map<String, Object> all = new LinkedHashMap<>();
    all.put("format", Integer.valueOf(FORMAT));
    all.put("id", draft.id());
    all.put("subject", draft.subject());
    all.put("title", choose("title", draft.title(), written));
    all.put("kind", choose("kind", draft.kind(), written));
    all.put("severity", choose("severity", draft.severity(), written));
    all.put("author", draft.author());
    all.put("time", now.truncatedTo(ChronoUnit.SECONDS).toString());
    all.put("evidence", evidence);
    all.put(
        "built_on",
        Stream.concat(list("built_on").stream(), draft.builtOn().stream()).distinct().toList());
    all.put("commit", commit);
    all.put("algorithm", Fingerprint.VERSION);
    all.put("meaning", meanings);
    all.put("exact", exact);
    String body = body(draft.body(), written);
    all.put("written", written);
    StringBuilder out = new StringBuilder("---\n");
    all.forEach(
        (key, value) -> out.append(key).append(": ").append(Json.write(value)).append('\n'));
    boolean ours = false;
    for (String line : front.lines().toList()) {
      if (!line.startsWith(" ") && !line.startsWith("-") && !line.isEmpty()) {
        ours = all.containsKey(line.replaceFirst("^[\"']?(\\w+)[\"']?\\s*:.*", "$1"));
      }
      out.append(ours ? "" : line + "\n");
    }
    return out.append("---\n").append(body).toString();
  }

  private static String digest(String text) {
    return Digest.of(text.strip()).substring(0, 8);
  }

  private String lastWritten(String key) {
    return fields.get("written").get(key).textOr("");
  }

  private String choose(String key, @Nullable String proposed, Map<String, String> written) {
    String present = field(key);
    if (!present.isEmpty() && (proposed == null || !digest(present).equals(lastWritten(key)))) {
      written.put(key, lastWritten(key));
      return present;
    }
    String chosen = Objects.requireNonNullElse(proposed, "note");
    written.put(key, digest(chosen));
    return chosen;
  }

  private String body(@Nullable String proposed, Map<String, String> written) {
    String fresh =
        proposed == null ? null : proposed.replace("\r\n", "\n").replace('\r', '\n').strip();
    written.put("body", fresh == null ? lastWritten("body") : digest(fresh));
    if (fresh == null || digest(fresh).equals(lastWritten("body"))) {
      return text;
    }
    String section = BEGIN + fresh + "\n" + END;
    int begin = text.indexOf(BEGIN);
    int end = text.lastIndexOf(END);
    if (begin >= 0
        && end > begin
        && digest(text.substring(begin + BEGIN.length(), end)).equals(lastWritten("body"))) {
      return text.substring(0, begin) + section + text.substring(end + END.length());
    }
    return (text.isBlank() ? "" : withoutMarks().stripTrailing() + "\n\n") + section + "\n";
  }
}
