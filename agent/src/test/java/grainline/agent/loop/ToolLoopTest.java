package grainline.agent.loop;

import static grainline.agent.Scripted.call;
import static grainline.agent.Scripted.say;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import grainline.agent.Business;
import grainline.agent.Scripted;
import grainline.agent.model.Model;
import grainline.agent.model.Replies;
import grainline.io.http.StandIn;
import grainline.io.json.Json;
import grainline.tools.describe.DescribeTool;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ToolLoopTest {
  @TempDir Path root;
  private final Scripted server = new Scripted();

  @AfterEach
  void stop() {
    server.close();
  }

  private Transcript run(String provider, String settings, int turns) {
    Business shop =
        new Business(root)
            .using(server, provider)
            .write("grainline.yml", "model: {" + settings + "}");
    return new ToolLoop(
            Model.of(shop.context, null),
            List.of(LoopTool.of(new DescribeTool(), shop.context)),
            new ToolLoop.Limits(turns, Duration.ofMinutes(15), 8000))
        .run("Help.", "What is orders?");
  }

  @ParameterizedTest
  @ValueSource(strings = {"anthropic", "openai"})
  void tellsTheModelOfEachBadCallAndGoesOn(String provider) {
    server.then(
        call("rm -rf"),
        new Scripted.Turn("", "describe", "{\"name\": \"ord", false),
        call("describe", "nam", "orders"),
        new Scripted.Turn("", "describe", "{\"name\": \"items\"}", true),
        call("describe", "name", "orders"),
        say("Sales."));
    server.server.first(StandIn.Reply.retryAfter("0"));
    Transcript done = run(provider, "", 9);
    assertThat(done.ending()).isEqualTo(Transcript.Ending.ANSWERED);
    assertThat(done.answer()).isEqualTo("Sales.");
    assertThat(done.steps())
        .extracting(Transcript.Step::failed)
        .containsExactly(true, true, true, false);
    assertThat(done.usage().calls()).isEqualTo(6);
    assertThat(server.last())
        .contains(
            "There is no tool",
            "no parameter 'nam'",
            "was cut off",
            "Every sale, paid or not.",
            "Add the rendered SQL");
  }

  @Test
  void endsAtEachBound() {
    server.always(body -> call("describe", "name", "orders"));
    assertThat(run("openai", "", 3))
        .satisfies(done -> assertThat(done.steps()).hasSize(3))
        .extracting(Transcript::ending)
        .isEqualTo(Transcript.Ending.TURNS);
    assertThat(run("openai", "max_tokens: 2000", 50).ending()).isEqualTo(Transcript.Ending.CAP);
    server.server.first(StandIn.Reply.status(500, "down"));
    assertThat(run("openai", "retries: 0", 3).error()).contains("500: down");
  }

  @Test
  void callsToolsThroughJsonForAModelWithoutToolCalling() {
    server.then(
        say("{\"tool\": \"describe\", \"arguments\": {\"name\": \"orders\"}}"),
        say("{\"answer\": \"Sales.\"}"));
    assertThat(run("llamacpp", "json_tools: true", 3).answer()).isEqualTo("Sales.");
    assertThat(Replies.object(server.last()).orElseThrow())
        .containsKey("response_format")
        .doesNotContainKey("tools");
    assertThat(server.lastMessages().getLast()).contains("Every sale");
  }

  @ParameterizedTest
  @ValueSource(strings = {"anthropic", "openai"})
  void endsAtARefusal(String provider) {
    server.always(body -> say("Sales.")).server.first(Scripted.refusal(provider));
    Transcript done = run(provider, "", 9);
    assertThat(done.ending()).isEqualTo(Transcript.Ending.REFUSED);
    assertThat(done.error()).startsWith("The model refused");
    assertThat(server.calls()).isOne();
  }

  @Test
  void claudesThinkingGoesBackAsItCame() throws IOException {
    String blocks =
        """
        [{"type": "thinking", "thinking": "", "signature": "one"},
         {"type": "redacted_thinking", "data": "sealed"},
         {"type": "text", "text": "Looking."},
         {"type": "thinking", "thinking": "Describe it.", "signature": "two"},
         {"type": "tool_use", "id": "toolu_1", "name": "describe", "input": {"name": "orders"}}]
        """;
    server.then(call("describe", "name", "items"), say("Sales."));
    server.server.first(
        StandIn.Reply.json(
            "{\"content\": [{\"type\": \"thinking\", \"thinking\": \"Hm\", \"signature\": \"cut\"}], \"stop_reason\": \"max_tokens\"}"),
        StandIn.Reply.json("{\"content\": " + blocks + ", \"stop_reason\": \"tool_use\"}"));
    assertThat(run("anthropic", "", 9).answer()).isEqualTo("Sales.");
    JsonNode last = Json.mapper().readTree(server.last());
    assertThat(last.at("/messages/3/content")).isEqualTo(Json.mapper().readTree(blocks));
    assertThat(last.findValuesAsText("signature")).containsExactly("one", "two");
    assertThat(last.get("max_tokens").asInt()).isEqualTo(16_000);
  }

  @Test
  void soDoesTheReasoningThatOpenRouterGives() throws IOException {
    server.then(say("Sales."));
    server.server.first(
        StandIn.Reply.json(
            """
            {"choices": [{"finish_reason": "tool_calls", "message": {"role": "assistant",
              "reasoning_details": [{"type": "reasoning.text", "text": "Hm", "signature": "one"}],
              "tool_calls": [{"id": "c", "type": "function", "function": {"name": "describe", "arguments": "{}"}}]}}]}
            """));
    run("openrouter", "", 9);
    assertThat(
            Json.mapper()
                .readTree(server.last())
                .at("/messages/2/reasoning_details/0/signature")
                .asText())
        .isEqualTo("one");
  }
}
