package grainline.workspace.cause;

import grainline.core.Diagnostic;
import grainline.core.Location;
import grainline.io.snapshot.GitLog;
import grainline.warehouse.history.Run;
import grainline.workspace.lookup.UpstreamClosure;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One piece of evidence about one node.
 *
 * @param kind a finding's kind for an edit, else created, standing, profile, test, run or freshness
 * @param weight how much more or less it counts than other evidence of its sign
 * @param lastGood when the data was last seen to be in order, or null for an edit or if it never
 *     was
 * @param commit the commit of an edit; null for one that is not committed, and for data
 */
record Clue(
    UpstreamClosure.Member member,
    String kind,
    Sign sign,
    double weight,
    String summary,
    Location at,
    Instant time,
    @Nullable Instant lastGood,
    boolean isEdit,
    GitLog.@Nullable Commit commit,
    @Nullable Run run,
    List<Diagnostic.Place> details,
    @Nullable Proof proof) {

  /** The kind of a suspect in the SQL as it stands, whenever that was written. */
  static final String STANDING = "standing";

  boolean isStanding() {
    return kind.equals(STANDING);
  }

  /** Something seen in the data or in a run. */
  static Clue seen(
      UpstreamClosure.Member member,
      String kind,
      Sign sign,
      String summary,
      Instant time,
      @Nullable Instant lastGood,
      @Nullable Run run,
      @Nullable Proof proof) {
    return new Clue(
        member,
        kind,
        sign,
        1,
        summary,
        member.node().location(),
        time,
        lastGood,
        false,
        null,
        run,
        List.of(),
        proof);
  }
}
