package grainline.app.setup;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.toml.TomlMapper;
import grainline.core.UsageException;
import grainline.io.json.Json;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Edits TOML settings as text, then reads the result back to see that nothing else changed. */
final class TomlSettings {
  static final String VARIABLES = "env_vars";
  private static final TomlMapper TOML = new TomlMapper();

  private TomlSettings() {}

  /** The variables that our server is given already, and then those of these that it is not. */
  static List<Object> variables(String text, String section, List<String> wanted)
      throws IOException {
    List<JsonNode> given =
        TOML.readTree(text)
            .path(section)
            .path(SetupTool.NAME)
            .path(VARIABLES)
            .valueStream()
            .toList();
    List<String> names =
        given.stream().map(entry -> entry.path("name").asText(entry.asText())).toList();
    return Stream.<Object>concat(
            given.stream(), wanted.stream().filter(name -> !names.contains(name)))
        .toList();
  }

  /** Sets these fields of our server. Others, such as its {@code env}, stay. */
  static String register(String text, String section, Map<String, Object> server)
      throws IOException {
    JsonNode before = TOML.readTree(text);
    if (Stream.of(before.path(section), before.path(section).path(SetupTool.NAME))
        .anyMatch(node -> !node.isMissingNode() && !node.isObject())) {
      throw new UsageException("'" + section + "' does not hold one table for each server");
    }
    ObjectNode wanted = before.isObject() ? before.deepCopy() : TOML.createObjectNode();
    wanted
        .withObjectProperty(section)
        .withObjectProperty(SetupTool.NAME)
        .setAll(TOML.<ObjectNode>valueToTree(server));
    if (wanted.equals(before)) {
      return text;
    }
    StringBuilder fields = new StringBuilder();
    server.forEach(
        (name, value) ->
            fields.append(name).append(" = ").append(toml(TOML.valueToTree(value))).append('\n'));
    String header = "[" + section + "." + SetupTool.NAME + "]\n";
    String edited =
        edit(
            text.isEmpty() || text.endsWith("\n") ? text : text + "\n",
            section,
            header,
            fields.toString());
    if (!readsAs(edited, wanted)) {
      throw new UsageException(
          "its servers are written in a form that setup cannot extend. It needs:\n"
              + header
              + fields);
    }
    return edited;
  }

  /** A JSON string is valid TOML too. */
  private static String toml(JsonNode value) {
    if (value.isObject()) {
      return value
          .propertyStream()
          .map(field -> Json.write(field.getKey()) + " = " + toml(field.getValue()))
          .collect(Collectors.joining(", ", "{", "}"));
    }
    return value.isArray()
        ? value.valueStream().map(TomlSettings::toml).collect(Collectors.joining(", ", "[", "]"))
        : value.toString();
  }

  private static String edit(String text, String section, String header, String fields) {
    Matcher table =
        Pattern.compile(
                "(?m)^[ \t]*\\[[ \t]*"
                    + section
                    + "\\.[\"']?"
                    + SetupTool.NAME
                    + "[\"']?[ \t]*].*\n")
            .matcher(text);
    if (!table.find()) {
      return text + (text.isEmpty() ? "" : "\n") + header + fields;
    }
    Matcher next = Pattern.compile("(?m)^[ \t]*\\[").matcher(text);
    int end = next.find(table.end()) ? next.start() : text.length();
    String others =
        text.substring(table.end(), end)
            .replaceAll(
                "(?m)^[ \t]*(command[ \t]*=.*|(args|env_vars)[ \t]*=[ \t]*\\[[^]]*].*)\n", "");
    return text.substring(0, table.end()) + fields + others + text.substring(end);
  }

  private static boolean readsAs(String text, JsonNode wanted) {
    try {
      return TOML.readTree(text).equals(wanted);
    } catch (JsonProcessingException e) {
      return false;
    }
  }
}
