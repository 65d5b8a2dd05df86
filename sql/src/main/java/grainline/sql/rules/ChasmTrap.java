package grainline.sql.rules;

import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.sql.grain.Observation;
import grainline.sql.schema.Risk;

/**
 * Two tables that each have many rows for one parent are joined to it at once, so that each repeats
 * the other's rows.
 *
 * <pre>
 * select sum(p.amount) from orders join payments p using (order_id) join order_items using (order_id)
 * </pre>
 *
 * Aggregate each of the two to the parent's key, and join the results.
 */
final class ChasmTrap {
  private ChasmTrap() {}

  static boolean applies(Observation.Repeated repeated) {
    return repeated.crossed() && repeated.causes().getFirst().risk() == Risk.BY_DESIGN;
  }

  static Diagnostic of(Observation.Repeated repeated) {
    return FanOut.finding(
        Code.CHASM_TRAP,
        repeated,
        "two to-many joins multiply each other: aggregate each side to the key that they share, then join");
  }
}
