package grainline.agent.model;

import grainline.compiler.config.Configuration;
import grainline.core.Phrases;
import grainline.core.UsageException;
import grainline.graph.query.NearMisses;
import grainline.io.json.Json;
import grainline.io.text.TextDecoder;
import grainline.io.yaml.Yaml;
import grainline.io.yaml.YamlException;
import grainline.workspace.Context;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The {@code model} section of grainline.yml, under the environment. It holds no key.
 *
 * @param name {@code PROVIDER/MODEL}, or "" if no model is set up
 * @param url the server's address, or "" for the provider's own
 * @param maxTokens the most tokens that one command may send and receive
 * @param maxCost the most dollars that one command may spend, or null for no such cap
 * @param dataValues whether prompts may hold values that were read from rows
 * @param jsonTools whether tools are called through JSON replies, for a model with no tool calling
 */
public record ModelSettings(
    String name,
    String url,
    long maxTokens,
    @Nullable Double maxCost,
    ModelSettings.@Nullable Price price,
    int replyTokens,
    int contextTokens,
    Duration timeout,
    int retries,
    @Nullable Double temperature,
    boolean dataValues,
    boolean jsonTools) {
  public static final String HELP =
      "The model, as PROVIDER/MODEL. By default, GRAINLINE_MODEL or grainline.yml's.";

  /** The longest reply by default, where thinking counts against it. */
  public static final int THINKING_REPLY_TOKENS = 16_000;

  static final int REPLY_TOKENS = 4000;
  private static final List<String> KEYS =
      List.of(
          "name",
          "url",
          "max_tokens",
          "max_cost",
          "price",
          "reply_tokens",
          "context_tokens",
          "timeout",
          "retries",
          "temperature",
          "data_values",
          "json_tools");

  /** Dollars for a million tokens. */
  public record Price(double input, double output) {
    public double of(long inputTokens, long outputTokens) {
      return (inputTokens * input + outputTokens * output) / 1e6;
    }
  }

  /** {@code chosen} is the model that an option names, if one does. */
  public static ModelSettings read(Context context, @Nullable String chosen) {
    Yaml section = section(context.workspace().resolve(Configuration.FILE));
    String named = first(chosen, context.environment().apply("GRAINLINE_MODEL"));
    String filed = section.get("name").or(section).textOr("").strip();
    // The file's address and prices belong to the file's model.
    boolean same = named.isEmpty() || filed.isEmpty() || named.equals(filed);
    boolean sameServer = same || named.split("/", -1)[0].equals(filed.split("/", -1)[0]);
    Price price = same ? price(section.get("price")) : null;
    Double maxCost = section.has("max_cost") ? number(section, "max_cost", 0, 0) : null;
    if (maxCost != null && price == null) {
      throw fault(
          section.get("max_cost"),
          "max_cost needs the price of "
              + first(named, filed, "the model")
              + ", in dollars for a million tokens: price: {input: 3, output: 15}");
    }
    // The others often have a small context, or charge the limit against a quota.
    boolean thinks = first(named, filed).matches("(?i)(anthropic|openai|openrouter)/.*");
    return new ModelSettings(
        first(named, filed),
        first(
            context.environment().apply("GRAINLINE_MODEL_URL"),
            sameServer ? section.get("url").textOr("") : ""),
        (long) number(section, "max_tokens", 500_000, 1),
        maxCost,
        price,
        (int) number(section, "reply_tokens", thinks ? THINKING_REPLY_TOKENS : REPLY_TOKENS, 1),
        (int) number(section, "context_tokens", 6000, 600),
        Duration.ofMillis((long) (1000 * number(section, "timeout", thinks ? 600 : 120, 0.01))),
        (int) number(section, "retries", 4, 0),
        section.has("temperature") ? number(section, "temperature", 0, 0) : null,
        flag(section, "data_values", true),
        flag(section, "json_tools", false));
  }

  /**
   * A file that cannot be read may hold a cap or keep values out, so nothing is sent without it.
   */
  private static Yaml section(Path file) {
    Yaml root;
    try {
      root = Files.exists(file) ? Yaml.parse(TextDecoder.read(file)) : Yaml.ABSENT;
    } catch (YamlException e) {
      throw new UsageException(
          Configuration.FILE + ":" + e.line() + ": " + e.reason() + ". Fix the YAML first.");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    root.entries()
        .forEach(
            (key, value) -> {
              if (!key.equals("model") && !NearMisses.of(key, List.of("model"), 1).isEmpty()) {
                throw fault(value, "there is no section " + key + ". Write model");
              }
            });
    Yaml section = root.get("model");
    if (section.isList()) {
      throw fault(section, "model is a list. Write model: {name: PROVIDER/MODEL}");
    }
    section
        .entries()
        .forEach(
            (key, value) -> {
              if (key.matches("(?i)(api_?)?key")) {
                throw fault(value, "a key does not belong in this file. Set GRAINLINE_MODEL_KEY");
              }
              if (!KEYS.contains(key)) {
                throw fault(
                    value, "model has no setting " + key + ". Use " + String.join(", ", KEYS));
              }
            });
    return section;
  }

  private static @Nullable Price price(Yaml price) {
    if (price.isNull()) {
      return null;
    }
    if (!price.entries().keySet().equals(Set.of("input", "output"))) {
      throw fault(price, "write dollars for a million tokens, as price: {input: 3, output: 15}");
    }
    return new Price(number(price, "input", 0, 0), number(price, "output", 0, 0));
  }

  private static double number(Yaml section, String key, double fallback, double least) {
    if (!section.has(key)) {
      return fallback;
    }
    String text = section.get(key).text().replace("_", "");
    if (!text.matches("\\d{1,12}(\\.\\d*)?|\\.\\d+") || Double.parseDouble(text) < least) {
      throw fault(
          section.get(key),
          key
              + " takes a number of at least "
              + BigDecimal.valueOf(least).stripTrailingZeros().toPlainString());
    }
    return Double.parseDouble(text);
  }

  private static boolean flag(Yaml section, String key, boolean fallback) {
    if (section.has(key) && section.get(key).kind() != Yaml.Kind.BOOLEAN) {
      throw fault(section.get(key), key + " takes true or false");
    }
    return section.get(key).flagOr(fallback);
  }

  private static UsageException fault(Yaml at, String message) {
    return new UsageException(Configuration.FILE + ":" + at.line() + ": " + message + ".");
  }

  private static String first(@Nullable String... choices) {
    for (String choice : choices) {
      if (choice != null && !choice.isBlank()) {
        return choice.strip();
      }
    }
    return "";
  }

  /** Throws {@link UsageException}, naming what to set, if no model is set up. */
  public Provider provider() {
    String providers =
        Arrays.stream(Provider.values()).map(Json::label).collect(Collectors.joining(", "));
    if (name.isEmpty()) {
      throw new UsageException(
          "No model is set up. Set GRAINLINE_MODEL to PROVIDER/MODEL, or `model: {name: PROVIDER/MODEL}` in grainline.yml, and the provider's key, such as ANTHROPIC_API_KEY or OPENAI_API_KEY.\nThe providers are "
              + providers
              + ".");
    }
    return prefix()
        .or(() -> url.isEmpty() ? Optional.empty() : Optional.of(Provider.COMPATIBLE))
        .orElseThrow(
            () ->
                new UsageException(
                    "The model '"
                        + Phrases.brief(name, 80)
                        + "' names no provider. Write PROVIDER/MODEL with one of "
                        + providers
                        + ", or set GRAINLINE_MODEL_URL."));
  }

  private Optional<Provider> prefix() {
    String start = name.replaceFirst("(?s)/.+", "/").replace(".", "");
    return Arrays.stream(Provider.values())
        .filter(each -> start.equalsIgnoreCase(each.name() + "/") && !name.endsWith("/"))
        .findFirst();
  }

  /** The model's name as its server knows it. */
  String model() {
    return prefix().isPresent() ? name.substring(name.indexOf('/') + 1) : name;
  }

  URI address() {
    try {
      URI address =
          new URI(first(url, provider().url).replaceFirst("(/chat/completions|/messages)?/*$", ""));
      if (address.getHost() != null
          && address.getUserInfo() == null
          && address.getQuery() == null
          && String.valueOf(address.getScheme()).matches("https?")) {
        return address.getPath().isEmpty() ? address.resolve("/v1") : address;
      }
      throw badAddress();
    } catch (URISyntaxException e) {
      throw badAddress();
    }
  }

  private static UsageException badAddress() {
    return new UsageException(
        "Set GRAINLINE_MODEL_URL, or url under model in grainline.yml, to the server's address, as in http://127.0.0.1:8080/v1, with no password or query.");
  }

  /**
   * The key, or "". It goes only to the provider or to a host that the environment names: a
   * checked-out grainline.yml must not be able to send it elsewhere.
   */
  String key(Function<String, @Nullable String> environment) {
    Provider provider = provider();
    boolean own = address().toString().equals(provider.url);
    boolean trusted = own || !first(environment.apply("GRAINLINE_MODEL_URL")).isEmpty();
    if (!trusted) {
      return "";
    }
    boolean named = !provider.keyVariable.isEmpty();
    String key =
        first(
            environment.apply("GRAINLINE_MODEL_KEY"),
            named ? environment.apply(provider.keyVariable) : null);
    if (key.isEmpty() && named && own) {
      throw new UsageException(name + " needs a key. Set " + provider.keyVariable + ".");
    }
    if (!key.matches("[!-~]*")) {
      throw new UsageException(
          "The model's key holds a space or a character that no key has. Set it again.");
    }
    return key;
  }
}
