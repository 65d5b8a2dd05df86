package grainline.app.http;

import grainline.app.install.Installation;
import grainline.io.json.Json;
import grainline.tools.frame.Requests;
import grainline.tools.frame.Schemas;
import grainline.tools.frame.Tool;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/** The API's schema, derived from the tools' records. */
final class OpenApi {
  private OpenApi() {}

  static Map<String, Object> of(Routes routes) {
    Map<String, Object> paths = new TreeMap<>();
    Map<String, Object> schemas = new TreeMap<>();
    schemas.put(
        "error",
        Map.of(
            "type",
            "object",
            "required",
            List.of("error"),
            "properties",
            Map.of("error", Map.of("type", "string"))));
    for (Tool<?, ?> tool : routes.all()) {
      schemas.put(tool.offer().command(), Schemas.ofResult(tool.resultType()));
      paths.put("/api/" + tool.offer().command(), operations(tool));
    }
    schemas.put("server", Schemas.ofResult(About.class));
    paths.put(
        "/api/server",
        Map.of(
            "get",
            operation(
                "server",
                "Say what the server offers this caller, and how fresh it is.",
                "server")));
    schemas.put("events", Schemas.ofResult(RunEvents.Kept.class));
    Map<String, Object> events =
        operation(
            "events", "Take one OpenLineage event, or a list. Needs the scope write.", "events");
    events.put(
        "requestBody",
        Map.of("required", true, "content", content(Map.of("type", List.of("object", "array")))));
    paths.put(RunEvents.PATH, Map.of("post", events));
    return new TreeMap<>(
        Map.of(
            "openapi", "3.1.0",
            "info", Map.of("title", "Grainline", "version", Installation.version()),
            "security", List.of(Map.of(), Map.of("token", List.of())),
            "paths", paths,
            "components",
                Map.of(
                    "schemas",
                    schemas,
                    "securitySchemes",
                    Map.of("token", Map.of("type", "http", "scheme", "bearer")))));
  }

  private static Map<String, Object> operations(Tool<?, ?> tool) {
    String name = tool.offer().command();
    Map<String, Object> request = Schemas.ofRequest(tool.requestType());
    Map<String, Object> post = operation(name, tool.offer().summary(), name);
    post.put(
        "description",
        tool.offer().description() + "\n\nNeeds the scope " + Json.label(Routes.scope(tool)) + ".");
    post.put("requestBody", Map.of("content", content(request)));
    if (Routes.scope(tool) != Scope.READ) {
      return Map.of("post", post);
    }
    Map<?, ?> properties = (Map<?, ?>) Objects.requireNonNull(request.get("properties"));
    Map<String, Object> get = operation("get-" + name, tool.offer().summary(), name);
    get.put(
        "parameters",
        Requests.inputs(tool.requestType(), true).stream()
            .map(
                input ->
                    Map.of(
                        "name",
                        input.name(),
                        "in",
                        "query",
                        "required",
                        input.parameter().required(),
                        "schema",
                        Objects.requireNonNull(properties.get(input.name()))))
            .toList());
    return new TreeMap<>(Map.of("get", get, "post", post));
  }

  private static Map<String, Object> operation(String id, String summary, String result) {
    Map<String, Object> operation = new LinkedHashMap<>();
    operation.put("operationId", id);
    operation.put("summary", summary);
    operation.put(
        "responses",
        Map.of(
            "200",
            response("The answer.", result),
            "default",
            response("The cause, and the fix.", "error")));
    return operation;
  }

  private static Map<String, Object> response(String description, String schema) {
    return Map.of(
        "description",
        description,
        "content",
        content(Map.of("$ref", "#/components/schemas/" + schema)));
  }

  private static Map<String, Object> content(Map<String, Object> schema) {
    return Map.of(Exchange.JSON, Map.of("schema", schema));
  }
}
