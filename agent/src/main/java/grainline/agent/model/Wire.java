package grainline.agent.model;

import com.fasterxml.jackson.databind.JsonNode;
import dev.langchain4j.agent.tool.ToolExecutionRequest;
import dev.langchain4j.agent.tool.ToolSpecification;
import dev.langchain4j.data.message.AiMessage;
import dev.langchain4j.data.message.ChatMessage;
import dev.langchain4j.data.message.SystemMessage;
import dev.langchain4j.data.message.ToolExecutionResultMessage;
import dev.langchain4j.data.message.UserMessage;
import dev.langchain4j.model.anthropic.AnthropicChatModel;
import dev.langchain4j.model.chat.ChatModel;
import dev.langchain4j.model.chat.request.ChatRequest;
import dev.langchain4j.model.chat.request.DefaultChatRequestParameters;
import dev.langchain4j.model.chat.request.ResponseFormat;
import dev.langchain4j.model.chat.request.ResponseFormatType;
import dev.langchain4j.model.chat.request.json.JsonRawSchema;
import dev.langchain4j.model.chat.request.json.JsonSchema;
import dev.langchain4j.model.openai.OpenAiChatModel;
import dev.langchain4j.model.openai.OpenAiChatRequestParameters;
import grainline.compiler.Progress;
import grainline.core.Phrases;
import grainline.io.json.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Turns prompts into LangChain4j's requests, and its responses into replies. */
final class Wire {
  private final ModelSettings settings;
  private final String key;
  private final Progress progress;

  Wire(ModelSettings settings, String key, Progress progress) {
    this.settings = settings;
    this.key = key;
    this.progress = progress;
  }

  private ChatModel model(Transport transport) {
    Provider provider = settings.provider();
    // The newer models of these two refuse any temperature but their own.
    boolean fixed = provider == Provider.ANTHROPIC || provider == Provider.OPENAI;
    Double temperature =
        settings.temperature() != null || fixed ? settings.temperature() : Double.valueOf(0);
    String url = settings.address().toString();
    return provider == Provider.ANTHROPIC
        ? AnthropicChatModel.builder()
            .httpClientBuilder(transport)
            .baseUrl(url)
            .apiKey(key.isEmpty() ? "none" : key)
            .modelName(settings.model())
            .temperature(temperature)
            .maxRetries(0)
            .build()
        : OpenAiChatModel.builder()
            .httpClientBuilder(transport)
            .baseUrl(url)
            .apiKey(Phrases.orNull(key))
            .modelName(settings.model())
            .temperature(temperature)
            .maxRetries(0)
            .build();
  }

  /**
   * Makes one call.
   *
   * @param estimate stands in for the prompt's size if the server does not count
   * @param unreasoning whether to turn a chat model's reasoning off
   */
  Reply call(Prompt prompt, int replyTokens, int estimate, boolean unreasoning) {
    ChatRequest request =
        ChatRequest.builder()
            .messages(messages(prompt))
            .parameters(parameters(prompt, replyTokens, unreasoning).build())
            .build();
    Transport transport =
        new Transport(settings, key, progress, body -> Thinking.restored(body, prompt));
    AiMessage said = AiMessage.from("");
    RuntimeException unread = null;
    try {
      said = model(transport).chat(request).aiMessage();
    } catch (ModelException e) {
      throw e;
    } catch (RuntimeException e) {
      unread = e;
    }
    JsonNode body = Replies.tree(transport.received());
    Stop stop = Stop.of(Replies.tree(transport.hide(transport.received())));
    if (stop.refusal() != null) {
      said = AiMessage.from("");
    } else if (unread != null && !stop.cutOff()) {
      throw new ModelException(
          ModelException.Kind.FAILED,
          settings.name()
              + " gave a reply that is not understood: "
              + Phrases.brief(transport.hide(String.valueOf(unread.getMessage())), 200));
    }
    String text = transport.hide(Objects.requireNonNullElse(said.text(), ""));
    List<ToolCall> calls = new ArrayList<>();
    for (ToolExecutionRequest call : said.toolExecutionRequests()) {
      calls.add(
          new ToolCall(
              call.id() == null || call.id().isBlank()
                  ? "call_" + prompt.messages().size() + "_" + calls.size()
                  : call.id(),
              Objects.requireNonNullElse(call.name(), ""),
              transport.hide(Objects.requireNonNullElse(call.arguments(), ""))));
    }
    JsonNode counted = body.path("usage");
    long input = counted.path("prompt_tokens").asLong(counted.path("input_tokens").asLong(0));
    long output =
        counted.path("completion_tokens").asLong(counted.path("output_tokens").asLong(-1));
    boolean known = input > 0 && output >= 0;
    if (!known) {
      input = estimate;
      output = Tokens.count(text + (calls.isEmpty() ? "" : Json.write(calls)));
    }
    ModelSettings.Price price = settings.price();
    return new Reply(
        text,
        calls,
        calls.isEmpty() ? "" : Thinking.in(body),
        stop,
        new Usage(1, input, output, price == null ? null : price.of(input, output), !known));
  }

  private DefaultChatRequestParameters.Builder<?> parameters(
      Prompt prompt, int replyTokens, boolean unreasoning) {
    OpenAiChatRequestParameters.Builder chat =
        OpenAiChatRequestParameters.builder().reasoningEffort(unreasoning ? "none" : null);
    DefaultChatRequestParameters.Builder<?> parameters =
        switch (settings.provider()) {
          case ANTHROPIC -> DefaultChatRequestParameters.builder().maxOutputTokens(replyTokens);
          case OPENAI -> chat.maxCompletionTokens(replyTokens);
          default -> chat.maxOutputTokens(replyTokens);
        };
    parameters.toolSpecifications(
        prompt.tools().stream().map(tool -> ToolSpecification.fromJson(Json.write(tool))).toList());
    if (prompt.schema() != null) {
      JsonSchema schema =
          JsonSchema.builder()
              .name("reply")
              .rootElement(JsonRawSchema.from(Json.write(prompt.schema())))
              .build();
      parameters.responseFormat(
          ResponseFormat.builder().type(ResponseFormatType.JSON).jsonSchema(schema).build());
    }
    return parameters;
  }

  private static List<ChatMessage> messages(Prompt prompt) {
    List<ChatMessage> messages = new ArrayList<>(List.of(SystemMessage.from(prompt.system())));
    for (Message message : prompt.messages()) {
      String text = message.text().isBlank() ? "(nothing)" : message.text();
      messages.add(
          switch (message) {
            case Message.User user -> UserMessage.from(text);
            case Message.ToolResult result ->
                ToolExecutionResultMessage.from(result.call().id(), name(result.call()), text);
            case Message.Assistant said ->
                said.calls().isEmpty()
                    ? AiMessage.from(text)
                    : AiMessage.builder()
                        .text(said.text().isBlank() ? null : text)
                        .toolExecutionRequests(said.calls().stream().map(Wire::echo).toList())
                        .build();
          });
    }
    return messages;
  }

  /** Servers refuse a history that holds a malformed call, even their own model's. */
  private static ToolExecutionRequest echo(ToolCall call) {
    return ToolExecutionRequest.builder()
        .id(call.id())
        .name(name(call))
        .arguments(Json.write(call.values().orElse(Map.of())))
        .build();
  }

  private static String name(ToolCall call) {
    return call.name().matches("[\\w-]{1,64}") ? call.name() : "unknown";
  }
}
