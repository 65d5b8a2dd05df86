package grainline.agent.model;

import grainline.io.json.Json;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Tool calling for a model that has none: the tools are listed in words, and a call is JSON. */
final class JsonTools {
  private JsonTools() {}

  static Prompt prompt(Prompt prompt) {
    StringBuilder system =
        new StringBuilder(prompt.system())
            .append(
                "\nReply with one JSON object: {\"tool\": NAME, \"arguments\": {...}} to call a tool, or {\"answer\": TEXT} when you are done. The tools:\n");
    List<Object> forms = new ArrayList<>();
    for (ToolSpec tool : prompt.tools()) {
      Object parameters =
          tool.parameters().get("properties") instanceof Map<?, ?> named
              ? named.keySet()
              : List.of();
      system
          .append("- ")
          .append(tool.name())
          .append(parameters)
          .append(": ")
          .append(tool.description())
          .append('\n');
      Map<String, Object> fields = new LinkedHashMap<>();
      fields.put("tool", Map.of("enum", List.of(tool.name())));
      fields.put("arguments", tool.parameters());
      forms.add(object(fields));
    }
    forms.add(object(Map.of("answer", Map.of("type", "string"))));
    List<Message> messages = prompt.messages().stream().map(JsonTools::plain).toList();
    return new Prompt(system.toString(), messages, List.of(), Map.of("anyOf", forms));
  }

  private static Map<String, Object> object(Map<String, Object> fields) {
    return new TreeMap<>(
        Map.of(
            "type",
            "object",
            "properties",
            fields,
            "required",
            fields.keySet(),
            "additionalProperties",
            false));
  }

  private static Message plain(Message message) {
    if (message instanceof Message.Assistant said && !said.calls().isEmpty()) {
      ToolCall call = said.calls().getFirst();
      return new Message.Assistant(
          "{\"tool\": " + Json.write(call.name()) + ", \"arguments\": " + call.arguments() + "}",
          List.of());
    }
    return message instanceof Message.ToolResult ? new Message.User(message.text()) : message;
  }

  static Reply reply(Reply reply, int turn) {
    Map<String, Object> fields = Replies.objectIn(reply.text()).orElse(Map.of());
    if (fields.get("tool") instanceof String name) {
      ToolCall call =
          new ToolCall(
              "call_" + turn, name, Json.write(fields.getOrDefault("arguments", Map.of())));
      return new Reply("", List.of(call), "", reply.stop(), reply.usage());
    }
    return new Reply(
        fields.get("answer") instanceof String answer ? answer : reply.text(),
        List.of(),
        "",
        reply.stop(),
        reply.usage());
  }
}
