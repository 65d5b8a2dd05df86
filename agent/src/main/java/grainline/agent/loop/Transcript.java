package grainline.agent.loop;

import grainline.agent.model.Prompt;
import grainline.agent.model.Usage;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a loop did.
 *
 * @param answer the model's last words, or ""
 * @param error why the model could not go on, if it could not
 * @param conversation every turn, from which more can be asked
 */
public record Transcript(
    Transcript.Ending ending,
    String answer,
    List<Transcript.Step> steps,
    Usage usage,
    @Nullable String error,
    Prompt conversation) {
  /** Why it ended. */
  public enum Ending {
    /** The model replied in words. */
    ANSWERED,
    /** A tool that ends the loop succeeded. */
    FINISHED,
    TURNS,
    TIME,
    CAP,
    /** The model or its provider would not answer. */
    REFUSED,
    /** The model could not be called. */
    FAILED
  }

  /** One call of a tool. {@code result} is what the model was shown. */
  public record Step(String tool, String arguments, String result, boolean failed, long millis) {}
}
