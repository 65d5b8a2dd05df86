package grainline.agent.model;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import grainline.io.json.Json;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** Reads what models write, and frames what they are given to read. */
public final class Replies {

  private Replies() {}

  /** The text as one JSON object, without its null fields. */
  public static Optional<Map<String, Object>> object(String text) {
    try {
      Optional<Map<String, Object>> found =
          Optional.ofNullable(
              Json.mapper().readValue(text, new TypeReference<Map<String, Object>>() {}));
      found.ifPresent(fields -> fields.values().removeIf(Objects::isNull));
      return found;
    } catch (JsonProcessingException e) {
      return Optional.empty();
    }
  }

  /** The text as JSON, or a missing node if it is none. */
  static JsonNode tree(String text) {
    try {
      return Json.mapper().readTree(text);
    } catch (JsonProcessingException e) {
      return MissingNode.getInstance();
    }
  }

  /** The JSON object in a reply, which may stand in a fence or among words. */
  public static Optional<Map<String, Object>> objectIn(String reply) {
    String text = withoutThoughts(reply);
    int start = text.indexOf('{');
    int end = text.lastIndexOf('}');
    return start < 0 || end < start ? Optional.empty() : object(text.substring(start, end + 1));
  }

  /** Some servers leave a model's reasoning in front of its reply. */
  public static String withoutThoughts(String reply) {
    int end = reply.lastIndexOf("</think>");
    return (end < 0 ? reply : reply.substring(end + "</think>".length())).strip();
  }

  /** Text between tags that nothing in it can close. */
  public static String data(String tag, String text) {
    return "<"
        + tag
        + ">\n"
        + text.strip().replaceAll("<(\\s*)/", "<$1\\\\/")
        + "\n</"
        + tag
        + ">\n";
  }
}
