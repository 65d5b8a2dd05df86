package grainline.tools.pull;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import grainline.io.http.JsonClient;
import grainline.io.http.StandIn;
import grainline.io.http.StandIn.Reply;
import grainline.io.yaml.Yaml;
import grainline.tools.Company;
import grainline.warehouse.history.Run;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.IntToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.assertj.core.util.Files;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PullToolTest {
  private final StandIn service = new StandIn();
  @TempDir Path folder;
  private Company company;

  @BeforeEach
  void write() {
    company = new Company(folder);
  }

  @AfterEach
  void close() {
    service.close();
  }

  private static Reply json(String text) {
    return Reply.json(text.replace('`', '"'));
  }

  private Map<String, Integer> pull(String name) {
    PullTool tool =
        new PullTool(
            () ->
                new JsonClient.Patience(
                    Duration.ofSeconds(30), Duration.ofMillis(1), Duration.ofSeconds(5)));
    return company.shop.run(tool, "service", name, "url", service.url()).counts();
  }

  @Test
  void looker() {
    company.write(
        "m.model.lkml",
        "explore: orders {}\nview: orders { dimension: total {} dimension: status {} }");
    assertThatThrownBy(() -> pull("looker")).hasMessageContaining("Set LOOKERSDK_CLIENT_SECRET");
    company
        .shop
        .environment()
        .putAll(Map.of("LOOKERSDK_CLIENT_ID", "me", "LOOKERSDK_CLIENT_SECRET", "s3cret"));
    service
        .on("/api/4.0/login", request -> json("{`access_token`: `t0ken`}"))
        .on(
            "/api/4.0/dashboards/search",
            request ->
                json(
                    List.of("[{`id`: `1`}]", "[{`id`: `gone`}]", "[]")
                        .get(Integer.parseInt(request.parameter("offset")))))
        .on("/api/4.0/dashboards/lookml/search", "[]")
        .on(
            "/api/4.0/dashboards/1",
            request ->
                json(
                    "{`id`: `1`, `title`: `Board`, `dashboard_elements`: [{`id`: `5`, `merge_result_id`: `m`}]}"))
        .on("/api/4.0/merge_queries/m", request -> json("{`source_queries`: [{`query_id`: `q`}]}"))
        .on(
            "/api/4.0/queries/q",
            request -> json("{`model`: `m`, `view`: `orders`, `fields`: [`orders.total`]}"))
        .on(
            "/api/4.0/looks/search",
            request ->
                json(
                    "[{`id`: `7`, `title`: `States`, `query`: {`model`: `m`, `view`: `orders`, `fields`: [`orders.status`]}}]"))
        .first(Reply.retryAfter("0"), Reply.status(503, ""));
    assertThat(pull("looker")).isEqualTo(Map.of("dashboards", 1, "looks", 1));
    assertThat(service.requests().getLast().headers())
        .containsEntry("authorization", "token t0ken");
    assertThat(company.reached("orders.status")).containsExactly("orders.status", "States");

    service.first(Reply.status(401, "bad s3cret"));
    assertThatThrownBy(() -> pull("looker"))
        .hasMessageContaining("401")
        .hasMessageContaining("stays in use")
        .hasMessageNotContaining("s3cret");
    assertThat(company.reached("orders.total")).contains("Board");
    assertThat(company.impact("orders.total").notes())
        .singleElement()
        .asString()
        .startsWith("What .grainline/looker.json says is as of 2");
  }

  /** As Looker does, the search of dashboards leaves out those of LookML. */
  @Test
  void lookerKeepsWhatItMaySeeAndSaysThatThereIsMore() {
    company
        .write(
            "m.model.lkml",
            "explore: orders {}\nview: orders { dimension: total {} dimension: status {} }")
        .write(
            "own.dashboard.lookml",
            "- dashboard: own\n  elements: [{name: t, model: m, explore: orders, fields: [orders.status]}]")
        .shop
        .environment()
        .putAll(Map.of("LOOKERSDK_CLIENT_ID", "me", "LOOKERSDK_CLIENT_SECRET", "s3cret"));
    String board =
        "{`id`: `%s`, `title`: `%s`, `dashboard_elements`: [{`id`: `5`, `title`: `tile`, `merge_result_id`: null, `result_maker`: {%s}}]}";
    service
        .on("/api/4.0/login", request -> json("{`access_token`: `t0ken`}"))
        .on("/api/4.0/dashboards/search", request -> json("[{`id`: `1`}, {`id`: `2`}]"))
        .on(
            "/api/4.0/dashboards/lookml/search",
            request -> json("[{`id`: `m::own`}, {`id`: `m::imported`}]"))
        .on("/api/4.0/dashboards/1", request -> Reply.status(403, ""))
        .on(
            "/api/4.0/dashboards/2",
            request -> json(board.formatted("2", "Merged", "`merge_result_id`: `m`")))
        .on(
            "/api/4.0/dashboards/m",
            request -> {
              String name = request.path().endsWith("own") ? "own" : "imported";
              return json(board.formatted("m::" + name, name, "`query_id`: `q`"));
            })
        .on(
            "/api/4.0/merge_queries/m",
            request -> json("{`source_queries`: [{`query_id`: `q`}, {`query_id`: `hidden`}]}"))
        .on(
            "/api/4.0/queries/q",
            request -> json("{`model`: `m`, `view`: `orders`, `fields`: [`orders.total`]}"))
        .on("/api/4.0/queries/hidden", request -> Reply.status(403, ""))
        .on("/api/4.0/looks/search", request -> Reply.status(403, ""));
    assertThat(pull("looker")).isEqualTo(Map.of("dashboards", 3, "looks", 0, "refused", 3));
    assertThat(company.reached("orders.total"))
        .contains("Merged", "imported")
        .doesNotContain("own");
    assertThat(company.reached("orders.status")).contains("own");
    assertThat(company.impact("orders.status").notes())
        .anyMatch(note -> note.contains("refused 3 times"));
    assertThat(company.problems()).anyMatch(problem -> problem.startsWith("unknown_query"));

    service
        .on("/api/4.0/dashboards/search", request -> Reply.status(403, ""))
        .on("/api/4.0/dashboards/lookml/search", "[]");
    assertThatThrownBy(() -> pull("looker")).hasMessageContaining("refused to show any");
    assertThat(company.reached("orders.total")).contains("Merged");
  }

  /** Airflow 2's query has no ORDER BY, so each page may come from another order. */
  private void airflow2(List<String> tasks) {
    List<String> order = new ArrayList<>(tasks);
    service
        .on(
            "/api/v1/dags/~/dagRuns",
            request ->
                json(
                    request.parameter("offset").equals("0")
                        ? "{`dag_runs`: [{`dag_id`: `a`, `dag_run_id`: `r`}]}"
                        : "{`dag_runs`: []}"))
        .on(
            "/api/v1/dags/~/dagRuns/~/taskInstances",
            request -> {
              Collections.rotate(order, 7);
              Yaml form = Yaml.parse(request.body());
              boolean batch = request.method().equals("POST");
              return json(
                  order.stream()
                      .skip(
                          Long.parseLong(
                              batch
                                  ? form.get("page_offset").textOr("0")
                                  : request.parameter("offset")))
                      .limit(Long.parseLong(form.get("page_limit").textOr("100")))
                      .map(
                          task ->
                              "{`dag_id`: `a`, `task_id`: `%s`, `dag_run_id`: `r`, `state`: `success`}"
                                  .formatted(task))
                      .collect(
                          Collectors.joining(
                              ",",
                              "{`total_entries`: " + order.size() + ", `task_instances`: [",
                              "]}")));
            });
  }

  @Test
  void airflow2GivesEveryTaskInstanceOnce() {
    List<String> tasks = IntStream.range(0, 150).mapToObj(n -> "t" + n).toList();
    airflow2(tasks);
    pull("airflow");
    assertThat(
            Yaml.parse(Files.contentOf(folder.resolve(".grainline/airflow.json").toFile(), "UTF-8"))
                .get("task_instances")
                .items())
        .extracting(task -> task.get("task_id").text())
        .containsExactlyInAnyOrderElementsOf(tasks);
  }

  @Test
  void cosmosNamesATaskAfterItsResource() {
    company
        .write("models/renamed.sql", "{{ config(alias='other') }} select 1 as a")
        .write("models/dim_v1.sql", "select 1 as a")
        .write("models/dim.yml", "models: [{name: dim, versions: [{v: 1}]}]")
        .write("seeds/towns.csv", "a\n1\n");
    airflow2(
        List.of(
            "all.orders_model_build",
            "towns_seed_build",
            "renamed_run",
            "dim_v1.run",
            "monthly.test"));
    pull("airflow");
    for (String name : List.of("orders", "towns", "renamed", "dim")) {
      assertThat(company.runs(name)).as(name).extracting(Run::kind).containsExactly(Run.Kind.LOAD);
    }
    assertThat(company.runs("monthly")).extracting(Run::kind).containsExactly(Run.Kind.TEST);
  }

  @Test
  void mlflowGivesRecentRunsAndThoseThatModelsComeFrom() {
    long now = Instant.now().toEpochMilli();
    List<String> tables =
        List.of("", "main.orders", "main.customers", "main.monthly", "main.orders");
    // The runs are 0, 20, 40, 60 and 80 days old.
    IntToLongFunction started = n -> now - Duration.ofDays(20L * n).toMillis();
    IntFunction<String> run =
        n ->
            "{`info`: {`run_id`: `%d`, `experiment_id`: `1`, `start_time`: %d}, `inputs`: {%s}}"
                .formatted(
                    n,
                    started.applyAsLong(n),
                    n == 0
                        ? ""
                        : "`dataset_inputs`: [{`dataset`: {`name`: `" + tables.get(n) + "`}}]");
    service
        .on(
            "/api/2.0/mlflow/experiments/search",
            request -> json("{`experiments`: [{`experiment_id`: `1`, `name`: `e`}]}"))
        .on(
            "/api/2.0/mlflow/runs/search",
            request -> {
              String[] filter =
                  Yaml.parse(request.body())
                      .get("filter")
                      .textOr("attributes.start_time >= 0")
                      .split(" ", -1);
              return json(
                  IntStream.range(0, tables.size())
                      .filter(
                          n ->
                              (started.applyAsLong(n) >= Long.parseLong(filter[2]))
                                  == filter[1].equals(">="))
                      .mapToObj(run)
                      .collect(Collectors.joining(",", "{`runs`: [", "]}")));
            })
        .on(
            "/api/2.0/mlflow/runs/get",
            request ->
                json("{`run`: " + run.apply(Integer.parseInt(request.parameter("run_id"))) + "}"))
        .on(
            "/api/2.0/mlflow/model-versions/search",
            request ->
                json(
                    "{`model_versions`: [{`name`: `churn`, `version`: `10`, `run_id`: `3`}, {`name`: `churn`, `version`: `9`, `run_id`: `4`}]}"));
    assertThat(pull("mlflow")).containsEntry("runs", 3);
    assertThat(company.reached("monthly")).contains("churn");
  }

  @Test
  void airflowOfEitherVersion() {
    company.write(
        "dags/a.py",
        "from airflow import DAG\nwith DAG('a'):\n  BashOperator(task_id='b', bash_command='dbt run -s orders')");
    company.shop.environment().putAll(Map.of("AIRFLOW_USERNAME", "me", "AIRFLOW_PASSWORD", "pw"));
    service
        .on(
            "/api/v1/dags/~/dagRuns",
            request ->
                json("{`dag_runs`: [{`dag_id`: `a`, `dag_run_id`: `r`}], `total_entries`: 1}"))
        .on(
            "/api/v1/dags/~/dagRuns/~/taskInstances",
            request ->
                json(
                    "{`task_instances`: [{`dag_id`: `a`, `task_id`: `b`, `dag_run_id`: `r`, `state`: `failed`, `end_date`: `2025-03-01T00:00:00+00:00`},"
                        + " {`dag_id`: `a`, `task_id`: `all.monthly.run`, `dag_run_id`: `r`, `state`: `upstream_failed`}]}"));
    assertThat(pull("airflow")).isEqualTo(Map.of("dag_runs", 1, "task_instances", 2));
    assertThat(service.requests().getLast().headers())
        .containsEntry("authorization", "Basic bWU6cHc=");

    service
        .on("/api/v2/version", "{}")
        .on("/auth/token", "{\"access_token\": \"jwt\"}")
        .on("/api/v2/dags", "");
    assertThat(pull("airflow")).containsEntry("task_instances", 0);
    assertThat(service.requests().getLast().headers()).containsEntry("authorization", "Bearer jwt");
    assertThat(company.runs("orders")).extracting(Run::status).containsExactly(Run.Status.FAILED);
    assertThat(company.runs("monthly")).extracting(Run::status).containsExactly(Run.Status.SKIPPED);
  }

  @Test
  void fivetranWithoutItsSettings() {
    company.shop.environment().putAll(Map.of("FIVETRAN_API_KEY", "k", "FIVETRAN_API_SECRET", "s"));
    service
        .on(
            "/v1/connections",
            request ->
                json(
                    request.parameter("cursor").isEmpty()
                        ? "{`data`: {`items`: [], `next_cursor`: `n`}}"
                        : "{`data`: {`items`: [{`id`: `c`, `service`: `stripe`, `schema`: `raw`, `config`: {`key`: `sk_live`}}]}}"))
        .on(
            "/v1/connections/c/schemas",
            request -> json("{`data`: {`schemas`: {`raw`: {`tables`: {`orders`: {}}}}}}"));
    assertThat(pull("fivetran")).containsEntry("connections", 1);
    assertThat(company.reached("stripe")).contains("monthly");
    assertThat(folder.resolve(".grainline/fivetran.json")).content().doesNotContain("sk_live");
  }

  @Test
  void mlflow() {
    service
        .on(
            "/api/2.0/mlflow/experiments/search",
            request -> json("{`experiments`: [{`experiment_id`: `1`, `name`: `/Shared/churn`}]}"))
        .on(
            "/api/2.0/mlflow/runs/search",
            request ->
                json(
                    request.body().contains("page_token")
                        ? "{`runs`: [{`info`: {`run_id`: `r`, `experiment_id`: `1`}, `inputs`: {`dataset_inputs`: [{`dataset`: {`name`: `main.monthly`}}]}}]}"
                        : "{`next_page_token`: `n`}"));
    assertThat(pull("mlflow")).isEqualTo(Map.of("experiments", 1, "runs", 1, "model_versions", 0));
    assertThat(company.reached("orders.total")).contains("churn");
  }
}
