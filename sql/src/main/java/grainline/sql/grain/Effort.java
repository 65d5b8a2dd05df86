package grainline.sql.grain;

import grainline.sql.plan.BoundQuery;
import grainline.sql.plan.Plan;

/**
 * Bounds the work spent on one query, in steps and not in time, so that the result is repeatable.
 */
final class Effort {
  private static final long STEPS = Long.getLong("grainline.keyEffort", 100_000_000);

  private static final int MAX_JOINS = 100;
  private static final int MAX_CTES = 500;

  /** The bound is reached. */
  static final class Exhausted extends RuntimeException {
    private static final long serialVersionUID = 1L;

    Exhausted() {
      super(null, null, false, false);
    }
  }

  private long spent;

  /** The work on one FROM clause grows with the cube of its joins, so too many end it at once. */
  static void allow(Plan.Join last) {
    int joins = 1;
    for (Plan left = last.left(); left instanceof Plan.Join join; left = join.left()) {
      if (++joins > MAX_JOINS) {
        throw new Exhausted();
      }
    }
  }

  /** Each link of a chain of CTEs carries the formulas of all before it. */
  static void allow(BoundQuery query) {
    if (query.ctes().size() > MAX_CTES) {
      throw new Exhausted();
    }
  }

  void spend(int steps) {
    spent += steps;
    if (spent > STEPS) {
      throw new Exhausted();
    }
  }
}
