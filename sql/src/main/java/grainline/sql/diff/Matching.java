package grainline.sql.diff;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.ToIntBiFunction;

/** Pairs the items of an old list with those of a new one, by ever weaker likenesses. */
final class Matching<T> {
  /** An item of each list. */
  record Pair<T>(T before, T after) {}

  final List<T> gone;
  final List<T> added;
  final List<Pair<T>> pairs = new ArrayList<>();

  private final StepIndex old;
  private final StepIndex now;

  Matching(StepIndex old, List<T> before, StepIndex now, List<T> after) {
    this.old = old;
    this.now = now;
    gone = new ArrayList<>(before);
    added = new ArrayList<>(after);
  }

  /** Pairs, in their order, the items that are left and have equal keys. */
  void by(BiFunction<StepIndex, T, Object> key) {
    if (gone.isEmpty() || added.isEmpty()) {
      return;
    }
    Map<Object, Deque<T>> waiting = new HashMap<>();
    gone.forEach(
        item -> waiting.computeIfAbsent(key.apply(old, item), any -> new ArrayDeque<>()).add(item));
    List<Pair<T>> found = new ArrayList<>();
    for (T item : added) {
      Deque<T> alike = waiting.get(key.apply(now, item));
      if (alike != null && !alike.isEmpty()) {
        found.add(new Pair<>(alike.remove(), item));
      }
    }
    take(found);
  }

  /** Pairs the items that are left, the most alike first, while their likeness is above zero. */
  void byLikeness(ToIntBiFunction<T, T> likeness) {
    record Scored<T>(Pair<T> pair, int score) {}
    List<Scored<T>> candidates = new ArrayList<>();
    gone.forEach(
        before ->
            added.forEach(
                after ->
                    candidates.add(
                        new Scored<>(
                            new Pair<>(before, after), likeness.applyAsInt(before, after)))));
    candidates.removeIf(candidate -> candidate.score() <= 0);
    candidates.sort(Comparator.comparingInt(candidate -> -candidate.score()));
    Set<T> taken = Collections.newSetFromMap(new IdentityHashMap<>());
    List<Pair<T>> found = new ArrayList<>();
    for (Scored<T> candidate : candidates) {
      Pair<T> pair = candidate.pair();
      if (!taken.contains(pair.before()) && !taken.contains(pair.after())) {
        taken.add(pair.before());
        taken.add(pair.after());
        found.add(pair);
      }
    }
    take(found);
  }

  /**
   * Items are told apart by identity: comparing two steps would compare the whole plans under them.
   */
  private void take(List<Pair<T>> found) {
    Set<T> before = Collections.newSetFromMap(new IdentityHashMap<>());
    Set<T> after = Collections.newSetFromMap(new IdentityHashMap<>());
    for (Pair<T> pair : found) {
      before.add(pair.before());
      after.add(pair.after());
    }
    gone.removeIf(before::remove);
    added.removeIf(after::remove);
    pairs.addAll(found);
  }
}
