package grainline.sources.datahub;

import grainline.core.Resources;
import grainline.io.http.JsonClient;
import grainline.io.http.ServiceException;
import grainline.io.yaml.Yaml;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A DataHub server. Its methods throw {@link ServiceException}. */
public final class DataHub {
  private static final int ATTEMPTS = 5;
  private static final String ABSENT = "-1";

  private final JsonClient client;

  /** An entity's {@code institutionalMemory}, with every element as the server gave it. */
  record Memory(String version, List<Yaml> elements) {}

  public DataHub(String url, @Nullable String token, JsonClient.Patience patience) {
    client = new JsonClient("DataHub", url, patience);
    if (token != null && !token.isBlank()) {
      client.authorize("Authorization", "Bearer ", token);
    }
  }

  /** Runs one of the operations of {@code queries.graphql}. */
  Yaml graphql(String operation, Map<String, Object> variables) {
    Yaml reply =
        client.query(
            "/api/graphql",
            Map.of(
                "query",
                Resources.text(DataHub.class, "queries.graphql"),
                "operationName",
                operation,
                "variables",
                variables));
    // Errors come with the status 200, and maybe with part of the data.
    if (!reply.get("errors").items().isEmpty() || !reply.get("data").isMap()) {
      String reason =
          reply.get("errors").items().stream()
              .findFirst()
              .map(error -> error.get("message").textOr(""))
              .orElse("it gave no data");
      throw new ServiceException(
          client.hide(
              "DataHub refused the query "
                  + operation
                  + ": "
                  + reason.lines().findFirst().orElse("")),
          200);
    }
    return reply.get("data");
  }

  private static String path(String urn) {
    return "/openapi/v3/entity/"
        + JsonClient.encode(Urn.of(urn).type().toLowerCase(Locale.ROOT))
        + "/"
        + JsonClient.encode(urn)
        + "/institutionalMemory";
  }

  Memory memory(String urn) {
    try {
      Yaml reply = client.get(path(urn) + "?systemMetadata=true");
      String version = reply.get("systemMetadata").get("version").textOr("");
      if (version.isEmpty()) {
        throw new ServiceException(
            "DataHub gave no version of the links of "
                + urn
                + ", so they cannot be written safely. Upgrade the server.",
            200);
      }
      return new Memory(version, reply.get("value").get("elements").items());
    } catch (ServiceException e) {
      if (e.status() != 404) {
        throw e;
      }
      return new Memory(ABSENT, List.of());
    }
  }

  /** Says whether it was written, which it is only if the aspect still has this version. */
  boolean write(String urn, List<@Nullable Object> elements, String version) {
    try {
      client.post(
          path(urn) + "?createIfNotExists=false",
          Map.of(
              "value",
              Map.of("elements", elements),
              "headers",
              Map.of("If-Version-Match", version)));
      return true;
    } catch (ServiceException e) {
      if (e.status() != 412) {
        throw e;
      }
      return false;
    }
  }

  /** Whether the server knows the entity. A write to any other would make a ghost of it. */
  public boolean knows(String urn) {
    return graphql("Exists", Map.of("urn", urn)).get("entityExists").flagOr(false);
  }

  /** Adds or updates these findings' links and keeps all others. Says whether anything changed. */
  public boolean link(String urn, List<Link> findings) {
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
      Memory memory = memory(urn);
      if (memory.elements().stream().map(Link::of).toList().containsAll(findings)) {
        return false;
      }
      List<@Nullable Object> elements = new ArrayList<>();
      for (Yaml element : memory.elements()) {
        Link old = Link.of(element);
        if (findings.contains(old)
            || findings.stream().noneMatch(link -> link.finding().equals(old.finding()))) {
          elements.add(element.plain());
        }
      }
      findings.stream()
          .filter(link -> memory.elements().stream().map(Link::of).noneMatch(link::equals))
          .forEach(
              link ->
                  elements.add(
                      Map.of(
                          "url",
                          link.url(),
                          "description",
                          link.description(),
                          "createStamp",
                          Map.of(
                              "time",
                              System.currentTimeMillis(),
                              "actor",
                              "urn:li:corpuser:grainline"))));
      if (write(urn, elements, memory.version())) {
        return true;
      }
    }
    throw new ServiceException(
        "The links of "
            + urn
            + " in DataHub changed "
            + ATTEMPTS
            + " times while they were being written. Try again.",
        412);
  }
}
