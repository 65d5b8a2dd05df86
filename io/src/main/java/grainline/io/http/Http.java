package grainline.io.http;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.ProxySelector;
import java.net.SocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Predicate;

/**
 * Sends every HTTP request. One that has headers follows no redirect, which would take a key along.
 */
public final class Http {
  /** The status of a reply that did not come in time. */
  public static final int TIMED_OUT = -1;

  /** The status when no connection could be made. */
  public static final int UNREACHABLE = -2;

  /** The status when the exchange failed in another way, which the body names. */
  public static final int BROKEN = -3;

  static {
    // The JDK otherwise keeps a proxy's password out of the request for a tunnel.
    System.getProperties().putIfAbsent("jdk.http.auth.tunneling.disabledSchemes", "");
  }

  private static final Proxies PROXIES = new Proxies(System::getenv);
  private static final HttpClient CLIENT = builder().build();
  private static final String NUMBER = "\\d{1,9}(\\.\\d+)?";

  /** A request. Its time-out is for the whole of one reply. */
  public record Request(
      String method, String url, Map<String, String> headers, String body, Duration timeout) {}

  /**
   * When to try again.
   *
   * @param pause before the second attempt, unless the server names one; it doubles, up to 16 times
   *     its length
   * @param longestPause a server that asks for more is given up on
   * @param passing whether a reply shows a failure that may pass
   */
  public record Retries(
      int attempts, Duration pause, Duration longestPause, Predicate<Reply> passing) {}

  /** The last reply, after this many attempts. */
  public record Reply(int status, Map<String, List<String>> headers, String body, int attempts) {
    /** A header's first value, or "". */
    public String header(String name) {
      return headers.getOrDefault(name, List.of("")).getFirst().strip();
    }

    /** The wait that the server asks for. */
    public Optional<Duration> retryAfter() {
      String millis = header("retry-after-ms");
      String after = header("retry-after");
      if (millis.matches(NUMBER)) {
        return Optional.of(Duration.ofMillis((long) Double.parseDouble(millis)));
      }
      try {
        return Optional.of(
            after.matches(NUMBER)
                ? Duration.ofMillis((long) (1000 * Double.parseDouble(after)))
                : Duration.between(
                    Instant.now(),
                    ZonedDateTime.parse(after, DateTimeFormatter.RFC_1123_DATE_TIME).toInstant()));
      } catch (DateTimeParseException e) {
        return Optional.empty();
      }
    }
  }

  /** The environment's proxy, or else what Java's own properties say. */
  private static final class Selector extends ProxySelector {
    @Override
    public List<Proxy> select(URI target) {
      return PROXIES
          .of(target)
          .map(proxy -> InetSocketAddress.createUnresolved(proxy.host(), proxy.port()))
          .map(address -> List.of(new Proxy(Proxy.Type.HTTP, address)))
          .orElseGet(() -> ProxySelector.getDefault().select(target));
    }

    @Override
    public void connectFailed(URI target, SocketAddress proxy, IOException cause) {}
  }

  private Http() {}

  private static HttpClient.Builder builder() {
    return HttpClient.newBuilder()
        .version(HttpClient.Version.HTTP_1_1)
        .proxy(new Selector())
        .connectTimeout(Duration.ofSeconds(20));
  }

  /**
   * Sends a request until it succeeds or is given up on. {@code waiting} runs before each pause.
   */
  public static Reply send(Request request, Retries retries, Runnable waiting)
      throws InterruptedIOException {
    try {
      for (int attempt = 1; ; attempt++) {
        Reply reply = exchange(CLIENT, request, HttpResponse.BodyHandlers.ofString(), attempt);
        long backOff = retries.pause().toMillis() << Math.min(attempt - 1, 4);
        Duration wait =
            reply
                .retryAfter()
                .orElse(
                    Duration.ofMillis(
                        (long) (backOff * ThreadLocalRandom.current().nextDouble(0.75, 1))));
        if (attempt >= retries.attempts()
            || !retries.passing().test(reply)
            || wait.compareTo(retries.longestPause()) > 0) {
          return reply;
        }
        waiting.run();
        Thread.sleep(wait);
      }
    } catch (InterruptedException e) {
      throw interrupted();
    }
  }

  /** Saves a reply's body in a file, and gives its status. */
  public static int download(String url, Map<String, String> headers, Path file)
      throws IOException {
    try (HttpClient client =
        builder()
            .followRedirects(
                headers.isEmpty() ? HttpClient.Redirect.NORMAL : HttpClient.Redirect.NEVER)
            .build()) {
      Reply reply =
          exchange(
              client,
              new Request("GET", url, headers, "", Duration.ofHours(1)),
              HttpResponse.BodyHandlers.ofFile(file),
              1);
      if (reply.status() < 0) {
        throw new IOException(reply.body());
      }
      return reply.status();
    } catch (InterruptedException e) {
      throw interrupted();
    }
  }

  private static <T> Reply exchange(
      HttpClient client, Request request, HttpResponse.BodyHandler<T> handler, int attempt)
      throws InterruptedException {
    Future<HttpResponse<T>> call;
    Optional<Proxies.Server> proxy;
    try {
      URI target = URI.create(request.url());
      HttpRequest.Builder builder = HttpRequest.newBuilder(target);
      proxy = PROXIES.of(target);
      // An Authenticator would also take over each 401 and the Authorization header.
      proxy
          .filter(server -> !server.user().isEmpty())
          .map(server -> (server.user() + ":" + server.password()).getBytes(StandardCharsets.UTF_8))
          .map(Base64.getEncoder()::encodeToString)
          .ifPresent(login -> builder.setHeader("Proxy-Authorization", "Basic " + login));
      request.headers().forEach(builder::setHeader);
      if (!request.body().isEmpty()) {
        builder.method(request.method(), HttpRequest.BodyPublishers.ofString(request.body()));
      }
      call = client.sendAsync(builder.build(), handler);
    } catch (Proxies.Malformed e) {
      return new Reply(BROKEN, Map.of(), String.valueOf(e.getMessage()), attempt);
    } catch (IllegalArgumentException e) {
      // Its message would quote the header, and so the key.
      return new Reply(BROKEN, Map.of(), "the address or the key is malformed", attempt);
    }
    try {
      // A request's own time-out would end once the headers are in, and let the body hang.
      HttpResponse<T> response = call.get(request.timeout().toMillis(), TimeUnit.MILLISECONDS);
      return new Reply(
          response.statusCode(),
          response.headers().map(),
          String.valueOf(response.body()),
          attempt);
    } catch (TimeoutException e) {
      return new Reply(TIMED_OUT, Map.of(), "no answer in time", attempt);
    } catch (ExecutionException e) {
      boolean unreachable = e.getCause() instanceof ConnectException;
      return new Reply(
          unreachable && proxy.isEmpty() ? UNREACHABLE : BROKEN,
          Map.of(),
          (unreachable ? "no connection" : String.valueOf(e.getCause()))
              + proxy.map(server -> " through the proxy " + server).orElse(""),
          attempt);
    } finally {
      call.cancel(true);
    }
  }

  private static InterruptedIOException interrupted() {
    Thread.currentThread().interrupt();
    return new InterruptedIOException("it was interrupted");
  }
}
