package grainline.sources.airflow;

import grainline.core.Owner;
import grainline.sources.airflow.PythonExpression.Call;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gathers the DAGs and tasks that a file's calls make. */
final class DagBuilder {
  private static final Pattern WRITE =
      Pattern.compile(
          "(?i)\\b(?:(?:insert|merge|copy)\\s+into|create\\s+(?:or\\s+replace\\s+)?table(?:\\s+if\\s+not\\s+exists)?)\\s+([\\w.\"`-]+)");
  private static final List<String> TARGETS =
      List.of(
          "destination_project_dataset_table", "destination_dataset_table", "destination_table");

  private final List<Dags.Dag> dags = new ArrayList<>();
  private final Deque<Object> open = new ArrayDeque<>();

  /** A task, or a group with the tasks that have been made in it. */
  record Tasks(Dags.Dag dag, String name, List<String> ids) {}

  Dags dags() {
    return new Dags(dags);
  }

  /** Runs work inside a DAG or a group, as a {@code with} block does. */
  void within(List<Object> values, Runnable work) {
    values.forEach(open::push);
    work.run();
    values.forEach(value -> open.pop());
  }

  /** What a call of anything that the file does not define makes. */
  Object call(Call call) {
    if (call.name().equals("DAG") || call.name().equals("DbtDag")) {
      Dags.Dag dag =
          dag(call, call.arguments().stream().findFirst().orElse(PythonExpression.UNKNOWN));
      if (call.name().equals("DbtDag")) {
        within(List.of(dag), () -> task(call, "dbt", List.of()));
      }
      return dag;
    }
    Object group =
        call.keywords()
            .getOrDefault(
                "group_id", call.arguments().stream().findFirst().orElse("dbt_task_group"));
    if (call.name().equals("TaskGroup")) {
      return current(call)
          .<Object>map(dag -> new Tasks(dag, PythonExpression.text(group), new ArrayList<>()))
          .orElse(call);
    }
    if (call.name().equals("DbtTaskGroup")) {
      return task(call, PythonExpression.text(group), List.of());
    }
    if (call.keywords().containsKey("task_id") && !call.name().matches("xcom.*|get_.*|override")) {
      return task(call, PythonExpression.text(call.get("task_id")), List.of());
    }
    if (call.name().equals("expand") && call.owner() instanceof Tasks mapped) {
      expand(mapped, call);
    }
    List<Object> all = call.arguments();
    for (int i = 0; i < all.size(); i++) {
      switch (call.name()) {
        case "chain", "chain_linear", "cross_downstream" ->
            order(i == 0 ? "" : all.get(i - 1), all.get(i), call.line());
        case "set_downstream" -> order(call.owner(), all.get(i), call.line());
        case "set_upstream" -> order(all.get(i), call.owner(), call.line());
        default -> {}
      }
    }
    return call.name().startsWith("expand") ? call.owner() : call;
  }

  /** A mapped task runs once for each value, so it makes the calls of dbt of them all. */
  private static void expand(Tasks mapped, Call call) {
    List<DbtCall> calls = new ArrayList<>();
    call.keywords()
        .forEach(
            (key, values) ->
                PythonExpression.items(values)
                    .forEach(
                        value ->
                            calls.addAll(
                                DbtCall.of(
                                    new Call(
                                        "", "", List.of(), Map.of(key, value), call.line())))));
    mapped.dag().tasks().stream()
        .filter(task -> mapped.ids().contains(task.id()))
        .forEach(task -> task.dbt().addAll(calls));
  }

  Dags.Dag dag(Call call, Object name) {
    Object schedule = call.keywords().getOrDefault("schedule", call.get("schedule_interval"));
    if (schedule instanceof Call delta && delta.name().equals("timedelta")) {
      schedule =
          delta.keywords().entrySet().stream()
              .map(unit -> PythonExpression.text(unit.getValue()) + " " + unit.getKey())
              .collect(Collectors.joining(" ", "every ", ""));
    }
    Dags.Dag dag =
        new Dags.Dag(
            PythonExpression.text(call.keywords().getOrDefault("dag_id", name)),
            known(call.get("description")),
            known(schedule),
            owners(call.get("default_args") instanceof Map<?, ?> defaults ? defaults : Map.of()),
            new ArrayList<>(),
            new ArrayList<>(),
            call.line());
    dags.add(dag);
    return dag;
  }

  private static String known(@Nullable Object value) {
    String text = value == null ? "" : PythonExpression.text(value);
    return text.contains(PythonExpression.UNKNOWN) ? "" : text.strip();
  }

  /** Airflow's own default owner is nobody. */
  private static List<Owner> owners(Map<?, ?> settings) {
    String email = known(settings.get("email")).replace(" ", ", ");
    return Arrays.stream(known(settings.get("owner")).split("\\s*,\\s*", -1))
        .filter(name -> !name.isEmpty() && !name.equalsIgnoreCase("airflow"))
        .map(name -> new Owner(name, email, "Airflow"))
        .toList();
  }

  private Optional<Dags.Dag> current(Call call) {
    return Stream.concat(
            Stream.concat(Stream.of(call.get("dag")), open.stream()), dags.reversed().stream())
        .filter(Dags.Dag.class::isInstance)
        .map(Dags.Dag.class::cast)
        .findFirst();
  }

  /** Adds a task. {@code more} has the calls of dbt that its function makes. */
  Object task(Call call, String name, List<DbtCall> more) {
    Dags.Dag dag = current(call).orElse(null);
    if (dag == null) {
      return PythonExpression.UNKNOWN;
    }
    List<Tasks> groups =
        open.stream().filter(Tasks.class::isInstance).map(Tasks.class::cast).toList();
    String id =
        groups.reversed().stream().map(group -> group.name() + ".").collect(Collectors.joining())
            + name;
    groups.forEach(group -> group.ids().add(id));
    List<String> writes = new ArrayList<>();
    TARGETS.forEach(key -> writes.add(known(call.get(key))));
    WRITE
        .matcher(PythonExpression.text(call.get("sql")))
        .results()
        .forEach(found -> writes.add(known(found.group(1))));
    for (Object outlet : PythonExpression.items(call.get("outlets"))) {
      writes.add(
          outlet instanceof Call asset
              ? known(asset.arguments().stream().findFirst().orElse(asset.get("uri")))
              : "");
    }
    writes.removeIf(String::isEmpty);
    dag.tasks()
        .add(
            new Dags.Task(
                id,
                call.name().equals("partial") ? "" : call.name(),
                owners(call.keywords()),
                Stream.concat(DbtCall.of(call).stream(), more.stream())
                    .collect(Collectors.toCollection(ArrayList::new)),
                writes,
                known(call.keywords().getOrDefault("connector_id", call.get("connection_id"))),
                call.line()));
    return new Tasks(dag, name, List.of(id));
  }

  void order(Object before, Object after, int line) {
    for (Tasks first : tasks(before)) {
      for (Tasks second : tasks(after)) {
        first
            .ids()
            .forEach(
                from ->
                    second
                        .ids()
                        .forEach(to -> first.dag().orders().add(new Dags.Order(from, to, line))));
      }
    }
  }

  private static List<Tasks> tasks(Object value) {
    return value instanceof List<?> list
        ? list.stream().flatMap(item -> tasks(item).stream()).toList()
        : value instanceof Tasks tasks ? List.of(tasks) : List.of();
  }
}
