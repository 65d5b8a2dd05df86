package grainline.sources.runs;

import grainline.core.Digest;
import grainline.core.Location;
import grainline.core.Owner;
import grainline.core.Strength;
import grainline.graph.EdgeKind;
import grainline.graph.NodeType;
import grainline.graph.Property;
import grainline.io.json.JsonTree;
import grainline.io.snapshot.Snapshot;
import grainline.io.yaml.Yaml;
import grainline.sources.FileKind;
import grainline.sources.LinkContext;
import grainline.sources.Source;
import grainline.sources.bi.DerivedTables;
import grainline.sources.bi.Draft;
import grainline.sources.identity.TableSpelling;
import grainline.warehouse.history.Run;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Training runs, their inputs and their models, from saved replies of MLflow's API. */
public final class MlflowSource implements Source {
  private static final String SYSTEM = "MLflow";

  /** {@code models} has the registered model's name for each run's id. */
  record Reply(List<Training> runs, Map<String, String> models, String asOf) {}

  record Training(
      String id,
      String experiment,
      String name,
      String user,
      Run.Status status,
      String started,
      String ended,
      List<Input> inputs,
      Location at) {}

  /** A dataset: the name or URI of a table, or a query. */
  record Input(String table, String sql, List<String> columns) {}

  @Override
  public boolean watches(String path) {
    return FileKind.Form.of(path) == FileKind.Form.JSON;
  }

  @Override
  public void link(Snapshot snapshot, LinkContext linking) {
    List<Reply> replies =
        linking.files(FileKind.MLFLOW).stream()
            .flatMap(
                path ->
                    linking
                        .read(
                            path,
                            Reply.class,
                            file -> parse(JsonTree.parse(snapshot.text(file)), file))
                        .stream())
            .toList();
    Map<String, String> models = new HashMap<>();
    replies.forEach(reply -> models.putAll(reply.models()));
    Map<String, List<Training>> byExperiment = new TreeMap<>();
    replies.forEach(
        reply ->
            reply
                .runs()
                .forEach(
                    run ->
                        byExperiment
                            .computeIfAbsent(run.experiment(), key -> new ArrayList<>())
                            .add(run)));
    String asOf = replies.stream().map(Reply::asOf).max(Comparator.naturalOrder()).orElse("");
    byExperiment.forEach(
        (experiment, runs) -> {
          runs.sort(Comparator.comparing(Training::started).reversed());
          String job = Draft.id(NodeType.JOB, "mlflow", experiment);
          linking.add(
              new Draft(job, NodeType.JOB, experiment, runs.getFirst().at())
                  .owned(runs.getFirst().user(), "", SYSTEM)
                  .with("type", "training")
                  .with("tool", SYSTEM)
                  .with(Property.AS_OF, asOf)
                  .node());
          boolean registered = runs.stream().anyMatch(run -> models.containsKey(run.id()));
          Set<String> linked = new HashSet<>();
          for (Training run : runs) {
            String name = models.getOrDefault(run.id(), registered ? "" : runs.getFirst().name());
            String model = name.isEmpty() ? "" : MlModels.of(linking, name, run.at());
            linking.add(
                new Run(
                    "mlflow:" + run.id(),
                    "mlflow",
                    Run.Kind.LOAD,
                    job,
                    experiment,
                    run.status(),
                    run.started(),
                    run.ended(),
                    "",
                    List.of(),
                    run.at().file()));
            // A model's newest run with inputs says what it is made from.
            if (!model.isEmpty() && !run.inputs().isEmpty() && linked.add(model)) {
              linking.link(job, model, EdgeKind.LOADS, run.at(), Strength.OBSERVED);
              run.inputs().forEach(input -> link(linking, input, model, run.at()));
              if (!run.user().isEmpty()) {
                linking.own(model, new Owner(run.user(), "", SYSTEM));
              }
            }
          }
        });
  }

