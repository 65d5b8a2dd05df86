package grainline.io.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ProxiesTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      https://api.test/       | ''                  | secure:3128
      http://api.test/        | ''                  | plain:80
      https://api.test/       | *                   |
      https://a.api.test/     | 'other, API.test'   |
      https://api.test/       | .api.test           |
      https://a.api.test/     | *.api.test          |
      https://myapi.test/     | api.test            | secure:3128
      https://api.test/       | api.test:443        |
      https://api.test:8443/  | api.test:443        | secure:3128
      https://10.1.2.3/       | 10.0.0.0/8          |
      https://11.1.2.3/       | 10.0.0.0/8          | secure:3128
      https://[fd00::1]/      | fd00::1             |
      http://127.0.0.1:11434/ | ''                  |
      http://localhost/       | ''                  |
      """)
  void choosesByTheSchemeAndTheExemptions(String url, String exempt, String proxy) {
    Map<String, String> environment =
        Map.of(
            "https_proxy", "http://secure:3128/",
            "HTTPS_PROXY", "http://hidden:1",
            "HTTP_PROXY", "plain",
            "NO_PROXY", exempt);
    assertThat(new Proxies(environment::get).of(URI.create(url)).map(Object::toString).orElse(null))
        .isEqualTo(proxy);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"socks5://me:hunter2@h:1", "https://me:hunter2@h", "http://me:hunter2%@h"})
  void aProxyThatCannotBeUsedIsNotPassedBy(String value) {
    assertThatThrownBy(
            () -> new Proxies(Map.of("HTTPS_PROXY", value)::get).of(URI.create("https://api.test")))
        .hasMessageContaining("HTTPS_PROXY must look like")
        .hasMessageNotContaining("hunter2");
  }

  @Test
  void aRequestAsksTheProxyForATunnelAndKeepsItsKeyFromIt() throws Exception {
    try (ServerSocket proxy = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      proxy.setSoTimeout(60_000);
      ProcessBuilder builder =
          new ProcessBuilder(
              Path.of(System.getProperty("java.home"), "bin", "java").toString(),
              "-cp",
              System.getProperty("java.class.path"),
              Caller.class.getName());
      builder.environment().keySet().removeAll(Proxies.VARIABLES);
      builder
          .environment()
          .put("HTTPS_PROXY", "http://me:p%40ss@127.0.0.1:" + proxy.getLocalPort());
      Process caller = builder.start();
      try (Socket socket = proxy.accept()) {
        List<String> head =
            new BufferedReader(
                    new InputStreamReader(socket.getInputStream(), StandardCharsets.UTF_8))
                .lines()
                .takeWhile(line -> !line.isEmpty())
                .toList();
        assertThat(head)
            .startsWith("CONNECT service.invalid:443 HTTP/1.1")
            .contains("Proxy-Authorization: Basic bWU6cEBzcw==")
            .noneMatch(line -> line.contains("the-key"));
      } finally {
        caller.destroy();
      }
    }
  }

  /** A process of its own, since only that can be given an environment. */
  static final class Caller {
    private Caller() {}

    public static void main(String[] arguments) throws IOException {
      Http.send(
          new Http.Request(
              "GET",
              "https://service.invalid/",
              Map.of("Authorization", "the-key"),
              "",
              Duration.ofMinutes(1)),
          new Http.Retries(1, Duration.ZERO, Duration.ZERO, reply -> false),
          () -> {});
    }
  }
}
