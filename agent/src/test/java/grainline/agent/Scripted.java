package grainline.agent;

import grainline.agent.model.Replies;
import grainline.agent.model.Tokens;
import grainline.io.http.StandIn;
import grainline.io.json.Json;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.BiFunction;
import java.util.function.Function;

/** A model on loopback that gives the replies it is handed, in either provider's wire format. */
public final class Scripted implements AutoCloseable {
  public static final String KEY = "sk-test-0123456789abcdef";
  public final StandIn server = new StandIn();
  private final Queue<Turn> turns = new ConcurrentLinkedQueue<>();
  private volatile Function<String, Turn> otherwise;

  /** A reply: words, or one call whose arguments are text, sound or not. */
  public record Turn(String text, String tool, String arguments, boolean cut) {}

  public static Turn say(String text) {
    return new Turn(text, null, null, false);
  }

  public static Turn sql(String sql) {
    return say("```sql\n" + sql + "\n```");
  }

  public static Turn cutOff(String text) {
    return new Turn(text, null, null, true);
  }

  /** A refusal, as each provider gives one: with status 200, and perhaps after some words. */
  public static StandIn.Reply refusal(String provider) {
    return StandIn.Reply.json(
        provider.equals("anthropic")
            ? """
              {"content": [{"type": "text", "text": "select 1"}], "stop_reason": "refusal",
               "usage": {"input_tokens": 9, "output_tokens": 2}}
              """
            : """
              {"choices": [{"message": {"role": "assistant", "content": null, "refusal": "I cannot."},
                "finish_reason": "stop"}], "usage": {"prompt_tokens": 9, "completion_tokens": 2}}
              """);
  }

  /** A call with names and values in turn. */
  public static Turn call(String tool, Object... arguments) {
    return new Turn("", tool, Json.write(Business.values(arguments)), false);
  }

  public Scripted() {
    server.on("/v1/chat/completions", request -> reply(request, Scripted::openAi));
    server.on("/v1/messages", request -> reply(request, Scripted::anthropic));
  }

  public Scripted then(Turn... more) {
    turns.addAll(List.of(more));
    return this;
  }

  /** Once the turns are used up, answers by the request's body. */
  public Scripted always(Function<String, Turn> rule) {
    otherwise = rule;
    return this;
  }

  /** The variables that make a workspace use it. */
  public Map<String, String> environment(String provider) {
    return Map.of(
        "GRAINLINE_MODEL",
        provider + "/scripted",
        "GRAINLINE_MODEL_URL",
        server.url() + "/v1",
        "GRAINLINE_MODEL_KEY",
        KEY);
  }

  public int calls() {
    return server.requests().size();
  }

  public String last() {
    return server.requests().getLast().body();
  }

  /** The text of each message of the last request. */
  public List<String> lastMessages() {
    return ((List<?>) Replies.object(last()).orElseThrow().get("messages"))
        .stream().map(message -> String.valueOf(((Map<?, ?>) message).get("content"))).toList();
  }

  private StandIn.Reply reply(StandIn.Request request, BiFunction<Turn, Integer, Object> format) {
    Turn turn = turns.poll();
    if (turn == null && otherwise == null) {
      return StandIn.Reply.status(418, "the script has ended");
    }
    return StandIn.Reply.json(
        Json.write(
            format.apply(
                turn == null ? otherwise.apply(request.body()) : turn,
                Tokens.count(request.body()))));
  }

  private static Object openAi(Turn turn, int input) {
    Map<String, Object> message =
        turn.tool() == null
            ? Map.of("role", "assistant", "content", turn.text())
            : Map.of(
                "role",
                "assistant",
                "tool_calls",
                List.of(
                    Map.of(
                        "id",
                        "c" + input,
                        "type",
                        "function",
                        "function",
                        Map.of("name", turn.tool(), "arguments", turn.arguments()))));
    return Map.of(
        "id",
        "1",
        "model",
        "scripted",
        "usage",
        Map.of("prompt_tokens", input, "completion_tokens", 20, "total_tokens", input + 20),
        "choices",
        List.of(
            Map.of(
                "index",
                0,
                "message",
                message,
                "finish_reason",
                turn.cut() ? "length" : turn.tool() == null ? "stop" : "tool_calls")));
  }

  private static Object anthropic(Turn turn, int input) {
    Object block =
        turn.tool() == null
            ? Map.of("type", "text", "text", turn.text())
            : Map.of(
                "type",
                "tool_use",
                "id",
                "c" + input,
                "name",
                turn.tool(),
                "input",
                Replies.object(turn.arguments()).orElse(Map.of()));
    return Map.of(
        "id",
        "1",
        "type",
        "message",
        "role",
        "assistant",
        "model",
        "scripted",
        "content",
        List.of(block),
        "stop_reason",
        turn.cut() ? "max_tokens" : turn.tool() == null ? "end_turn" : "tool_use",
        "usage",
        Map.of("input_tokens", input, "output_tokens", 20));
  }

  @Override
  public void close() {
    server.close();
  }
}
