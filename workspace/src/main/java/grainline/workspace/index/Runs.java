package grainline.workspace.index;

import grainline.core.Address;
import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Location;
import grainline.graph.Edge;
import grainline.graph.EdgeKind;
import grainline.sources.warehouse.Observations;
import grainline.warehouse.connect.WarehouseException;
import grainline.warehouse.history.History;
import grainline.warehouse.history.Run;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The runs that the history keeps. */
public final class Runs {
  private Runs() {}

  /** Adds runs to the history, or says why that failed. */
  static Optional<Diagnostic> keep(Path stateFolder, List<Run> runs) {
    if (runs.isEmpty()) {
      return Optional.empty();
    }
    Observations observations = new Observations(stateFolder);
    try (History history = observations.open()) {
      history.addRuns(runs);
      return Optional.empty();
    } catch (WarehouseException e) {
      return Optional.of(
          Diagnostic.problem(
              "",
              Code.RUNS_NOT_KEPT,
              new Location(".grainline/history.db", 1),
              observations.reason(e),
              "Fix that, then run `grainline index --rebuild`."));
    }
  }

  /**
   * The runs that loaded, tested or checked a node, newest first: those that name it, and those of
   * the jobs that load it. For a job or a DAG, its own runs.
   */
  public static List<Run> of(Workspace workspace, Index index, String id) {
    Observations observations = new Observations(workspace.stateFolder());
    if (!observations.exist()) {
      return List.of();
    }
    String node = Address.of(id).node();
    Set<String> jobs = new LinkedHashSet<>(List.of(node));
    index.graph().dependencies(node).stream()
        .filter(edge -> edge.kind() == EdgeKind.LOADS)
        .map(Edge::from)
        .forEach(jobs::add);
    try (History history = observations.open()) {
      return history.runs(node, jobs);
    }
  }
}
