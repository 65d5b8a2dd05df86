package grainline.tools.datahub;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import grainline.compiler.Progress;
import grainline.core.Owner;
import grainline.core.UsageException;
import grainline.io.http.StandIn;
import grainline.io.json.Json;
import grainline.io.json.JsonTree;
import grainline.io.yaml.Yaml;
import grainline.sources.datahub.Parity;
import grainline.tools.describe.DescribeTool;
import grainline.tools.findings.FindingsTool;
import grainline.tools.frame.Requests;
import grainline.tools.frame.Tool;
import grainline.tools.impact.ImpactTool;
import grainline.workspace.Caller;
import grainline.workspace.Context;
import grainline.workspace.findings.SavedFinding;
import grainline.workspace.impact.Impact;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DataHubToolTest {
  private static final String ORDERS =
      "urn:li:dataset:(urn:li:dataPlatform:duckdb,shop.main.orders,PROD)";
  private static final String THEIRS =
      "{\"url\":\"https://wiki.example/orders\",\"description\":\"Wiki\",\"createStamp\":{\"time\":1,\"actor\":\"urn:li:corpuser:a\"}}";
  private final StandIn server = new StandIn();
  private final Map<String, String> environment =
      Map.of("DATAHUB_GMS_URL", server.url(), "DATAHUB_GMS_TOKEN", "very-secret");
  private String elements = "[" + THEIRS + "]";
  private int version = 1;
  private Runnable beforeWrite = () -> {};
  @TempDir Path root;

  @BeforeEach
  void project() throws IOException {
    Files.createDirectories(root.resolve("models"));
    Files.writeString(root.resolve("dbt_project.yml"), "name: shop\nprofile: shop\n");
    Files.writeString(
        root.resolve("profiles.yml"),
        "shop: {target: dev, outputs: {dev: {type: duckdb, path: shop.duckdb}}}");
    Files.writeString(
        root.resolve("models/base.sql"),
        "{{ config(materialized='ephemeral') }} select id, cents from raw.sales");
    Files.writeString(
        root.resolve("models/orders.sql"),
        "select id, cents / 100 as total from {{ ref('base') }}");
    server
        .on(
            "/api/graphql",
            request -> StandIn.Reply.json("{\"data\":" + graphql(json(request.body())) + "}"))
        .on("/openapi/v3/entity/dataset/", this::memory);
  }

  @AfterEach
  void stop() {
    server.close();
  }

  private static Yaml json(String text) {
    try {
      return JsonTree.parse(text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private String graphql(Yaml request) {
    Yaml variables = request.get("variables");
    return switch (request.get("operationName").text()) {
      case "Exists" -> "{\"entityExists\":" + variables.get("urn").text().equals(ORDERS) + "}";
      case "Inputs" ->
          "{\"entity\":{\"lineage\":{\"total\":101,\"relationships\":[{\"entity\":{\"urn\":\""
              + ORDERS
              + "\"}}]}}}";
      default ->
          variables.has("scrollId")
              ? """
            {"scrollAcrossEntities": {"total": 2, "nextScrollId": null, "searchResults": [{"entity": {"urn": "urn:li:dashboard:(mode,7)",
              "dashboardInfo": {"name": "Sales"}, "lineage": {"total": 101, "relationships": []}, "ownership": null}}]}}"""
              : """
            {"scrollAcrossEntities": {"total": 2, "nextScrollId": "next", "searchResults": [{"entity": {"urn": "%s", "institutionalMemory": {"elements": %s},
              "ownership": {"owners": [{"owner": {"urn": "urn:li:corpGroup:fin", "group": {"displayName": "Finance", "email": "fin@example.com"}}}]}}}]}}"""
                  .formatted(ORDERS, elements);
    };
  }

  private StandIn.Reply memory(StandIn.Request request) {
    if (!request.path().contains(ORDERS)) {
      return StandIn.Reply.status(404, "");
    }
    if (request.method().equals("GET")) {
      return StandIn.Reply.json(
          "{\"value\":{\"elements\":"
              + elements
              + "},\"systemMetadata\":{\"version\":\""
              + version
              + "\"}}");
    }
    beforeWrite.run();
    Yaml body = json(request.body());
    if (!body.get("headers").get("If-Version-Match").text().equals(String.valueOf(version))) {
      return StandIn.Reply.status(412, "");
    }
    version++;
    elements = Json.write(body.get("value").get("elements").plain());
    return StandIn.Reply.json("{}");
  }

  private <Q extends Record, R extends Record> R run(Tool<Q, R> tool, Map<String, ?> options) {
    try (Context context = new Context(root, environment::get, Progress.SILENT)) {
      return tool.run(Requests.bind(tool.requestType(), options, Caller.PERSON), context);
    }
  }

  private DataHubTool.Result hub(String action) {
    return run(new DataHubTool(), Map.of("action", action));
  }

  private List<String> reached(String name) {
    return run(new ImpactTool(), Map.of("name", name)).affected().stream()
        .map(Impact.Affected::name)
        .toList();
  }

  @Test
  void aPullPagesThroughEntitiesAndLineageAndOutlastsAnOutage() {
    server.first(StandIn.Reply.retryAfter("0"), StandIn.Reply.status(503, ""));
    assertThat(hub("pull").count()).isEqualTo(2);
    server.first(StandIn.Reply.status(401, "bad token very-secret"));
    assertThatThrownBy(() -> hub("pull"))
        .isInstanceOf(UsageException.class)
        .hasMessageContaining("401")
        .hasMessageNotContaining("very-secret");
    server.first(
        StandIn.Reply.json("{\"errors\": [{\"message\": \"too many relations\"}], \"data\": {}}"));
    assertThatThrownBy(() -> hub("pull")).hasMessageContaining("too many relations");
    server.first(
        StandIn.Reply.json(
            "{\"data\": {\"scrollAcrossEntities\": {\"total\": 0, \"searchResults\": []}}}"));
    assertThat(hub("pull").count()).isZero();
    assertThat(reached("orders")).containsExactly("Sales");
    assertThat(run(new DescribeTool(), Map.of("name", "orders")).owners())
        .containsExactly(new Owner("Finance", "fin@example.com", "DataHub"));
    assertThat(run(new DescribeTool(), Map.of("name", "dashboard:mode.7")).attributes())
        .containsKey("as of");
    assertThat(server.requests()).allMatch(request -> request.path().equals("/api/graphql"));
  }

  @Test
  void aPushKeepsLinksThatPeopleAddMeanwhileAndIsReadBack() throws IOException {
    run(new FindingsTool(), Map.of("name", "orders.total", "id", "a&b", "title", "First"));
    beforeWrite =
        () -> {
          elements = "[" + THEIRS + "," + THEIRS.replace("Wiki", "Runbook") + "]";
          version++;
          beforeWrite = () -> {};
        };
    assertThat(hub("push").count()).isOne();
    assertThat(hub("push").count()).isZero();
    String file =
        run(new FindingsTool(), Map.of("name", "orders.total", "id", "a&b", "title", "Second"))
            .findings()
            .getFirst()
            .file();
    hub("push");
    assertThat(json(elements).items())
        .extracting(element -> element.get("description").text())
        .containsExactly("Wiki", "Runbook", "Second");
    Files.delete(root.resolve(file));
    hub("pull");
    assertThat(run(new FindingsTool(), Map.of()).findings())
        .extracting(SavedFinding::id, SavedFinding::title, SavedFinding::stale)
        .containsExactly(tuple("a&b", "Second", false));
    Files.delete(root.resolve(file));
    Files.writeString(
        root.resolve("models/orders.sql"), "select id, cents as total from {{ ref('base') }}");
    hub("pull");
    assertThat(run(new FindingsTool(), Map.of()).findings())
        .extracting(SavedFinding::stale)
        .containsExactly(true);
  }

  @Test
  void parityWritesOnlyWithAProbeAndNoticesAServerThatIgnoresVersions() {
    assertThat(hub("parity").checks())
        .extracting(Parity.Check::holds)
        .containsExactly(true, true, true, true, true, null);
    assertThat(version).isOne();
    assertThat(run(new DataHubTool(), Map.of("action", "parity", "probe", ORDERS)).checks())
        .allMatch(Parity.Check::holds);
    server.on(
        "/openapi/v3/entity/dataset/",
        request -> request.method().equals("GET") ? memory(request) : StandIn.Reply.json("{}"));
    assertThat(
            run(new DataHubTool(), Map.of("action", "parity", "probe", ORDERS))
                .checks()
                .getLast()
                .holds())
        .isFalse();
  }

  @Test
  void anExportLooksThroughEphemeralModels() throws IOException {
    assertThat(hub("export").count()).isOne();
    assertThat(Files.readString(root.resolve("datahub-lineage.json")))
        .contains("raw.sales,PROD),cents)", "shop.main.orders,PROD),total)")
        .doesNotContain("base");
  }

  @Test
  void metadataFilesAreReadInAllThreeForms() throws IOException {
    Files.writeString(
        root.resolve("catalog export.json"),
        """
        [{"proposedSnapshot": {"x.ChartSnapshot": {"urn": "urn:li:chart:(mode,1)", "aspects": [{"x.ChartInfo": {"title": "Totals", "inputs": [{"string": "ORDERS"}]}}]}}},
         {"entityUrn": "urn:li:mlFeature:(spend,total)", "aspectName": "mlFeatureProperties", "aspect": {"json": {"sources": ["ORDERS"]}}},
         {"entityUrn": "urn:li:mlModel:(urn:li:dataPlatform:mlflow,upsell,PROD)", "aspectName": "mlModelProperties",
          "aspect": {"contentType": "application/json", "value": "{\\"mlFeatures\\": [\\"urn:li:mlFeature:(spend,total)\\"]}"}},
         {"entityUrn": "urn:li:chart:(mode,2)", "aspectName": "chartInfo", "aspect": {"json": {"title": "Gone", "inputs": ["ORDERS"]}}},
         {"entityUrn": "urn:li:chart:(mode,2)", "aspectName": "status", "aspect": {"json": {"removed": true}}}]"""
            .replace("ORDERS", ORDERS));
    assertThat(reached("orders")).containsExactlyInAnyOrder("Totals", "spend", "upsell");
  }
}
