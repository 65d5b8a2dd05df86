package grainline.sources.ingestion;

import grainline.core.Location;
import java.util.List;

/**
 * One connection of an ingestion tool, as far as one file describes it.
 *
 * @param id the tool's own id of it, or ""
 * @param system where the data comes from, or "" if the file does not say
 * @param schema the schema that it writes to, or ""
 * @param succeeded when it last did, as an ISO instant, or ""
 */
record Sync(
    String id,
    String system,
    String schema,
    boolean paused,
    String succeeded,
    String failed,
    List<Sync.Stream> streams,
    String asOf,
    Location at) {
  /** The connections of one file. */
  record All(List<Sync> syncs) {}

  /**
   * A table of the system, and the {@code schema}, which may be "", and {@code table} that it lands
   * in.
   */
  record Stream(
      String name, String schema, String table, String mode, List<Column> columns, int line) {}

  /** {@code target} is "" for a column that is left behind. */
  record Column(String name, String target, boolean hashed, int line) {}
}
