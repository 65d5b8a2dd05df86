package grainline.sql.grain;

import grainline.core.Strength;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** All that some variables determine, and by which dependencies. */
final class Closure {
  private final Map<Variable, Basis> notNull;
  private final Predicate<Basis> accepted;
  private final BitSet members = new BitSet();
  private final List<Dependency> fired = new ArrayList<>();

  /** For each dependency that fired, what it was the first to reach. */
  private final List<List<Variable>> reached = new ArrayList<>();

  /** Uses only premises that are at least as certain as {@code weakest}. */
  Closure(Facts facts, Collection<Variable> start, Map<Variable, Basis> notNull, Strength weakest) {
    this(facts, start, notNull, basis -> basis.strength().atLeast(weakest));
  }

  Closure(
      Facts facts,
      Collection<Variable> start,
      Map<Variable, Basis> notNull,
      Predicate<Basis> accepted) {
    this.notNull = notNull;
    this.accepted = accepted;
    for (Variable variable : start) {
      members.set(variable.id);
    }
    Dependency[] waiting = facts.dependencies.toArray(new Dependency[0]);
    int count = waiting.length;
    for (int before = -1; count != before; ) {
      before = count;
      count = 0;
      facts.effort.spend(before);
      for (int i = 0; i < before; i++) {
        if (!containsAll(waiting[i].fromIds)) {
          waiting[count++] = waiting[i];
        } else if (!containsAll(waiting[i].toIds) && applies(waiting[i])) {
          fire(waiting[i]);
        }
      }
    }
  }

  private boolean applies(Dependency dependency) {
    for (Variable variable : dependency.guard()) {
      Basis basis = notNull.get(variable);
      if (basis == null || !accepted.test(basis)) {
        return false;
      }
    }
    return accepted.test(dependency.basis());
  }

  private void fire(Dependency dependency) {

    List<Variable> fresh = new ArrayList<>(dependency.to().size());
    for (Variable variable : dependency.to()) {
      if (!members.get(variable.id)) {
        members.set(variable.id);
        fresh.add(variable);
      }
    }
    fired.add(dependency);
    reached.add(fresh);
  }

  boolean contains(Variable variable) {
    return members.get(variable.id);
  }

  private boolean containsAll(int[] ids) {
    for (int i = ids.length - 1; i >= 0; i--) {
      if (!members.get(ids[i])) {
        return false;
      }
    }
    return true;
  }

  boolean containsAll(List<Variable> variables) {
    for (int i = variables.size() - 1; i >= 0; i--) {
      if (!members.get(variables.get(i).id)) {
        return false;
      }
    }
    return true;
  }

  /**
   * The dependencies that lead to the targets, last first. {@code needed} is left with the starts.
   */
  private List<Dependency> trace(BitSet needed) {
    List<Dependency> steps = new ArrayList<>();
    for (int i = fired.size() - 1; i >= 0; i--) {
      boolean used = false;
      for (Variable variable : reached.get(i)) {
        used |= needed.get(variable.id);
        needed.clear(variable.id);
      }
      if (used) {
        steps.add(fired.get(i));
        needed.or(Variable.set(fired.get(i).from()));
      }
    }
    return steps;
  }

  Basis basis(List<Variable> targets) {
    Basis basis = Basis.PROVED;
    for (Dependency step : trace(Variable.set(targets)).reversed()) {
      basis = basis.and(step.basis());
      for (Variable variable : step.guard()) {
        basis = basis.and(notNull.getOrDefault(variable, Basis.PROVED));
      }
    }
    return basis;
  }
}
