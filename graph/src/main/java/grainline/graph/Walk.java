package grainline.graph;

import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Walks a graph breadth first. It takes the graph as a function, so it serves the stored graph and
 * a revision in memory alike, and it ends on cycles.
 */
public final class Walk {
  private Walk() {}

  /** The starts and all that they lead to, nearest first, each with its number of hops. */
  public static <T> Map<T, Integer> hops(Collection<T> starts, Function<T, Stream<T>> next) {
    Map<T, Integer> hops = new LinkedHashMap<>();
    starts.forEach(start -> hops.put(start, 0));
    for (Deque<T> waiting = new ArrayDeque<>(hops.keySet()); !waiting.isEmpty(); ) {
      T near = waiting.remove();
      int distance = hops.getOrDefault(near, 0) + 1;
      next.apply(near)
          .forEachOrdered(
              far -> {
                if (hops.putIfAbsent(far, distance) == null) {
                  waiting.add(far);
                }
              });
    }
    return hops;
  }

  /** The starts and all that they lead to, nearest first. */
  public static <T> Set<T> reach(Collection<T> starts, Function<T, Stream<T>> next) {
    return new LinkedHashSet<>(hops(starts, next).keySet());
  }
}
