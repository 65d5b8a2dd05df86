package grainline.sql.grain;

import grainline.core.Strength;
import grainline.sql.text.TimeUnit;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What is known about the rows of one operator. Each operator changes its input's in place. */
final class Facts {
  /** An expression over variables. */
  record Shape(String operator, String detail, List<Variable> arguments) {
    @Override
    public boolean equals(Object other) {
      return other instanceof Shape shape
          && shape.operator.equals(operator)
          && shape.detail.equals(detail)
          && shape.arguments.equals(arguments);
    }

    @Override
    public int hashCode() {
      return (operator.hashCode() * 31 + detail.hashCode()) * 31 + arguments.hashCode();
    }
  }

  /** A time cut down to a unit. */
  record Truncation(Variable source, TimeUnit unit, Variable result) {}

  /** Half-open windows, of which no two with one partition overlap. Each is one {@code row}. */
  record Validity(
      List<Variable> partition,
      Variable from,
      Variable to,
      String openEnd,
      Variable row,
      Basis basis) {}

  /**
   * Values from the variables numbered {@code first} to {@code end} recur for each {@code other}.
   *
   * @param unmatched a join with no equality repeats them
   * @param lookedUp they are repeated by a join that finds one of them for each row on its left
   * @param unnests they are repeated for the elements of an array
   */
  record Repetition(
      int first,
      int end,
      List<Variable> other,
      Observation.Cause cause,
      boolean unmatched,
      boolean lookedUp,
      boolean unnests) {
    Repetition(int first, int end, List<Variable> other, Observation.Cause cause) {
      this(first, end, other, cause, false, false, false);
    }
  }

  /** Rows that agree on all of these are one row. */
  List<Variable> row;

  final List<Variable> variables = new ArrayList<>();
  final List<Dependency> dependencies = new ArrayList<>();
  final Map<Variable, Basis> notNull = new LinkedHashMap<>();
  final Map<Shape, Variable> expressions = new HashMap<>();
  final List<Truncation> truncations = new ArrayList<>();
  final List<Validity> validities = new ArrayList<>();
  final List<Repetition> repetitions = new ArrayList<>();
  final List<Multipliers.Open> multipliers = new ArrayList<>();

  /**
   * What would hold if tables with no known key had the keys that they seem to. These prove
   * nothing. They tell a repetition that rests on a missing test from one that is built in.
   */
  final List<Dependency> heuristics = new ArrayList<>();

  /** Columns of tables of which every row is still here. */
  final Set<Variable> whole = new HashSet<>();

  /** Variables that a filter has tested. */
  final Set<Variable> filtered = new HashSet<>();

  /** There is at least one row. */
  boolean inhabited;

  final Effort effort;

  Facts(List<Variable> row, Effort effort) {
    this.effort = effort;
    this.row = row;
  }

  Facts copy() {
    Facts copy = new Facts(row, effort);
    copy.absorb(this);
    copy.inhabited = inhabited;
    return copy;
  }

  /** Takes in the facts of other variables, as a cross join does. The row ids are left alone. */
  void absorb(Facts other) {
    variables.addAll(other.variables);
    dependencies.addAll(other.dependencies);
    notNull.putAll(other.notNull);
    other.expressions.forEach(expressions::putIfAbsent);
    truncations.addAll(other.truncations);
    validities.addAll(other.validities);
    repetitions.addAll(other.repetitions);
    multipliers.addAll(other.multipliers);
    heuristics.addAll(other.heuristics);
    whole.addAll(other.whole);
    filtered.addAll(other.filtered);
  }

  void determine(List<Variable> from, List<Variable> to, Basis basis) {
    dependencies.add(new Dependency(from, to, List.of(), basis));
  }

  void determine(List<Variable> from, Variable to) {
    determine(from, List.of(to), Basis.PROVED);
  }

  void determine(List<Variable> from, List<Variable> to, List<Variable> guard, Basis basis) {
    dependencies.add(new Dependency(from, to, guard, basis));
  }

