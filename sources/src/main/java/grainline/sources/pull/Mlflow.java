package grainline.sources.pull;

import grainline.io.http.JsonClient;
import grainline.io.yaml.Yaml;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** The recent runs of an MLflow server, and the older ones that say what a model is made from. */
final class Mlflow {
  private static final String API = "/api/2.0/mlflow/";
  private static final String NEXT = "next_page_token";

  private final JsonClient client;
  private final Map<String, Yaml> runs = new LinkedHashMap<>();

  private Mlflow(JsonClient client) {
    this.client = client;
  }

  static Map<String, List<?>> pull(JsonClient client, Credentials credentials, Instant since) {
    if (!credentials.get("MLFLOW_TRACKING_TOKEN").isEmpty()) {
      client.authorize("Authorization", "Bearer ", credentials.get("MLFLOW_TRACKING_TOKEN"));
    } else if (!credentials.get("MLFLOW_TRACKING_USERNAME").isEmpty()) {
      Credentials.basic(
          client,
          credentials.get("MLFLOW_TRACKING_USERNAME"),
          credentials.require("MLFLOW_TRACKING_PASSWORD"));
    }
    Mlflow server = new Mlflow(client);
    List<Yaml> experiments = server.search("experiments", Map.of());
    experiments.forEach(
        experiment -> server.readRuns(experiment.get("experiment_id").texts(), since));
    List<Yaml> versions =
        Pages.byToken(
            token ->
                Pages.unlessGone(
                    client,
                    API
                        + "model-versions/search?max_results="
                        + Pages.SIZE
                        + (token.isEmpty() ? "" : "&page_token=" + JsonClient.encode(token))),
            "model_versions",
            NEXT);
    server.readTrainings(versions);
    return Map.of(
        "experiments",
            experiments.stream().map(each -> Pages.keep(each, "experiment_id", "name")).toList(),
        "runs",
            server.runs.values().stream().map(each -> Pages.keep(each, "info", "inputs")).toList(),
        "model_versions",
            versions.stream().map(each -> Pages.keep(each, "name", "run_id")).toList());
  }

  /** Where no recent run has inputs, the newest that has is looked for in one more page. */
  private void readRuns(List<String> experiment, Instant since) {
    List<Yaml> found =
        new ArrayList<>(
            search(
                "runs",
                Map.of(
                    "experiment_ids",
                    experiment,
                    "filter",
                    "attributes.start_time >= " + since.toEpochMilli())));
    if (found.stream().noneMatch(Mlflow::hasInputs)) {
      // Runs come newest first.
      page(
              "runs",
              "",
              Map.of(
                  "experiment_ids",
                  experiment,
                  "filter",
                  "attributes.start_time < " + since.toEpochMilli()))
          .get("runs")
          .items()
          .stream()
          .filter(Mlflow::hasInputs)
          .findFirst()
          .ifPresent(found::add);
    }
    found.forEach(run -> runs.put(run.get("info").get("run_id").text(), run));
  }

  /** The run of each registered model's newest version that has inputs, however old it is. */
  private void readTrainings(List<Yaml> versions) {
    Set<String> known = new HashSet<>();
    for (Yaml version :
        versions.stream()
            .sorted(
                Comparator.comparingInt((Yaml each) -> each.get("version").text().length())
                    .thenComparing(each -> each.get("version").text()))
            .toList()
            .reversed()) {
      String id = version.get("run_id").text();
      String model = version.get("name").text();
      if (!id.isEmpty() && !known.contains(model)) {
        Yaml run =
            runs.containsKey(id)
                ? runs.get(id)
                : Pages.unlessGone(client, API + "runs/get?run_id=" + JsonClient.encode(id))
                    .get("run");
        if (hasInputs(run)) {
          known.add(model);
          runs.put(id, run);
        }
      }
    }
  }

  private static boolean hasInputs(Yaml run) {
    return !run.get("inputs").get("dataset_inputs").items().isEmpty();
  }

  private List<Yaml> search(String what, Map<String, Object> criteria) {
    return Pages.byToken(token -> page(what, token, criteria), what, NEXT);
  }

  private Yaml page(String what, String token, Map<String, Object> criteria) {
    Map<String, Object> body = new TreeMap<>(criteria);
    body.put("max_results", Pages.SIZE);
    if (!token.isEmpty()) {
      body.put("page_token", token);
    }
    return client.query(API + what + "/search", body);
  }
}
