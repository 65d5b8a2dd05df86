package grainline.agent.model;

import dev.langchain4j.http.client.HttpClient;
import dev.langchain4j.http.client.HttpClientBuilder;
import dev.langchain4j.http.client.HttpRequest;
import dev.langchain4j.http.client.SuccessfulHttpResponse;
import dev.langchain4j.http.client.sse.ServerSentEventListener;
import dev.langchain4j.http.client.sse.ServerSentEventParser;
import grainline.compiler.Progress;
import grainline.core.Phrases;
import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpHeaders;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The HTTP client under LangChain4j, whose own retries cannot see a reply's headers. It follows the
 * providers' SDKs: 408, 409, 429 and 5xx are tried again after the wait that the server asks for,
 * or else after one that doubles. Redirects are not followed, since they would carry the key along.
 */
final class Transport implements HttpClient, HttpClientBuilder {
  private static final Duration LONGEST_WAIT = Duration.ofSeconds(60);
  private static final Duration CONNECT = Duration.ofSeconds(10);
  private static final Pattern NO_CREDIT =
      Pattern.compile("insufficient_quota|credit_balance|spend_limit");
  private static final java.net.http.HttpClient HTTP =
      java.net.http.HttpClient.newBuilder()
          .version(java.net.http.HttpClient.Version.HTTP_1_1)
          .connectTimeout(CONNECT)
          .build();

  private final ModelSettings settings;
  private final String key;
  private final Progress progress;

  /** One try that failed. {@code asked} is the wait that the server named. */
  private record Failure(String what, boolean passing, boolean rejected, @Nullable Duration asked) {
    static Failure passing(String what) {
      return new Failure(what, true, false, null);
    }
  }

  Transport(ModelSettings settings, String key, Progress progress) {
    this.settings = settings;
    this.key = key;
    this.progress = progress;
  }

  @Override
  public SuccessfulHttpResponse execute(HttpRequest request) {
    var post =
        java.net.http.HttpRequest.newBuilder(URI.create(request.url()))
            .POST(java.net.http.HttpRequest.BodyPublishers.ofString(request.body()));
    request.headers().forEach((name, values) -> values.forEach(value -> post.header(name, value)));
    try {
      for (int tries = 1; ; tries++) {
        Failure failure;
        Future<HttpResponse<String>> call =
            HTTP.sendAsync(post.build(), HttpResponse.BodyHandlers.ofString());
        try {
          HttpResponse<String> response =
              call.get(settings.timeout().toMillis(), TimeUnit.MILLISECONDS);
          failure = failure(response);
          if (failure == null) {
            return SuccessfulHttpResponse.builder()
                .statusCode(response.statusCode())
                .headers(response.headers().map())
                .body(response.body())
                .build();
          }
        } catch (TimeoutException e) {
          failure =
              Failure.passing(
                  "did not answer within "
                      + settings.timeout().toMillis() / 1000.0
                      + " s. Raise timeout under model in grainline.yml");
        } catch (ExecutionException e) {
          failure =
              Failure.passing(
                  e.getCause() instanceof ConnectException
                      ? "could not be reached. Is the server running"
                      : "broke off: " + e.getCause());
        } finally {
          call.cancel(true);
        }
        pause(failure, tries);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new ModelException(
          ModelException.Kind.FAILED, "The call to the model was interrupted.");
    }
  }

  private void pause(Failure failure, int tries) throws InterruptedException {
    Duration wait =
        failure.asked() != null
            ? failure.asked()
            : Duration.ofMillis(
                (long)
                    (Math.min(8000, 500L << Math.min(tries - 1, 8))
                        * ThreadLocalRandom.current().nextDouble(0.75, 1)));
    boolean tooLong = wait.compareTo(LONGEST_WAIT) > 0;
    if (!failure.passing() || tries > settings.retries() || tooLong) {
      throw new ModelException(
          failure.rejected() ? ModelException.Kind.REJECTED : ModelException.Kind.FAILED,
          settings.name()
              + " at "
              + settings.address()
              + (tries > 1 ? ", tried " + tries + " times, " : " ")
              + hide(failure.what()).replaceFirst("\\.$", "")
              + (failure.what().endsWith("running") ? "?" : ".")
              + (tooLong ? " It asks for a wait of " + wait.toSeconds() + " s." : ""));
    }
    progress.report("Waiting to try the model again", 0, 0);
    Thread.sleep(wait);
  }

  private @Nullable Failure failure(HttpResponse<String> response) {
    int status = response.statusCode();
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
    String advised = response.headers().firstValue("x-should-retry").orElse("");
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
        status == 400 || status == 413 || status == 422,
        asked(response.headers()));
  }

  private static @Nullable Duration asked(HttpHeaders headers) {
    String millis = headers.firstValue("retry-after-ms").orElse("");
    String after = headers.firstValue("retry-after").orElse("");
    String number = "\\d{1,9}(\\.\\d+)?";
    if (millis.matches(number) || after.matches(number)) {
      return Duration.ofMillis(
          (long)
              (millis.matches(number)
                  ? Double.parseDouble(millis)
                  : 1000 * Double.parseDouble(after)));
    }
    try {
      Duration until =
          Duration.between(
              Instant.now(),
              ZonedDateTime.parse(after, DateTimeFormatter.RFC_1123_DATE_TIME).toInstant());
      return until.isNegative() ? Duration.ZERO : until;
    } catch (DateTimeParseException e) {
      return null;
    }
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
    return CONNECT;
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
