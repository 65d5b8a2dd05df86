package grainline.agent.model;

import com.fasterxml.jackson.databind.JsonNode;
import grainline.core.Phrases;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Why a reply ended, if it was not because it was done.
 *
 * @param refusal what to tell a person, if the model or its provider would not answer
 */
public record Stop(boolean cutOff, @Nullable String refusal) {
  private static final Set<String> CUT =
      Set.of("length", "max_tokens", "model_context_window_exceeded");
  private static final Set<String> REFUSED = Set.of("refusal", "content_filter");

  /** Reads the body of a message of Anthropic or of a chat completion. */
  public static Stop of(JsonNode body) {
    JsonNode choice = body.path("choices").path(0);
    String reason = choice.path("finish_reason").asText(body.path("stop_reason").asText(""));
    String words = choice.path("message").path("refusal").asText("").strip();
    boolean refused = REFUSED.contains(reason) || !words.isEmpty();
    return new Stop(
        CUT.contains(reason),
        refused
            ? "The model refused the request"
                + (words.isEmpty() ? "." : ": " + Phrases.brief(words, 200))
            : null);
  }
}
