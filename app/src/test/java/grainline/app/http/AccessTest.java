package grainline.app.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import grainline.app.Store;
import grainline.app.cli.Run;
import grainline.tools.Tools;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AccessTest {
  private static final String READER = "Authorization: Bearer reader-0123456789";
  private static final String WRITER = "Authorization: Bearer writer-0123456789";
  private static final String FINDING = "{\"name\":\"sold\",\"id\":\"a\",\"title\":\"Repeats\"}";

  @TempDir static Path folder;
  private static Served served;

  @BeforeAll
  static void start() {
    served =
        new Served(
            Store.in(folder), "read:reader-0123456789, write:writer-0123456789", 0, "data.example");
  }

  @AfterAll
  static void stop() {
    served.close();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "/api/status",
        "/api/server",
        "/api/openapi.json",
        "/api/index.db",
        "/metrics",
        "/mcp",
        "/api/v1/lineage"
      })
  void allButThePageAndHealthNeedAToken(String path) {
    for (String header : new String[] {"Accept: */*", READER + "x", "Authorization: Bearer"}) {
      Served.Reply reply = served.get(path, header);
      assertThat(reply.status()).isEqualTo(401);
      assertThat(reply.head()).containsIgnoringCase("WWW-Authenticate: Bearer");
      assertThat(reply.body()).contains("Authorization: Bearer TOKEN").doesNotContain("0123");
    }
  }

  @Test
  void whatNeedsNoTokenTellsNothingOfTheWorkspace() {
    assertThat(served.get("/").head()).contains(" 200 ", "default-src 'none'", "frame-ancestors");
    assertThat(served.get("/health").json().fieldNames())
        .toIterable()
        .containsExactlyInAnyOrder("status", "age_seconds");
  }

  @Test
  void aScopeAllowsOnlyItsOwn() {
    assertThat(served.get("/api/status", READER).status()).isEqualTo(200);
    assertThat(served.post("/api/findings", FINDING, READER).body()).contains("scope 'write'");
    assertThat(served.post("/api/v1/lineage", "{}", READER).status()).isEqualTo(403);
    for (String tool : new String[] {"query", "coverage", "ask"}) {
      assertThat(served.post("/api/" + tool, "{}", WRITER).body()).contains("scope 'query'");
    }
    assertThat(folder.resolve("grainline-findings")).doesNotExist();

    assertThat(served.post("/api/findings", FINDING, WRITER).status()).isEqualTo(200);
    assertThat(served.get("/api/describe?name=sold", READER).body()).contains("Repeats");
    assertThat(served.get("/metrics", READER).body() + served.log.toString(StandardCharsets.UTF_8))
        .doesNotContain("0123456789");
  }

  @Test
  void mcpOffersAndRunsOnlyWhatTheScopeAllows() {
    String list = "{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"tools/list\"}";
    assertThat(served.post("/mcp", list, WRITER).body()).contains("\"name\":\"record_finding\"");
    assertThat(served.post("/mcp", list, READER).body())
        .contains("\"name\":\"search\"")
        .doesNotContain("\"name\":\"record_finding\"");
    String call =
        "{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"tools/call\",\"params\":{\"name\":\"record_finding\",\"arguments\":"
            + FINDING.replace("\"a\"", "\"by-mcp\"")
            + "}}";
    assertThat(served.post("/mcp", call, READER).body()).containsIgnoringCase("error");
    assertThat(served.get("/api/saved-findings", READER).body()).doesNotContain("by-mcp");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      Host: data.example:8080            | 200
      Origin: https://data.example       | 200
      Sec-Fetch-Site: same-origin        | 200
      Host: other.example                | 403
      Host: localhost.other.example      | 403
      Origin: https://other.example      | 403
      Origin: http://localhost:1         | 403
      Origin: null                       | 403
      Sec-Fetch-Site: cross-site         | 403
      """)
  void onlyItsOwnNamesAndPagesAreHeard(String header, int status) {
    assertThat(served.get("/api/status", READER, header).status()).isEqualTo(status);
  }

  @Test
  void tooFastIsRefusedUntilTimePasses(@TempDir Path empty) {
    AtomicLong now = new AtomicLong();
    RateLimit limit = new RateLimit(2, now::get);
    Stream.of("a", "a", "a", "a", "b").forEach(limit::admit);
    assertThatThrownBy(() -> limit.admit("a")).hasMessageContaining("2 a second");
    now.addAndGet(500_000_000);
    limit.admit("a");

    try (Served slow = new Served(new Store(empty), "", 1)) {
      Served.Reply refused =
          Stream.generate(() -> slow.get("/api/server"))
              .limit(100)
              .filter(reply -> reply.status() != 200)
              .findFirst()
              .orElseThrow();
      assertThat(refused.head()).contains(" 429 ").containsIgnoringCase("Retry-After: 1");
      assertThat(refused.body()).contains("--rate");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      --host 0.0.0.0            |                          | needs tokens
      --allow-host data.example |                          | needs tokens
      --port 0                  | hush-0123456789abcdef    | Entry 1 of GRAINLINE_TOKENS is not SCOPES:TOKEN
      --port 0                  | read:hush                | 16 or more
      --port 70000              |                          | from 0 to 65535
      --follow main             |                          | needs a clone
      """)
  void badSettingsStopItFromStarting(String options, String tokens, String message) {
    Map<String, String> environment = tokens == null ? Map.of() : Map.of(Tokens.VARIABLE, tokens);
    Run run = Run.of(Tools.all(), folder, environment, "", ("serve " + options).split(" "));
    assertThat(run.status()).isEqualTo(2);
    assertThat(run.err()).contains(message).doesNotContain("hush");
  }

  @Test
  void aPauseWithNoBranchToFollowIsRefused() {
    Run run = Run.in(folder, "serve", "--every", "5");
    assertThat(run.status()).isEqualTo(2);
    assertThat(run.err()).contains("--follow");
  }

  @Test
  void aPortInUseSaysSo() {
    Run run = Run.in(folder, "serve", "--port", String.valueOf(served.port()));
    assertThat(run.status()).isEqualTo(2);
    assertThat(run.err()).contains("Port " + served.port() + " is in use");
  }
}
