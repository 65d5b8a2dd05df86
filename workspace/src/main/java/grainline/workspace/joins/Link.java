package grainline.workspace.joins;

import grainline.workspace.joins.JoinPaths.Origin;
import grainline.workspace.joins.JoinPaths.Reason;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Two sets of columns that join, with all the evidence for it. */
final class Link {
  final End left;
  final End right;
  final List<Reason> evidence = new ArrayList<>();

  /** The ends whose values are known to be all found at the other end. */
  final Set<End> contained = new HashSet<>();

  /** Those of them for which that is more than assumed. */
  final Set<End> surelyContained = new HashSet<>();

  /** For a link that only names suggest, what the data has to show; else null. */
  @Nullable Guess guess;

  /**
   * At least {@code inclusion} of the values of {@code child} must be found at the other end. A
   * weak guess rests on less than a key that is named after its table.
   */
  record Guess(End child, double inclusion, boolean weak) {}

  /** The link, walked from one of its ends. */
  record Step(Link link, End near, End far) {}

  Link(End left, End right) {
    this.left = left;
    this.right = right;
  }

  Step from(End near) {
    return near.equals(left) ? new Step(this, left, right) : new Step(this, right, left);
  }

  /** How much less it is to be trusted than a foreign key, in hops. */
  double doubt() {
    return evidence.stream().mapToDouble(reason -> doubt(reason.origin())).min().orElse(0)
        + (guess != null && guess.weak() ? 1 : 0);
  }

  private static double doubt(Origin origin) {
    return switch (origin) {
      case REFERENCE, CONFIGURATION -> 0;
      case MODEL -> 0.2;
      case QUERY_LOG -> 0.3;
      case LINEAGE -> 0.4;
      case CONVENTION, DISCOVERY -> 0.5;
    };
  }
}
