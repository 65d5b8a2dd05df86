package grainline.app.mcp;

import static org.assertj.core.api.Assertions.assertThat;

import grainline.app.demo.Scene;
import grainline.app.demo.Stage;
import grainline.app.install.Example;
import grainline.tools.Tools;
import grainline.tools.frame.Schemas;
import io.modelcontextprotocol.client.McpClient;
import io.modelcontextprotocol.client.McpSyncClient;
import io.modelcontextprotocol.client.transport.ServerParameters;
import io.modelcontextprotocol.client.transport.StdioClientTransport;
import io.modelcontextprotocol.json.jackson2.JacksonMcpJsonMapperSupplier;
import io.modelcontextprotocol.json.schema.jackson2.DefaultJsonSchemaValidator;
import io.modelcontextprotocol.spec.McpSchema;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The SDK's own client, against a real process on the example. */
class OfficialClientTest {
  /** A call of each tool. A tool that has none here fails the test. */
  private static final Map<String, Map<String, Object>> CALLS =
      Map.ofEntries(
          Map.entry("overview", Map.of()),
          Map.entry("search", Map.of("query", "churn rate")),
          Map.entry("describe", Map.of("name", "fct_invoices")),
          Map.entry("lineage", Map.of("name", "arr_by_month.arr")),
          Map.entry("impact", Map.of("name", "stg_subscriptions.seats")),
          Map.entry(
              "check_sql",
              Map.of(
                  "sql",
                  "select sum(arr) from customer_arr join fct_touchpoints using (customer_id)")),
          Map.entry("joins", Map.of("from", "customer_arr", "to", "dim_channels")),
          Map.entry("check_change", Map.of()),
          Map.entry("root_cause", Map.of("name", "board_deck")),
          Map.entry("outline", Map.of("depth", 2)),
          Map.entry("themes", Map.of("resolution", "1")),
          Map.entry("coverage", Map.of("column", "plans.plan_name")),
          Map.entry(
              "cypher", Map.of("query", "MATCH (m:Model)-[r]->(s:Source) RETURN m, r, s.name")),
          Map.entry(
              "record_finding",
              Map.of("name", "arr_by_month", "id", "months", "title", "Months only")),
          Map.entry("metric", Map.of("name", "churn_rate")),
          Map.entry("query", Map.of("sql", "select *, null, [1.5] from dim_users")));

  private static McpSyncClient connect(Path workspace) {
    ServerParameters server =
        ServerParameters.builder(Path.of(System.getProperty("java.home"), "bin", "java").toString())
            .args(
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                "grainline.app.Main",
                "-C",
                workspace.toString(),
                "mcp")
            .build();
    McpSyncClient client =
        McpClient.sync(new StdioClientTransport(server, new JacksonMcpJsonMapperSupplier().get()))
            .initializationTimeout(Duration.ofMinutes(2))
            .requestTimeout(Duration.ofMinutes(2))
            .build();
    client.initialize();
    return client;
  }

  private static McpSchema.CallToolResult call(
      McpSyncClient client, String tool, Map<String, Object> arguments) {
    return client.callTool(McpSchema.CallToolRequest.builder(tool).arguments(arguments).build());
  }

  private static Map<String, Object> resultSchema(String name) {
    return Schemas.ofResult(
        Tools.all().stream()
            .filter(tool -> name.equals(tool.offer().mcpName()))
            .findFirst()
            .orElseThrow()
            .resultType());
  }

  @Test
  void everyToolAnswersWithinItsSchemaAndAnswersFollowEdits() throws IOException {
    try (Example example = new Example();
        McpSyncClient client = connect(example.folder())) {
      assertThat(client.listTools().tools())
          .extracting(McpSchema.Tool::name)
          .startsWith("overview")
          .doesNotContain("query");
      // The whole reply, with its JSON-RPC envelope, stays under 16,000.
      assertThat(new JacksonMcpJsonMapperSupplier().get().writeValueAsString(client.listTools()))
          .hasSizeLessThan(15_900);
      Stage.set(example.folder());
      Scene.all().getFirst().edit().apply(example.folder());

      List<McpSchema.Tool> tools = client.listTools().tools();
      assertThat(tools)
          .hasSizeLessThanOrEqualTo(16)
          .extracting(McpSchema.Tool::name)
          .contains("query");
      DefaultJsonSchemaValidator validator = new DefaultJsonSchemaValidator();
      for (McpSchema.Tool tool : tools) {
        assertThat(tool.annotations().readOnlyHint())
            .isEqualTo(!tool.name().equals("record_finding"));
        assertThat(tool.annotations().readOnlyHint() || !tool.annotations().destructiveHint())
            .isTrue();
        assertThat(CALLS).containsKey(tool.name());
        assertThat(validator.validate(tool.inputSchema(), CALLS.get(tool.name())).errorMessage())
            .isNull();
        McpSchema.CallToolResult result = call(client, tool.name(), CALLS.get(tool.name()));
        assertThat(result.isError()).as("%s: %s", tool.name(), result.content()).isFalse();
        assertThat(result.structuredContent()).isNull();
        Map<String, Object> withJson = new HashMap<>(CALLS.get(tool.name()));
        withJson.put("json", true);
        assertThat(
                validator
                    .validate(
                        resultSchema(tool.name()),
                        call(client, tool.name(), withJson).structuredContent())
                    .errorMessage())
            .as(tool.name())
            .isNull();
      }

      assertThat(call(client, "describe", Map.of("name", "fresh")).isError()).isTrue();
      Files.writeString(
          example.folder().resolve("models/fresh.sql"),
          "select arr as worth from {{ ref('customer_arr') }}");
      assertThat(call(client, "impact", Map.of("name", "customer_arr.arr")).content().toString())
          .contains("fresh");
    }
  }
}
