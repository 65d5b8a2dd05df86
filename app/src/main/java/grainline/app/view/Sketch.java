package grainline.app.view;

import grainline.compiler.Understanding;
import grainline.core.Phrases;
import grainline.graph.Node;
import grainline.graph.NodeType;
import grainline.io.json.Json;
import grainline.sql.Analysis;
import grainline.sql.grain.JoinFact;
import grainline.tools.describe.Grain;
import grainline.tools.describe.TableMeanings;
import grainline.workspace.index.Index;
import grainline.workspace.index.Outline;
import grainline.workspace.index.StoredQuery;
import grainline.workspace.lookup.Item;
import grainline.workspace.lookup.Stamp;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Gathers the nodes of a drawing level by level, and folds each level that is too wide. */
final class Sketch {
  private static final int MAX_LISTED = 200;

  private final Index index;
  private final TableMeanings meanings;
  private final Map<String, Item> shown = new LinkedHashMap<>();
  private final Map<String, List<Item>> folds = new LinkedHashMap<>();
  private final Set<String> folded = new HashSet<>();
  private final Set<List<String>> wires = new LinkedHashSet<>();
  private final Map<String, Integer> further = new HashMap<>();

  /**
   * How to spread.
   *
   * @param depth how many levels to draw
   * @param width the most boxes in a level
   * @param order which nodes to keep in sight first
   * @param drawn which nodes to draw or fold at all; the others are only counted
   */
  record Spread(
      boolean down, int depth, int width, Comparator<Item> order, Predicate<Item> drawn) {}

  Sketch(Index index) {
    this.index = index;
    meanings = new TableMeanings(index);
  }

  static Item item(Node node) {
    return new Item(
        node.id(), node.name(), node.type(), node.location().file(), node.location().line());
  }

  /** A BI tool's fields and joins are too many to draw, so a line goes through them. */
  static boolean isPassedThrough(Node node) {
    return node.isField() || node.type() == NodeType.JOIN;
  }

  /** Adds these nodes and what lies beyond them. */
  void spread(List<Item> start, Spread spread, Function<String, List<Item>> neighbours) {
    List<Item> level = admit(start, spread, "fold:start");
    for (int hops = 1; !level.isEmpty(); hops++) {
      Map<String, List<Item>> near = new LinkedHashMap<>();
      level.forEach(item -> near.put(item.id(), neighbours.apply(item.id())));
      List<Item> fresh =
          near.values().stream()
              .flatMap(List::stream)
              .filter(item -> !shown.containsKey(item.id()) && !folded.contains(item.id()))
              .filter(spread.drawn())
              .distinct()
              .toList();
      String fold = "fold:" + (spread.down() ? "down:" : "up:") + hops;
      level = hops > spread.depth() ? List.of() : admit(fresh, spread, fold);
      Set<Item> inFold = new HashSet<>(folds.getOrDefault(fold, List.of()));
      near.forEach(
          (id, others) -> {
            for (Item other : others) {
              String end = inFold.contains(other) ? fold : other.id();
              if (!shown.containsKey(end) && !folds.containsKey(end)) {
                further.merge(id, 1, Integer::sum);
              } else if (!end.equals(id)) {
                wires.add(spread.down() ? List.of(id, end) : List.of(end, id));
              }
            }
          });
    }
  }

  private List<Item> admit(List<Item> items, Spread spread, String fold) {
    List<Item> kept = items;
    if (items.size() > spread.width()) {
      List<Item> sorted = items.stream().sorted(spread.order().thenComparing(Item::name)).toList();
      kept = sorted.subList(0, spread.width() - 1);
      List<Item> rest = sorted.subList(kept.size(), sorted.size());
      folds.put(fold, rest);
      rest.forEach(item -> folded.add(item.id()));
    }
    kept.forEach(item -> shown.put(item.id(), item));
    return kept;
  }

  Drawing draw(List<String> focus, List<String> notes) {
    Map<String, List<StoredQuery>> queries = new HashMap<>();
    Map<String, Drawing.Card> cards = new LinkedHashMap<>();
    shown.forEach(
        (id, item) -> {
          queries.put(id, item.type().isRelation() ? index.queries(id) : List.of());
          cards.put(id, card(item, queries.getOrDefault(id, List.of())));
        });
    folds.forEach(
        (id, items) ->
            cards.put(
                id,
                new Drawing.Card(
                    Phrases.number(items.size()) + " more",
                    null,
                    null,
                    null,
                    false,
                    false,
                    false,
                    0,
                    Phrases.first(items, MAX_LISTED),
                    items.size())));
    Layout layout = new Layout(cards.keySet(), wires);
    List<Drawing.Box> boxes = new ArrayList<>();
    cards.forEach(
        (id, card) -> boxes.add(new Drawing.Box(id, layout.column(id), layout.y(id), card)));
    return new Drawing(
        focus,
        boxes,
        wires.stream()
            .map(
                ends ->
                    new Drawing.Wire(
                        ends.getFirst(),
                        ends.getLast(),
                        layout.through(ends),
                        joins(
                            shown.get(ends.getFirst()),
                            queries.getOrDefault(ends.getLast(), List.of()))))
            .toList(),
        notes,
        Stamp.of(index));
  }

  private Drawing.Card card(Item item, List<StoredQuery> queries) {
    Outline outline = index.outline(item.id()).orElse(null);
    Grain grain = outline == null ? null : meanings.keys(outline);
    return new Drawing.Card(
        item.name(),
        item.type(),
        grain == null ? null : grain.sentence(),
        grain == null || !grain.isProved() ? null : Json.label(grain.keys().getFirst().strength()),
        outline != null,
        !queries.isEmpty() && outline != null && outline.understanding() != Understanding.ANALYZED,
        facts(queries).stream().anyMatch(Sketch::fansOut),
        further.getOrDefault(item.id(), 0),
        List.of(),
        0);
  }

  private static List<JoinFact> facts(List<StoredQuery> queries) {
    Analysis analysis = queries.isEmpty() ? null : queries.getFirst().analysis();
    return analysis == null ? List.of() : analysis.joins();
  }

  private static boolean fansOut(JoinFact join) {
    return join.cardinality().endsWith("-to-many");
  }

  /** The joins whose right side is this table, by the columns that they equate or by its name. */
  private static List<Drawing.Join> joins(@Nullable Item table, List<StoredQuery> queries) {
    return facts(queries).stream()
        .filter(
            join ->
                table != null
                    && (join.on().stream().anyMatch(pair -> pair.rightTable().equals(table.id()))
                        || (join.on().isEmpty() && join.label().equalsIgnoreCase(table.name()))))
        .map(
            join ->
                new Drawing.Join(
                    join.kind(),
                    join.label(),
                    join.cardinality(),
                    fansOut(join),
                    join.left().why(),
                    queries.getFirst().query().locate(join.span().start()).line()))
        .distinct()
        .toList();
  }
}
