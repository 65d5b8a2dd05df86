package grainline.tools.pull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import grainline.warehouse.history.RunMessage;

/** Prepares the OpenLineage events that a server receives for being stored. */
public final class ReceivedEvents {
  private ReceivedEvents() {}

  /** Takes out the job's SQL, the stack trace, and the data that the error's message quotes. */
  public static void reduce(JsonNode event) {
    if (event.path("run").path("facets").path("errorMessage") instanceof ObjectNode error) {
      error.put("message", RunMessage.reduced(error.path("message").asText()));
      error.remove("stackTrace");
    }
    if (event.path("job").path("facets") instanceof ObjectNode facets) {
      facets.remove("sql");
    }
  }
}
