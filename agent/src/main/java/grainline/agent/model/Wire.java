package grainline.agent.model;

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
import dev.langchain4j.model.chat.response.ChatResponse;
import dev.langchain4j.model.openai.OpenAiChatModel;
import dev.langchain4j.model.openai.OpenAiChatRequestParameters;
import dev.langchain4j.model.output.FinishReason;
import dev.langchain4j.model.output.TokenUsage;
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
  private final Transport transport;
  private final ChatModel model;

  Wire(ModelSettings settings, String key, Progress progress) {
    this.settings = settings;
    transport = new Transport(settings, key, progress);
    Provider provider = settings.provider();
    // The newer models of these two refuse any temperature but their own.
    boolean fixed = provider == Provider.ANTHROPIC || provider == Provider.OPENAI;
    Double temperature =
        settings.temperature() != null || fixed ? settings.temperature() : Double.valueOf(0);
    String url = settings.address().toString();
    model =
        provider == Provider.ANTHROPIC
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

  /** {@code estimate} stands in for the prompt's size if the server does not count. */
  Reply call(Prompt prompt, int replyTokens, int estimate) {
    ChatRequest request =
        ChatRequest.builder()
            .messages(messages(prompt))
            .parameters(parameters(prompt, replyTokens).build())
            .build();
    ChatResponse response;
    try {
      response = model.chat(request);
    } catch (ModelException e) {
      throw e;
    } catch (RuntimeException e) {
      throw new ModelException(
          ModelException.Kind.FAILED,
          settings.name()
              + " gave a reply that is not understood: "
              + Phrases.brief(transport.hide(String.valueOf(e.getMessage())), 200));
    }
    String text = transport.hide(Objects.requireNonNullElse(response.aiMessage().text(), ""));
    List<ToolCall> calls = new ArrayList<>();
    for (ToolExecutionRequest call : response.aiMessage().toolExecutionRequests()) {
      calls.add(
          new ToolCall(
              call.id() == null || call.id().isBlank()
                  ? "call_" + prompt.messages().size() + "_" + calls.size()
                  : call.id(),
              Objects.requireNonNullElse(call.name(), ""),
              transport.hide(Objects.requireNonNullElse(call.arguments(), ""))));
    }
    TokenUsage counted = response.tokenUsage();
    boolean known =
        counted != null
            && counted.inputTokenCount() != null
            && counted.outputTokenCount() != null
            && counted.inputTokenCount() > 0;
    long input = known ? counted.inputTokenCount() : estimate;
    long output =
        known
            ? counted.outputTokenCount()
            : Tokens.count(text + (calls.isEmpty() ? "" : Json.write(calls)));
    ModelSettings.Price price = settings.price();
    return new Reply(
        text,
        calls,
        response.finishReason() == FinishReason.LENGTH,
        new Usage(1, input, output, price == null ? null : price.of(input, output), !known));
  }

  private DefaultChatRequestParameters.Builder<?> parameters(Prompt prompt, int replyTokens) {
    DefaultChatRequestParameters.Builder<?> parameters =
        settings.provider() == Provider.OPENAI
            ? OpenAiChatRequestParameters.builder().maxCompletionTokens(replyTokens)
            : DefaultChatRequestParameters.builder().maxOutputTokens(replyTokens);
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
