package grainline.sql.simplify;

import grainline.sql.function.Functions;
import grainline.sql.function.SqlFunction.Trait;
import grainline.sql.plan.Scalar;
import grainline.sql.plan.Scalar.Apply;
import grainline.sql.plan.Scalars;
import grainline.sql.text.Dialect;
import java.math.BigDecimal;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Brings expressions to a canonical form, and decides implication, in three-valued logic. Two
 * expressions with equal forms have equal values, unless they are {@linkplain #isVolatile
 * volatile}. Different forms, and a false answer, prove nothing.
 *
 * <p>It remembers all that it has seen, so make one for a query or a comparison and use it on one
 * thread. Columns with one id are one column. The forms that it gives share their parts, and the
 * same form is always the same object.
 */
public final class Simplifier {

  /** The name of a call that stands for an EXISTS, and so is TRUE or FALSE. */
  public static final String EXISTS = "<exists>";

  final Assumptions assumptions;
  final Pool pool = new Pool();
  final Nullness nullness;
  final Logic logic;
  final Ranges ranges;
  final Comparisons comparisons;
  final Conditions conditions;
  final Conditionals conditionals;
  final Calls calls;
  final Prover prover;
  private final Aggregates aggregates;
  private final Consumer<Rule> listener;

  /**
   * One for keys and findings, which takes values that meet to be of one type unless they are known
   * to differ.
   */
  public Simplifier(Dialect dialect) {
    this(new Assumptions(dialect, Assumptions.Trust.LIKELY), rule -> {});
  }

  /** The listener is told of each rule that fires. */
  public Simplifier(Assumptions assumptions, Consumer<Rule> listener) {
    this.assumptions = assumptions;
    this.listener = listener;
    nullness = new Nullness(this);
    logic = new Logic(this);
    ranges = new Ranges(this);
    comparisons = new Comparisons(this);
    conditions = new Conditions(this);
    conditionals = new Conditionals(this);
    calls = new Calls(this);
    prover = new Prover(this);
    aggregates = new Aggregates(this);
  }

  public Assumptions assumptions() {
    return assumptions;
  }

  /** The canonical form of a value. */
  public Scalar simplify(Scalar scalar) {
    if (pool.has(scalar)) {
      return scalar;
    }
    Scalar shallow = Scalars.map(scalar, this::simplify);
    return switch (shallow) {
      case Apply apply -> apply(apply);
      case Scalar.Aggregate call -> aggregates.of(call, false);
      default -> pool.intern(shallow);
    };
  }

  /** The canonical form of an aggregate of a group that has a row, as each has under GROUP BY. */
  public Scalar simplifyInGroup(Scalar.Aggregate call) {
    return aggregates.of((Scalar.Aggregate) Scalars.map(call, this::simplify), true);
  }

  /** The canonical form of a condition, where NULL counts as false. It may be TRUE or FALSE. */
  public Scalar simplifyCondition(Scalar condition) {
    return conditions.of(simplify(condition));
  }

  /**
   * The terms that a condition's canonical form joins by AND. There are none if it is always true.
   */
  public List<Scalar> conjuncts(Scalar condition) {
    return Logic.terms("and", simplifyCondition(condition));
  }

  /** Whether {@code conclusion} is true for every row for which {@code premise} is. */
  public boolean implies(Scalar premise, Scalar conclusion) {
    return prover.implies(simplifyCondition(premise), simplifyCondition(conclusion));
  }

  /** Whether no row passes the condition. */
  public boolean isNeverTrue(Scalar condition) {
    return prover.isUnsatisfiable(List.of(simplifyCondition(condition)));
  }

  public boolean isNeverNull(Scalar value) {
    return nullness.isNeverNull(simplify(value));
  }

  /** Whether it calls a function such as {@code random()}, or has a part that is not understood. */
  public boolean isVolatile(Scalar value) {
    return pool.isVolatile(simplify(value));
  }

  /** Takes a value to be never NULL. Call it before anything that reads the value is simplified. */
  public void declareNotNull(Scalar value) {
    nullness.declare(simplify(value));
  }

  /** Takes a value to be a whole number of 1 or more, as {@code row_number()} is. */
  public void declareRank(Scalar value) {
    comparisons.declareRank(simplify(value));
  }

  /**
   * Takes a value, where it is not NULL, to be a rank or a number if the one that it stands for is.
   */
  public void declareLike(Scalar value, Scalar original) {
    if (comparisons.isRank(simplify(original))) {
      declareRank(value);
    }
    calls.declareLike(simplify(value), simplify(original));
  }

  /**
   * What follows from values not being NULL where a condition is true. Under OR, only what follows
   * in every branch does.
   *
   * @param facts what follows if this canonical value is not NULL
   */
  public <T> Set<T> notNullWhere(Scalar condition, Function<Scalar, Set<T>> facts) {
    return nullness.whereTrue(simplifyCondition(condition), facts);
  }

  /** Whether the order of a canonical call's operands means nothing. */
  public boolean isUnordered(Apply call) {
    return call.is("+") ? call.detail().equals(Calls.ADDS) : has(call.name(), Trait.COMMUTATIVE);
  }

  /** Tells the listener that a rule has fired. */
  public void fired(Rule rule) {
    listener.accept(rule);
  }

  boolean has(String function, Trait trait) {
    return Functions.of(function, assumptions.dialect()).is(trait);
  }

  private Scalar apply(Apply apply) {
    List<Scalar> operands = apply.arguments();
    int count = operands.size();
    if (count == 0) {
      return calls.of(apply);
    }
    Scalar first = operands.getFirst();
    Scalar last = operands.getLast();
    return switch (apply.name()) {
      case "and", "or" -> logic.asBoolean(logic.chain(apply.name(), operands));
      case "not" -> logic.asBoolean(logic.not(first));
      case "is null" -> logic.isNull(first);
      case "is true" -> logic.asBoolean(logic.isTrue(first));
      case "is false" -> logic.asBoolean(logic.isTrue(logic.not(first)));
      case "=", "<>", "<", "<=" -> comparisons.compare(apply.name(), first, last);
      case ">" -> comparisons.compare("<", last, first);
      case ">=" -> comparisons.compare("<=", last, first);
      case "<=>" -> comparisons.notDistinct(first, last);
      case "in" -> comparisons.among(operands);
      case "between" ->
          count == 3 ? comparisons.between(first, operands.get(1), last) : calls.of(apply);
      case "case" -> conditionals.choice(operands, apply.type());
      case "coalesce" -> conditionals.coalesce(operands, apply.type());
      case "nvl2" ->
          count == 3
              ? conditionals.choice(
                  List.of(logic.isNotNull(first), operands.get(1), last), apply.type())
              : calls.of(apply);
      case "nullifzero" ->
          count == 1
              ? pool.call("nullif", List.of(first, pool.number(BigDecimal.ZERO)), apply.type())
              : calls.of(apply);
      default -> calls.of(apply);
    };
  }
}
