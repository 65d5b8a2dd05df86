package grainline.warehouse.pipeline;

import java.util.List;

/**
 * What a load did with one table.
 *
 * @param reason why it was not published, or ""
 * @param newFiles how many files were new or had changed
 * @param received the rows in bronze
 * @param rows the rows in silver's current version, or -1 if it has none
 * @param version that version, or -1
 */
public record Loaded(
    String name,
    Loaded.State state,
    String reason,
    int newFiles,
    long received,
    long rejected,
    long rows,
    long version,
    List<Check.Result> checks,
    List<String> notes) {
  /** Unless it is published, a table stays as it was. */
  public enum State {
    PUBLISHED,
    UNCHANGED,
    /** Its new rows failed a check. */
    BLOCKED,
    FAILED,
    /** It reads a table that was not published, or another table's files stopped the load. */
    SKIPPED,
    /** Its files are missing, unreadable or not as declared, so nothing at all was written. */
    REFUSED
  }

  /** Whether silver holds what the files now say. */
  public boolean current() {
    return state == State.PUBLISHED || state == State.UNCHANGED;
  }
}
