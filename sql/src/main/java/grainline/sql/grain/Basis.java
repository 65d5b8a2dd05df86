package grainline.sql.grain;

import grainline.core.Strength;
import java.util.ArrayList;
import java.util.List;

/**
 * What a fact rests on: its weakest premise's strength, and the premises worth telling.
 *
 * @param mayFail the rows may break a premise with nothing to stop them, as under a test that warns
 * @param made a premise is the query's own doing, and so holds only among the rows of one run
 */
record Basis(Strength strength, List<String> reasons, boolean mayFail, boolean made) {
  static final Basis PROVED = new Basis(Strength.PROVED, List.of(), false, false);
  private static final int MAX_REASONS = 5;

  static Basis of(Strength strength, String reason) {
    return new Basis(strength, reason.isEmpty() ? List.of() : List.of(reason), false, false);
  }

  /** A step that leaves one row of several, or numbers the rows. */
  static Basis making(String reason) {
    return new Basis(Strength.PROVED, List.of(reason), false, true);
  }

  static Basis unchecked(String reason) {
    return new Basis(Strength.ASSUMED, reason.isEmpty() ? List.of() : List.of(reason), true, false);
  }

  static Basis proved(String reason) {
    return of(Strength.PROVED, reason);
  }

  Basis and(Basis other) {
    if (other.reasons.isEmpty()
        && other.strength.atLeast(strength)
        && !other.mayFail
        && !other.made) {
      return this;
    }
    List<String> all = new ArrayList<>(reasons);
    for (String reason : other.reasons) {
      // The weakest premise is always told.
      if (!all.contains(reason)
          && (all.size() < MAX_REASONS || !other.strength.atLeast(strength))) {
        all.add(reason);
      }
    }
    return new Basis(
        strength.weakest(other.strength), all, mayFail || other.mayFail, made || other.made);
  }

  boolean strongerThan(Basis other) {
    return !other.strength.atLeast(strength);
  }

  String reason() {
    return String.join("; ", reasons);
  }
}
