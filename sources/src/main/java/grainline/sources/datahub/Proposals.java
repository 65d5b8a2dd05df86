package grainline.sources.datahub;

import grainline.io.json.Json;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Column lineage as metadata change proposals, in the file that {@code datahub ingest} reads. */
public final class Proposals {
  private final List<Map<String, Object>> proposals = new ArrayList<>();

  /** A column of a dataset, which is given by its URN. */
  public record Field(String dataset, String column) {}

  /** Adds a dataset's upstream datasets, and the sources of each of its columns. */
  public void add(
      String dataset,
      Collection<String> upstreams,
      Map<String, ? extends Collection<Field>> columns) {
    Map<String, Object> stamp =
        new TreeMap<>(Map.of("time", 0, "actor", "urn:li:corpuser:grainline"));
    List<Map<String, Object>> derivations = new ArrayList<>();
    columns.forEach(
        (column, sources) ->
            derivations.add(
                new TreeMap<>(
                    Map.of(
                        "upstreamType",
                        "FIELD_SET",
                        "upstreams",
                        sources.stream()
                            .map(field -> Urn.field(field.dataset(), field.column()))
                            .toList(),
                        "downstreamType",
                        "FIELD",
                        "downstreams",
                        List.of(Urn.field(dataset, column)),
                        "confidenceScore",
                        1.0))));
    Map<String, Object> lineage =
        new TreeMap<>(
            Map.of(
                "upstreams",
                upstreams.stream()
                    .map(
                        urn ->
                            new TreeMap<>(
                                Map.of("auditStamp", stamp, "dataset", urn, "type", "TRANSFORMED")))
                    .toList(),
                "fineGrainedLineages",
                derivations));
    Map<String, Object> proposal = new LinkedHashMap<>();
    proposal.put("entityType", "dataset");
    proposal.put("entityUrn", dataset);
    proposal.put("changeType", "UPSERT");
    proposal.put("aspectName", "upstreamLineage");
    proposal.put("aspect", Map.of("json", lineage));
    proposals.add(proposal);
  }

  public int size() {
    return proposals.size();
  }

  public String text() {
    return Json.indented(proposals) + "\n";
  }
}
