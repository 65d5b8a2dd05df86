package grainline.io.http;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;

/** A service on loopback that answers as a test tells it to, and notes what it was asked. */
public final class StandIn implements AutoCloseable {
  private final HttpServer server;
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final Map<String, Function<Request, Reply>> routes = new ConcurrentHashMap<>();
  private final Queue<Reply> next = new ConcurrentLinkedQueue<>();
  private final List<Request> requests = new CopyOnWriteArrayList<>();

  /** A request. Its path and query are decoded, and its headers' names are in lower case. */
  public record Request(
      String method, String path, String query, Map<String, String> headers, String body) {
    public String parameter(String name) {
      return Arrays.stream(query.split("&"))
          .filter(pair -> pair.startsWith(name + "="))
          .map(pair -> pair.substring(name.length() + 1))
          .findFirst()
          .orElse("");
    }
  }

  /** A reply. */
  public record Reply(int status, String body, Map<String, String> headers) {
    /** No reply at all, until the stand-in is closed. */
    public static final Reply HANG = status(0, "");

    public static Reply json(String body) {
      return status(200, body);
    }

    public static Reply status(int status, String body) {
      return new Reply(status, body, Map.of());
    }

    public static Reply retryAfter(String when) {
      return new Reply(429, "", Map.of("Retry-After", when));
    }
  }

  public StandIn() {
    try {
      server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    server.setExecutor(threads);
    server.createContext("/", this::serve);
    server.start();
  }

  public String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  /** Answers each path that starts so. The longest start wins, and any other path is a 404. */
  public StandIn on(String start, Function<Request, Reply> handler) {
    routes.put(start, handler);
    return this;
  }

  public StandIn on(String start, String json) {
    return on(start, request -> Reply.json(json));
  }

  /** Gives these replies first, whatever is asked. */
  public StandIn first(Reply... replies) {
    next.addAll(List.of(replies));
    return this;
  }

  public List<Request> requests() {
    return requests;
  }

  private void serve(HttpExchange exchange) throws IOException {
    try (exchange) {
      Map<String, String> headers = new HashMap<>();
      exchange
          .getRequestHeaders()
          .forEach((name, values) -> headers.put(name.toLowerCase(Locale.ROOT), values.getFirst()));
      Request request =
          new Request(
              exchange.getRequestMethod(),
              exchange.getRequestURI().getPath(),
              Objects.requireNonNullElse(exchange.getRequestURI().getQuery(), ""),
              headers,
              new String(exchange.getRequestBody().readAllBytes(), StandardCharsets.UTF_8));
      requests.add(request);
      Reply reply = Optional.ofNullable(next.poll()).orElseGet(() -> route(request));
      if (reply.equals(Reply.HANG)) {
        Thread.sleep(Long.MAX_VALUE);
      }
      byte[] body = reply.body().getBytes(StandardCharsets.UTF_8);
      reply.headers().forEach(exchange.getResponseHeaders()::set);
      exchange.sendResponseHeaders(reply.status(), body.length == 0 ? -1 : body.length);
      exchange.getResponseBody().write(body);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private Reply route(Request request) {
    return routes.keySet().stream()
        .filter(request.path()::startsWith)
        .max(Comparator.comparingInt(String::length))
        .map(start -> routes.get(start).apply(request))
        .orElse(Reply.status(404, ""));
  }

  @Override
  public void close() {
    threads.shutdownNow();
    server.stop(0);
  }
}
