package grainline.sql.identity;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Functional dependencies that are presumed to hold. NULLs are ignored. */
final class Dependencies {
  /** Rows that agree on {@code from} agree on {@code to}. */
  record Dependency(List<Value> from, List<Value> to) {}

  private final List<Dependency> all = new ArrayList<>();
  private final Map<Value, List<Dependency>> byDeterminant = new HashMap<>();
  private final List<Value> constants = new ArrayList<>();

  /** The sets of values that identify a row of some table or grouping. */
  private final Set<List<Value>> keys = new LinkedHashSet<>();

  void add(List<Value> from, List<Value> to) {
    Dependency dependency = new Dependency(List.copyOf(new LinkedHashSet<>(from)), to);
    all.add(dependency);
    if (from.isEmpty()) {
      constants.addAll(to);
    }
    for (Value value : dependency.from()) {
      byDeterminant.computeIfAbsent(value, key -> new ArrayList<>()).add(dependency);
    }
  }

  void add(Value from, Value to) {
    add(List.of(from), List.of(to));
  }

  void addKey(List<Value> key, List<Value> to) {
    add(key, to);
    keys.add(key);
  }

  void equate(Value one, Value other) {
    add(one, other);
    add(other, one);
  }

  List<Dependency> all() {
    return all;
  }

  Set<List<Value>> keys() {
    return keys;
  }

  Set<Value> closure(Collection<Value> given) {
    Set<Value> known = new HashSet<>();
    IdentityHashMap<Dependency, Integer> met = new IdentityHashMap<>();
    Deque<Value> waiting = new ArrayDeque<>(given);
    waiting.addAll(constants);
    while (!waiting.isEmpty()) {
      Value next = waiting.pop();
      if (known.add(next)) {
        for (Dependency dependency : byDeterminant.getOrDefault(next, List.of())) {
          int needed = dependency.from().size();
          if (needed == 1 || met.merge(dependency, 1, Integer::sum) == needed) {
            waiting.addAll(dependency.to());
          }
        }
      }
    }
    return known;
  }

  boolean determines(Collection<Value> from, Collection<Value> to) {
    return closure(from).containsAll(to);
  }

  /** The values without those that the rest determine. The least telling are tried first. */
  List<Value> reduce(Collection<Value> values, Collection<Value> preferred) {
    List<Value> kept = new ArrayList<>(new LinkedHashSet<>(values));
    List<Value> tried = new ArrayList<>(kept.reversed());
    tried.sort(
        Comparator.comparing(
                (Value value) -> preferred.contains(value) && Role.of(value) != Role.UNNAMED)
            .thenComparing(Role::of, Comparator.reverseOrder()));
    for (Value value : tried) {
      int position = kept.indexOf(value);
      kept.remove(position);
      // A doubtful part may yet be dropped, so nothing is dropped for its sake.
      if (!closure(kept.stream().filter(part -> part.doubtfulJoin == null).toList())
          .contains(value)) {
        kept.add(position, value);
      }
    }
    return kept;
  }
}
