package grainline.sources.pull;

import grainline.io.http.JsonClient;
import grainline.io.http.ServiceException;
import grainline.io.yaml.Yaml;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The DAG runs and task instances of Airflow 2 or 3. */
final class Airflow {
  private static final int RUNS_IN_A_CALL = 20;

  private Airflow() {}

  static Map<String, List<?>> pull(JsonClient client, Credentials credentials, Instant since) {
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
    String path = (third ? "/api/v2" : "/api/v1") + "/dags/~/dagRuns";
    String options =
        "?start_date_gte="
            + JsonClient.encode(since.toString())
            + "&order_by=id&limit="
            + Pages.SIZE
            + "&offset=";
    List<Yaml> runs = Pages.byOffset(offset -> client.get(path + options + offset).get("dag_runs"));
    List<Yaml> tasks =
        third
            ? Pages.byOffset(
                offset ->
                    client.get(path + "/~/taskInstances" + options + offset).get("task_instances"))
            : tasksOf(runs, client, path + "/~/taskInstances/list");
    return Map.of("dag_runs", kept(runs), "task_instances", kept(tasks));
  }

  /**
   * Airflow 2 gives task instances in no order, so its pages may skip and repeat some. Its batch
   * call has no largest page, and is asked for all those of a few runs at once.
   */
  private static List<Yaml> tasksOf(List<Yaml> runs, JsonClient client, String path) {
    Map<String, List<String>> byDag = new TreeMap<>();
    for (Yaml run : runs) {
      byDag
          .computeIfAbsent(run.get("dag_id").text(), dag -> new ArrayList<>())
          .add(run.get("dag_run_id").text());
    }
    List<Yaml> tasks = new ArrayList<>();
    byDag.forEach(
        (dag, ids) -> {
          for (int from = 0; from < ids.size(); from += RUNS_IN_A_CALL) {
            Yaml reply =
                client.query(
                    path,
                    Map.of(
                        "dag_ids", List.of(dag),
                        "dag_run_ids",
                            ids.subList(from, Math.min(ids.size(), from + RUNS_IN_A_CALL)),
                        "page_limit", Integer.MAX_VALUE));
            List<Yaml> page = reply.get("task_instances").items();
            if (reply.get("total_entries").plain() instanceof Long total && page.size() < total) {
              throw new ServiceException(
                  "Airflow gave only "
                      + page.size()
                      + " of "
                      + total
                      + " task instances of "
                      + dag
                      + ".",
                  200);
            }
            tasks.addAll(page);
          }
        });
    return tasks;
  }

  private static List<Map<String, Object>> kept(List<Yaml> runs) {
    return runs.stream()
        .map(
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
                    "end_date"))
        .toList();
  }
}
