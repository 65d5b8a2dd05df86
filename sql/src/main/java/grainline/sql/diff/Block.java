package grainline.sql.diff;

import grainline.sql.plan.Column;
import grainline.sql.plan.Scalar;
import java.util.ArrayList;
import java.util.List;

/**
 * Joins and filters, flattened: the product of some factors under some conditions. The order of
 * joins and conditions, and how they are spread over CTEs, leaves no trace.
 */
final class Block {
  final List<Factor> factors = new ArrayList<>();
  final List<Scalar> conditions = new ArrayList<>();

  /**
   * How a subquery has sorted the rows. It counts only where something reads them in that order, as
   * a bare LIMIT or {@code array_agg} does.
   */
  final List<Scalar> order = new ArrayList<>(0);

  /** The plan's columns that are in scope. */
  final List<Column> columns = new ArrayList<>();

  void absorb(Block other) {
    factors.addAll(other.factors);
    conditions.addAll(other.conditions);
    columns.addAll(other.columns);
    order.addAll(other.order);
  }

  /** The same rows as they are now, with no columns in scope. */
  Block snapshot() {
    Block copy = new Block();
    copy.factors.addAll(factors);
    copy.conditions.addAll(conditions);
    copy.order.addAll(order);
    return copy;
  }

  /** A snapshot with one more condition. */
  Block where(Scalar condition) {
    Block narrowed = snapshot();
    narrowed.conditions.add(condition);
    return narrowed;
  }
}
