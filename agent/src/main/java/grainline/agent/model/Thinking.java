package grainline.agent.model;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import grainline.io.json.Json;
import java.util.Iterator;
import java.util.List;

/**
 * The thinking before a call of a tool, which has to go back exactly as it came. LangChain4j joins
 * the blocks and their signatures, so the fields are carried past it, from one body to the next.
 */
final class Thinking {
  /** OpenRouter's, and that of DeepSeek and llama.cpp. */
  private static final List<String> CHAT_FIELDS = List.of("reasoning_details", "reasoning_content");

  private Thinking() {}

  /** The fields of a reply's message that hold thinking, as JSON, or "". */
  static String in(JsonNode reply) {
    ObjectNode kept = Json.mapper().createObjectNode();
    JsonNode blocks = reply.path("content");
    if (blocks.valueStream().anyMatch(block -> block.path("type").asText().endsWith("thinking"))) {
      // Their order among the other blocks counts. A blank text is given but not taken.
      blocks
          .valueStream()
          .filter(block -> !block.has("text") || !block.path("text").asText().isBlank())
          .forEach(kept.putArray("content")::add);
    }
    JsonNode message = reply.path("choices").path(0).path("message");
    CHAT_FIELDS.stream()
        .filter(message::hasNonNull)
        .forEach(field -> kept.set(field, message.get(field)));
    return kept.isEmpty() ? "" : kept.toString();
  }

  /** A request's body with the thinking of the prompt's turns in it. */
  static String restored(String body, Prompt prompt) {
    List<String> turns =
        prompt.messages().stream()
            .filter(Message.Assistant.class::isInstance)
            .map(said -> ((Message.Assistant) said).thinking())
            .toList();
    if (turns.stream().allMatch(String::isEmpty)) {
      return body;
    }
    JsonNode request = Replies.tree(body);
    Iterator<String> each = turns.iterator();
    for (JsonNode message : request.path("messages")) {
      if (message.path("role").asText().equals("assistant")
          && Replies.tree(each.next()) instanceof ObjectNode fields) {
        ((ObjectNode) message).setAll(fields);
      }
    }
    return request.toString();
  }
}
