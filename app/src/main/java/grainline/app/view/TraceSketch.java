package grainline.app.view;

import grainline.core.Address;
import grainline.core.UsageException;
import grainline.graph.Edge;
import grainline.graph.EdgeKind;
import grainline.graph.Node;
import grainline.graph.NodeType;
import grainline.graph.Walk;
import grainline.graph.query.Flow;
import grainline.tools.lineage.LineageTool;
import grainline.tools.lineage.Trace;
import grainline.workspace.index.Index;
import grainline.workspace.lookup.Item;
import grainline.workspace.lookup.Lookup;
import grainline.workspace.lookup.Stamp;
import grainline.workspace.meaning.ColumnMeanings;
import grainline.workspace.meaning.ModelPlans;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Draws what {@code lineage} finds for a column. One serves any number of an index's columns. */
public final class TraceSketch {
  private final Index index;
  private final Flow flow;
  private final ColumnMeanings meanings;

  /** The columns of one model mostly take the same way, which is laid out once. */
  private final Map<Shape, Drawing> drawings = new HashMap<>();

  /**
   * The boxes of a drawing, its wires, how many columns each box shows, and those into which an
   * unknown edge leads.
   */
  private record Shape(
      List<String> boxes,
      Set<List<String>> wires,
      Map<String, Integer> rows,
      Set<String> unclear) {}

  public TraceSketch(Index index) {
    this.index = index;
    flow = new Flow(index.graph());
    meanings = new ColumnMeanings(new ModelPlans(index));
  }

  public ColumnTrace of(Node subject) {
    if (!Address.of(subject.id()).isColumn()) {
      throw new UsageException(subject.name() + " is not a column.");
    }
    List<Trace.Link> found = LineageTool.links(index, subject, LineageTool.Direction.UP);
    List<Trace.Link> values = feeding(subject, found);
    // The columns of other models that only decide rows are no sources, and would be a wall.
    List<Trace.Link> up =
        found.stream()
            .filter(
                link ->
                    !link.to().equals(subject.id())
                        || values.contains(link)
                        || isLoaded(link.from()))
            .toList();
    Set<String> feeders = values.stream().map(Trace.Link::from).collect(Collectors.toSet());
    List<Trace.Link> links =
        Stream.concat(
                up.stream(), LineageTool.links(index, subject, LineageTool.Direction.DOWN).stream())
            .toList();
    Map<String, Integer> stops = new LinkedHashMap<>(Map.of(subject.id(), 0));
    links.stream()
        .flatMap(link -> Stream.of(link.from(), link.to()))
        .forEach(id -> stops.putIfAbsent(id, stops.size()));
    Shape shape = shape(subject, stops.keySet(), links);
    Map<String, Integer> boxes = new HashMap<>();
    shape.boxes().forEach(id -> boxes.put(id, boxes.size()));
    Set<String> fed = up.stream().map(Trace.Link::to).collect(Collectors.toSet());
    List<String> sources =
        up.stream().map(Trace.Link::from).filter(id -> !fed.contains(id)).distinct().toList();
    return new ColumnTrace(
        Item.of(subject),
        subject.description(),
        stops.keySet().stream()
            .map(Address::of)
            .map(
                at ->
                    new ColumnTrace.Stop(
                        position(boxes, at.node()), at.isColumn() ? at.column() : null))
            .toList(),
        links.stream()
            .map(
                link ->
                    new ColumnTrace.Flow(
                        position(stops, link.from()), position(stops, link.to()), link.kind()))
            .distinct()
            .toList(),
        sources.stream().filter(feeders::contains).map(id -> position(stops, id)).toList(),
        sources.stream()
            .filter(id -> !feeders.contains(id))
            .map(id -> position(stops, id))
            .toList(),
        steps(subject, values, stops),
        Lookup.caveats(index, subject),
        drawings.computeIfAbsent(shape, this::draw));
  }

  /** Whether it is a column of a table that no SQL here computes. */
  private boolean isLoaded(String column) {
    Node table = index.names().node(Address.of(column).node());
    return table.type() != NodeType.MODEL && index.queries(table.id()).isEmpty();
  }

  private static int position(Map<String, Integer> all, String id) {
    return Objects.requireNonNull(all.get(id));
  }

  /** Without the columns that only filter, join or group the rows of the subject's own model. */
  private List<Trace.Link> feeding(Node subject, List<Trace.Link> links) {
    List<Edge> own = flow.upstream(subject.id());
    return links.stream()
        .filter(
            link ->
                !link.to().equals(subject.id())
                    || own.stream()
                        .anyMatch(
                            edge -> edge.from().equals(link.from()) && edge.kind() == link.kind()))
        .toList();
  }

  private List<ColumnTrace.Step> steps(
      Node subject, List<Trace.Link> up, Map<String, Integer> stops) {
    Map<String, List<Trace.Link>> into = up.stream().collect(Collectors.groupingBy(Trace.Link::to));
    List<ColumnTrace.Step> steps = new ArrayList<>();
    for (String id :
        Walk.reach(
            List.of(subject.id()),
            to -> into.getOrDefault(to, List.of()).stream().map(Trace.Link::from))) {
      List<Trace.Link> feeds = into.getOrDefault(id, List.of());
      if (feeds.size() != 1 || feeds.getFirst().kind() != EdgeKind.COPY) {
        for (ColumnMeanings.Computed each : meanings.expressions(Address.of(id))) {
          steps.add(new ColumnTrace.Step(position(stops, id), each.name(), each.expression()));
        }
      }
    }
    return steps;
  }

  private static Shape shape(Node subject, Set<String> stops, List<Trace.Link> links) {
    String home = Address.of(subject.id()).node();
    List<List<String>> wires =
        links.stream()
            .map(link -> List.of(Address.of(link.from()).node(), Address.of(link.to()).node()))
            .sorted(Comparator.comparing(List::toString))
            .toList();
    return new Shape(
        Stream.concat(Stream.of(home), wires.stream().flatMap(List::stream)).distinct().toList(),
        new LinkedHashSet<>(wires),
        stops.stream()
            .map(Address::of)
            .filter(Address::isColumn)
            .collect(Collectors.toMap(Address::node, column -> 1, Integer::sum)),
        links.stream()
            .filter(link -> link.kind() == EdgeKind.UNKNOWN)
            .map(link -> Address.of(link.to()).node())
            .collect(Collectors.toSet()));
  }

  private Drawing draw(Shape shape) {
    Sketch sketch = new Sketch();
    List<Item> items =
        shape.boxes().stream().map(id -> Sketch.item(index.names().node(id))).toList();
    sketch.add(items, items.size());
    sketch.open(shape.rows());
    shape.wires().forEach(ends -> sketch.wire(ends.getFirst(), ends.getLast()));
    Sketch.Captions gaps =
        new Sketch.Captions() {
          @Override
          public Drawing.Card card(Item item, int further) {
            Node node = index.names().node(item.id());
            Drawing.Gap gap = Cards.gap(index, node);
            if (gap == null && shape.unclear().contains(item.id())) {
              gap = Cards.gap(index, node, false);
            }
            return new Drawing.Card(
                item.name(), item.type(), null, null, false, gap, List.of(), 0, List.of());
          }
        };
    return sketch.draw(gaps, List.of(shape.boxes().getFirst()), List.of(), Stamp.of(index));
  }
}
