package grainline.agent.model;

import dev.langchain4j.http.client.HttpClient;
import dev.langchain4j.http.client.HttpClientBuilder;
import dev.langchain4j.http.client.HttpRequest;
import dev.langchain4j.http.client.SuccessfulHttpResponse;
import dev.langchain4j.http.client.sse.ServerSentEventListener;
import dev.langchain4j.http.client.sse.ServerSentEventParser;
import grainline.compiler.Progress;
import grainline.core.Phrases;
import grainline.io.http.Http;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The HTTP client under LangChain4j, whose own retries cannot see a reply's headers. It follows the
 * providers' SDKs: 408, 409, 429 and 5xx are tried again after the wait that the server asks for,
 * or else after one that doubles. Redirects are not followed, since they would carry the key along.
 * One serves one call.
 */
final class Transport implements HttpClient, HttpClientBuilder {
  private static final Duration LONGEST_WAIT = Duration.ofSeconds(60);
  private static final Duration PAUSE = Duration.ofMillis(500);
  private static final Pattern NO_CREDIT =
      Pattern.compile("insufficient_quota|credit_balance|spend_limit");

  private final ModelSettings settings;
  private final String key;
  private final Progress progress;
  private final UnaryOperator<String> outgoing;
  private String received = "";

  /** A reply that failed, and whether trying again may help or the request itself was refused. */
  private record Failure(String what, boolean passing, boolean rejected) {
    static Failure passing(String what) {
      return new Failure(what, true, false);
    }
  }

  /** {@code outgoing} has the last word on a request's body. */
  Transport(ModelSettings settings, String key, Progress progress, UnaryOperator<String> outgoing) {
    this.outgoing = outgoing;
    this.settings = settings;
    this.key = key;
    this.progress = progress;
  }

  @Override
  public SuccessfulHttpResponse execute(HttpRequest request) {
    Map<String, String> headers = new HashMap<>();
    request.headers().forEach((name, values) -> headers.put(name, String.join(", ", values)));
    Http.Reply reply;
    try {
      reply =
          Http.send(
              new Http.Request(
                  "POST",
                  request.url(),
                  headers,
                  outgoing.apply(request.body()),
                  settings.timeout()),
              new Http.Retries(
                  settings.retries() + 1,
                  PAUSE,
                  LONGEST_WAIT,
                  last -> Optional.ofNullable(failure(last)).filter(Failure::passing).isPresent()),
              () -> progress.report("Waiting to try the model again", 0, 0));
    } catch (IOException e) {
      throw new ModelException(
          ModelException.Kind.FAILED, "The call to the model was interrupted.");
    }
    Failure failure = failure(reply);
    if (failure == null) {
      received = reply.body();
      return SuccessfulHttpResponse.builder()
          .statusCode(reply.status())
          .headers(reply.headers())
          .body(reply.body())
          .build();
    }
    Duration wait = reply.retryAfter().orElse(Duration.ZERO);
    throw new ModelException(
        failure.rejected() ? ModelException.Kind.REJECTED : ModelException.Kind.FAILED,
        settings.name()
            + " at "
            + settings.address()
            + (reply.attempts() > 1 ? ", tried " + reply.attempts() + " times, " : " ")
            + hide(failure.what()).replaceFirst("\\.$", "")
            + (reply.status() == Http.UNREACHABLE ? "?" : ".")
            + (wait.compareTo(LONGEST_WAIT) > 0
                ? " It asks for a wait of " + wait.toSeconds() + " s."
                : ""));
  }

  /** The body of the reply, or "" if there was none. */
  String received() {
    return received;
  }

  private @Nullable Failure failure(Http.Reply response) {
    int status = response.status();
    if (status < 0) {
      return Failure.passing(
          switch (status) {
            case Http.TIMED_OUT ->
                "did not answer within "
                    + settings.timeout().toMillis() / 1000.0
                    + " s. Raise timeout under model in grainline.yml";
            case Http.UNREACHABLE -> "could not be reached. Is the server running";
            default -> "broke off: " + response.body();
          });
    }
    Map<String, Object> body = Replies.object(response.body()).orElse(null);
    Object error = body == null ? null : body.get("error");
    if (status / 100 == 2 && error == null) {
      return body == null ? Failure.passing("gave a reply that is cut off or is not JSON") : null;
    }
    // OpenRouter has sent 200 by the time that the model behind it fails.
    if (status / 100 == 2
        && error instanceof Map<?, ?> fields
        && fields.get("code") instanceof Integer code) {
      status = code;
    }
    Object said =
        error instanceof Map<?, ?> fields && fields.get("message") != null
            ? fields.get("message")
            : error;
    String detail = Phrases.brief(hide(said == null ? response.body() : said.toString()), 300);
    String advised = response.header("x-should-retry");
    boolean passing =
        advised.isEmpty()
            ? status == 408 || status == 409 || status == 429 || status >= 500
            : advised.equals("true");
    String help =
        switch (status) {
          case 401, 403 ->
              key.isEmpty()
                  ? "\nSet GRAINLINE_MODEL_KEY, and GRAINLINE_MODEL_URL too: no key is sent to an address that only grainline.yml names"
                  : "\nCheck the key";
          case 404 -> "\nCheck the model's name and the address";
          default -> "";
        };
    return new Failure(
        "answered " + status + (detail.isEmpty() ? "" : ": " + detail) + help,
        passing && !NO_CREDIT.matcher(response.body()).find(),
        status == 400 || status == 413 || status == 422);
  }

  /** Servers quote a key that they refuse, whole or with its middle starred out. */
  String hide(String text) {
    return key.length() < 8
        ? text
        : text.replace(key, "[key]")
            .replaceAll(
                Pattern.quote(key.substring(0, 3)) + "[\\w-]*(\\*{3,}|\\.{3})[\\w-]+", "[key]");
  }

  @Override
  public void execute(
      HttpRequest request, ServerSentEventParser parser, ServerSentEventListener listener) {
    throw new UnsupportedOperationException("replies are not streamed");
  }

  @Override
  public Duration connectTimeout() {
    return settings.timeout();
  }

  @Override
  public HttpClientBuilder connectTimeout(Duration ignored) {
    return this;
  }

  @Override
  public Duration readTimeout() {
    return settings.timeout();
  }

  @Override
  public HttpClientBuilder readTimeout(Duration ignored) {
    return this;
  }

  @Override
  public HttpClient build() {
    return this;
  }
}
