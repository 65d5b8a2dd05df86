package grainline.sources.datahub;

import grainline.io.json.JsonTree;
import grainline.io.yaml.Yaml;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** What a metadata file says, one entry for each aspect, in any of its three forms. */
record Metadata(List<Metadata.Aspect> aspects) {
  /**
   * The aspect in which a pull saves all that it learned of an entity, under DataHub's own keys.
   */
  static final String PULLED = "grainline";

  private static final List<String> INPUTS =
      List.of(
          "upstreams",
          "inputs",
          "inputEdges",
          "inputDatasets",
          "inputDatasetEdges",
          "inputDatajobs",
          "inputDatajobEdges",
          "charts",
          "chartEdges",
          "datasets",
          "datasetEdges",
          "sources",
          "mlFeatures",
          "trainingJobs",
          "trainingData");

  /** The parts of an aspect that matter here. Each may be empty. */
  record Aspect(
      String urn,
      int line,
      String name,
      String description,
      String email,
      boolean removed,
      String asOf,
      List<String> columns,
      List<String> owners,
      List<String> inputs,
      List<String> outputs,
      List<Derivation> derivations,
      List<Link> links) {}

  /** Fields, by their URNs, that others are made from. */
  record Derivation(List<String> from, List<String> to) {}

  static Metadata parse(String text) throws IOException {
    List<Aspect> aspects = new ArrayList<>();
    for (Yaml top : JsonTree.parseAll(text)) {
      for (Yaml entry : top.isList() ? top.items() : List.of(top)) {
        for (Yaml snapshot : entry.get("proposedSnapshot").entries().values()) {
          for (Yaml union : snapshot.get("aspects").items()) {
            union
                .entries()
                .forEach(
                    (name, value) ->
                        aspects.add(
                            aspect(
                                snapshot.get("urn").textOr(""),
                                name.replaceFirst(".*\\.", ""),
                                value,
                                union.line())));
          }
        }
        Yaml aspect = entry.get("aspect");
        // A patch or a deletion is no statement of what there is.
        if (entry.has("entityUrn")
            && !Set.of("PATCH", "DELETE").contains(entry.get("changeType").textOr(""))) {
          Yaml value =
              aspect.get("value").isScalar()
                  ? JsonTree.parse(aspect.get("value").text())
                  : aspect.get("json");
          aspects.add(
              aspect(
                  entry.get("entityUrn").textOr(""),
                  entry.get("aspectName").textOr(""),
                  value,
                  entry.line()));
        }
      }
    }
    return new Metadata(aspects);
  }

  private static Aspect aspect(String urn, String kind, Yaml value, int line) {
    boolean names = kind.endsWith("Info") || kind.endsWith("Properties") || kind.equals(PULLED);
    Yaml own = names ? value : Yaml.ABSENT;
    return new Aspect(
        urn,
        line,
        (Urn.of(urn).type().equals("corpuser")
                ? own.get("displayName").or(own.get("fullName"))
                : own.get("title").or(own.get("displayName")).or(own.get("name")))
            .textOr(""),
        own.get("description").textOr(""),
        own.get("email").textOr(""),
        value.get("removed").flagOr(false),
        own.get("asOf").textOr(""),
        value.get("fields").items().stream()
            .map(field -> Urn.column(field.get("fieldPath").textOr("")))
            .filter(column -> !column.isEmpty())
            .toList(),
        urns(value, List.of("owners")),
        urns(value, INPUTS),
        urns(value, List.of("outputDatasets", "outputDatasetEdges")),
        value.get("fineGrainedLineages").items().stream()
            .map(
                each ->
                    new Derivation(each.get("upstreams").texts(), each.get("downstreams").texts()))
            .toList(),
        Link.all(value));
  }

  /** A reference is a URN, or an object that holds one under one of a few keys. */
  private static List<String> urns(Yaml value, List<String> keys) {
    return keys.stream()
        .flatMap(key -> value.get(key).items().stream())
        .map(
            item ->
                item.isScalar()
                    ? item
                    : item.get("owner")
                        .or(item.get("dataset"))
                        .or(item.get("destinationUrn"))
                        .or(item.get("string")))
        .map(item -> item.textOr(""))
        .filter(urn -> !Urn.of(urn).type().isEmpty())
        .distinct()
        .toList();
  }
}
