package grainline.agent.model;

import grainline.core.Phrases;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What calls took.
 *
 * @param cost dollars, or null if no price is set
 * @param estimated whether a server gave no counts, so that ours stand in
 */
public record Usage(
    int calls, long inputTokens, long outputTokens, @Nullable Double cost, boolean estimated) {
  public static final Usage NONE = new Usage(0, 0, 0, null, false);

  public long tokens() {
    return inputTokens + outputTokens;
  }

  public Usage plus(Usage other) {
    Double both =
        cost == null
            ? other.cost
            : Double.valueOf(cost + Objects.requireNonNullElse(other.cost, 0.0));
    return new Usage(
        calls + other.calls,
        inputTokens + other.inputTokens,
        outputTokens + other.outputTokens,
        both,
        estimated || other.estimated);
  }

  /** Such as "2 calls, 5,120 tokens in and 96 out, $0.0168". */
  public String sentence() {
    if (calls == 0) {
      return "no tokens";
    }
    return Phrases.count(calls, "call")
        + ", "
        + (estimated ? "about " : "")
        + Phrases.count(inputTokens, "token")
        + " in and "
        + Phrases.number(outputTokens)
        + " out"
        + (cost == null ? "" : String.format(Locale.ROOT, ", $%.4f", cost));
  }
}
