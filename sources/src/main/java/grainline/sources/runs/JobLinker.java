package grainline.sources.runs;

import grainline.core.Address;
import grainline.core.Location;
import grainline.core.Owner;
import grainline.core.Strength;
import grainline.graph.EdgeKind;
import grainline.graph.NodeType;
import grainline.sources.Definition;
import grainline.sources.LinkContext;
import grainline.sources.bi.Draft;
import grainline.warehouse.history.Run;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Turns the OpenLineage events of one job into its node, its edges and its runs. */
final class JobLinker {
  private static final String SYSTEM = "OpenLineage";
  private static final Pattern REGISTRY =
      Pattern.compile("(?i)(mlflow|sagemaker|vertex|wandb|models?\\b).*");
  private static final Pattern FEATURE_STORE =
      Pattern.compile("(?i)(feast|tecton|hopsworks|feature.?store).*");

  private final LinkContext linking;
  private final Map<Events.Name, LinkContext.Match> known = new HashMap<>();

  /** An event and its file. */
  record Report(Events.Event event, String file) {
    Location at() {
      return new Location(file, event.line());
    }

    Instant time() {
      return event.time().isEmpty() ? Instant.EPOCH : Instant.parse(event.time());
    }
  }

  JobLinker(LinkContext linking) {
    this.linking = linking;
  }

  /** Outputs get their nodes first, since it is their events that list their columns. */
  void outputs(List<Report> reports) {
    current(reports)
        .forEach(report -> report.event().outputs().forEach(output -> node(output, report.at())));
  }

  /**
   * The events of the newest run that names datasets: what a job once read, it may read no more.
   */
  private static List<Report> current(List<Report> reports) {
    String run =
        reports.stream()
            .filter(
                report -> !report.event().outputs().isEmpty() || !report.event().inputs().isEmpty())
            .max(
                Comparator.comparing((Report report) -> !report.event().outputs().isEmpty())
                    .thenComparing(Report::time))
            .orElse(reports.getLast())
            .event()
            .run();
    return reports.stream().filter(report -> report.event().run().equals(run)).toList();
  }

  void link(List<Report> reports) {
    List<Report> current = current(reports);
    Events.Job job =
        current.stream()
            .map(report -> report.event().job())
            .max(Comparator.comparingInt(each -> each.description().length()))
            .orElseThrow();
    String id =
        Stream.of(
                Draft.id(NodeType.JOB, "airflow", job.name()),
                Draft.id(NodeType.DAG, "airflow", job.name()))
            .filter(each -> linking.node(each).isPresent())
            .findFirst()
            .orElse(Draft.id(NodeType.JOB, job.namespace(), job.name()));
    if (linking.add(
        new Draft(id, NodeType.JOB, job.name(), current.getFirst().at())
            .described(job.description())
            .with("tool", SYSTEM)
            .node())) {
      job.owners().forEach(owner -> linking.own(id, new Owner(owner, "", SYSTEM)));
    }
    edges(id, current);
    for (Report report : reports) {
      Events.Event event = report.event();
      if (event.run().isEmpty()) {
        continue;
      }
      String key =
          event.dagRun().isEmpty()
              ? "openlineage:" + event.run()
              : "airflow:" + job.name() + ":" + event.dagRun();
      List<Run.Output> outputs =
          event.outputs().stream()
              .flatMap(
                  output ->
                      found(output.name())
                          .map(node -> new Run.Output(node, output.rows()))
                          .stream())
              .toList();
      linking.add(
          new Run(
              key,
              "openlineage",
              Run.Kind.LOAD,
              id,
              job.name(),
              event.status(),
              event.start() ? event.time() : "",
              event.status() == Run.Status.RUNNING ? "" : event.time(),
              event.message(),
              outputs,
              report.file()));
      Stream.concat(event.inputs().stream(), event.outputs().stream())
          .filter(dataset -> !dataset.assertions().isEmpty())
          .forEach(
              dataset ->
                  found(dataset.name()).ifPresent(node -> tests(key, node, dataset, report)));
    }
  }

