package grainline.sql.diff;

import grainline.sql.plan.BoundQuery;
import grainline.sql.plan.Scalar;

/** Compares an expression of an old query with one of a new query, by the names that they use. */
public final class Wording {
  private final StepIndex old;
  private final StepIndex now;

  public Wording(BoundQuery before, BoundQuery after) {
    Origins origins = new Origins(after.dialect());
    old = new StepIndex(before, Inputs.BY_NAME, origins);
    now = new StepIndex(after, Inputs.BY_NAME, origins);
  }

  public boolean isSame(Scalar before, Scalar after) {
    return old.wording(before).equals(now.wording(after));
  }
}
