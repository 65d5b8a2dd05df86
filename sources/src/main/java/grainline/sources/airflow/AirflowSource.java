package grainline.sources.airflow;

import grainline.core.Location;
import grainline.core.Owner;
import grainline.core.Strength;
import grainline.graph.EdgeKind;
import grainline.graph.NodeType;
import grainline.graph.Property;
import grainline.io.json.JsonTree;
import grainline.io.snapshot.Snapshot;
import grainline.sources.FileKind;
import grainline.sources.LinkContext;
import grainline.sources.Source;
import grainline.sources.bi.Draft;
import grainline.sources.dbt.project.Paths;
import grainline.sources.identity.TableSpelling;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Airflow's DAGs and tasks, what each task loads, and their runs. */
public final class AirflowSource implements Source {
  private static final String TOOL = "Airflow";

  @Override
  public boolean watches(String path) {
    FileKind.Form form = FileKind.Form.of(path);
    return form == FileKind.Form.PYTHON || form == FileKind.Form.JSON;
  }

  @Override
  public void link(Snapshot snapshot, LinkContext linking) {
    List<String> files =
        linking.files(FileKind.AIRFLOW_DAG).stream()
            .filter(path -> !path.matches("(.*/)?(tests/.*|test_[^/]*|conftest.py)"))
            .toList();
    if (!files.isEmpty()) {
      DbtTasks dbt = new DbtTasks(snapshot, linking);
      Map<String, String> syncs = new HashMap<>();
      linking.nodes().stream()
          .filter(node -> node.type() == NodeType.JOB)
          .forEach(node -> syncs.put(node.get(Property.CONNECTION), node.id()));
      syncs.remove("");
      for (String path : files) {
        linking
            .read(path, Dags.class, file -> DagReader.read(snapshot.text(file)))
            .ifPresent(found -> found.dags().forEach(dag -> link(linking, dbt, syncs, dag, path)));
      }
    }
    for (String path : linking.files(FileKind.AIRFLOW_REPLY)) {
      linking
          .read(
              path,
              AirflowRuns.class,
              file -> AirflowRuns.parse(JsonTree.parse(snapshot.text(file))))
          .ifPresent(runs -> runs.link(linking, path));
    }
  }

  private static String shown(String name) {
    return name.replace(PythonExpression.UNKNOWN, "*");
  }

  private static void link(
      LinkContext linking, DbtTasks dbt, Map<String, String> syncs, Dags.Dag dag, String file) {
    String name = dag.id().equals(PythonExpression.UNKNOWN) ? Paths.stem(file) : shown(dag.id());
    String id = Draft.id(NodeType.DAG, "airflow", name);
    linking.add(
        owned(new Draft(id, NodeType.DAG, name, new Location(file, dag.line())), dag.owners())
            .described(dag.description())
            .with("tool", TOOL)
            .with("schedule", dag.schedule())
            .node());
    for (Dags.Task task : dag.tasks()) {
      Location at = new Location(file, task.line());
      String job = Draft.id(NodeType.JOB, "airflow", name, shown(task.id()));
      Draft draft =
          owned(
                  new Draft(job, NodeType.JOB, name + "." + shown(task.id()), at),
                  task.owners().isEmpty() ? dag.owners() : task.owners())
              .with("tool", TOOL)
              .with("operator", task.operator())
              .with("schedule", dag.schedule());
      task.dbt()
          .forEach(
              call ->
                  draft.with(
                      "dbt",
                      shown((call.command() + " " + call.select() + call.selector()).strip())));
      linking.add(draft.node());
      linking.link(id, job, EdgeKind.PRECEDES, at, Strength.PROVED);
      task.dbt().forEach(call -> dbt.link(job, call, at));
      task.writes()
          .forEach(
              table ->
                  linking
                      .find(
                          TableSpelling.of(
                              table
                                  .replaceFirst("^\\w+://(?:[^/]*/)?(?=.*/)", "")
                                  .replace('/', '.')))
                      .ifPresent(
                          match ->
                              linking.link(job, match.id(), EdgeKind.LOADS, at, match.strength())));
      if (syncs.containsKey(task.connection())) {
        linking.edges().stream()
            .filter(
                edge ->
                    edge.kind() == EdgeKind.LOADS
                        && edge.from().equals(syncs.get(task.connection())))
            .toList()
            .forEach(
                edge ->
                    linking.link(job, edge.to(), EdgeKind.LOADS, at, edge.evidence().strength()));
      }
    }
    for (Dags.Order order : dag.orders()) {
      linking.link(
          Draft.id(NodeType.JOB, "airflow", name, shown(order.before())),
          Draft.id(NodeType.JOB, "airflow", name, shown(order.after())),
          EdgeKind.PRECEDES,
          new Location(file, order.line()),
          Strength.PROVED);
    }
  }

  private static Draft owned(Draft draft, List<Owner> owners) {
    owners.forEach(owner -> draft.owned(owner.name(), owner.contact(), owner.source()));
    return draft;
  }
}
