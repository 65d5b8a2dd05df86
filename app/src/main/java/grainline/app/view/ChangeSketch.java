package grainline.app.view;

import grainline.graph.Walk;
import grainline.tools.check.ChangeGraph;
import grainline.tools.check.ChangeGraph.Member;
import grainline.tools.check.ChangeGraph.Role;
import grainline.workspace.lookup.Stamp;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;

/**
 * Draws a change from its edits to all that they reach. Of a wide one it draws only the telling
 * paths, and folds what is still too wide. A dashboard is never folded, and its line is never cut.
 */
final class ChangeSketch {
  private static final int WIDTH = 6;
  private static final int MAX_DRAWN_WHOLE = 20;

  private final Map<String, Member> members = new LinkedHashMap<>();
  private final Set<String> faulted;

  /** Each node that has a box, with those that it reads. */
  private final Map<String, List<String>> parents = new LinkedHashMap<>();

  private final Map<String, Integer> levels = new HashMap<>();

  /** Takes the ids of the nodes that have a finding. */
  ChangeSketch(ChangeGraph graph, Set<String> faulted) {
    this.faulted = faulted;
    graph.members().forEach(member -> members.put(member.node().id(), member));
    members.forEach(
        (id, member) -> {
          if (!isPassedThrough(member)) {
            parents.put(id, parents(member, new HashSet<>()));
          }
        });
  }

  Drawing draw(Sketch.Captions captions, Stamp revision) {
    List<String> ends = parents.keySet().stream().filter(id -> rank(id) < 3).toList();
    Set<String> telling = Walk.reach(ends, id -> parents.getOrDefault(id, List.of()).stream());
    boolean narrowed =
        parents.size() > Math.max(MAX_DRAWN_WHOLE, telling.size())
            && ends.stream().anyMatch(this::isDashboard);
    Map<Integer, List<String>> byLevel = new TreeMap<>();
    parents.keySet().stream()
        .filter(id -> !narrowed || telling.contains(id))
        .sorted(Comparator.comparingInt(this::rank).thenComparing(id -> !telling.contains(id)))
        .forEach(id -> byLevel.computeIfAbsent(level(id), key -> new ArrayList<>()).add(id));
    Sketch sketch = new Sketch();
    List<String> inSight = new ArrayList<>();
    for (List<String> level : byLevel.values()) {
      int dashboards = (int) level.stream().filter(this::isDashboard).count();
      sketch
          .add(
              level.stream().map(id -> Sketch.item(member(id).node())).toList(),
              dashboards + WIDTH - 1)
          .forEach(item -> inSight.add(item.id()));
    }
    parents.forEach((id, read) -> read.forEach(parent -> sketch.wire(parent, id)));
    return sketch.draw(
        captions,
        inSight.stream().filter(id -> isOwn(member(id))).toList(),
        narrowed ? List.of("Only the paths to dashboards and to findings are drawn.") : List.of(),
        revision);
  }

  private Member member(String id) {
    return Objects.requireNonNull(members.get(id));
  }

  private boolean isDashboard(String id) {
    return Sketch.isDashboard(member(id).node().type());
  }

  /** Whether the change itself writes or removes it. */
  private static boolean isOwn(Member member) {
    return member.role() != Role.AFFECTED && member.role() != Role.ALTERED;
  }

  /** The lowest are kept in sight first. */
  private int rank(String id) {
    if (isDashboard(id)) {
      return 0;
    }
    return faulted.contains(id) ? 1 : isOwn(member(id)) ? 2 : 3;
  }

  /** The length of the longest path to it, so that no wire joins two nodes of one level. */
  private int level(String id) {
    if (levels.putIfAbsent(id, 0) == null) {
      levels.put(
          id,
          parents.getOrDefault(id, List.of()).stream().mapToInt(this::level).max().orElse(-1) + 1);
    }
    return levels.getOrDefault(id, 0);
  }

  private List<String> parents(Member reader, Set<String> passed) {
    List<String> found = new ArrayList<>();
    for (String id : reader.reads()) {
      if (passed.add(id)) {
        found.addAll(isPassedThrough(member(id)) ? parents(member(id), passed) : List.of(id));
      }
    }
    return found;
  }

  /** A field is drawn if the change starts there. */
  private static boolean isPassedThrough(Member member) {
    return member.role() == Role.AFFECTED
        && !member.reads().isEmpty()
        && Sketch.isPassedThrough(member.node());
  }
}
