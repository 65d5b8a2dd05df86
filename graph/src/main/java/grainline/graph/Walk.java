package grainline.graph;

import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Comparator;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Walks a graph. It takes the graph as a function, so it serves the stored graph and a revision in
 * memory alike, and it ends on cycles.
 */
public final class Walk {
  private Walk() {}

  /** Takes one step, and gives those that follow it. It has to remember where it has been. */
  public interface Visitor<T> {
    void visit(T step, Consumer<T> onward);
  }

  /**
   * Takes the least of the waiting steps until there is none. Equal ones go in their order of
   * arrival.
   */
  public static <T> void inOrder(Collection<T> starts, Comparator<T> order, Visitor<T> visitor) {
    NavigableMap<T, Deque<T>> waiting = new TreeMap<>(order);
    Consumer<T> onward = step -> waiting.computeIfAbsent(step, key -> new ArrayDeque<>()).add(step);
    starts.forEach(onward);
    while (!waiting.isEmpty()) {
      Deque<T> least = waiting.firstEntry().getValue();
      T step = least.remove();
      if (least.isEmpty()) {
        waiting.pollFirstEntry();
      }
      visitor.visit(step, onward);
    }
  }

  public static <T> void breadthFirst(Collection<T> starts, Visitor<T> visitor) {
    inOrder(starts, (unusedFirst, unusedSecond) -> 0, visitor);
  }

  /** The starts and all that they lead to, nearest first, each with its number of hops. */
  public static <T> Map<T, Integer> hops(Collection<T> starts, Function<T, Stream<T>> next) {
    Map<T, Integer> hops = new LinkedHashMap<>();
    starts.forEach(start -> hops.put(start, 0));
    breadthFirst(
        List.copyOf(hops.keySet()),
        (near, onward) -> {
          int distance = hops.getOrDefault(near, 0) + 1;
          next.apply(near)
              .forEachOrdered(
                  far -> {
                    if (hops.putIfAbsent(far, distance) == null) {
                      onward.accept(far);
                    }
                  });
        });
    return hops;
  }

  /** The starts and all that they lead to, nearest first. */
  public static <T> Set<T> reach(Collection<T> starts, Function<T, Stream<T>> next) {
    return new LinkedHashSet<>(hops(starts, next).keySet());
  }
}
