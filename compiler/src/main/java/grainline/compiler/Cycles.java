package grainline.compiler;

import grainline.graph.Walk;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;

/** Finds cycles in a graph that is given as each vertex's successors. */
final class Cycles {
  private final Map<String, Set<String>> successors;
  private final Map<String, Integer> order = new HashMap<>();
  private final Deque<String> unassigned = new ArrayDeque<>();
  private final Set<String> assigned = new HashSet<>();
  private final List<Set<String>> knots = new ArrayList<>();

  private Cycles(Map<String, Set<String>> successors) {
    this.successors = successors;
  }

  /** The strongly connected components that no edge leaves, by Tarjan's algorithm. */
  static List<Set<String>> knots(Map<String, Set<String>> successors) {
    Cycles search = new Cycles(successors);
    for (String vertex : successors.keySet()) {
      if (!search.order.containsKey(vertex)) {
        search.visit(vertex);
      }
    }
    return search.knots;
  }

  private int visit(String vertex) {
    int own = order.size();
    order.put(vertex, own);
    unassigned.push(vertex);
    int lowest = own;
    for (String next : after(vertex)) {
      Integer seen = order.get(next);
      if (seen == null) {
        lowest = Math.min(lowest, visit(next));
      } else if (!assigned.contains(next)) {
        lowest = Math.min(lowest, seen);
      }
    }
    if (lowest == own) {
      Set<String> component = new TreeSet<>();
      while (!component.contains(vertex)) {
        component.add(unassigned.pop());
      }
      assigned.addAll(component);
      if (component.stream().allMatch(member -> component.containsAll(after(member)))) {
        knots.add(component);
      }
    }
    return lowest;
  }

  private Set<String> after(String vertex) {
    return successors.getOrDefault(vertex, Set.of());
  }

  /** A shortest way from a vertex back to itself, with the vertex at both ends. */
  static List<String> through(String start, Map<String, Set<String>> successors) {
    Map<String, List<String>> ways = new HashMap<>();
    Walk.breadthFirst(
        List.of(List.of(start)),
        (way, onward) -> {
          for (String next : successors.getOrDefault(way.getLast(), Set.of())) {
            List<String> longer = new ArrayList<>(way);
            longer.add(next);
            if (ways.putIfAbsent(next, longer) == null) {
              onward.accept(longer);
            }
          }
        });
    return Objects.requireNonNull(ways.get(start));
  }
}
