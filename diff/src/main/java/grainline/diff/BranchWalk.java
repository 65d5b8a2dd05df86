package grainline.diff;

import grainline.compiler.view.RevisionView;
import grainline.sources.Branching;
import grainline.sources.Branching.Alternative;
import grainline.sources.Branching.Variant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Two versions of a template, rendered side by side along each branch that this target, these vars
 * and this environment do not take. Each branch is entered once, not in every combination.
 *
 * @param usual both as they render here
 * @param complete false if there were more branches than are tried
 */
record BranchWalk(BranchWalk.Way usual, List<BranchWalk.Way> ways, boolean complete) {
  static final int MAX_WAYS = 64;

  /** Both versions under the same choices. */
  record Way(List<Alternative> path, Variant old, Variant now) {
    String when() {
      return path.stream().map(Alternative::when).collect(Collectors.joining(" and "));
    }

    boolean outsideProduction() {
      return path.stream().anyMatch(Alternative::outsideProduction);
    }
  }

  static BranchWalk of(Branching old, RevisionView base, Branching now, RevisionView head) {
    List<Way> ways = new ArrayList<>();
    Set<String> entered = new HashSet<>();
    Set<Map<String, String>> tried = new HashSet<>();
    Deque<List<Alternative>> waiting = new ArrayDeque<>(List.of(List.of()));
    while (!waiting.isEmpty() && ways.size() <= MAX_WAYS) {
      List<Alternative> path = waiting.remove();
      Map<String, String> choices = new HashMap<>();
      path.forEach(step -> choices.put(step.expression(), step.choice()));
      if (tried.add(choices)) {
        Way way = new Way(path, base.variant(old, choices), head.variant(now, choices));
        ways.add(way);
        Stream.concat(way.now().alternatives().stream(), way.old().alternatives().stream())
            .filter(
                next ->
                    entered.add(next.site() + " " + next.choice() + " " + way.outsideProduction()))
            .forEach(next -> waiting.add(Stream.concat(path.stream(), Stream.of(next)).toList()));
      }
    }
    return new BranchWalk(ways.getFirst(), ways.subList(1, ways.size()), waiting.isEmpty());
  }
}
