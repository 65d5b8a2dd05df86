package grainline.app.setup;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import grainline.core.UsageException;
import grainline.io.json.Json;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Edits JSON settings as text, so that comments, order and layout survive. */
final class JsonSettings {
  private static final JsonFactory LENIENT =
      JsonFactory.builder()
          .enable(JsonReadFeature.ALLOW_JAVA_COMMENTS)
          .enable(JsonReadFeature.ALLOW_TRAILING_COMMA)
          .build();

  /** Where a value stands in the text, and where the members of an object do. */
  private record Value(int start, int end, boolean isObject, Map<String, Value> members) {}

  private JsonSettings() {}

  /** Sets these fields of our server. Others, such as its {@code env}, stay. */
  static String register(String text, String section, Map<String, Object> server)
      throws IOException {
    String edited = parse(text) == null ? text + "{}\n" : text;
    // A new member goes first in its object, where it needs no comma from its neighbours.
    for (String field : new ArrayList<>(server.keySet()).reversed()) {
      edited =
          set(
              edited,
              List.of(section, SetupTool.NAME, field),
              old -> Json.write(server.get(field)));
    }
    return edited;
  }

  /** Adds an entry to the list at a path, or updates the command of ours that is in it already. */
  static String addHook(
      String text, List<String> path, Map<String, Object> entry, String command, String call)
      throws IOException {
    String whole = parse(text) == null ? text + "{}\n" : text;
    return set(
        whole,
        path,
        old -> {
          if (old.matches("\\{}|\\[\\s*]")) {
            return "[" + Json.write(entry) + "]";
          }
          if (!old.startsWith("[")) {
            throw new UsageException("'" + path.getLast() + "' is not a list");
          }
          Matcher ours =
              Pattern.compile("\"(?:[^\"\\\\]|\\\\.)*? " + call + "(?=[ \"])").matcher(old);
          String quoted = Json.write(command);
          return ours.find()
              ? ours.replaceFirst(
                  Matcher.quoteReplacement(quoted.substring(0, quoted.length() - 1)))
              : "[" + Json.write(entry) + "," + old.substring(1);
        });
  }

  private static String set(String text, List<String> path, UnaryOperator<String> json)
      throws IOException {
    Value value = Objects.requireNonNull(parse(text));
    for (int depth = 0; depth < path.size(); depth++) {
      if (!value.isObject()) {
        throw new UsageException(
            (depth == 0 ? "it" : "'" + path.get(depth - 1) + "'") + " is not a JSON object");
      }
      Value member = value.members().get(path.get(depth));
      if (member == null) {
        return set(insert(text, value, path.get(depth), depth), path, json);
      }
      value = member;
    }
    return text.substring(0, value.start())
        + json.apply(text.substring(value.start(), value.end()))
        + text.substring(value.end());
  }

  private static String insert(String text, Value object, String name, int depth) {
    Matcher indented = Pattern.compile("\n([ \t]+)\"").matcher(text);
    String step = indented.find() ? indented.group(1) : "  ";
    String member = "\n" + step.repeat(depth + 1) + Json.write(name) + ": {}";
    int inside = object.start() + 1;
    if (text.substring(inside, object.end() - 1).isBlank()) {
      return text.substring(0, inside)
          + member
          + "\n"
          + step.repeat(depth)
          + text.substring(object.end() - 1);
    }
    return text.substring(0, inside)
        + member
        + (object.members().isEmpty() ? "" : ",")
        + text.substring(inside);
  }

  private static @Nullable Value parse(String text) throws IOException {
    try (JsonParser parser = LENIENT.createParser(text.toCharArray())) {
      if (parser.nextToken() == null) {
        return null;
      }
      Value root = value(parser);
      if (parser.nextToken() != null) {
        throw new UsageException(
            "line " + parser.currentLocation().getLineNr() + ": text after the end");
      }
      return root;
    }
  }

  private static Value value(JsonParser parser) throws IOException {
    int start = (int) parser.currentTokenLocation().getCharOffset();
    boolean isObject = parser.currentToken() == JsonToken.START_OBJECT;
    Map<String, Value> members = new HashMap<>();
    while (isObject && parser.nextToken() == JsonToken.FIELD_NAME) {
      String name = parser.currentName();
      parser.nextToken();
      members.put(name, value(parser));
    }
    parser.skipChildren();
    parser.finishToken();
    return new Value(start, (int) parser.currentLocation().getCharOffset(), isObject, members);
  }
}
