package grainline.app.view;

import grainline.core.Phrases;
import grainline.graph.Node;
import grainline.graph.NodeType;
import grainline.workspace.lookup.Item;
import grainline.workspace.lookup.Stamp;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Gathers the boxes, folds and wires of a drawing, and lays them out. */
final class Sketch {
  private final Map<String, Item> shown = new LinkedHashMap<>();
  private final Map<String, List<Item>> folds = new LinkedHashMap<>();

  /** The box in which each node stands: its own, or a fold. */
  private final Map<String, String> boxOf = new HashMap<>();

  private final Set<List<String>> wires = new LinkedHashSet<>();
  private final Map<String, Integer> further = new HashMap<>();

  private final Map<String, Integer> rows = new HashMap<>();

  /** What is written on boxes and wires. By default, only names. */
  interface Captions {
    Captions NAMES = new Captions() {};

    default Drawing.Card card(Item item, int further) {
      return Drawing.Card.plain(item.name(), item.type(), further, List.of());
    }

    default List<Drawing.Join> joins(Item table, Item reader) {
      return List.of();
    }
  }

  static Item item(Node node) {
    return new Item(
        node.id(), node.name(), node.type(), node.location().file(), node.location().line());
  }

  /** A BI tool's fields and joins are too many to draw, so a line goes through them. */
  static boolean isPassedThrough(Node node) {
    return node.isField() || node.type() == NodeType.JOIN;
  }

  static boolean isDashboard(NodeType type) {
    return type == NodeType.DASHBOARD || type == NodeType.EXPOSURE;
  }

  boolean has(String id) {
    return boxOf.containsKey(id);
  }

  /** Shows the first {@code kept} nodes of a level and folds the rest, unless that is only one. */
  List<Item> add(List<Item> level, int kept) {
    List<Item> inSight = level.size() > kept + 1 ? level.subList(0, kept) : level;
    for (Item item : inSight) {
      shown.put(item.id(), item);
      boxOf.put(item.id(), item.id());
    }
    if (inSight.size() < level.size()) {
      String fold = "fold:" + folds.size();
      List<Item> rest = level.subList(kept, level.size());
      folds.put(fold, rest);
      rest.forEach(item -> boxOf.put(item.id(), fold));
    }
    return inSight;
  }

  /** Leaves room for so many rows under the heads of some boxes. */
  void open(Map<String, Integer> counts) {
    rows.putAll(counts);
  }

  /** Joins the boxes of two nodes. An end that has none is counted beside the other. */
  void wire(String from, String to) {
    String start = boxOf.get(from);
    String end = boxOf.get(to);
    if (start == null || end == null) {
      further.merge(start == null ? to : from, 1, Integer::sum);
    } else if (!start.equals(end)) {
      wires.add(List.of(start, end));
    }
  }

  Drawing draw(Captions captions, List<String> focus, List<String> notes, Stamp revision) {
    Map<String, Drawing.Card> cards = new LinkedHashMap<>();
    shown.forEach((id, item) -> cards.put(id, captions.card(item, further.getOrDefault(id, 0))));
    folds.forEach(
        (id, items) ->
            cards.put(
                id, Drawing.Card.plain(Phrases.number(items.size()) + " more", null, 0, items)));
    Layout layout = new Layout(cards.keySet(), wires, rows);
    List<Drawing.Box> boxes = new ArrayList<>();
    cards.forEach(
        (id, card) -> boxes.add(new Drawing.Box(id, layout.column(id), layout.y(id), card)));
    List<Drawing.Wire> lines = new ArrayList<>();
    for (List<String> ends : wires) {
      Item from = shown.get(ends.getFirst());
      Item to = shown.get(ends.getLast());
      lines.add(
          new Drawing.Wire(
              ends.getFirst(),
              ends.getLast(),
              layout.through(ends),
              from == null || to == null ? List.of() : captions.joins(from, to)));
    }
    return new Drawing(focus, boxes, lines, notes, revision);
  }
}
