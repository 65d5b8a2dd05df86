package grainline.app.http;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import grainline.tools.pull.ReceivedEvents;
import grainline.workspace.Context;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;

/** Keeps OpenLineage events in a file for each day, which is read like any saved events. */
final class RunEvents {
  /** Where OpenLineage's clients post by default. */
  static final String PATH = "/api/v1/lineage";

  private final Context context;

  /** {@code ignored} counts the events about a dataset alone, which name no job. */
  record Kept(int kept, int ignored) {}

  RunEvents(Context context) {
    this.context = context;
  }

  /** Keeps all of the events, or none. */
  synchronized Kept add(JsonNode body) {
    List<JsonNode> events = body.isArray() ? body.valueStream().toList() : List.of(body);
    StringBuilder lines = new StringBuilder();
    int kept = 0;
    for (JsonNode event : events) {
      JsonNode job = event.path("job");
      boolean ofJob = job.path("name").isTextual() && job.path("namespace").isTextual();
      if (!event.path("eventTime").asText().matches("\\d{4}-\\d\\d-\\d\\d[T ]\\d\\d:\\d\\d.*")
          || !(ofJob || event.has("dataset"))) {
        throw new Refusal(
            400,
            "An OpenLineage event needs an eventTime in ISO 8601, and a job with a namespace and a name.");
      }
      if (ofJob) {
        // A file's kind is told from its start, which large facets must not crowd.
        ObjectNode ordered = JsonNodeFactory.instance.objectNode();
        ordered.set("eventTime", event.get("eventTime"));
        ordered
            .putObject("job")
            .put("namespace", job.path("namespace").asText())
            .setAll((ObjectNode) job);
        event.properties().forEach(field -> ordered.putIfAbsent(field.getKey(), field.getValue()));
        ReceivedEvents.reduce(ordered);
        lines.append(ordered).append('\n');
        kept++;
      }
    }
    if (kept > 0) {
      append(lines);
    }
    return new Kept(kept, events.size() - kept);
  }

  private void append(CharSequence lines) {
    Path folder = context.indexed().createStateFolder();
    if (!folder.startsWith(context.workspace().toAbsolutePath().normalize())) {
      throw new Refusal(507, "The server's workspace is read-only, so it cannot keep events.");
    }
    Path file = folder.resolve("openlineage-" + LocalDate.now(ZoneOffset.UTC) + ".json");
    try (FileOutputStream out = new FileOutputStream(file.toFile(), true)) {
      out.write(lines.toString().getBytes(StandardCharsets.UTF_8));
      out.getFD().sync();
    } catch (IOException e) {
      throw new Refusal(507, "The events could not be kept: " + e.getMessage());
    }
  }
}
