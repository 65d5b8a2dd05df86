package grainline.sql.grain;

import grainline.core.Strength;
import grainline.sql.plan.Plan;
import grainline.sql.plan.Scalar;
import grainline.sql.plan.Scalars;
import grainline.sql.schema.Risk;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Operators that keys make needless. Only keys that are declared or better count. */
public final class Shortcuts {
  /** Nothing is known to be needless. */
  public static final Shortcuts NONE = new Shortcuts();

  private final IdentityHashMap<Plan, JoinFact> joins = new IdentityHashMap<>();
  private final IdentityHashMap<Plan, BitSet> determined = new IdentityHashMap<>();
  private final Set<Plan> alreadyDistinct = Collections.newSetFromMap(new IdentityHashMap<>());

  private final Set<Plan> matchOnce = Collections.newSetFromMap(new IdentityHashMap<>());
  private final Set<Scalar> alwaysTrue = Collections.newSetFromMap(new IdentityHashMap<>());
  private final Set<Scalar> rowCounts = Collections.newSetFromMap(new IdentityHashMap<>());

  Shortcuts() {}

  /** Looks at a filter before it is applied. */
  void add(Deriver deriver, Plan.Filter filter, Facts input) {
    for (Scalar term : Scalars.terms("and", filter.condition())) {
      Variable test = deriver.expressions.of(term, input);
      if (test.is("not")
          && test.argument(0).is("is null")
          && isNeverNull(test.argument(0).argument(0), input)) {
        alwaysTrue.add(term);
      }
    }
  }

  /**
   * Looks at whether the {@code given} values, none of them NULL, leave one {@code row} of a
   * subquery or a semi join.
   */
  void add(Plan plan, List<Variable> given, List<Variable> row, Facts facts) {
    if (new Closure(facts, given, facts.assumingNotNull(given), Strength.DECLARED)
        .containsAll(row)) {
      matchOnce.add(plan);
    }
  }

  /** Looks at an aggregate of a grouping. */
  void add(Scalar.Aggregate call, List<Variable> arguments, List<Variable> keys, Facts input) {
    if (call.name().equals("count")
        && arguments.size() == 1
        && isNeverNull(arguments.getFirst(), input)
        && (!call.distinct()
            || new Closure(input, Facts.concat(keys, arguments), input.notNull, Strength.DECLARED)
                .containsAll(input.row))) {
      rowCounts.add(call);
    }
  }

  void add(Plan.Join plan, JoinFact fact) {
    joins.put(plan, fact);
  }

  void add(Plan.Aggregate group, List<Variable> keys, Facts input) {
    if (new Closure(input, keys, input.notNull, Strength.DECLARED).containsAll(input.row)) {
      alreadyDistinct.add(group);
    }
    BitSet needless = new BitSet();
    List<Variable> left = new ArrayList<>(keys);
    for (int i = keys.size() - 1; i >= 0 && keys.size() <= 60 && left.size() > 1; i--) {
      Variable key = left.remove(i);
      if (new Closure(input, left, input.notNull, Strength.DECLARED).contains(key)) {
        needless.set(i);
      } else {
        left.add(i, key);
      }
    }
    determined.put(group, needless);
  }

  private static boolean isNeverNull(Variable variable, Facts facts) {
    return isDeclared(facts.notNull.get(variable));
  }

  private static boolean isDeclared(@Nullable Basis basis) {
    return basis != null && basis.strength().atLeast(Strength.DECLARED);
  }

  /**
   * Whether a semi join, or the query of an EXISTS or IN, has one match at most for each outer row.
   */
  public boolean matchesOnce(Plan plan) {
    return matchOnce.contains(plan);
  }

  /** Whether every row passes this term of a filter. */
  public boolean isAlwaysTrue(Scalar term) {
    return alwaysTrue.contains(term);
  }

  /** Whether the aggregate equals {@code count(*)}. */
  public boolean countsRows(Scalar.Aggregate call) {
    return rowCounts.contains(call);
  }

  /** Whether each row of this side comes out of the join once at most. */
  public boolean neverRepeats(Plan.Join join, boolean left) {
    JoinFact.Side side = side(join, left);
    return side != null
        && side.repeated() == Risk.NEVER
        && side.strength().atLeast(Strength.DECLARED);
  }

  public boolean neverDrops(Plan.Join join, boolean left) {
    JoinFact.Side side = side(join, left);
    return side != null && !side.mayBeDropped();
  }

  private JoinFact.@Nullable Side side(Plan.Join join, boolean left) {
    JoinFact fact = joins.get(join);
    return fact == null ? null : left ? fact.left() : fact.right();
  }

  /** Whether the other keys of a grouping determine this one. */
  public boolean isDetermined(Plan.Aggregate group, int key) {
    BitSet needless = determined.get(group);
    return needless != null && needless.get(key);
  }

  /** Whether each group is one row. */
  public boolean isAlreadyDistinct(Plan.Aggregate group) {
    return alreadyDistinct.contains(group);
  }
}
