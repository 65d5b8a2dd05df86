package grainline.sources.datahub;

import grainline.io.http.ServiceException;
import grainline.io.json.Json;
import grainline.io.yaml.Yaml;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads every entity by GraphQL, and writes them as a metadata file. */
public final class Pull {
  /** As {@code queries.graphql} asks for. */
  private static final int PAGE = 100;

  private final DataHub server;
  private final String asOf = Instant.now().truncatedTo(ChronoUnit.SECONDS).toString();
  private final Map<String, Map<String, Object>> entities = new LinkedHashMap<>();
  private final Map<String, Map<String, Object>> owners = new LinkedHashMap<>();

  /** Reads all, and tells {@code progress} how many of how many it has. */
  public Pull(DataHub server, BiConsumer<Integer, Integer> progress) {
    this.server = server;
    Set<String> cursors = new HashSet<>();
    String cursor = "";
    do {
      Yaml page =
          server
              .graphql("Entities", cursor.isEmpty() ? Map.of() : Map.of("scrollId", cursor))
              .get("scrollAcrossEntities");
      if (!page.get("searchResults").isList()) {
        throw new ServiceException(
            "DataHub's reply holds no list of entities. Try `grainline datahub parity`.", 200);
      }
      page.get("searchResults").items().forEach(result -> entity(result.get("entity")));
      progress.accept(entities.size(), Integer.parseInt(page.get("total").textOr("0")));
      cursor = page.get("nextScrollId").textOr("");
      if (!cursors.add(cursor)) {
        throw new ServiceException("DataHub gave the same page twice.", 200);
      }
    } while (!cursor.isEmpty());
  }

  public int size() {
    return entities.size();
  }

  private void entity(Yaml entity) {
    String urn = entity.get("urn").textOr("");
    // Each type's properties have an alias of their own, since their fields differ in nullability.
    Yaml properties =
        entity.entries().entrySet().stream()
            .filter(entry -> entry.getKey().endsWith("Info"))
            .map(Map.Entry::getValue)
            .findFirst()
            .orElse(Yaml.ABSENT);
    Map<String, Object> aspect = new LinkedHashMap<>();
    aspect.put("asOf", asOf);
    aspect.put("name", properties.get("name").textOr(""));
    aspect.put("description", properties.get("description").textOr(""));
    aspect.put(
        "owners",
        entity.get("ownership").get("owners").items().stream()
            .map(owner -> owner(owner.get("owner")))
            .toList());
    aspect.put("inputs", inputs(urn, entity.get("lineage")));
    aspect.put(
        "fields",
        entity.get("schemaMetadata").get("fields").items().stream().map(Yaml::plain).toList());
    aspect.put(
        "elements",
        entity.get("institutionalMemory").get("elements").items().stream()
            .map(Yaml::plain)
            .toList());
    aspect.put(
        "fineGrainedLineages",
        entity.get("fineGrainedLineages").items().stream()
            .map(
                each ->
                    Map.of(
                        "upstreams",
                        fields(each.get("upstreams")),
                        "downstreams",
                        fields(each.get("downstreams"))))
            .toList());
    entities.put(urn, aspect);
  }

  private static List<String> fields(Yaml references) {
    return references.items().stream()
        .map(field -> Urn.field(field.get("urn").textOr(""), field.get("path").textOr("")))
        .toList();
  }

  private String owner(Yaml owner) {
    Yaml properties = owner.get("user").or(owner.get("group"));
    owners.put(
        owner.get("urn").textOr(""),
        Map.of(
            "displayName",
            properties.get("displayName").textOr(""),
            "email",
            properties.get("email").textOr("")));
    return owner.get("urn").textOr("");
  }

  private List<String> inputs(String urn, Yaml first) {
    List<String> inputs = new ArrayList<>();
    Yaml page = first;
    for (int start = 0;
        true;
        page =
            server
                .graphql("Inputs", Map.of("urn", urn, "start", start))
                .get("entity")
                .get("lineage")) {
      page.get("relationships")
          .items()
          .forEach(edge -> inputs.add(edge.get("entity").get("urn").textOr("")));
      // What the caller may not see is counted in the total, and left out of the page.
      start += PAGE;
      if (start >= Integer.parseInt(page.get("total").textOr("0"))) {
        return inputs;
      }
    }
  }

  /** The text of the metadata file. */
  public String text() {
    return Stream.of(entities, owners)
        .flatMap(all -> all.entrySet().stream())
        .map(
            entry ->
                Json.write(
                    new TreeMap<>(
                            Map.of(
                                "entityUrn",
                                entry.getKey(),
                                "aspectName",
                                Metadata.PULLED,
                                "aspect",
                                Map.of("json", entry.getValue())))
                        .descendingMap()))
        .collect(Collectors.joining(",\n", "[\n", "\n]\n"));
  }
}
