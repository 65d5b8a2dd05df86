package grainline.app.mcp;

import grainline.app.install.Installation;
import grainline.core.UsageException;
import grainline.io.json.Json;
import grainline.tools.frame.Outcome;
import grainline.tools.frame.Schemas;
import grainline.tools.frame.Tool;
import grainline.workspace.Caller;
import grainline.workspace.Context;
import io.modelcontextprotocol.json.McpJsonMapper;
import io.modelcontextprotocol.json.jackson2.JacksonMcpJsonMapperSupplier;
import io.modelcontextprotocol.json.schema.JsonSchemaValidator;
import io.modelcontextprotocol.server.McpServer;
import io.modelcontextprotocol.spec.McpSchema;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Offers every tool that has an MCP name. */
public final class AgentServer {
  static final String INSTRUCTIONS =
      """
      Grainline has compiled this repository's dbt projects, SQL and warehouse into a graph. Prefer \
      it to text search for any question about tables, columns or dashboards: it follows columns \
      through macros, stars and renames. Start with overview or search. Call describe before using \
      a table, joins before joining two, impact before changing one, and check_sql on SQL that you \
      wrote. Answers reflect the files as they are now. "Unknown" means it could not tell, never \
      that nothing is affected.""";

  // The schemas are derived from the records that are read and written, and tests hold them to it.
  // Checking again in every process would only delay the handshake.
  static final JsonSchemaValidator TRUSTING =
      (schema, content) -> JsonSchemaValidator.ValidationResponse.asValid(null);

  /** Clients cut a longer answer without saying so, or let it crowd out all else. */
  private static final int LONGEST_ANSWER = 80_000;

  /** Several clients give their model the JSON in place of the text, so it is sent on request. */
  private static final String JSON = "json";

  private final Map<String, Tool<?, ?>> tools = new LinkedHashMap<>();
  private final Context context;
  private final PrintStream log;

  public AgentServer(List<? extends Tool<?, ?>> all, Context context, PrintStream log) {
    for (Tool<?, ?> tool : all) {
      if (tool.offer().mcpName() != null) {
        tools.put(tool.offer().mcpName(), tool);
      }
    }
    this.context = context;
    this.log = log;
  }

  /** Returns when the input has ended and every request in it is answered. */
  public void serve(InputStream in, OutputStream out) {
    McpJsonMapper mapper = new JacksonMcpJsonMapperSupplier().get();
    CallLog calls = new CallLog(context);
    LineTransport transport = new LineTransport(mapper, out, this::indexInBackground);
    McpServer.SyncSpecification<?> server =
        McpServer.sync(transport)
            .jsonMapper(mapper)
            .jsonSchemaValidator(TRUSTING)
            .validateToolInputs(false)
            .serverInfo("grainline", Installation.version())
            .instructions(INSTRUCTIONS)
            .capabilities(McpSchema.ServerCapabilities.builder().tools(false).build())
            .addToolFilter(
                (client, listed) ->
                    Objects.requireNonNull(tools.get(listed.name())).isOffered(context));
    tools.forEach(
        (name, tool) ->
            server.toolCall(
                describe(name, tool),
                (exchange, call) ->
                    calls.record(
                        name,
                        exchange.getClientInfo() == null ? "" : exchange.getClientInfo().name(),
                        () -> answer(tool, call.arguments(), context, log))));
    server.build();
    transport.read(in);
  }

  private void indexInBackground() {
    Tool<?, ?> overview = tools.get("overview");
    if (overview != null) {
      Thread.ofPlatform()
          .daemon()
          .name("first-index")
          .start(() -> answer(overview, Map.of(), context, log));
    }
  }

  static McpSchema.Tool describe(String name, Tool<?, ?> tool) {
    McpSchema.ToolAnnotations.Builder hints =
        McpSchema.ToolAnnotations.builder()
            .readOnlyHint(!tool.writes())
            .openWorldHint(tool.reachesWarehouse());
    if (tool.writes()) {
      hints.destructiveHint(false).idempotentHint(true);
    }
    // A tool with an output schema must send JSON with every answer, so none is declared.
    return McpSchema.Tool.builder(
            name, Schemas.ofRequest(tool.requestType(), Map.of(JSON, "Also give JSON.")))
        .description(tool.offer().description())
        .annotations(hints.build())
        .build();
  }

  private static boolean wantsJson(@Nullable Object flag) {
    String text = String.valueOf(Objects.requireNonNullElse(flag, false));
    if (!text.equals("true") && !text.equals("false")) {
      throw new UsageException("'json' takes true or false, not '" + text + "'.");
    }
    return text.equals("true");
  }

  static McpSchema.CallToolResult answer(
      Tool<?, ?> tool, @Nullable Map<String, Object> arguments, Context context, PrintStream log) {
    McpSchema.CallToolResult.Builder reply = McpSchema.CallToolResult.builder();
    try {
      Map<String, Object> values = new HashMap<>(arguments == null ? Map.of() : arguments);
      Outcome outcome =
          wantsJson(values.remove(JSON)) ? Outcome.of(tool, values, Caller.AGENT, context) : null;
      String text = outcome == null ? Outcome.forAgent(tool, values, context) : outcome.text(false);
      if (text.length() > LONGEST_ANSWER) {
        String start = text.substring(0, text.lastIndexOf('\n', LONGEST_ANSWER / 5) + 1);
        return reply
            .addTextContent(
                "The answer has "
                    + text.length()
                    + " characters, which is too many to return. Lower limit or ask about something narrower. It starts:\n\n"
                    + start)
            .isError(true)
            .build();
      }
      reply.addTextContent(text).isError(false);
      if (outcome != null) {
        reply.structuredContent(Json.fields(outcome.result()));
      }
    } catch (UsageException e) {
      reply.addTextContent(String.valueOf(e.getMessage())).isError(true);
    } catch (RuntimeException | StackOverflowError | LinkageError e) {
      e.printStackTrace(log);
      reply
          .addTextContent("Grainline failed, so nothing is known from this call: " + e)
          .isError(true);
    }
    return reply.build();
  }
}
