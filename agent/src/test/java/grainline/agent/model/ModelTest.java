package grainline.agent.model;

import static grainline.agent.Scripted.say;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import grainline.agent.Business;
import grainline.agent.Scripted;
import grainline.core.UsageException;
import grainline.io.http.StandIn;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ModelTest {
  private static final Prompt HELLO = Prompt.of("Be brief.", "Hello");
  @TempDir Path root;
  private final Scripted server = new Scripted();
  private Business shop;

  @BeforeEach
  void start() {
    shop = new Business(root);
  }

  @AfterEach
  void stop() {
    server.close();
  }

  private Model model(String provider, String settings) {
    return Model.of(
        shop.using(server, provider).write("grainline.yml", "model: {" + settings + "}").context,
        null);
  }

  private static StandIn.Reply atOnce(int status, String body) {
    return new StandIn.Reply(status, body, Map.of("retry-after-ms", "1"));
  }

  @ParameterizedTest
  @CsvSource({
    "anthropic, x-api-key, max_tokens",
    "openai, authorization, max_completion_tokens",
    "groq, authorization, max_tokens"
  })
  void speaksEachProvidersFormatAndCountsWhatItSpent(String provider, String header, String limit) {
    server.then(say("Hi"));
    Model model = model(provider, "reply_tokens: 77, price: {input: 1000, output: 5000}");
    assertThat(model.chat(HELLO).text()).isEqualTo("Hi");
    assertThat(server.server.requests().getFirst().headers().get(header)).endsWith(Scripted.KEY);
    assertThat(Replies.object(server.last()).orElseThrow())
        .containsEntry(limit, 77)
        .containsEntry("model", "scripted");
    int input = Tokens.count(server.last());
    assertThat(model.spent())
        .isEqualTo(new Usage(1, input, 20, (input * 1000.0 + 100_000) / 1e6, false));
  }

  @ParameterizedTest
  @ValueSource(strings = {"anthropic", "openai"})
  void triesAgainAfterALimitAFailureATimeOutAndHalfAReply(String provider) {
    server.then(say("Warm"), say("Hi"));
    model(provider, "").chat(HELLO);
    server.server.first(
        StandIn.Reply.HANG,
        StandIn.Reply.json("{\"id\": \"1\", \"cho"),
        StandIn.Reply.retryAfter("0"),
        atOnce(529, ""),
        atOnce(200, "{\"error\": {\"code\": 502}}"));
    assertThat(model(provider, "timeout: 1, retries: 5").chat(HELLO).text()).isEqualTo("Hi");
    assertThat(server.calls()).isEqualTo(7);
  }

  @Test
  void givesUpWithTheServersWords() {
    server.server.first(atOnce(500, ""), atOnce(503, "{\"error\": {\"message\": \"Overloaded\"}}"));
    assertThatThrownBy(() -> model("openai", "retries: 1").chat(HELLO))
        .hasMessageContaining("tried 2 times, answered 503: Overloaded");
    server.server.first(StandIn.Reply.HANG);
    assertThatThrownBy(() -> model("openai", "retries: 0, timeout: 0.1").chat(HELLO))
        .hasMessageContaining("did not answer within 0.1 s");
    server.server.first(StandIn.Reply.json("{\"choices\": []}"));
    assertThatThrownBy(() -> model("openai", "").chat(HELLO))
        .isInstanceOf(ModelException.class)
        .hasMessageContaining("not understood");
  }

  @Test
  void doesNotTryAgainWhatWaitingCannotFix() {
    for (StandIn.Reply reply :
        List.of(
            atOnce(429, "{\"error\": {\"code\": \"insufficient_quota\"}}"),
            StandIn.Reply.retryAfter("3600"),
            atOnce(400, ""),
            new StandIn.Reply(500, "", Map.of("x-should-retry", "false")),
            new StandIn.Reply(307, "", Map.of("Location", server.server.url() + "/v1/messages")))) {
      int before = server.calls();
      server.server.first(reply);
      assertThatThrownBy(() -> model("anthropic", "").chat(HELLO))
          .hasMessageContaining("answered " + reply.status());
      assertThat(server.calls()).isEqualTo(before + 1);
    }
  }

  @Test
  void neverShowsTheKey() {
    server.server.first(
        atOnce(
            401,
            "{\"error\": {\"message\": \"Bad key " + Scripted.KEY + ", or sk-test-****cdef\"}}"));
    Model model = model("openai", "");
    assertThatThrownBy(() -> model.chat(HELLO))
        .hasMessageContaining("Bad key [key], or [key]")
        .hasNoCause();
    server.then(say("You sent " + Scripted.KEY));
    assertThat(model.chat(HELLO).text()).isEqualTo("You sent [key]");
    shop.environment.put("GRAINLINE_MODEL_KEY", "sk-one\ntwo");
    assertThatThrownBy(() -> Model.of(shop.context, null))
        .isInstanceOf(UsageException.class)
        .hasMessageNotContaining("sk-one");
  }

  @Test
  void aFileCannotSendAKeyToAnotherHost() {
    shop.environment.putAll(
        Map.of("OPENAI_API_KEY", Scripted.KEY, "GRAINLINE_MODEL_KEY", Scripted.KEY));
    shop.write("grainline.yml", "model: {name: openai/x, url: '" + server.server.url() + "'}");
    server.then(say("Hi"));
    Model.of(shop.context, null).chat(HELLO);
    assertThat(server.server.requests().getFirst().headers().toString())
        .doesNotContain(Scripted.KEY);
  }

  @ParameterizedTest
  @ValueSource(strings = {"max_tokens: 200", "max_cost: 0.2, price: {input: 1000, output: 1000}"})
  void stopsBeforeTheCap(String cap) {
    server.always(body -> say("Hi"));
    Model model = model("ollama", cap);
    assertThatThrownBy(() -> IntStream.range(0, 9).forEach(i -> model.chat(HELLO)))
        .hasMessageContaining("would pass the cap")
        .hasMessageContaining(cap.substring(0, 8));
    assertThat(server.calls()).isBetween(2, 4);
    assertThat((int) Replies.object(server.last()).orElseThrow().get("max_tokens")).isLessThan(120);
  }

  @Test
  void dropsASchemaThatTheServerRefuses() {
    server.always(body -> say("{}")).server.first(atOnce(400, "no json_schema"));
    Model model = model("groq", "");
    Prompt typed = new Prompt("JSON", HELLO.messages(), List.of(), Map.of("type", "object"));
    model.chat(typed);
    model.chat(typed);
    assertThat(server.server.requests())
        .extracting(request -> request.body().contains("json_schema"))
        .containsExactly(true, false, false);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      target: prod                          | Set GRAINLINE_MODEL
      model: gpt                            | names no provider
      model: anthropic/claude               | Set ANTHROPIC_API_KEY
      model: compatible/x                   | Set GRAINLINE_MODEL_URL
      model: {name: groq/x, max_cost: 1}    | needs the price
      model: {data_values: never}           | true or false
      model: {datavalues: false}            | no setting datavalues
      models: {data_values: false}          | Write model
      model: {timeout: soon}                | takes a number
      model: {api_key: abc}                 | does not belong
      model: [                              | Fix the YAML
      """)
  void saysWhatToSet(String file, String help) {
    shop.write("grainline.yml", file);
    assertThatThrownBy(() -> Model.of(shop.context, null))
        .isInstanceOf(UsageException.class)
        .hasMessageContaining(help);
  }

  /**
   * OpenAI's models differ in whether they take tools while they reason, and can stop reasoning.
   */
  @ParameterizedTest
  @CsvSource({
    "true, false, tools tools",
    "false, true, tools none none",
    "false, false, tools none json json"
  })
  void findsOnceHowAModelTakesTools(boolean withReasoning, boolean takesNone, String asked) {
    Function<StandIn.Request, String> way =
        request -> {
          Map<String, Object> body = Replies.object(request.body()).orElseThrow();
          return String.valueOf(
              body.getOrDefault("reasoning_effort", body.containsKey("tools") ? "tools" : "json"));
        };
    server.server.on(
        "/v1/chat/completions",
        request ->
            way.apply(request).equals("tools") && !withReasoning
                ? atOnce(
                    400,
                    "{\"error\": {\"message\": \"Function tools with reasoning_effort are not supported for m in /v1/chat/completions.\"}}")
                : way.apply(request).equals("none") && !takesNone
                    ? atOnce(
                        400,
                        "{\"error\": {\"message\": \"Unsupported value: 'reasoning_effort' does not support 'none' with this model.\"}}")
                    : StandIn.Reply.json(
                        "{\"choices\": [{\"message\": {\"content\": \"Hi\"}, \"finish_reason\": \"stop\"}]}"));
    Model model = model("openai", "");
    ToolSpec tool =
        new ToolSpec("look", "Looks.", Map.of("type", "object", "properties", Map.of()));
    Prompt prompt = new Prompt("Help.", HELLO.messages(), List.of(tool), null);
    model.chat(prompt);
    assertThat(model.chat(prompt).text()).isEqualTo("Hi");
    assertThat(server.server.requests().stream().map(way)).containsExactly(asked.split(" "));
    model.chat(HELLO);
    assertThat(server.last()).doesNotContain("reasoning_effort");
  }

  @Test
  void anOlderModelIsAskedForAShorterReply() {
    server
        .then(say("Hi"))
        .server
        .first(atOnce(400, "{\"error\": {\"message\": \"max_tokens is too large: 16000.\"}}"));
    model("openai", "").chat(HELLO);
    assertThat(server.server.requests())
        .extracting(
            request -> Replies.object(request.body()).orElseThrow().get("max_completion_tokens"))
        .containsExactly(16_000, 4000);
  }
}
