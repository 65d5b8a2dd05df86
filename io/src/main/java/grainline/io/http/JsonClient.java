package grainline.io.http;

import grainline.io.json.Json;
import grainline.io.json.JsonTree;
import grainline.io.yaml.Yaml;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Calls one service. It tries again after 429, and after 5xx for a call that only reads. It follows
 * no redirect, so a token goes nowhere but to the address given. Every failure is a {@link
 * ServiceException}, and an empty reply is {@link Yaml#ABSENT}.
 */
public final class JsonClient {
  private static final int ATTEMPTS = 4;
  private static final int QUOTED = 200;
  private static final String JSON = "application/json";

  private final String service;
  private final String base;
  private final Patience patience;

  private final Map<String, String> headers = new LinkedHashMap<>();
  private final Set<String> secrets = new HashSet<>();

  /**
   * How long to wait.
   *
   * @param reply for a whole reply
   * @param pause before the second attempt, unless the service says; it doubles each time
   * @param longestPause a service that asks for more is given up on
   */
  public record Patience(Duration reply, Duration pause, Duration longestPause) {
    public static final Patience USUAL =
        new Patience(Duration.ofSeconds(60), Duration.ofMillis(250), Duration.ofSeconds(60));
  }

  /** {@code service} is its name in messages; paths are appended to {@code url}. */
  public JsonClient(String service, String url, Patience patience) {
    this.service = service;
    this.base = url.strip().replaceFirst("/+$", "");
    this.patience = patience;
    try {
      URI uri = new URI(base);
      if (uri.getHost() == null
          || uri.getUserInfo() != null
          || uri.getQuery() != null
          || !base.matches("(?i)https?://.*")) {
        throw badAddress();
      }
    } catch (URISyntaxException e) {
      throw badAddress();
    }
  }

  private ServiceException badAddress() {
    return new ServiceException(
        "The address of "
            + service
            + " must look like https://host/path, with no password or query in it.",
        0);
  }

  /** Sends {@code prefix + secret} in a header from now on, as in {@code "Bearer ", token}. */
  public JsonClient authorize(String header, String prefix, String secret) {
    String bare = secret.strip();
    if (!bare.chars().allMatch(c -> c >= ' ' && c < 127)) {
      throw new ServiceException(
          "The token for " + service + " has a character that no token has. Copy it again.", 0);
    }
    headers.put(header, prefix + bare);
    return conceal(bare);
  }

  /** Keeps a text out of every message. */
  public JsonClient conceal(String secret) {
    if (!secret.isEmpty()) {
      secrets.add(secret);
      secrets.add(encode(secret));
    }
    return this;
  }

  /** Text as one segment of a path or one value of a query. */
  public static String encode(String text) {
    return URLEncoder.encode(text, StandardCharsets.UTF_8).replace("+", "%20");
  }

  public Yaml get(String path) {
    return call("GET", path, JSON, "", true);
  }

  /** A POST that only reads, such as a GraphQL query. */
  public Yaml query(String path, Object body) {
    return call("POST", path, JSON, Json.write(body), true);
  }

  /**
   * A POST that writes. It is not sent again after a failure that may have come after the write.
   */
  public Yaml post(String path, Object body) {
    return call("POST", path, JSON, Json.write(body), false);
  }

  /** A login by form. */
  public Yaml form(String path, Map<String, String> fields) {
    String body =
        fields.entrySet().stream()
            .map(field -> encode(field.getKey()) + "=" + encode(field.getValue()))
            .collect(Collectors.joining("&"));
    return call("POST", path, "application/x-www-form-urlencoded", body, true);
  }

  /** A PATCH, which may be sent again. */
  public Yaml patch(String path, Object body) {
    return call("PATCH", path, JSON, Json.write(body), true);
  }

  /** Sends a header that is no secret from now on. */
  public JsonClient header(String name, String value) {
    headers.put(name, value);
    return this;
  }

  private Yaml call(String method, String path, String type, String body, boolean repeatable) {
    Map<String, String> sent = new LinkedHashMap<>(Map.of("Accept", JSON));
    if (!body.isEmpty()) {
      sent.put("Content-Type", type);
    }
    sent.putAll(headers);
    Http.Reply reply;
    try {
      reply =
          Http.send(
              new Http.Request(method, base + path, sent, body, patience.reply()),
              new Http.Retries(
                  ATTEMPTS,
                  patience.pause(),
                  patience.longestPause(),
                  last -> last.status() == 429 || (last.status() >= 500 && repeatable)),
              () -> {});
    } catch (IOException e) {
      throw failure("was not waited for.", 0);
    }
    int status = reply.status();
    if (status / 100 == 2) {
      return parse(reply, path);
    }
    if (status < 0) {
      throw failure(
          status == Http.TIMED_OUT
              ? "did not answer in time. Try again later."
              : "cannot be reached: " + reply.body() + ". Check the address and the network.",
          0);
    }
    throw failure(
        "answered "
            + status
            + " to "
            + method
            + " "
            + path.replaceFirst("\\?.*", "")
            + quote(reply.body())
            + ". "
            + help(status, reply.retryAfter().orElse(patience.pause())),
        status);
  }

  private static String help(int status, Duration wait) {
    return switch (status) {
      case 401 -> "Check the credentials.";
      case 403 -> "Check what the credentials are allowed to do.";
      case 412 -> "It was changed meanwhile; try again.";
      case 429 -> "Try again in " + Math.max(1, wait.toSeconds()) + " s.";
      default -> status >= 500 ? "Try again later." : "Check the address.";
    };
  }

  private Yaml parse(Http.Reply reply, String path) {
    try {
      return reply.body().isBlank() ? Yaml.ABSENT : JsonTree.parse(reply.body());
    } catch (IOException e) {
      throw failure(
          "did not answer "
              + path.replaceFirst("\\?.*", "")
              + " with JSON. Check that the address is that of its API.",
          reply.status());
    }
  }

  /** Secrets go before the text is cut, so that no half of one is left. */
  private String quote(String body) {
    String line = hide(body).replaceAll("[\\s\\p{Cntrl}]+", " ").strip();
    return line.isEmpty() || line.startsWith("<")
        ? ""
        : ": " + line.substring(0, Math.min(QUOTED, line.length()));
  }

  /** The text without any secret that this client knows. */
  public String hide(String text) {
    String hidden = text;
    for (String secret : secrets) {
      hidden = hidden.replace(secret, "*****");
    }
    return hidden;
  }

  private ServiceException failure(String what, int status) {
    return new ServiceException(hide(service + " at " + base + " " + what), status);
  }
}
