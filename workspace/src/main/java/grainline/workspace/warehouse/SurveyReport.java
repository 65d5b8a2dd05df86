package grainline.workspace.warehouse;

import grainline.core.Code;
import grainline.workspace.index.Index;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a run of profiling did.
 *
 * @param contradictions where the rows break a declaration
 * @param stopped why the run ended early, if it did
 */
public record SurveyReport(
    List<SurveyReport.Table> tables,
    List<SurveyReport.Join> joins,
    List<String> contradictions,
    @Nullable String stopped) {
  /** What became of a table. */
  public enum State {
    PROFILED,
    UNCHANGED,
    /** It would be read, but this is a dry run. */
    PLANNED,
    SKIPPED,
    FAILED
  }

  /**
   * One table.
   *
   * @param rows as counted by its newest profile, or else as the catalog estimates
   * @param bytes as the catalog estimates
   * @param profiledAt when its newest profile was taken, which for a failed table is an earlier run
   */
  public record Table(
      String name,
      String storedAs,
      State state,
      @Nullable Long rows,
      @Nullable Long bytes,
      @Nullable String profiledAt,
      boolean sampled,
      @Nullable String reason) {}

  /** One join, with no figures and a reason if it was not measured. */
  public record Join(
      String from,
      String to,
      Optional<Double> fanOut,
      Optional<Double> rowsLost,
      @Nullable String reason) {}

  /** This report with the constraints that the graph, refreshed since, shows to be broken. */
  public SurveyReport withBrokenConstraints(Index index) {
    Stream<String> broken =
        index.graph().problems("").stream()
            .filter(problem -> problem.code() == Code.CONTRADICTED_BY_DATA)
            .map(problem -> problem.location() + ": " + problem.message());
    return new SurveyReport(
        tables, joins, Stream.concat(broken, contradictions.stream()).distinct().toList(), stopped);
  }

  public boolean hasTrouble() {
    return stopped != null
        || !contradictions.isEmpty()
        || tables.stream().anyMatch(table -> table.state() == State.FAILED);
  }
}
