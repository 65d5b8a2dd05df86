package grainline.sources.runs;

import grainline.graph.EdgeKind;
import grainline.io.json.JsonTree;
import grainline.io.yaml.Yaml;
import grainline.sources.identity.TableSpelling;
import grainline.warehouse.history.Run;
import grainline.warehouse.history.RunMessage;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * The OpenLineage events of one file.
 *
 * @param badLines the lines that are not JSON, where each line is an event
 */
record Events(List<Events.Event> events, List<Integer> badLines) {
  /**
   * What one event says.
   *
   * @param run the run's id, or "" for an event about a job alone
   * @param dagRun Airflow's own id of the DAG's run, or ""
   */
  record Event(
      String run,
      String dagRun,
      Job job,
      Run.Status status,
      boolean start,
      String time,
      String message,
      List<Dataset> inputs,
      List<Dataset> outputs,
      int line) {}

  record Job(String namespace, String name, String description, List<String> owners) {}

  /**
   * {@code type} is its {@code datasetType}, and {@code assertions} says of each assertion whether
   * it held.
   */
  record Dataset(
      Name name,
      String type,
      List<String> columns,
      List<Feed> feeds,
      List<String> owners,
      long rows,
      Map<String, Boolean> assertions) {}

  record Name(String namespace, String name) {
    TableSpelling spelling() {
      return TableSpelling.openLineage(namespace, name);
    }
  }

  /** A column that feeds the column {@code into}, or for "" decides the rows. */
  record Feed(Name dataset, String column, String into, EdgeKind kind) {}

  /** One event, a list of them, one on each line, or a reply of Marquez's API. */
  static Events parse(String text) throws IOException {
    List<Event> events = new ArrayList<>();
    List<Integer> bad = new ArrayList<>();
    List<String> lines = text.lines().toList();
    // A log that has just been rotated is empty.
    if (!text.isBlank() && !text.strip().lines().findFirst().orElse("").strip().matches("\\{.*}")) {
      for (Yaml value : JsonTree.parseAll(text)) {
        add(value, 0, events);
      }
      return new Events(events, bad);
    }
    for (int i = 0; i < lines.size(); i++) {
      try {
        add(lines.get(i).isBlank() ? Yaml.ABSENT : JsonTree.parse(lines.get(i)), i, events);
      } catch (IOException e) {
        bad.add(i + 1);
      }
    }
    return new Events(events, bad);
  }

  private static void add(Yaml value, int linesBefore, List<Event> events) {
    Yaml list = value.get("events").or(value);
    for (Yaml event : list.isList() ? list.items() : List.of(value)) {
      Yaml job = event.get("job");
      if (!job.get("name").isScalar()) {
        continue;
      }
      Yaml facets = event.get("run").get("facets");
      String type = event.get("eventType").text().toUpperCase(Locale.ROOT);
      Run.Status status =
          switch (type) {
            case "COMPLETE" -> Run.Status.SUCCEEDED;
            case "FAIL", "ABORT" -> Run.Status.FAILED;
            default -> Run.Status.RUNNING;
          };
      events.add(
          new Event(
              event.get("run").get("runId").text(),
              facets
                  .get("airflow")
                  .or(facets.get("airflowDagRun"))
                  .get("dagRun")
                  .get("run_id")
                  .text(),
              new Job(
                  job.get("namespace").text(),
                  job.get("name").text(),
                  job.get("facets").get("documentation").get("description").text(),
                  owners(job)),
              status,
              type.equals("START"),
              Times.instant(event.get("eventTime")),
              RunMessage.reduced(facets.get("errorMessage").get("message").text()),
              event.get("inputs").items().stream().map(Events::dataset).toList(),
              event.get("outputs").items().stream().map(Events::dataset).toList(),
              linesBefore + event.line()));
    }
  }

  private static List<String> owners(Yaml holder) {
    return holder.get("facets").get("ownership").get("owners").items().stream()
        .map(owner -> owner.get("name").text().replaceFirst("^(user|team):", ""))
        .filter(name -> !name.isEmpty() && !name.equals("airflow"))
        .toList();
  }

  private static Name name(Yaml dataset) {
    return new Name(dataset.get("namespace").text(), dataset.get("name").text());
  }

  private static Dataset dataset(Yaml dataset) {
    Yaml facets = dataset.get("facets");
    List<Feed> feeds = new ArrayList<>();
    facets
        .get("columnLineage")
        .get("fields")
        .entries()
        .forEach(
            (column, field) ->
                field.get("inputFields").items().forEach(input -> feeds.add(feed(input, column))));
    facets.get("columnLineage").get("dataset").items().forEach(input -> feeds.add(feed(input, "")));
    Map<String, Boolean> assertions =
        dataset
            .get("inputFacets")
            .get("dataQualityAssertions")
            .or(facets.get("dataQualityAssertions"))
            .get("assertions")
            .items()
            .stream()
            .collect(
                Collectors.toMap(
                    each ->
                        (each.get("assertion").text() + " " + each.get("column").text()).strip(),
                    each -> each.get("success").flagOr(true),
                    Boolean::logicalAnd,
                    TreeMap::new));
    // A table that a job writes as files goes by its name in the catalog.
    Name name =
        facets.get("symlinks").get("identifiers").items().stream()
            .filter(
                link ->
                    link.get("type").text().equals("TABLE")
                        && name(dataset).spelling().isOutsideSql())
            .map(
                link ->
                    name(link).spelling().isOutsideSql()
                        ? new Name("", link.get("name").text())
                        : name(link))
            .findFirst()
            .orElse(name(dataset));
    return new Dataset(
        name,
        facets.get("datasetType").get("datasetType").text(),
        facets.get("schema").get("fields").items().stream()
            .map(field -> field.get("name").text())
            .toList(),
        feeds,
        owners(dataset),
        Times.count(
            dataset
                .get("outputFacets")
                .get("outputStatistics")
                .or(facets.get("outputStatistics"))
                .get("rowCount")),
        assertions);
  }

  private static Feed feed(Yaml input, String into) {
    String how =
        input.get("transformations").items().stream()
            .map(each -> each.get("subtype").text())
            .findFirst()
            .orElse("");
    EdgeKind kind =
        switch (how) {
          case "IDENTITY" -> EdgeKind.COPY;
          case "AGGREGATION" -> EdgeKind.AGGREGATE;
          case "JOIN" -> EdgeKind.JOIN;
          case "GROUP_BY" -> EdgeKind.GROUP;
          case "SORT", "WINDOW" -> EdgeKind.ORDER;
          default -> into.isEmpty() || how.equals("FILTER") ? EdgeKind.FILTER : EdgeKind.TRANSFORM;
        };
    return new Feed(name(input), input.get("field").text(), into, kind);
  }
}
