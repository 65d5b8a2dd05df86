package grainline.app.mcp;

import grainline.app.install.Installation;
import grainline.core.UsageException;
import grainline.tools.frame.Tool;
import grainline.workspace.Context;
import io.modelcontextprotocol.common.McpTransportContext;
import io.modelcontextprotocol.json.McpJsonMapper;
import io.modelcontextprotocol.json.jackson2.JacksonMcpJsonMapperSupplier;
import io.modelcontextprotocol.server.McpServer;
import io.modelcontextprotocol.server.McpStatelessServerHandler;
import io.modelcontextprotocol.spec.McpError;
import io.modelcontextprotocol.spec.McpSchema;
import io.modelcontextprotocol.spec.McpStatelessServerTransport;
import java.io.IOException;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/**
 * MCP over streamable HTTP, with no sessions: each message is a POST, and each answer one JSON
 * body.
 */
public final class HttpAgents {
  private static final String PEER = "peer";

  private final McpJsonMapper mapper = new JacksonMcpJsonMapperSupplier().get();
  private final Transport transport = new Transport();

  /** Who sent a message, and what they may do. */
  public interface Peer {
    /** What its client calls itself. */
    String client();

    boolean isOffered(Tool<?, ?> tool);

    /** Runs a call against one revision. Throws {@link UsageException} if it is not allowed. */
    <R> R call(Tool<?, ?> tool, Map<String, Object> arguments, Function<Context, R> work);
  }

  private static final class Transport implements McpStatelessServerTransport {
    private @Nullable McpStatelessServerHandler handler;

    @Override
    public void setMcpHandler(McpStatelessServerHandler handler) {
      this.handler = handler;
    }

    @Override
    public Mono<Void> closeGracefully() {
      return Mono.empty();
    }
  }

  public HttpAgents(List<? extends Tool<?, ?>> all, CallLog calls, PrintStream log) {
    Map<String, Tool<?, ?>> tools = new HashMap<>();
    McpServer.StatelessSyncSpecification server =
        McpServer.sync(transport)
            .jsonMapper(mapper)
            .jsonSchemaValidator(AgentServer.TRUSTING)
            .validateToolInputs(false)
            .immediateExecution(true)
            .serverInfo("grainline", Installation.version())
            .instructions(
                AgentServer.INSTRUCTIONS
                    + " This is a shared server: it knows its own checkout and not your edits, so"
                    + " pass those to check_change as paths and contents.")
            .capabilities(McpSchema.ServerCapabilities.builder().tools(false).build())
            .addToolFilter(
                (from, listed) ->
                    peer(from).isOffered(Objects.requireNonNull(tools.get(listed.name()))));
    for (Tool<?, ?> tool : all) {
      String name = tool.offer().mcpName();
      if (name != null) {
        tools.put(name, tool);
        server.toolCall(
            AgentServer.describe(name, tool),
            (from, call) ->
                calls.record(name, peer(from).client(), () -> answer(peer(from), tool, call, log)));
      }
    }
    server.build();
  }

  private static Peer peer(McpTransportContext context) {
    return (Peer) context.get(PEER);
  }

  private static McpSchema.CallToolResult answer(
      Peer peer, Tool<?, ?> tool, McpSchema.CallToolRequest call, PrintStream log) {
    Map<String, Object> arguments = Objects.requireNonNullElse(call.arguments(), Map.of());
    try {
      return peer.call(
          tool, arguments, context -> AgentServer.answer(tool, arguments, context, log));
    } catch (UsageException e) {
      return McpSchema.CallToolResult.builder()
          .addTextContent(String.valueOf(e.getMessage()))
          .isError(true)
          .build();
    }
  }

  /** The revisions of the protocol that are spoken. */
  public List<String> versions() {
    return transport.protocolVersions();
  }

  /** The answer, if the message is a request. Throws {@link UsageException} if it is no message. */
  public Optional<String> handle(String body, Peer peer) {
    McpSchema.JSONRPCMessage message;
    try {
      message = McpSchema.deserializeJsonRpcMessage(mapper, body);
    } catch (IOException | RuntimeException e) {
      throw new UsageException("The body is not one JSON-RPC message.");
    }
    if (!(message instanceof McpSchema.JSONRPCRequest request)) {
      return Optional.empty();
    }
    McpSchema.JSONRPCResponse response =
        Objects.requireNonNull(transport.handler)
            .handleRequest(McpTransportContext.create(Map.of(PEER, peer)), request)
            .onErrorResume(failure -> Mono.just(refusal(request, failure)))
            .block();
    try {
      return Optional.of(mapper.writeValueAsString(response));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static McpSchema.JSONRPCResponse refusal(
      McpSchema.JSONRPCRequest request, Throwable failure) {
    return new McpSchema.JSONRPCResponse(
        McpSchema.JSONRPC_VERSION,
        request.id(),
        null,
        failure instanceof McpError known
            ? known.getJsonRpcError()
            : new McpSchema.JSONRPCResponse.JSONRPCError(
                McpSchema.ErrorCodes.INVALID_PARAMS, String.valueOf(failure.getMessage()), null));
  }
}
