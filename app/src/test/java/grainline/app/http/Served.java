package grainline.app.http;

import com.fasterxml.jackson.databind.JsonNode;
import grainline.app.Store;
import grainline.app.live.Live;
import grainline.tools.Tools;
import grainline.tools.frame.Tool;
import grainline.workspace.Context;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;

/** A server on a free port of loopback, and a client that can send any header. */
final class Served implements AutoCloseable {
  final ByteArrayOutputStream log = new ByteArrayOutputStream();
  final Live live;
  final Server server;
  final Settings settings;

  record Reply(int status, String head, String body) {
    JsonNode json() {
      return Exchange.json(body);
    }
  }

  Served(Store store, String tokens, int rate, String... hosts) {
    this(store.context(), Tools.all(), tokens, rate, hosts);
  }

  Served(Context context, List<Tool<?, ?>> tools, String tokens, int rate, String... hosts) {
    PrintStream out = new PrintStream(log, true, StandardCharsets.UTF_8);
    settings =
        new Settings(InetAddress.getLoopbackAddress(), 0, List.of(hosts), new Tokens(tokens), rate);
    server = new Server(settings);
    live = new Live(context, out);
    server.start(tools, live, out);
  }

  int port() {
    return URI.create(server.url()).getPort();
  }

  Reply get(String path, String... headers) {
    return send("GET " + path, new byte[0], headers);
  }

  Reply post(String path, String body, String... headers) {
    return send("POST " + path, body.getBytes(StandardCharsets.UTF_8), headers);
  }

  Reply send(String line, byte[] body, String... headers) {
    StringBuilder head = new StringBuilder(line + " HTTP/1.1\r\nConnection: close\r\n");
    Arrays.stream(headers).forEach(header -> head.append(header).append("\r\n"));
    if (head.indexOf("\nHost:") < 0) {
      head.append("Host: localhost:").append(port()).append("\r\n");
    }
    head.append("Content-Length: ").append(body.length).append("\r\n\r\n");
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port())) {
      socket.getOutputStream().write(head.toString().getBytes(StandardCharsets.UTF_8));
      socket.getOutputStream().write(body);
      String[] parts =
          new String(socket.getInputStream().readAllBytes(), StandardCharsets.UTF_8)
              .split("\r\n\r\n", 2);
      return new Reply(Integer.parseInt(parts[0].substring(9, 12)), parts[0], parts[1]);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() {
    server.close();
    live.close();
  }
}
