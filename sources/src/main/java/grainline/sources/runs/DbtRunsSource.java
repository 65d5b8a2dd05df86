package grainline.sources.runs;

import grainline.core.Address;
import grainline.graph.Edge;
import grainline.graph.EdgeKind;
import grainline.io.json.JsonTree;
import grainline.io.snapshot.Snapshot;
import grainline.io.yaml.Yaml;
import grainline.sources.FileKind;
import grainline.sources.LinkContext;
import grainline.sources.Source;
import grainline.warehouse.history.Run;
import grainline.warehouse.history.RunMessage;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The runs, tests and freshness checks in dbt's {@code run_results.json} and {@code sources.json}.
 */
public final class DbtRunsSource implements Source {
  /** Commands that write results and run nothing. */
  private static final Set<String> IDLE =
      Set.of("compile", "generate", "show", "list", "ls", "parse", "run-operation");

  /** Runs whose one output is still dbt's unique id. */
  record Results(List<Run> runs) {}

  @Override
  public boolean watches(String path) {
    return FileKind.Form.of(path) == FileKind.Form.JSON;
  }

  @Override
  public void link(Snapshot snapshot, LinkContext linking) {
    List<Run> runs = new ArrayList<>();
    for (FileKind kind : List.of(FileKind.DBT_RUN_RESULTS, FileKind.DBT_FRESHNESS)) {
      for (String path : linking.files(kind)) {
        linking
            .read(path, Results.class, file -> parse(snapshot, file))
            .ifPresent(results -> runs.addAll(results.runs()));
      }
    }
    Map<String, String> tested = new HashMap<>();
    for (Edge edge : runs.isEmpty() ? List.<Edge>of() : linking.edges()) {
      if (edge.kind() == EdgeKind.TESTS) {
        tested.putIfAbsent(edge.to(), Address.of(edge.from()).node());
      }
    }
    for (Run run : runs) {
      Run.Output output = run.outputs().getFirst();
      String id = output.node().replaceFirst("\\.", ":");
      String node =
          run.kind() == Run.Kind.TEST
              ? tested.getOrDefault(
                  id, tested.getOrDefault(id.replaceFirst("\\.[0-9a-f]{10}$", ""), ""))
              : Stream.of(
                      id, id.replaceFirst("\\.v(\\w+)$", "_v$1"), id.replaceFirst("\\.v\\w+$", ""))
                  .filter(each -> linking.node(each).isPresent())
                  .findFirst()
                  .orElse(id);
      if (!node.isEmpty()) {
        linking.add(
            new Run(
                run.key(),
                run.system(),
                run.kind(),
                "",
                run.name(),
                run.status(),
                run.started(),
                run.ended(),
                run.message(),
                List.of(new Run.Output(node, output.rows())),
                run.origin()));
      }
    }
  }

  private static Results parse(Snapshot snapshot, String file) throws IOException {
    Yaml root;
    try (InputStream in = snapshot.open(file)) {
      root = JsonTree.read(in, (depth, key) -> !key.equals("compiled_code") && !key.equals("env"));
    }
    if (IDLE.contains(root.get("args").get("which").text())) {
      return new Results(List.of());
    }
    String written = Times.instant(root.get("metadata").get("generated_at"));
    String invocation = root.get("metadata").get("invocation_id").textOr(written);
    List<Run> runs = new ArrayList<>();
    for (Yaml result : root.get("results").items()) {
      String id = result.get("unique_id").text();
      Run.Kind kind =
          id.startsWith("test.")
              ? Run.Kind.TEST
              : id.startsWith("source.") ? Run.Kind.FRESHNESS : Run.Kind.LOAD;
      if (!id.matches("(model|seed|snapshot|test|source)\\..+\\..+")) {
        continue;
      }
      List<Yaml> timing = result.get("timing").items();
      String started = timing.isEmpty() ? "" : Times.instant(timing.getFirst().get("started_at"));
      String ended = timing.isEmpty() ? "" : Times.instant(timing.getLast().get("completed_at"));
      String loaded = Times.instant(result.get("max_loaded_at"));
      String message =
          loaded.isEmpty()
              ? result.get("message").or(result.get("error")).text()
              : "its newest row was loaded at " + loaded;
      long rows =
          Times.count(
              kind == Run.Kind.TEST
                  ? result.get("failures")
                  : result.get("adapter_response").get("rows_affected"));
      String name =
          switch (kind) {
            case LOAD -> "dbt " + root.get("args").get("which").textOr("run");
            case TEST -> id.split("\\.", -1)[2];
            case FRESHNESS -> "dbt source freshness";
          };
      runs.add(
          new Run(
              "dbt:" + invocation + ":" + id,
              "dbt",
              kind,
              "",
              name,
              status(result.get("status").text()),
              started,
              ended.isEmpty() ? written : ended,
              RunMessage.reduced(message),
              List.of(new Run.Output(id, kind == Run.Kind.FRESHNESS ? -1 : rows)),
              file));
    }
    return new Results(runs);
  }

  private static Run.Status status(String status) {
    return switch (status.toLowerCase(Locale.ROOT)) {
      case "success", "pass" -> Run.Status.SUCCEEDED;
      case "warn", "partial success" -> Run.Status.WARNED;
      case "skipped", "no-op", "reused" -> Run.Status.SKIPPED;
      default -> Run.Status.FAILED;
    };
  }
}
