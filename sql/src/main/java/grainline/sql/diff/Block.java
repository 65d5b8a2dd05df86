package grainline.sql.diff;

import grainline.sql.plan.Column;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;

/**
 * Joins and filters, flattened: the product of some factors under some conditions. The order of
 * joins and conditions, and how they are spread over CTEs, leaves no trace.
 */
final class Block {
  final List<Factor> factors = new ArrayList<>();
  final List<Term> conditions = new ArrayList<>();

  /**
   * How a subquery has sorted the rows. It counts only where something reads them in that order, as
   * a bare LIMIT or {@code array_agg} does.
   */
  final List<Term> order = new ArrayList<>(0);

  /** The plan's columns that are in scope. */
  final List<Column> columns = new ArrayList<>();

  void require(Term condition) {
    if (condition.is("and")) {
      condition.operands.forEach(this::require);
    } else if (!condition.is(Terms.TRUE)) {
      conditions.add(condition);
    }
  }

  void absorb(Block other) {
    factors.addAll(other.factors);
    conditions.addAll(other.conditions);
    columns.addAll(other.columns);
    order.addAll(other.order);
  }

  /** Its rows as they are now, which a window function depends on. */
  Term rows() {
    List<Term> parts = new ArrayList<>();
    for (Factor factor : factors) {
      if (!factor.lookUp) {
        parts.add(Term.column(factor, () -> "rows"));
      }
    }
    parts.add(Term.unordered("and", List.copyOf(conditions)));
    return Term.unordered("rows", parts);
  }

  /** Another use of it, with factors of its own. {@code terms} are rewritten to read those. */
  Block copy(List<Term> terms) {
    Block copy = new Block();
    IdentityHashMap<Factor, Factor> moved = new IdentityHashMap<>();
    IdentityHashMap<Term, Term> done = new IdentityHashMap<>();
    for (Factor factor : factors) {
      Factor twin = new Factor(factor.hash, factor.lookUp);
      moved.put(factor, twin);
      factor.inputs.forEach(input -> twin.inputs.add(input.moved(moved, done)));
      copy.factors.add(twin);
    }
    conditions.forEach(condition -> copy.conditions.add(condition.moved(moved, done)));
    order.forEach(key -> copy.order.add(key.moved(moved, done)));
    terms.replaceAll(term -> term.moved(moved, done));
    return copy;
  }
}
