package grainline.sources.pull;

import grainline.io.http.JsonClient;
import grainline.io.json.Json;
import grainline.io.yaml.Yaml;
import grainline.sources.FileKind;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The services that can be asked. Every call only reads. */
public enum Service {
  LOOKER("Looker", FileKind.LOOKER_REPLY),
  AIRFLOW("Airflow", FileKind.AIRFLOW_REPLY),
  FIVETRAN("Fivetran", FileKind.FIVETRAN),
  MLFLOW("MLflow", FileKind.MLFLOW);

  private final String title;
  private final FileKind kind;

  Service(String title, FileKind kind) {
    this.title = title;
    this.kind = kind;
  }

  public String title() {
    return title;
  }

  /** The text of the file that is saved, and how many of each thing it holds. */
  public record Pulled(String json, Map<String, Integer> counts) {}

  /** Throws {@link ServiceException}. Airflow is asked for the runs of the last {@code days}. */
  public Pulled pull(
      String url,
      Function<String, @Nullable String> environment,
      int days,
      JsonClient.Patience patience) {
    Instant now = Instant.now().truncatedTo(ChronoUnit.SECONDS);
    Credentials credentials = new Credentials(title, environment);
    JsonClient client =
        new JsonClient(title, url.replaceFirst("(/api)?/(v\\d|\\d\\.\\d)/?$", ""), patience);
    Map<String, List<?>> lists =
        new TreeMap<>(
            switch (this) {
              case LOOKER -> Looker.pull(client, credentials);
              case AIRFLOW -> airflow(client, credentials, now.minus(Duration.ofDays(days)));
              case FIVETRAN -> fivetran(client, credentials);
              case MLFLOW -> mlflow(client, credentials);
            });
    Map<String, Object> file = new LinkedHashMap<>();
    file.put(FileKind.MARK, kind.name());
    file.put("fetched_at", now.toString());
    file.putAll(lists);
    Map<String, Integer> counts = new TreeMap<>();
    lists.forEach((name, list) -> counts.put(name, list.size()));
    return new Pulled(Json.indented(file), counts);
  }

  private static Map<String, List<?>> airflow(
      JsonClient client, Credentials credentials, Instant since) {
    String token = credentials.get("AIRFLOW_TOKEN");
    String user = credentials.get("AIRFLOW_USERNAME");
    if (!token.isEmpty()) {
      client.authorize("Authorization", "Bearer ", token);
    }
    boolean third = Pages.unlessGone(client, "/api/v2/version").isMap();
    if (token.isEmpty() && !user.isEmpty()) {
      String password = credentials.require("AIRFLOW_PASSWORD");
      if (third) {
        client.authorize(
            "Authorization",
            "Bearer ",
            client
                .conceal(password)
                .query("/auth/token", Map.of("username", user, "password", password))
                .get("access_token")
                .text());
      } else {
        Credentials.basic(client, user, password);
      }
    }
    String runs = (third ? "/api/v2" : "/api/v1") + "/dags/~/dagRuns";
    String options =
        "?start_date_gte="
            + JsonClient.encode(since.toString())
            + "&limit="
            + Pages.SIZE
            + "&offset=";
    Function<Yaml, Map<String, Object>> kept =
        run ->
            Pages.keep(
                run,
                "dag_id",
                "task_id",
                "dag_run_id",
                "map_index",
                "state",
                "logical_date",
                "execution_date",
                "start_date",
                "end_date");
    return Map.of(
        "dag_runs",
            Pages.byOffset(offset -> client.get(runs + options + offset).get("dag_runs")).stream()
                .map(kept)
                .toList(),
        "task_instances",
            Pages.byOffset(
                    offset ->
                        client
                            .get(runs + "/~/taskInstances" + options + offset)
                            .get("task_instances"))
                .stream()
                .map(kept)
                .toList());
  }

  private static Map<String, List<?>> fivetran(JsonClient client, Credentials credentials) {
    Credentials.basic(
        client,
        credentials.require("FIVETRAN_API_KEY"),
        credentials.require("FIVETRAN_API_SECRET"));
    List<Map<String, Object>> connections = new ArrayList<>();
    for (Yaml each :
        Pages.byToken(
            cursor ->
                client
                    .get(
                        "/v1/connections?limit="
                            + Pages.SIZE
                            + (cursor.isEmpty() ? "" : "&cursor=" + JsonClient.encode(cursor)))
                    .get("data"),
            "items",
            "next_cursor")) {
      Map<String, Object> kept =
          Pages.keep(each, "id", "service", "schema", "paused", "succeeded_at", "failed_at");
      kept.put(
          "schemas",
          Pages.unlessGone(
                  client,
                  "/v1/connections/" + JsonClient.encode(each.get("id").text()) + "/schemas")
              .get("data")
              .get("schemas"));
      connections.add(kept);
    }
    return Map.of("connections", connections);
  }

  private static Map<String, List<?>> mlflow(JsonClient client, Credentials credentials) {
    if (!credentials.get("MLFLOW_TRACKING_TOKEN").isEmpty()) {
      client.authorize("Authorization", "Bearer ", credentials.get("MLFLOW_TRACKING_TOKEN"));
    } else if (!credentials.get("MLFLOW_TRACKING_USERNAME").isEmpty()) {
      Credentials.basic(
          client,
          credentials.get("MLFLOW_TRACKING_USERNAME"),
          credentials.require("MLFLOW_TRACKING_PASSWORD"));
    }
    String api = "/api/2.0/mlflow/";
    String next = "next_page_token";
    List<Yaml> experiments =
        Pages.byToken(
            token -> client.query(api + "experiments/search", page(token, Map.of())),
            "experiments",
            next);
    List<Yaml> runs =
        experiments.stream()
            .flatMap(
                experiment ->
                    Pages.byToken(
                        token ->
                            client.query(
                                api + "runs/search",
                                page(
                                    token,
                                    Map.of(
                                        "experiment_ids",
                                        experiment.get("experiment_id").texts()))),
                        "runs",
                        next)
                        .stream())
            .toList();
    List<Yaml> versions =
        Pages.byToken(
            token ->
                Pages.unlessGone(
                    client,
                    api
                        + "model-versions/search?max_results="
                        + Pages.SIZE
                        + (token.isEmpty() ? "" : "&page_token=" + JsonClient.encode(token))),
            "model_versions",
            next);
    return Map.of(
        "experiments",
            experiments.stream().map(each -> Pages.keep(each, "experiment_id", "name")).toList(),
        "runs", runs.stream().map(each -> Pages.keep(each, "info", "inputs")).toList(),
        "model_versions",
            versions.stream().map(each -> Pages.keep(each, "name", "run_id")).toList());
  }

  private static Map<String, Object> page(String token, Map<String, Object> more) {
    Map<String, Object> body = new TreeMap<>(more);
    body.put("max_results", Pages.SIZE);
    if (!token.isEmpty()) {
      body.put("page_token", token);
    }
    return body;
  }
}