  /** Those that held are kept too, since they end an earlier failure. */
  private void tests(String run, String node, Events.Dataset dataset, Report report) {
    dataset
        .assertions()
        .forEach(
            (name, held) ->
                linking.add(
                    new Run(
                        run + ":" + node + ":" + name,
                        "openlineage",
                        Run.Kind.TEST,
                        "",
                        name,
                        held ? Run.Status.SUCCEEDED : Run.Status.FAILED,
                        "",
                        report.event().time(),
                        "",
                        List.of(new Run.Output(node, -1)),
                        report.file())));
  }

  private Optional<String> found(Events.Name name) {
    return Optional.ofNullable(known.get(name))
        .or(() -> linking.find(name.spelling()))
        .map(LinkContext.Match::id);
  }

  private void edges(String job, List<Report> reports) {
    Location at = reports.getFirst().at();
    List<Events.Dataset> outputs =
        reports.stream().flatMap(report -> report.event().outputs().stream()).toList();
    List<LinkContext.Match> inputs =
        reports.stream()
            .flatMap(report -> report.event().inputs().stream())
            .map(input -> node(input, at))
            .distinct()
            .toList();
    Set<String> traced = new HashSet<>();
    Set<String> written = new HashSet<>();
    for (Events.Dataset output : outputs) {
      LinkContext.Match table = node(output, at);
      linking.link(job, table.id(), EdgeKind.LOADS, at, observed(table));
      // Where the workspace has the SQL, that says more than an event does.
      if (linking.definition(table.id()).map(Definition::body).isPresent()) {
        continue;
      }
      written.add(table.id());
      boolean relation = linking.definition(table.id()).isPresent();
      for (Events.Feed feed : output.feeds()) {
        LinkContext.Match from =
            known.computeIfAbsent(feed.dataset(), name -> linking.mention(name.spelling(), at));
        traced.add(table.id());
        linking.link(
            linking.column(from.id(), feed.column()),
            feed.into().isEmpty() || !relation
                ? table.id()
                : linking.column(table.id(), feed.into()),
            feed.kind(),
            at,
            observed(from));
      }
    }
    for (LinkContext.Match input :
        written.isEmpty() && !outputs.isEmpty() ? List.<LinkContext.Match>of() : inputs) {
      EdgeKind kind =
          !written.isEmpty() && traced.containsAll(written) ? EdgeKind.OVER : EdgeKind.READS;
      if (!written.contains(input.id())) {
        linking.link(input.id(), job, kind, at, observed(input));
        if (kind == EdgeKind.OVER
            && outputs.stream()
                .flatMap(output -> output.feeds().stream())
                .allMatch(feed -> feed.kind() == EdgeKind.TRANSFORM)) {
          // Such lineage does not say how columns are used, so it leaves out those that filter and
          // join.
          linking.link(
              new Address(input.id(), Address.ANY_COLUMN).id(),
              job,
              EdgeKind.UNKNOWN,
              at,
              Strength.ASSUMED);
        }
        written.stream()
            .sorted()
            .filter(output -> linking.definition(output).isEmpty())
            .forEach(output -> linking.link(input.id(), output, kind, at, observed(input)));
      }
    }
  }

  private static Strength observed(LinkContext.Match match) {
    return match.strength() == Strength.ASSUMED ? Strength.ASSUMED : Strength.OBSERVED;
  }

  private LinkContext.Match node(Events.Dataset dataset, Location at) {
    return known.computeIfAbsent(
        dataset.name(),
        name -> {
          LinkContext.Match match;
          if (dataset.type().matches("(?i)(ML_?)?MODEL")
              || REGISTRY.matcher(name.namespace()).matches()) {
            String model =
                name.name()
                    .replaceFirst("^models?:?/", "")
                    .replaceFirst("/(versions/)?v?\\d+$", "");
            match = new LinkContext.Match(MlModels.of(linking, model, at), Strength.DECLARED);
          } else if (dataset.type().matches("(?i)FEATURE.*")
              || FEATURE_STORE.matcher(name.namespace()).matches()) {
            match =
                new LinkContext.Match(
                    Draft.id(NodeType.FEATURE_TABLE, name.name()), Strength.DECLARED);
            linking.add(
                new Draft(match.id(), NodeType.FEATURE_TABLE, name.name(), at)
                    .with("features", String.join(", ", dataset.columns()))
                    .node());
          } else {
            match = linking.mention(name.spelling(), dataset.columns(), at);
          }
          dataset.owners().forEach(owner -> linking.own(match.id(), new Owner(owner, "", SYSTEM)));
          return match;
        });
  }
}
