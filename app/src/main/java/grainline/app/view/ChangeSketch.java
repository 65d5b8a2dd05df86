package grainline.app.view;

import grainline.core.Diagnostic;
import grainline.graph.Walk;
import grainline.tools.check.CheckTool;
import grainline.workspace.index.Index;
import grainline.workspace.lookup.Item;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Draws what a check found to be affected. Of a wide change, it draws only the telling paths. */
final class ChangeSketch {
  private static final int DEEPEST = 16;
  private static final int WIDTH = 6;
  private static final int MAX_DRAWN_WHOLE = 20;

  private final Index index;
  private final Map<String, CheckTool.Affected> affected = new LinkedHashMap<>();
  private final Set<String> edited = new HashSet<>();
  private final Set<String> faulted = new HashSet<>();

  ChangeSketch(CheckTool.Result check, Index index) {
    this.index = index;
    check.affected().forEach(each -> affected.put(each.id(), each));
    for (Diagnostic finding : check.findings()) {
      faulted.add(finding.name());
      edited.addAll(finding.change() == null ? List.of() : finding.change().edits());
    }
  }

  Drawing draw() {
    List<Item> items = new ArrayList<>();
    List<Item> starts = new ArrayList<>();
    Map<String, List<Item>> readers = new HashMap<>();
    for (CheckTool.Affected each : affected.values()) {
      if (!isPassedThrough(each)) {
        Item item = new Item(each.id(), each.name(), each.type(), each.file(), each.line());
        List<String> parents = parents(each, new HashSet<>());
        items.add(item);
        parents.forEach(id -> readers.computeIfAbsent(id, key -> new ArrayList<>()).add(item));
        if (parents.isEmpty() || (each.type().isRelation() && edited.contains(each.name()))) {
          starts.add(item);
        }
      }
    }
    Set<String> telling = telling(items);
    boolean narrowed =
        items.size() > Math.max(MAX_DRAWN_WHOLE, telling.size())
            && items.stream().anyMatch(LineageMap::isShown);
    Comparator<Item> order =
        Comparator.comparing((Item item) -> !LineageMap.isShown(item))
            .thenComparing(item -> !faulted.contains(item.name()))
            .thenComparing(item -> !telling.contains(item.id()));
    Sketch sketch = new Sketch(index);
    sketch.spread(
        starts,
        new Sketch.Spread(
            true, DEEPEST, WIDTH, order, item -> !narrowed || telling.contains(item.id())),
        id -> readers.getOrDefault(id, List.of()));
    return sketch.draw(
        starts.stream().map(Item::id).toList(),
        narrowed ? List.of("Only the paths to dashboards and to findings are drawn.") : List.of());
  }

  /** The dashboards and the tables with a finding, and all between them and the edit. */
  private Set<String> telling(List<Item> items) {
    List<String> ends =
        items.stream()
            .filter(
                item ->
                    LineageMap.isShown(item)
                        || (item.type().isRelation() && faulted.contains(item.name())))
            .map(Item::id)
            .filter(affected::containsKey)
            .toList();
    return Walk.reach(
        ends, id -> parents(Objects.requireNonNull(affected.get(id)), new HashSet<>()).stream());
  }

  private List<String> parents(CheckTool.Affected reader, Set<String> passed) {
    List<String> found = new ArrayList<>();
    for (String id : reader.reads()) {
      CheckTool.Affected parent = affected.get(id);
      if (parent != null && passed.add(id)) {
        found.addAll(isPassedThrough(parent) ? parents(parent, passed) : List.of(id));
      }
    }
    return found;
  }

  /** A field is drawn if the change starts there. */
  private boolean isPassedThrough(CheckTool.Affected each) {
    return !edited.contains(each.name())
        && each.reads().stream().anyMatch(affected::containsKey)
        && index.graph().node(each.id()).filter(Sketch::isPassedThrough).isPresent();
  }
}
