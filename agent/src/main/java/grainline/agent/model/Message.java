package grainline.agent.model;

import java.util.List;

/** One turn of a conversation. */
public sealed interface Message {
  String text();

  /** What is said to the model. */
  record User(String text) implements Message {}

  /** What the model said, the tools that it called, and its {@link Thinking} before them. */
  record Assistant(String text, List<ToolCall> calls, String thinking) implements Message {
    public Assistant(String text, List<ToolCall> calls) {
      this(text, calls, "");
    }
  }

  /** What a tool answered. */
  record ToolResult(ToolCall call, String text) implements Message {}
}
