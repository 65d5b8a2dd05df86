package grainline.tools.describe;

import grainline.core.Phrases;
import grainline.tools.answer.Print;
import grainline.tools.frame.Text;
import grainline.warehouse.connect.WarehouseException;
import grainline.warehouse.history.Run;
import grainline.workspace.Context;
import grainline.workspace.index.Index;
import grainline.workspace.index.Runs;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The newest runs that loaded or checked a node, and how many the history has. */
public record RunsView(List<Run> latest, int total) {
  private static final int SHOWN = 5;

  /** The runs of a node, or null if it has none. A test shows only if it did not pass. */
  static @Nullable RunsView of(Context context, Index index, String id) {
    List<Run> runs;
    try {
      runs =
          Runs.of(context.indexed(), index, id).stream()
              .filter(run -> run.kind() != Run.Kind.TEST || run.status() != Run.Status.SUCCEEDED)
              .toList();
    } catch (WarehouseException e) {
      // The index reports a history that cannot be read.
      return null;
    }
    return runs.isEmpty() ? null : new RunsView(Phrases.first(runs, SHOWN), runs.size());
  }

  void print(Text out) {
    Print.heading(
        total > latest.size() ? "Runs, the newest of " + Phrases.number(total) : "Runs", out);
    for (Run run : latest) {
      out.add(
          Text.Style.DIM,
          run.time().equals(Instant.EPOCH)
              ? "at an unknown time"
              : run.time().truncatedTo(ChronoUnit.SECONDS).toString());
      out.add(
          run.status() == Run.Status.SUCCEEDED ? Text.Style.GOOD : Text.Style.WARNING,
          " " + run.status().name().toLowerCase(Locale.ROOT));
      out.line(
          " "
              + run.name()
              + (run.message().isEmpty() ? "" : ": " + Phrases.brief(run.message(), 120)));
    }
  }
}
