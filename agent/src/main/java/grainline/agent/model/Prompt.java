package grainline.agent.model;

import grainline.io.json.Json;
import grainline.tools.frame.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that one call sends.
 *
 * @param schema the JSON Schema that the reply is asked to follow, or null for free text
 */
public record Prompt(
    String system,
    List<Message> messages,
    List<ToolSpec> tools,
    @Nullable Map<String, Object> schema) {
  public static Prompt of(String system, String user) {
    return new Prompt(system, List.of(new Message.User(user)), List.of(), null);
  }

  /** The conversation with more turns. */
  public Prompt then(Message... more) {
    return new Prompt(
        system, Stream.concat(messages.stream(), Stream.of(more)).toList(), tools, schema);
  }

  /** Its size by {@link Tokens}, with a few for each turn's frame. */
  public int tokens() {
    int count = Tokens.count(system) + (tools.isEmpty() ? 0 : Tokens.count(Json.write(tools)));
    for (Message message : messages) {
      count += 4 + Tokens.count(message.text());
      if (message instanceof Message.Assistant said && !said.calls().isEmpty()) {
        count += Tokens.count(Json.write(said.calls())) + Tokens.count(said.thinking());
      }
    }
    return count;
  }

  /** Each part under its role. */
  public List<Part> parts() {
    List<Part> parts = new ArrayList<>(List.of(new Part("system", system)));
    tools.forEach(tool -> parts.add(new Part("tool", Json.write(tool))));
    for (Message message : messages) {
      parts.add(
          new Part(
              switch (message) {
                case Message.User user -> "user";
                case Message.Assistant said -> "assistant";
                case Message.ToolResult result -> "result";
              },
              message.text()));
    }
    if (schema != null) {
      parts.add(new Part("schema", Json.write(schema)));
    }
    return parts;
  }

  /** A piece of a prompt, as {@code --show-context} shows it. */
  public record Part(String role, String content) {
    public void print(Text out) {
      out.add(Text.Style.DIM, "--- " + role).line().line(content.stripTrailing());
    }
  }
}
