package grainline.agent.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What one call gave. A refused one has no text and no calls. */
public record Reply(String text, List<ToolCall> calls, String thinking, Stop stop, Usage usage) {
  /** A reply that was got elsewhere. */
  public static Reply of(String text, @Nullable String refusal) {
    return new Reply(text, List.of(), "", new Stop(false, refusal), Usage.NONE);
  }

  /** Whether it ended at a limit on tokens, unfinished. */
  public boolean cutOff() {
    return stop.cutOff();
  }

  /** What to tell a person if the model refused. It must not be asked again. */
  public @Nullable String refusal() {
    return stop.refusal();
  }

  public Message.Assistant message() {
    return new Message.Assistant(text, calls, thinking);
  }
}
