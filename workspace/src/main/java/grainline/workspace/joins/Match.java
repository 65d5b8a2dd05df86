package grainline.workspace.joins;

import java.util.List;

/**
 * A way to join two tables with no other between them.
 *
 * @param precedents the known joins on the same columns, the closest first
 * @param sameOrigin whether each two columns are copies of one and the same
 * @param onKey whether it covers a key of either table
 * @param credible whether it rests on enough to be offered before a path through other tables
 */
record Match(
    End from,
    End to,
    double score,
    List<Precedents.Precedent> precedents,
    boolean sameOrigin,
    boolean onKey,
    boolean credible) {
  /** Whether the project joins these very tables so, or says that they join so. */
  boolean isKnown() {
    return precedents.stream().anyMatch(Precedents.Precedent::isOfBoth);
  }
}
