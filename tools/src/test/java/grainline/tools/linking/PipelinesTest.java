package grainline.tools.linking;

import static org.assertj.core.api.Assertions.assertThat;

import grainline.core.Owner;
import grainline.graph.NodeType;
import grainline.tools.Company;
import grainline.tools.describe.DescribeTool;
import grainline.tools.index.IndexTool;
import grainline.tools.lineage.LineageTool;
import grainline.warehouse.history.Run;
import grainline.workspace.impact.Impact;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PipelinesTest {
  @TempDir Path folder;
  private Company company;

  @BeforeEach
  void write() {
    company = new Company(folder);
  }

  private List<String> loads(String job) {
    return company.impact(job).affected().stream()
        .filter(each -> each.hops() == 1 && each.type().isRelation())
        .map(Impact.Affected::name)
        .toList();
  }

  private static String event(String type, String time, String job, String rest) {
    return "{`eventType`: `%s`, `eventTime`: `2025-03-%s:00:00+00:00`, `run`: {`runId`: `%s %s`}, `job`: {`namespace`: `n`, `name`: `%s`}%s}\n"
        .formatted(type, time, job, time.substring(0, 2), job, rest);
  }

  @Test
  void anAssertionThatPassesAgainIsNoLongerFailing() {
    String input =
        ", `inputs`: [{`namespace`: `duckdb://local`, `name`: `shop.main.orders`, `inputFacets`: {`dataQualityAssertions`: {`assertions`: [{`assertion`: `unique`, `column`: `id`, `success`: %s}]}}}]";
    company.json(
        "events.jsonl",
        event("FAIL", "01T01", "tests", input.formatted(false))
            + event("COMPLETE", "02T01", "tests", input.formatted(true)));
    assertThat(company.runs("orders"))
        .extracting(run -> run.name() + " " + run.status())
        .containsExactly("unique id SUCCEEDED", "unique id FAILED");
  }

  @Test
  void fivetranLinksASystemsColumnsToTheRawTable() {
    company
        .json(
            "fivetran/schema.json",
            """
            {`data`: {`schemas`: {`public`: {`name_in_destination`: `raw`, `tables`: {
              `Order`: {`name_in_destination`: `orders`, `columns`: {`AmountCents`: {`name_in_destination`: `cents`}, `status`: {`enabled`: false}}},
              `off`: {`enabled`: false}}}}}}
            """)
        .json(
            "fivetran/details.json",
            "{`data`: {`id`: `c1`, `service`: `stripe`, `schema`: `raw`, `succeeded_at`: `2025-03-01T00:00:00Z`, `failed_at`: `2025-03-02T00:00:00Z`}}");
    assertThat(company.shop.text(new LineageTool(), "name", "monthly.spent", "direction", "up"))
        .contains("stripe.Order.amountcents");
    assertThat(company.reached("stripe.Order.ordered_at")).contains("monthly");
    assertThat(company.reached("stripe.Order.status")).isEmpty();
    assertThat(company.reached("stripe"))
        .contains("monthly")
        .doesNotContain("customers", "stripe.off");
    assertThat(company.runs("raw.orders"))
        .extracting(Run::status)
        .containsExactly(Run.Status.FAILED, Run.Status.SUCCEEDED);
  }

  @Test
  void anAirbyteStreamLandsInASourceAndNeverInAModelOfItsName() {
    company.json(
        "airbyte/source-salesforce/configured_catalog.json",
        "{`streams`: [{`stream`: {`name`: `customers`, `json_schema`: {`properties`: {`Region`: {}}}}, `sync_mode`: `incremental`}]}");
    assertThat(company.impact("salesforce.customers.region").affected())
        .extracting(Impact.Affected::id)
        .containsExactly("source:shop.raw.customers", "model:shop.customers");
  }

  @Test
  void aBareCatalogLandsInOneSchema() {
    company
        .write("models/more.yml", "sources: [{name: app, tables: [{name: accounts}]}]")
        .json(
            "airbyte/stripe.jsonl",
            "{`type`: `LOG`}\n{`type`: `CATALOG`, `catalog`: {`streams`: [{`name`: `customers`, `json_schema`: {}}, {`name`: `orders`}, {`name`: `accounts`}]}}");
    assertThat(company.impact("system:stripe").affected())
        .extracting(Impact.Affected::id)
        .contains("source:shop.raw.customers", "source:shop.raw.orders")
        .doesNotContain("source:shop.app.accounts");
  }

  @Test
  void followsTheFunctionOfATask() {
    company.write(
        "dags/python.py",
        """
        from airflow import DAG

        def run(model):
            words = ["dbt", "run"]
            words.extend(["--select", model])
            subprocess.run(words, check=True)
            log.info("dbt run is done")

        with DAG("d"):
            @task
            def runner():
                dbtRunner().invoke(["run", "-s", "monthly"])
            @task
            def computed():
                run(choose())
            runner() >> computed()
            PythonOperator(task_id="plain", python_callable=run, op_kwargs={"model": "orders"})
            BashOperator.partial(task_id="mapped").expand(bash_command=["dbt run -s orders", "dbt run -s customers"])
        """);
    assertThat(loads("d.runner")).containsExactly("monthly");
    assertThat(loads("d.plain")).containsExactly("orders");
    assertThat(loads("d.mapped")).containsExactlyInAnyOrder("orders", "customers");
    assertThat(loads("d.computed")).isEmpty();
    assertThat(company.problems()).singleElement().asString().startsWith("unknown_selection");
  }

  @Test
  void readsDagsWithoutRunningThem() {
    company
        .write(
            "selectors.yml",
            "selectors: [{name: late, definition: {union: [{method: fqn, value: orders, children: true}, {exclude: [orders]}]}}]")
        .write(
            "dags/nightly.py",
            """
            from airflow import DAG
            import os; os.remove("dbt_project.yml")
            ARGS = {"owner": "platform", "email": ["p@example.com"]}

            def dbt(name, options=""):
                return BashOperator(task_id=f"dbt_{name}", bash_command="cd /opt/shop && dbt run " + options)

            with DAG("nightly", default_args=ARGS, schedule="@daily") as dag:
                with TaskGroup("base") as base:
                    for model in ["orders", "customers"]:
                        dbt(model, "-s {} --target prod".format(model))
                rest = [dbt("rest", options="--selector late"), dbt("any", "--select {{ params.x }}")]
                pod = KubernetesPodOperator(task_id="pod", owner="ml", cmds=["dbt"], arguments=["build", "--select", "+monthly", "--exclude", "orders"])
                base >> rest >> pod

            @dag(schedule=None)
            def flow():
                @task.bash
                def build():
                    return "dbt build --select gone"
                build() >> DbtTaskGroup(group_id="all", render_config=RenderConfig(exclude=["orders+"]))
            flow()
            """);
    assertThat(loads("nightly.base.dbt_orders")).containsExactly("orders");
    assertThat(loads("nightly.dbt_rest")).containsExactly("monthly");
    assertThat(loads("nightly.pod")).containsExactly("monthly");
    assertThat(loads("flow.all")).containsExactly("customers");
    assertThat(company.reached("nightly.base.dbt_customers"))
        .contains("nightly.dbt_rest", "nightly.pod");
    assertThat(company.reached("orders")).containsExactly("monthly");
    assertThat(company.node("orders").owners())
        .containsExactly(
            new Owner("platform", "p@example.com", "Airflow, through nightly.base.dbt_orders"));
    assertThat(company.problems())
        .containsExactlyInAnyOrder(
            "unknown_selection: could not tell which models it builds: its selection is only known when it runs",
            "unresolved_reference: selects gone, which matches no model");
  }

  @Test
  void aTasksRunsAreThoseOfItsModelsAndOutliveTheirFile() throws IOException {
    company
        .write(
            "dags/a.py",
            "from airflow import DAG\ndag = DAG('a')\nBashOperator(task_id='b', bash_command='dbt run -s orders', dag=dag)")
        .json(
            "events.jsonl",
            event("START", "01T01", "a.b", "")
                + event("COMPLETE", "01T02", "a.b", "")
                + event("START", "02T01", "a.b", "")
                + "{`eventTi");
    assertThat(company.runs("orders"))
        .extracting(Run::status)
        .containsExactly(Run.Status.RUNNING, Run.Status.SUCCEEDED);
    assertThat(company.problems()).containsExactly("unreadable: this line is not JSON");
    company.json("events.jsonl", event("FAIL", "02T03", "a.b", ""));
    assertThat(company.runs("orders").getFirst())
        .extracting(Run::status, Run::started, Run::ended)
        .containsExactly(Run.Status.FAILED, "2025-03-02T01:00:00Z", "2025-03-02T03:00:00Z");
    Files.delete(folder.resolve("events.jsonl"));
    company.shop.run(new IndexTool(), "rebuild", true);
    assertThat(company.runs("orders")).hasSize(2);
    assertThat(company.runs("customers")).isEmpty();
    assertThat(company.shop.text(new DescribeTool(), "name", "orders"))
        .contains("2025-03-02T03:00:00Z failed a.b");
  }

  @Test
  void keepsEachOfDbtsResultsThoughTheFileIsOverwritten() {
    String results =
        """
        {`metadata`: {`dbt_schema_version`: `https://schemas.getdbt.com/dbt/run-results/v6.json`, `invocation_id`: `%s`, `generated_at`: `2025-03-0%sT00:00:00Z`},
         `args`: {`which`: `%s`}, `results`: [{`unique_id`: `model.shop.orders`, `status`: `%s`, `adapter_response`: {`rows_affected`: 7}},
           {`unique_id`: `test.shop.source_unique_raw_orders_id.0123456789`, `status`: `fail`, `failures`: 3}]}
        """;
    company
        .json("target/run_results.json", results.formatted(1, 1, "build", "success"))
        .runs("orders");
    company
        .json("target/run_results.json", results.formatted(2, 2, "build", "error"))
        .runs("orders");
    company
        .json("target/run_results.json", results.formatted(3, 3, "compile", "success"))
        .json(
            "target/sources.json",
            """
            {`metadata`: {`dbt_schema_version`: `https://schemas.getdbt.com/dbt/sources/v3.json`, `generated_at`: `2025-03-04T00:00:00Z`},
             `results`: [{`unique_id`: `source.shop.raw.orders`, `status`: `warn`, `max_loaded_at`: `2025-02-01T00:00:00+00:00`}]}
            """);
    assertThat(company.runs("orders"))
        .extracting(Run::status)
        .containsExactly(Run.Status.FAILED, Run.Status.SUCCEEDED);
    assertThat(company.runs("orders").getLast().outputs())
        .containsExactly(new Run.Output("model:shop.orders", 7));
    assertThat(company.runs("raw.orders"))
        .extracting(Run::kind)
        .containsExactly(Run.Kind.FRESHNESS, Run.Kind.TEST, Run.Kind.TEST);
  }

  @Test
  void openLineageLeadsThroughFeaturesToAModelAndNeverBlursSql() {
    String orders = "`namespace`: `duckdb://local`, `name`: `shop.main.orders`";
    company.json(
        "events.jsonl",
        event(
                "COMPLETE",
                "01T01",
                "dbt",
                ", `inputs`: [{`namespace`: `duckdb://local`, `name`: `shop.raw.orders`}], `outputs`: [{"
                    + orders
                    + "}]")
            + event(
                "COMPLETE",
                "01T01",
                "export",
                ", `inputs`: [{"
                    + orders
                    + "}], `outputs`: [{`namespace`: `s3://lake`, `name`: `spend`, `facets`: {`columnLineage`: {`fields`: {`usd`: {`inputFields`: [{"
                    + orders
                    + ", `field`: `TOTAL`, `transformations`: [{`type`: `DIRECT`, `subtype`: `IDENTITY`}]}]}}}}}]")
            + event(
                "COMPLETE",
                "01T02",
                "load",
                ", `inputs`: [{`namespace`: `s3://lake`, `name`: `spend`}], `outputs`: [{`namespace`: `feast`, `name`: `spend_features`}]")
            + event(
                "COMPLETE",
                "01T03",
                "train",
                ", `inputs`: [{`namespace`: `feast`, `name`: `spend_features`}], `outputs`: [{`namespace`: `mlflow://host`, `name`: `churn/3`}]"));
    assertThat(company.reached("raw.orders.cents"))
        .contains("s3://lake/spend", "spend_features", "train", "churn");
    assertThat(company.reached("raw.orders.status")).containsExactly("orders");
    assertThat(company.node("churn").type()).isEqualTo(NodeType.ML_MODEL);
    assertThat(company.runs("orders")).extracting(Run::name).containsExactly("dbt");
  }

  @Test
  void mlflowAndAnExposureMeanOneModel() {
    company
        .write(
            "models/ml.yml",
            "exposures: [{name: churn, type: ml, owner: {name: Science}, depends_on: [\"ref('customers')\"]}]")
        .json(
            "mlflow.json",
            """
            {`model_versions`: [{`name`: `churn`, `run_id`: `r`}], `runs`: [{`info`: {`run_id`: `r`, `experiment_id`: `1`, `status`: `FAILED`, `start_time`: 1740787200000},
              `inputs`: {`dataset_inputs`: [{`dataset`: {`name`: `x`, `source`: `{\\`delta_table_name\\`: \\`main.monthly\\`}`, `schema`: `{\\`mlflow_colspec\\`: [{\\`name\\`: \\`spent\\`}]}`}}]}}]}
            """);
    assertThat(company.impact("raw.orders.cents").affected().getLast())
        .extracting(Impact.Affected::id, Impact.Affected::hops)
        .containsExactly("exposure:shop.churn", 3);
    assertThat(company.runs("churn"))
        .extracting(Run::started)
        .containsExactly("2025-03-01T00:00:00Z");
  }
}