  void addHeuristic(List<Variable> from, List<Variable> to) {
    heuristics.add(new Dependency(from, to, List.of(), Basis.PROVED));
  }

  /** Whether {@code from} would determine {@code to} if the heuristic dependencies were true. */
  boolean probablyDetermines(List<Variable> from, List<Variable> to) {
    return !heuristics.isEmpty() && withHeuristics().closure(from).containsAll(to);
  }

  /**
   * The dependencies as they would be if the heuristic dependencies were true and nothing were
   * NULL.
   */
  Facts withHeuristics() {
    Facts withHeuristics = new Facts(row, effort);
    withHeuristics.dependencies.addAll(heuristics);
    for (Dependency known : dependencies) {
      withHeuristics.dependencies.add(known.withoutNulls());
    }
    return withHeuristics;
  }

  void someRowsMayGo() {
    whole.clear();
    inhabited = false;
  }

  void markNotNull(Variable variable, Basis basis) {
    spreadNotNull(variable, basis, notNull);
  }

  /** Adds the variable, and all that cannot be NULL when it is not. */
  static void spreadNotNull(Variable variable, Basis basis, Map<Variable, Basis> known) {
    Basis before = known.get(variable);
    if (before != null && !basis.strongerThan(before)) {
      return;
    }
    known.put(variable, basis);
    for (Variable argument : Nulls.needed(variable)) {
      spreadNotNull(argument, basis, known);
    }
    if (variable.marker != null) {
      spreadNotNull(variable.marker, basis, known);
    }
    if (variable.match != null) {
      variable.match.notNull().forEach((other, why) -> spreadNotNull(other, basis.and(why), known));
    }
  }

  /** The basis on which none of the variables is NULL, or null. */
  @Nullable Basis allNotNull(List<Variable> all) {
    Basis basis = Basis.PROVED;
    for (Variable variable : all) {
      Basis known = notNull.get(variable);
      if (known == null) {
        return null;
      }
      basis = basis.and(known);
    }
    return basis;
  }

  /** What is not NULL among the rows where these are not. */
  Map<Variable, Basis> assumingNotNull(Collection<Variable> assumed) {
    Map<Variable, Basis> known = new HashMap<>(notNull);
    for (Variable variable : assumed) {
      spreadNotNull(variable, Basis.PROVED, known);
    }
    return known;
  }

  Closure closure(Collection<Variable> start) {
    return new Closure(this, start, notNull, Strength.ASSUMED);
  }

  /** What follows without the premises that may fail. */
  Closure sureClosure(Collection<Variable> start, Map<Variable, Basis> known) {
    return new Closure(this, start, known, basis -> !basis.mayFail());
  }

  /** The strongest basis on which {@code from} determines {@code to}, or null if it does not. */
  @Nullable Basis proof(Collection<Variable> from, List<Variable> to, Map<Variable, Basis> known) {
    Basis best = null;
    Strength weakest = Strength.ASSUMED;
    while (true) {
      Closure closure = new Closure(this, from, known, weakest);
      if (!closure.containsAll(to)) {
        return best;
      }
      best = closure.basis(to);
      if (best.mayFail()) {
        Closure sure = sureClosure(from, known);
        best = sure.containsAll(to) ? sure.basis(to) : best;
      }
      if (best.strength() == Strength.PROVED) {
        return best;
      }
      weakest = stronger(best.strength());
    }
  }

  private static Strength stronger(Strength strength) {
    return switch (strength) {
      case GENERATED -> Strength.ASSUMED;
      case ASSUMED -> Strength.DECLARED;
      case DECLARED -> Strength.OBSERVED;
      case OBSERVED -> Strength.TESTED;
      case TESTED -> Strength.ENFORCED;
      case ENFORCED, PROVED -> Strength.PROVED;
    };
  }

  static List<Variable> concat(List<Variable> first, List<Variable> second) {
    List<Variable> both = new ArrayList<>(first);
    both.addAll(second);
    return both;
  }
}
