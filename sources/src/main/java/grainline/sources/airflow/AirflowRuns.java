package grainline.sources.airflow;

import grainline.core.Location;
import grainline.graph.NodeType;
import grainline.io.yaml.Yaml;
import grainline.sources.LinkContext;
import grainline.sources.bi.Draft;
import grainline.sources.identity.TableSpelling;
import grainline.sources.runs.Times;
import grainline.warehouse.history.Run;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The DAG runs and task instances in a reply of Airflow's API. */
record AirflowRuns(List<AirflowRuns.Instance> instances) {
  /** {@code task} is "" for the run of a DAG as a whole. */
  record Instance(
      String dag,
      String task,
      String run,
      Run.Status status,
      String started,
      String ended,
      String state,
      int line) {}

  static AirflowRuns parse(Yaml reply) {
    List<Instance> instances = new ArrayList<>();
    for (Yaml each :
        Stream.of("dag_runs", "task_instances")
            .flatMap(key -> reply.get(key).items().stream())
            .toList()) {
      String state = each.get("state").text();
      Run.Status status =
          switch (state) {
            case "success" -> Run.Status.SUCCEEDED;
            case "failed" -> Run.Status.FAILED;
            case "skipped", "upstream_failed", "removed" -> Run.Status.SKIPPED;
            default -> Run.Status.RUNNING;
          };
      String mapped = each.get("map_index").textOr("-1");
      Yaml due = each.get("logical_date").or(each.get("execution_date"));
      instances.add(
          new Instance(
              each.get("dag_id").text(),
              each.get("task_id").text(),
              each.get("dag_run_id").or(each.get("run_id")).or(due).text()
                  + (mapped.equals("-1") ? "" : ":" + mapped),
              status,
              Times.instant(each.get("start_date").or(due)),
              Times.instant(each.get("end_date")),
              state,
              each.line()));
    }
    return new AirflowRuns(instances);
  }

  void link(LinkContext linking, String file) {
    for (Instance each : instances) {
      String name = each.task().isEmpty() ? each.dag() : each.dag() + "." + each.task();
      NodeType type = each.task().isEmpty() ? NodeType.DAG : NodeType.JOB;
      String id = Draft.id(type, "airflow", name);
      // Cosmos makes a task for each model, named MODEL_run or MODEL.run.
      Matcher cosmos =
          Pattern.compile("(?:.*\\.)?(\\w+)[._](run|seed|snapshot|test)").matcher(each.task());
      Optional<LinkContext.Match> model =
          linking.node(id).isEmpty() && cosmos.matches()
              ? linking.find(TableSpelling.of(cosmos.group(1)))
              : Optional.empty();
      if (model.isEmpty()) {
        linking.add(
            new Draft(id, type, name, new Location(file, each.line()))
                .with("tool", "Airflow")
                .node());
      }
      linking.add(
          new Run(
              "airflow:" + name + ":" + each.run(),
              "airflow",
              model.isPresent() && cosmos.group(2).equals("test") ? Run.Kind.TEST : Run.Kind.LOAD,
              model.isPresent() ? "" : id,
              name,
              each.status(),
              each.started(),
              each.ended(),
              each.state().equals("upstream_failed") ? "a task before it failed" : "",
              model.stream().map(found -> new Run.Output(found.id(), -1)).toList(),
              file));
    }
  }
}
