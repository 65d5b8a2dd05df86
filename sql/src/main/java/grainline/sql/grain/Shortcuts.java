package grainline.sql.grain;

import grainline.core.Strength;
import grainline.sql.plan.Column;
import grainline.sql.plan.Plan;
import grainline.sql.plan.Scalar;
import grainline.sql.plan.Scalars;
import grainline.sql.schema.Risk;
import grainline.sql.syntax.From;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Operators that keys make needless. Only keys that are declared or better count. */
public final class Shortcuts {
  /** Nothing is known to be needless. */
  public static final Shortcuts NONE = new Shortcuts();

  private final IdentityHashMap<Plan, JoinFact> joins = new IdentityHashMap<>();
  private final IdentityHashMap<Plan, BitSet> determined = new IdentityHashMap<>();
  private final Set<Plan> alreadyDistinct = Collections.newSetFromMap(new IdentityHashMap<>());

  private final Set<Plan> undone = Collections.newSetFromMap(new IdentityHashMap<>());
  private final Set<Scalar> alwaysTrue = Collections.newSetFromMap(new IdentityHashMap<>());
  private final Set<Scalar> rowCounts = Collections.newSetFromMap(new IdentityHashMap<>());

  Shortcuts() {}

  /** Looks at a filter before it is applied. */
  void add(Deriver deriver, Plan.Filter filter, Facts input) {
    List<Plan.Join> outer = new ArrayList<>();
    for (Plan plan = filter.input(); passesRows(plan); plan = plan.inputs().getFirst()) {
      if (plan instanceof Plan.Join join && join.kind() == From.Join.Kind.LEFT) {
        outer.add(join);
      }
    }
    for (Scalar term : Scalars.terms("and", filter.condition())) {
      Variable test = deriver.expressions.of(term, input);
      if (test.is("not")
          && test.argument(0).is("is null")
          && isNeverNull(test.argument(0).argument(0), input)) {
        alwaysTrue.add(term);
      }
      Conditions conditions = new Conditions(test);
      for (Column column : Scalars.columns(term)) {
        for (Variable marker = deriver.of(column, input).marker;
            marker != null;
            marker = marker.marker) {
          Variable.Match match = marker.match;
          if (match != null && conditions.rejectsNull(marker)) {
            outer.stream()
                .filter(join -> join.span().equals(match.join().span()))
                .forEach(undone::add);
            if (test.is("not")
                && test.argument(0).is("is null")
                && undone.contains(match.join())
                && Objects.equals(marker, test.argument(0).argument(0).marker)
                && isDeclared(match.notNull().get(test.argument(0).argument(0)))) {
              alwaysTrue.add(term);
            }
          }
        }
      }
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

  /** A window function would have seen the rows that a later filter drops. */
  private static boolean passesRows(Plan plan) {
    return plan instanceof Plan.Join join
        ? join.kind() == From.Join.Kind.INNER || join.kind() == From.Join.Kind.LEFT
        : plan instanceof Plan.Project compute
            && compute.assignments().stream()
                .noneMatch(assignment -> assignment.value() instanceof Scalar.Aggregate);
  }

  private static boolean isNeverNull(Variable variable, Facts facts) {
    return isDeclared(facts.notNull.get(variable));
  }

  private static boolean isDeclared(@Nullable Basis basis) {
    return basis != null && basis.strength().atLeast(Strength.DECLARED);
  }

  /** Whether a later filter drops every row for which this left join found no match. */
  public boolean isUndone(Plan.Join join) {
    return undone.contains(join);
  }

  /** Whether every row passes this term of a filter, once undone joins are read as inner ones. */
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
