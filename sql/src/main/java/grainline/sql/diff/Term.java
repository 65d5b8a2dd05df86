package grainline.sql.diff;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A value in normal form. Terms are shared, so they are compared by identity and hashed once. */
final class Term {
  final String operator;
  final List<Term> operands;

  /** The order of its operands means nothing. */
  final boolean unordered;

  /**
   * For a comparison, that its operands' types leave the usual rewrites in doubt: putting one side
   * of an equality for the other, and moving NOT into an inequality. It is not hashed.
   */
  final boolean doubted;

  /** For a column, the factor that it is read from, and its token there. */
  final @Nullable Factor factor;

  final Supplier<String> token;

  private Term(
      String operator,
      List<Term> operands,
      boolean unordered,
      boolean doubted,
      @Nullable Factor factor,
      Supplier<String> token) {
    this.operator = operator;
    this.operands = operands;
    this.unordered = unordered;
    this.doubted = doubted;
    this.factor = factor;
    this.token = token;
  }

  static Term of(String operator, List<Term> operands) {
    return new Term(operator, operands, false, false, null, () -> "");
  }

  static Term of(String operator, Term... operands) {
    return of(operator, List.of(operands));
  }

  static Term unordered(String operator, List<Term> operands) {
    return new Term(operator, operands, true, false, null, () -> "");
  }

  static Term column(Factor factor, Supplier<String> token) {
    return new Term("", List.of(), false, false, factor, token);
  }

  Term doubted(boolean doubt) {
    return new Term(operator, operands, unordered, doubt, factor, token);
  }

  boolean is(String wanted) {
    return operator.equals(wanted);
  }

  /** The term over other factors. */
  Term moved(IdentityHashMap<Factor, Factor> factors, IdentityHashMap<Term, Term> done) {
    Term moved = done.get(this);
    if (moved == null) {
      List<Term> inner = new ArrayList<>(operands.size());
      operands.forEach(operand -> inner.add(operand.moved(factors, done)));
      moved =
          new Term(
              operator,
              inner,
              unordered,
              doubted,
              factor == null ? null : factors.getOrDefault(factor, factor),
              token);
      done.put(this, moved);
    }
    return moved;
  }
}
