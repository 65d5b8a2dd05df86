package grainline.sources.airflow;

import grainline.core.Location;
import grainline.graph.NodeType;
import grainline.io.yaml.Yaml;
import grainline.sources.DbtGraph;
import grainline.sources.LinkContext;
import grainline.sources.bi.Draft;
import grainline.sources.identity.TableSpelling;
import grainline.sources.runs.Times;
import grainline.warehouse.history.Run;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The DAG runs and task instances in a reply of Airflow's API. */
record AirflowRuns(List<AirflowRuns.Instance> instances) {
  /**
   * Cosmos makes a task for each resource: {@code orders_run}, {@code orders.run} or {@code
   * orders_model_build}.
   */
  private static final Pattern COSMOS =
      Pattern.compile(
          "(?:.*\\.)?(\\w+)(?:[._](?:run|seed|snapshot|test)|_(?:model|seed|snapshot)_build)");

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

  /** The ids of dbt's resources by their names in Cosmos, which are not their aliases. */
  private static Map<String, String> resources(LinkContext linking) {
    Map<String, String> ids = new HashMap<>();
    Set<String> shared = new HashSet<>();
    for (DbtGraph graph : linking.dbtGraphs()) {
      for (DbtGraph.Member member : graph.members()) {
        if (member.kind().matches("model|seed|snapshot")) {
          List<String> fqn = member.fqn();
          String name =
              (member.version() == DbtGraph.Version.NONE ? "" : fqn.get(fqn.size() - 2) + "_")
                  + fqn.getLast().replace('.', '_');
          if (!member.id().equals(ids.computeIfAbsent(name, absent -> member.id()))) {
            shared.add(name);
          }
        }
      }
    }
    ids.keySet().removeAll(shared);
    return ids;
  }

  void link(LinkContext linking, String file) {
    Map<String, String> resources = resources(linking);
    for (Instance each : instances) {
      String name = each.task().isEmpty() ? each.dag() : each.dag() + "." + each.task();
      NodeType type = each.task().isEmpty() ? NodeType.DAG : NodeType.JOB;
      String id = Draft.id(type, "airflow", name);
      Matcher cosmos = COSMOS.matcher(each.task());
      Optional<String> model =
          linking.node(id).isEmpty() && cosmos.matches()
              ? Optional.ofNullable(resources.get(cosmos.group(1)))
                  .or(
                      () ->
                          linking
                              .find(TableSpelling.of(cosmos.group(1)))
                              .map(LinkContext.Match::id))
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
              model.isPresent() && each.task().endsWith("test") ? Run.Kind.TEST : Run.Kind.LOAD,
              model.isPresent() ? "" : id,
              name,
              each.status(),
              each.started(),
              each.ended(),
              each.state().equals("upstream_failed") ? "a task before it failed" : "",
              model.stream().map(found -> new Run.Output(found, -1)).toList(),
              file));
    }
  }
}
