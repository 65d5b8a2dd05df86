package grainline.sql.grain;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The dependencies that can help to reach some targets, indexed for asking the same question of
 * many starting sets. Most of a query's expressions lead to no row id, and are left out.
 */
final class Network {
  private final Effort effort;
  private final List<Variable> targets;
  private final BitSet useful;
  private final List<Dependency> dependencies = new ArrayList<>();
  private final int[][] results;
  private final int[] needs;

  /** For each variable, a linked list of the dependencies that start from it. */
  private final int[] firstUse;

  private final int[] nextUse;
  private final int[] user;

  Network(Facts facts, Map<Variable, Basis> notNull, List<Variable> targets) {
    this.targets = targets;
    effort = facts.effort;
    useful = Variable.set(targets);
    choose(facts.dependencies, notNull);
    results = new int[dependencies.size()][];
    needs = new int[dependencies.size()];
    int uses = 1;
    for (Dependency dependency : dependencies) {
      uses += dependency.fromIds.length;
    }
    firstUse = new int[useful.length()];
    nextUse = new int[uses];
    user = new int[uses];
    for (int i = 0; i < needs.length; i++) {
      Dependency dependency = dependencies.get(i);
      needs[i] = dependency.fromIds.length;
      for (int id : dependency.fromIds) {
        user[--uses] = i;
        nextUse[uses] = firstUse[id];
        firstUse[id] = uses;
      }
      int[] to = new int[dependency.toIds.length];
      int count = 0;
      for (int id : dependency.toIds) {
        if (useful.get(id)) {
          to[count++] = id;
        }
      }
      results[i] = Arrays.copyOf(to, count);
    }
  }

  private void choose(List<Dependency> all, Map<Variable, Basis> notNull) {
    boolean[] chosen = new boolean[all.size()];
    for (boolean grew = true; grew; ) {
      grew = false;
      effort.spend(all.size());
      for (int i = all.size() - 1; i >= 0; i--) {
        Dependency dependency = all.get(i);
        if (!chosen[i]
            && helps(dependency)
            && (dependency.guard().isEmpty() || notNull.keySet().containsAll(dependency.guard()))) {
          chosen[i] = true;
          dependencies.add(dependency);
          for (int id : dependency.fromIds) {
            grew |= !useful.get(id);
            useful.set(id);
          }
        }
      }
    }
  }

  private boolean helps(Dependency dependency) {
    for (int i = dependency.toIds.length - 1; i >= 0; i--) {
      if (useful.get(dependency.toIds[i])) {
        return true;
      }
    }
    return false;
  }

  int size() {
    return needs.length;
  }

  /** The variables of which the targets were reached, or null if they are not. */
  @Nullable BitSet reach(List<Variable> given, List<Variable> start) {
    effort.spend(needs.length);
    int[] missing = needs.clone();
    // 0 is not reached, -1 is a start, and any other is the dependency that reached it, plus 1.
    int[] by = new int[firstUse.length];
    int[] queue = new int[firstUse.length];
    int end = 0;
    for (Variable variable : Facts.concat(given, start)) {
      if (useful.get(variable.id) && by[variable.id] == 0) {
        by[variable.id] = -1;
        queue[end++] = variable.id;
      }
    }
    for (int i = 0; i < missing.length; i++) {
      end = missing[i] == 0 ? fire(i, by, queue, end) : end;
    }
    for (int head = 0; head < end; head++) {
      for (int use = firstUse[queue[head]]; use != 0; use = nextUse[use]) {
        end = --missing[user[use]] == 0 ? fire(user[use], by, queue, end) : end;
      }
    }
    for (Variable target : targets) {
      if (by[target.id] == 0) {
        return null;
      }
    }
    BitSet needed = Variable.set(targets);
    for (int i = end - 1; i >= 0; i--) {
      int id = queue[i];
      if (needed.get(id) && by[id] > 0) {
        needed.clear(id);
        dependencies.get(by[id] - 1).from().forEach(variable -> needed.set(variable.id));
      }
    }
    return needed;
  }

  private int fire(int dependency, int[] by, int[] queue, int queued) {
    int end = queued;
    for (int id : results[dependency]) {
      if (by[id] == 0) {
        by[id] = dependency + 1;
        queue[end++] = id;
      }
    }
    return end;
  }
}