  private static void link(LinkContext linking, Input input, String model, Location at) {
    LinkContext.Match table;
    if (input.sql().isEmpty()) {
      TableSpelling name = TableSpelling.of(input.table());
      table = name.isOutsideSql() ? linking.mention(name, at) : linking.need(name, model, at);
    } else {
      String id =
          Draft.id(NodeType.DERIVED_TABLE, "mlflow", Digest.of(input.sql()).substring(0, 8));
      DerivedTables.define(
          linking,
          new Draft(id, NodeType.DERIVED_TABLE, input.table(), at).node(),
          List.of(input.sql()),
          at,
          List.of());
      table = new LinkContext.Match(id, Strength.OBSERVED);
    }
    Strength strength = table.strength() == Strength.ASSUMED ? Strength.ASSUMED : Strength.OBSERVED;
    Set<String> own =
        linking.table(table.id()).columns().stream()
            .map(column -> column.name().toLowerCase(Locale.ROOT))
            .collect(Collectors.toSet());
    input
        .columns()
        .forEach(
            column ->
                linking.link(
                    linking.column(table.id(), column), model, EdgeKind.TRANSFORM, at, strength));
    // A column that the table lacks was computed in code, from any of the others.
    boolean named =
        !input.columns().isEmpty()
            && (linking.table(table.id()).open()
                || input.columns().stream()
                    .allMatch(column -> own.contains(column.toLowerCase(Locale.ROOT))));
    linking.link(table.id(), model, named ? EdgeKind.OVER : EdgeKind.READS, at, strength);
  }

  private static Reply parse(Yaml reply, String file) {
    Map<String, String> experiments = new HashMap<>();
    reply
        .get("experiments")
        .items()
        .forEach(
            each ->
                experiments.put(
                    each.get("experiment_id").text(),
                    each.get("name").text().replaceFirst(".*/", "")));
    Map<String, String> models = new TreeMap<>();
    List<Yaml> versions = new ArrayList<>(reply.get("model_versions").items());
    reply
        .get("registered_models")
        .items()
        .forEach(model -> versions.addAll(model.get("latest_versions").items()));
    versions.forEach(
        version -> models.put(version.get("run_id").text(), version.get("name").text()));
    List<Training> runs = new ArrayList<>();
    Yaml listed = reply.get("runs").or(reply.get("run")).or(reply);
    for (Yaml run : listed.isList() ? listed.items() : List.of(listed)) {
      Yaml info = run.get("info");
      String id = info.get("run_id").or(info.get("run_uuid")).text();
      String experiment = info.get("experiment_id").text();
      Run.Status status =
          switch (info.get("status").text()) {
            case "FINISHED" -> Run.Status.SUCCEEDED;
            case "FAILED", "KILLED" -> Run.Status.FAILED;
            default -> Run.Status.RUNNING;
          };
      if (!id.isEmpty() && !info.get("lifecycle_stage").text().equals("deleted")) {
        runs.add(
            new Training(
                id,
                experiments.getOrDefault(experiment, "experiment_" + experiment),
                experiments.getOrDefault(experiment, info.get("run_name").textOr(id)),
                info.get("user_id").text(),
                status,
                Times.instant(info.get("start_time")),
                Times.instant(info.get("end_time")),
                run.get("inputs").get("dataset_inputs").items().stream()
                    .map(input -> input(input.get("dataset")))
                    .toList(),
                new Location(file, run.line())));
      }
    }
    return new Reply(runs, models, reply.get("fetched_at").text());
  }

  private static Input input(Yaml dataset) {
    Yaml source = inner(dataset.get("source"));
    Yaml schema = inner(dataset.get("schema"));
    String table =
        source
            .get("delta_table_name")
            .or(source.get("table_name"))
            .or(source.get("uri"))
            .or(source.get("url"))
            .or(source.get("path"))
            .or(dataset.get("name"))
            .text();
    return new Input(
        table.startsWith("/") ? "file://" + table : table,
        source.get("sql").text(),
        schema.get("mlflow_colspec").items().stream()
            .map(column -> column.get("name").text())
            .filter(name -> !name.isEmpty())
            .toList());
  }

  /** MLflow keeps JSON in strings. */
  private static Yaml inner(Yaml value) {
    try {
      return value.isScalar() ? JsonTree.parse(value.text()) : value;
    } catch (IOException e) {
      return Yaml.ABSENT;
    }
  }
}
