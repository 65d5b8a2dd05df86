package grainline.agent.model;

import grainline.compiler.Progress;
import grainline.core.Phrases;
import grainline.workspace.Context;
import java.math.BigDecimal;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The configured model, and what has been spent on it. Safe to share between threads. */
public final class Model {
  private static final int SHORTEST_REPLY = 16;

  /** How an older model refuses a limit on the reply that leaves room for thinking. */
  private static final Pattern TOO_LONG =
      Pattern.compile("max_(completion_)?tokens|maximum context length");

  private final ModelSettings settings;
  private final String key;
  private final Progress progress;
  private @Nullable Wire wire;
  private Usage spent = Usage.NONE;

  /** What calls that are under way may still take. */
  private long heldTokens;

  private double heldCost;
  private volatile boolean takesSchemas = true;
  private volatile ToolUse toolUse = ToolUse.PLAIN;
  private volatile int replyTokens;

  /** How a server takes tools, in the order in which the ways are tried. */
  private enum ToolUse {
    PLAIN,
    /** OpenAI's newer models, on chat completions. Its older ones refuse that setting. */
    WITHOUT_REASONING,
    /** Those whose reasoning cannot be turned off. */
    AS_JSON
  }

  /** Throws {@link UsageException}, naming what to set, if something is missing. Sends nothing. */
  public Model(ModelSettings settings, Context context) {
    this.settings = settings;
    key = settings.key(context.environment());
    progress = context.progress();
    replyTokens = settings.replyTokens();
  }

  /** The workspace's model, or the one that {@code chosen} names. */
  public static Model of(Context context, @Nullable String chosen) {
    return new Model(ModelSettings.read(context, chosen), context);
  }

  public ModelSettings settings() {
    return settings;
  }

  public synchronized Usage spent() {
    return spent;
  }

  /** The prompt as it goes out under these settings. */
  public static Prompt sent(Prompt prompt, ModelSettings settings) {
    return settings.jsonTools() && !prompt.tools().isEmpty() ? JsonTools.prompt(prompt) : prompt;
  }

  /** One call, with its retries. Throws {@link ModelException}. */
  public Reply chat(Prompt prompt) {
    ToolUse way = prompt.tools().isEmpty() ? ToolUse.PLAIN : toolUse;
    int longest = replyTokens;
    Prompt sent = way == ToolUse.AS_JSON ? JsonTools.prompt(prompt) : sent(prompt, settings);
    try {
      Reply reply = typed(sent, way == ToolUse.WITHOUT_REASONING);
      return sent.equals(prompt) ? reply : JsonTools.reply(reply, prompt.messages().size());
    } catch (ModelException e) {
      if (e.kind() != ModelException.Kind.REJECTED) {
        throw e;
      } else if (!sent.tools().isEmpty() && e.reason().contains("reasoning_effort")) {
        toolUse = way == ToolUse.PLAIN ? ToolUse.WITHOUT_REASONING : ToolUse.AS_JSON;
      } else if (longest > ModelSettings.REPLY_TOKENS && TOO_LONG.matcher(e.reason()).find()) {
        replyTokens = ModelSettings.REPLY_TOKENS;
      } else {
        throw e;
      }
      return chat(prompt);
    }
  }

  /** Not every model can be held to a schema, so each prompt that has one says it in words too. */
  private Reply typed(Prompt prompt, boolean unreasoning) {
    if (prompt.schema() != null && takesSchemas) {
      try {
        return capped(prompt, unreasoning);
      } catch (ModelException e) {
        if (e.kind() != ModelException.Kind.REJECTED) {
          throw e;
        }
      }
    }
    Reply reply =
        capped(new Prompt(prompt.system(), prompt.messages(), prompt.tools(), null), unreasoning);
    if (prompt.schema() != null) {
      takesSchemas = false;
    }
    return reply;
  }

  private Reply capped(Prompt prompt, boolean unreasoning) {
    int input = prompt.tokens();
    int output = hold(input);
    Usage used = Usage.NONE;
    try {
      Reply reply = wire().call(prompt, output, input, unreasoning);
      used = reply.usage();
      return reply;
    } finally {
      release(input, output, used);
    }
  }

  private synchronized Wire wire() {
    if (wire == null) {
      wire = new Wire(settings, key, progress);
    }
    return wire;
  }

  /** Sets aside what a call may take, and gives the longest reply that the caps leave room for. */
  private synchronized int hold(int input) {
    try {
      // Most of what other calls have set aside comes back.
      while (heldTokens > 0 && Math.min(tokensLeft(input), affordable(input)) < replyTokens) {
        wait();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new ModelException(
          ModelException.Kind.FAILED, "The call to the model was interrupted.");
    }
    ModelSettings.Price price = settings.price();
    double room = Math.min(tokensLeft(input), affordable(input));
    if (room < Math.min(SHORTEST_REPLY, replyTokens)) {
      String cap =
          room == tokensLeft(input)
              ? Phrases.count(settings.maxTokens(), "token") + " (max_tokens"
              : "$"
                  + BigDecimal.valueOf(Objects.requireNonNull(settings.maxCost())).toPlainString()
                  + " (max_cost";
      throw new ModelException(
          ModelException.Kind.CAP,
          "The next call, of about "
              + Phrases.count(input, "token")
              + ", would pass the cap of "
              + cap
              + " under model in grainline.yml). Spent: "
              + spent.sentence()
              + ".");
    }
    int output = (int) Math.min(room, replyTokens);
    heldTokens += (long) input + output;
    heldCost += price == null ? 0 : price.of(input, output);
    return output;
  }

  private double tokensLeft(int input) {
    return (double) (settings.maxTokens() - spent.tokens() - heldTokens - input);
  }

  /** How many tokens of reply the dollars that are left would buy. */
  private double affordable(int input) {
    ModelSettings.Price price = settings.price();
    Double maxCost = settings.maxCost();
    if (price == null || maxCost == null) {
      return Double.MAX_VALUE;
    }
    double left =
        maxCost - Objects.requireNonNullElse(spent.cost(), 0.0) - heldCost - price.of(input, 0);
    return left < 0 ? 0 : price.output() == 0 ? Double.MAX_VALUE : left / price.of(0, 1);
  }

  private synchronized void release(int input, int output, Usage used) {
    ModelSettings.Price price = settings.price();
    heldTokens -= (long) input + output;
    heldCost -= price == null ? 0 : price.of(input, output);
    spent = spent.plus(used);
    notifyAll();
  }
}
