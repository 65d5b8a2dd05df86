package grainline.tools.pull;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import grainline.io.http.JsonClient;
import grainline.io.http.StandIn;
import grainline.io.http.StandIn.Reply;
import grainline.tools.Company;
import grainline.warehouse.history.Run;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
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

  @Test
  void airflowOfEitherVersion() {
    company.write(
        "dags/a.py",
        "from airflow import DAG\nwith DAG('a'):\n  BashOperator(task_id='b', bash_command='dbt run -s orders')");
    company.shop.environment().putAll(Map.of("AIRFLOW_USERNAME", "me", "AIRFLOW_PASSWORD", "pw"));
    service
        .on("/api/v1/dags/~/dagRuns", request -> json("{`dag_runs`: [], `total_entries`: 0}"))
        .on(
            "/api/v1/dags/~/dagRuns/~/taskInstances",
            request ->
                json(
                    List.of(
                            "{`task_instances`: [{`dag_id`: `a`, `task_id`: `b`, `dag_run_id`: `r`, `state`: `failed`, `end_date`: `2025-03-01T00:00:00+00:00`}]}",
                            "{`task_instances`: [{`dag_id`: `a`, `task_id`: `all.monthly.run`, `dag_run_id`: `r`, `state`: `upstream_failed`}]}",
                            "{}")
                        .get(Integer.parseInt(request.parameter("offset")))));
    assertThat(pull("airflow")).isEqualTo(Map.of("dag_runs", 0, "task_instances", 2));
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
