package grainline.app.hook;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import grainline.app.cli.Run;
import grainline.io.json.Json;
import grainline.io.snapshot.Git;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Against a loopback stand-in for the three calls of GitHub's API for issue comments. */
class PullRequestTest {
  @TempDir Path repository;
  @TempDir Path job;
  private final List<Map<String, Object>> comments =
      Collections.synchronizedList(new ArrayList<>());
  private final Map<String, String> environment = new HashMap<>();
  private final AtomicInteger writes = new AtomicInteger();
  private HttpServer github;
  private Checkout checkout;

  @BeforeEach
  void start() throws IOException {
    github = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    github.createContext("/repos/o/r/issues/", this::answer);
    github.start();
    checkout = new Checkout(repository);
    checkout.git("update-ref", "refs/remotes/origin/release", "HEAD");
    environment.putAll(
        Map.of(
            "GITHUB_API_URL",
            "http://127.0.0.1:" + github.getAddress().getPort(),
            "GITHUB_REPOSITORY",
            "o/r",
            "GITHUB_TOKEN",
            "writer",
            "GITHUB_BASE_REF",
            "release",
            "GITHUB_EVENT_PATH",
            Files.writeString(job.resolve("event"), "{\"pull_request\":{\"number\":7}}").toString(),
            "GITHUB_OUTPUT",
            job.resolve("output").toString(),
            "GITHUB_STEP_SUMMARY",
            job.resolve("summary").toString()));
  }

  @AfterEach
  void stop() {
    github.stop(0);
  }

  private void answer(HttpExchange exchange) throws IOException {
    String call =
        exchange.getRequestMethod()
            + " "
            + exchange.getRequestURI().toString().replace("/repos/o/r/issues/", "");
    Object reply = Map.of();
    int status = 200;
    if (call.startsWith("GET 7/comments?per_page=100&page=")) {
      reply =
          comments.stream()
              .skip(100L * (Integer.parseInt(call.replaceFirst(".*=", "")) - 1))
              .limit(100)
              .toList();
    } else if (!exchange.getRequestHeaders().getFirst("Authorization").equals("Bearer writer")) {
      status = 403;
    } else {
      String body = new ObjectMapper().readTree(exchange.getRequestBody()).get("body").asText();
      writes.incrementAndGet();
      if (call.equals("POST 7/comments")) {
        add(body, "Bot");
      } else {
        comments.get(Integer.parseInt(call.replace("PATCH comments/", ""))).put("body", body);
      }
    }
    exchange.sendResponseHeaders(status, 0);
    exchange.getResponseBody().write(Json.write(reply).getBytes(StandardCharsets.UTF_8));
    exchange.close();
  }

  private void add(String body, String author) {
    comments.add(
        new HashMap<>(
            Map.of(
                "id",
                comments.size(),
                "body",
                body,
                "user",
                Map.of("type", author, "login", author))));
  }

  private Run run() {
    return checkout.hook("github", environment, "");
  }

  @Test
  void keepsOneCommentUpToDate() throws IOException {
    IntStream.range(0, 130).forEach(i -> add("Looks good", "User"));
    assertThat(run().status()).isZero();
    assertThat(writes).hasValue(0);

    checkout.periods("month", "week");
    checkout.git("commit", "-am", "Weekly");
    assertThat(run().status()).isOne();
    String report = (String) comments.getLast().get("body");
    assertThat(report).contains("mermaid", "4.3");
    assertThat(job.resolve("output")).content().contains("arr_by_month");
    comments.getFirst().put("body", report);
    run();
    assertThat(writes).hasValue(1);

    checkout.periods("week", "month");
    assertThat(run().status()).isZero();
    assertThat(comments).hasSize(131);
    assertThat(comments.getFirst()).containsEntry("body", report);
    assertThat((String) comments.getLast().get("body")).contains("No existing row");

    environment.put("GITHUB_BASE_REF", "unfetched");
    assertThat(run().err()).contains("fetch-depth: 0");
    assertThat((String) comments.getLast().get("body")).contains("could not check");
  }

  private String head() {
    return Git.line(repository, "rev-parse", "HEAD").orElseThrow();
  }

  private Run run(String name, String payload, Object... values) throws IOException {
    environment.put("GITHUB_EVENT_NAME", name);
    Files.writeString(job.resolve("event"), payload.replace('\'', '"').formatted(values));
    return run();
  }

  @Test
  void eachEventIsCheckedAgainstItsOwnBaseOrRefused() throws IOException {
    String base = head();
    checkout.periods("month", "week");
    checkout.git("commit", "-am", "Weekly");
    String weekly = head();
    checkout.git("commit", "--allow-empty", "-m", "Nothing");
    String head = head();
    String pull =
        "{'pull_request': {'number': 7, 'head': {'sha': '%s', 'repo': {'full_name': '%s'}}}}";
    String queue = "{'merge_group': {'base_sha': '%s', 'head_sha': '%s'}}";
    String push =
        "{'ref': 'refs/heads/%s', 'before': '%s', 'after': '%s', 'repository': {'default_branch': 'release'}}";

    assertThat(run("merge_group", queue, base, head).status()).isOne();
    assertThat(run("push", push, "release", base, head).status()).isOne();
    assertThat(run("push", push, "release", weekly, head).status()).isZero();
    assertThat(run("push", push, "topic", weekly, head).status()).isOne();
    assertThat(run("push", push, "topic", "0".repeat(40), head).status()).isOne();
    assertThat(run("push", push, "release", "1".repeat(40), head).err()).contains("fetch-depth");
    assertThat(run("schedule", "{}").status()).isEqualTo(2);
    assertThat(writes).hasValue(0);
    assertThat(run("pull_request_target", pull, head, "o/r").status()).isOne();
    assertThat(run("pull_request_target", pull, head, "fork/r").err()).contains("fork");

    checkout.git("checkout", "--detach", base);
    assertThat(run("pull_request_target", pull, head, "o/r").err())
        .contains("pull_request.head.sha");
    assertThat(run("merge_group", queue, base, head).status()).isEqualTo(2);

    checkout.git("merge", "--no-ff", "-m", "Trial", head);
    checkout.git("update-ref", "refs/remotes/origin/release", "HEAD");
    assertThat(run("pull_request", pull, head, "fork/r").status()).isOne();
    checkout.git("checkout", "--detach", head);
    assertThat(run("pull_request", pull, head, "o/r").err()).contains("already holds");
  }

  @Test
  void aTokenThatCannotWriteStillGetsTheVerdictAndTheSummary() throws IOException {
    environment.put("GITHUB_TOKEN", "reader");
    checkout.periods("month", "week");
    Run run = run();
    assertThat(run.status()).isOne();
    assertThat(run.out()).contains("::warning::", "403");
    assertThat(job.resolve("summary")).content().contains("4.3");
  }
}
