package grainline.tools.lake;

import grainline.core.Phrases;
import grainline.core.UsageException;
import grainline.sources.lake.Layers;
import grainline.sources.warehouse.Observations;
import grainline.tools.frame.Text;
import grainline.warehouse.connect.WarehouseException;
import grainline.warehouse.history.History;
import grainline.warehouse.history.Run;
import grainline.warehouse.pipeline.Check;
import grainline.warehouse.pipeline.Loaded;
import grainline.workspace.Context;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** Keeps what came of loads and checks as runs, where caveats and root causes find them. */
final class Outcomes {
  private final Instant now = Instant.now();
  private final List<Run> runs = new ArrayList<>();

  void check(String table, Check.Result result, String suffix, String origin) {
    add(
        result.check().startsWith(Check.Kind.FRESHNESS.label())
            ? Run.Kind.FRESHNESS
            : Run.Kind.TEST,
        result.check(),
        result.passed()
            ? Run.Status.SUCCEEDED
            : result.warning() ? Run.Status.WARNED : Run.Status.FAILED,
        result.message() + suffix,
        new Run.Output(table, result.failingRows()),
        origin);
  }

  void load(Loaded table, String origin) {
    String id = Layers.silver(table.name());
    add(
        Run.Kind.LOAD,
        "grainline load",
        table.current()
            ? Run.Status.SUCCEEDED
            : table.state() == Loaded.State.SKIPPED ? Run.Status.SKIPPED : Run.Status.FAILED,
        table.reason(),
        new Run.Output(id, table.current() ? table.rows() : -1),
        origin);
    for (Check.Result result : table.checks()) {
      // What is known of the rows that stay published must outlast what rejected rows passed.
      if (table.current() || result.fails()) {
        check(id, result, table.current() ? "" : ", which were not published", origin);
      }
    }
  }

  private void add(
      Run.Kind kind,
      String name,
      Run.Status status,
      String message,
      Run.Output output,
      String origin) {
    runs.add(
        new Run(
            "grainline:" + now + ":" + runs.size(),
            "grainline",
            kind,
            "",
            name,
            status,
            now.toString(),
            now.toString(),
            message,
            List.of(output),
            origin));
  }

  void keep(Context context) {
    try (History history = new Observations(context.indexed().createStateFolder()).open()) {
      history.addRuns(runs);
    } catch (WarehouseException e) {
      throw new UsageException(
          "The work is done, but its results could not be kept: " + e.reason());
    }
  }

  static void print(Check.Result result, Text out) {
    out.add(
            result.warning() ? Text.Style.WARNING : Text.Style.ERROR,
            result.warning() ? "warning" : "error")
        .line(" " + result.check() + ": " + result.message());
  }

  static String summary(List<Check.Result> results) {
    long errors = results.stream().filter(Check.Result::fails).count();
    long passed = results.stream().filter(Check.Result::passed).count();
    return Phrases.count(results.size(), "check")
        + ": "
        + passed
        + " passed, "
        + (results.size() - passed - errors)
        + " warned, "
        + errors
        + " failed.";
  }
}
