package grainline.app.mcp;

import static org.assertj.core.api.Assertions.assertThat;

import grainline.app.EchoTool;
import grainline.compiler.Progress;
import grainline.tools.frame.Text;
import grainline.tools.frame.Tool;
import grainline.workspace.Context;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AgentServerTest {
  private static final String HANDSHAKE =
      """
      {"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"%s","capabilities":{},"clientInfo":{"name":"t","version":"1"}}}
      {"jsonrpc":"2.0","method":"notifications/initialized"}
      """;

  @TempDir Path folder;

  private List<String> serve(Tool<?, ?> tool, String input) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    try (Context context = new Context(folder, name -> null, Progress.SILENT)) {
      new AgentServer(List.of(tool), context, new PrintStream(OutputStream.nullOutputStream()))
          .serve(new ByteArrayInputStream(input.getBytes(StandardCharsets.UTF_8)), out);
    }
    return out.toString(StandardCharsets.UTF_8).lines().toList();
  }

  private String call(String arguments) {
    String call =
        "{\"jsonrpc\":\"2.0\",\"id\":2,\"method\":\"tools/call\",\"params\":{\"name\":\"echo\",\"arguments\":"
            + arguments
            + "}}\n";
    return serve(new EchoTool(), HANDSHAKE.formatted("2025-11-25") + call).getLast();
  }

  @ParameterizedTest
  @ValueSource(strings = {"2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25"})
  void speaksEveryRevisionThatTheSdkDoes(String revision) {
    assertThat(serve(new EchoTool(), HANDSHAKE.formatted(revision)).getFirst())
        .contains("\"protocolVersion\":\"" + revision);
  }

  @Test
  void answersACallThatIsStillRunningWhenInputEnds() {
    assertThat(call("{\"query\":\"hi\"}")).doesNotContain("structuredContent");
    assertThat(call("{\"query\":\"hi\",\"limit\":\"3\",\"json\":true}"))
        .contains("\"limit\":3", "\"from_agent\":true", "\"rows_lost\":null", "\"isError\":false");
  }

  @Test
  void badArgumentsAndDefectsAreToolErrors() {
    assertThat(call("{}")).contains("'query' is missing", "\"isError\":true");
    assertThat(call("{\"query\":\"x\",\"read_input\":true}")).contains("no parameter 'read_input'");
    assertThat(call("{\"query\":\"defect\"}")).contains("nothing is known", "\"isError\":true");
  }

  @Test
  void aHugeAnswerIsRefusedAndNeverSilentlyCut() {
    assertThat(call("{\"query\":\"" + "line\\n".repeat(20_000) + "\"}"))
        .contains("100001 characters", "\"isError\":true")
        .hasSizeLessThan(30_000);
  }

  @Test
  void aBadLineDoesNotEndTheSession() {
    List<String> replies =
        serve(new EchoTool(), "not json\n{}\n" + HANDSHAKE.formatted("2025-11-25"));
    assertThat(replies).hasSize(3);
    assertThat(replies.getFirst()).contains("-32700");
    assertThat(replies.getLast()).contains("serverInfo");
  }

  @Test
  void theHandshakeDoesNotWaitForTheFirstIndex() throws InterruptedException {
    Endless index = new Endless(new CountDownLatch(1), new CountDownLatch(1));
    List<String> replies =
        serve(
            index,
            HANDSHAKE.formatted("2025-11-25")
                + "{\"jsonrpc\":\"2.0\",\"id\":2,\"method\":\"tools/list\"}\n");
    assertThat(index.started().await(1, TimeUnit.MINUTES)).isTrue();
    assertThat(replies.getLast()).contains("\"overview\"");
    index.released().countDown();
  }

  record Nothing() {}

  /** An overview whose index does not finish until it is released. */
  record Endless(CountDownLatch started, CountDownLatch released)
      implements Tool<Nothing, Nothing> {
    @Override
    public Offer offer() {
      return new Offer("status", "overview", "s", "d", "e");
    }

    @Override
    public Nothing run(Nothing request, Context context) {
      started.countDown();
      try {
        released.await();
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
      }
      return request;
    }

    @Override
    public void print(Nothing result, Text out) {}
  }
}
