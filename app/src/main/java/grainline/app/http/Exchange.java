package grainline.app.http;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import grainline.app.page.Page;
import grainline.io.json.Json;
import grainline.io.text.TextDecoder;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.zip.GZIPInputStream;

/** One request, read within bounds, and its response. */
final class Exchange {
  static final String JSON = "application/json";
  static final int MAX_BYTES = 2 << 20;

  /** Of a body that is too large, this much is read, so that its sender gets to see the refusal. */
  private static final int MAX_DRAINED = 32 << 20;

  private final HttpExchange http;

  Exchange(HttpExchange http) {
    this.http = http;
    Headers headers = http.getResponseHeaders();
    headers.set(
        "Content-Security-Policy",
        Page.POLICY + "; frame-ancestors 'none'; require-trusted-types-for 'script'");
    headers.set("X-Content-Type-Options", "nosniff");
    headers.set("Referrer-Policy", "no-referrer");
    headers.set("Cross-Origin-Resource-Policy", "same-origin");
    headers.set("Cache-Control", "no-store");
  }

  String path() {
    return Objects.requireNonNullElse(http.getRequestURI().getPath(), "");
  }

  String peer() {
    return http.getRemoteAddress().getAddress().getHostAddress();
  }

  /** A header's value, or "". */
  String header(String name) {
    return Objects.requireNonNullElse(http.getRequestHeaders().getFirst(name), "");
  }

  void setHeader(String name, String value) {
    http.getResponseHeaders().set(name, value);
  }

  /** Refuses any other method. HEAD counts as GET. */
  void allow(String... methods) {
    if (!List.of(methods).contains(isHead() ? "GET" : http.getRequestMethod())) {
      setHeader("Allow", String.join(", ", methods));
      throw new Refusal(405, "This address takes " + String.join(" or ", methods) + ".");
    }
  }

  private boolean isHead() {
    return http.getRequestMethod().equals("HEAD");
  }

  /** A tool's parameters: a POST's JSON object, or else the query string. */
  Map<String, Object> parameters() throws IOException {
    String query = Objects.requireNonNullElse(http.getRequestURI().getRawQuery(), "");
    if (http.getRequestMethod().equals("POST")) {
      String body = body();
      JsonNode values = json(body.isBlank() ? "{}" : body);
      if (!values.isObject() || !query.isEmpty()) {
        throw new Refusal(400, "Send the parameters of a POST as one JSON object in its body.");
      }
      return Json.mapper().convertValue(values, new TypeReference<Map<String, Object>>() {});
    }
    Map<String, List<String>> given = new LinkedHashMap<>();
    for (String pair : query.split("&", -1)) {
      String[] parts = pair.split("=", 2);
      if (!pair.isEmpty()) {
        given
            .computeIfAbsent(decode(parts[0]), name -> new ArrayList<>())
            .add(parts.length == 1 ? "true" : decode(parts[1]));
      }
    }
    Map<String, Object> values = new LinkedHashMap<>();
    given.forEach((name, all) -> values.put(name, all.size() == 1 ? all.getFirst() : all));
    return values;
  }

  private static String decode(String text) {
    return URLDecoder.decode(text, StandardCharsets.UTF_8);
  }

  String body() throws IOException {
    String encoding = header("Content-Encoding");
    if (!encoding.matches("(?i)|identity|gzip")) {
      throw new Refusal(415, "Send the body as it is, or with gzip.");
    }
    byte[] bytes = bounded(http.getRequestBody());
    if (encoding.equalsIgnoreCase("gzip")) {
      try (InputStream in = new GZIPInputStream(new ByteArrayInputStream(bytes))) {
        bytes = bounded(in);
      } catch (IOException e) {
        throw new Refusal(400, "The body is said to be gzip, and is not.");
      }
    }
    return TextDecoder.decode(bytes);
  }

  private static byte[] bounded(InputStream in) throws IOException {
    byte[] bytes = in.readNBytes(MAX_BYTES + 1);
    if (bytes.length > MAX_BYTES) {
      throw new Refusal(413, "The body is larger than 2 MB. Send less at a time.");
    }
    return bytes;
  }

  static JsonNode json(String body) {
    try {
      return Json.mapper().readTree(body);
    } catch (JsonProcessingException e) {
      throw new Refusal(
          400,
          "The body is not JSON"
              + (e.getLocation() == null
                  ? "."
                  : ": see line "
                      + e.getLocation().getLineNr()
                      + ", column "
                      + e.getLocation().getColumnNr()
                      + "."));
    }
  }

  void refuse(int status, String message) throws IOException {
    if (status == 401) {
      setHeader("WWW-Authenticate", "Bearer");
    } else if (status == 429) {
      setHeader("Retry-After", "1");
    }
    byte[] waste = new byte[1 << 13];
    long left = MAX_DRAINED;
    for (int read = 0; read >= 0 && left > 0; left -= read) {
      read = http.getRequestBody().read(waste);
    }
    send(status, Map.of("error", message));
  }

  void send(int status, Object value) throws IOException {
    send(status, JSON, Json.write(value));
  }

  void send(int status, String type, String text) throws IOException {
    byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
    send(status, type + "; charset=utf-8", bytes.length, new ByteArrayInputStream(bytes));
  }

  void send(int status, String type, long length, InputStream content) throws IOException {
    setHeader("Content-Type", type);
    boolean empty = isHead() || length == 0;
    http.sendResponseHeaders(status, empty ? -1 : length);
    if (!empty) {
      content.transferTo(http.getResponseBody());
    }
  }

  /** The status that was sent, or -1. */
  int status() {
    return http.getResponseCode();
  }
}
