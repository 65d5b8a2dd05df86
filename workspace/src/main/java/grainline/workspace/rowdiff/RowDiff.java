package grainline.workspace.rowdiff;

import grainline.graph.Node;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How a model's rows differ between two revisions, on today's data. A count that is not known is
 * empty, and never 0.
 *
 * @param by how rows were matched, or would be in a dry run
 * @param key the columns that matched them; none for whole rows, or for a model of one row
 * @param added the new keys, or the rows that only the new revision has
 * @param removed the lost keys, or the rows that only the old revision has
 * @param changed the keys in both revisions that have another value in a compared column
 * @param repeated the rows past the first of each key, or the added rows that copy an old one
 * @param columns by key, each compared column
 * @param notCompared the columns that may differ and that the counts say nothing about
 * @param notes why a key was not used, or why there are no samples
 * @param reads in a dry run, the tables that would be scanned
 * @param reason why there are no counts, if there are none
 */
public record RowDiff(
    String id,
    String name,
    RowDiff.@Nullable Matching by,
    List<String> key,
    Optional<Long> added,
    Optional<Long> removed,
    Optional<Long> changed,
    Optional<Long> repeated,
    List<RowDiff.Column> columns,
    List<String> notCompared,
    RowDiff.@Nullable Samples samples,
    List<String> notes,
    List<RowDiff.Read> reads,
    @Nullable String reason) {
  /** What makes an old row and a new one the same row. */
  public enum Matching {
    KEY,
    WHOLE_ROWS
  }

  /** For how many of the keys in both revisions a column changed, and their share from 0 to 1. */
  public record Column(String name, long changed, double share) {}

  /** What a sample row is an example of. A changed row is given before and after. */
  public enum Kind {
    ADDED,
    REMOVED,
    BEFORE,
    AFTER,
    REPEATED
  }

  /** One row, with a value for each of the samples' columns. */
  public record Sample(Kind kind, List<@Nullable Object> values) {}

  /** A few of the rows that differ, with personal data masked. */
  public record Samples(List<String> columns, List<Sample> rows) {}

  /** A table with its size, as far as the catalog gives it. */
  public record Read(String name, Optional<Long> rows, Optional<Long> bytes) {}

  /** One that was not taken. */
  public static RowDiff untaken(Node model, String reason) {
    return uncounted(model, null, List.of(), List.of(), List.of(), reason);
  }

  static RowDiff uncounted(
      Node model,
      @Nullable Matching by,
      List<String> key,
      List<String> notCompared,
      List<Read> reads,
      String reason) {
    return new RowDiff(
        model.id(),
        model.name(),
        by,
        key,
        Optional.empty(),
        Optional.empty(),
        Optional.empty(),
        Optional.empty(),
        List.of(),
        notCompared,
        null,
        List.of(),
        reads,
        reason);
  }

  /** Whether any row was found to differ. */
  public boolean differs() {
    return Stream.of(added, removed, changed, repeated)
        .flatMap(Optional::stream)
        .anyMatch(count -> count > 0);
  }
}
