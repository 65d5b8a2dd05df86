package grainline.tools.lineage;

import grainline.core.Phrases;
import grainline.core.Strength;
import grainline.graph.EdgeKind;
import grainline.graph.Labels;
import grainline.graph.NodeType;
import grainline.tools.answer.Print;
import grainline.tools.frame.Text;
import grainline.tools.lineage.LineageTool.Direction;
import grainline.workspace.lookup.Item;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Draws one side of a trace. A node that is met again is named but not opened again. */
final class Tree {
  private final Item subject;
  private final int depth;
  private final Trace.Side side;
  private final Direction direction;
  private final Text out;
  private final Map<String, Trace.Stop> stops = new HashMap<>();
  private final Map<String, Map<String, List<Trace.Link>>> branches = new HashMap<>();
  private final Set<String> opened = new HashSet<>();

  Tree(Trace trace, Trace.Side side, Direction direction, Text out) {
    subject = trace.subject();
    depth = trace.depth();
    this.side = side;
    this.direction = direction;
    this.out = out;
    side.nodes().forEach(stop -> stops.put(stop.id(), stop));
    for (Trace.Link link : side.edges()) {
      boolean up = direction == Direction.UP;
      branches
          .computeIfAbsent(up ? link.to() : link.from(), near -> new LinkedHashMap<>())
          .computeIfAbsent(up ? link.from() : link.to(), far -> new ArrayList<>())
          .add(link);
    }
  }

  void print() {
    String title = direction == Direction.UP ? "Upstream" : "Downstream";
    Print.heading(title + (side.total() == 0 ? ": nothing" : " (" + side.total() + ")"), out);
    opened.add(subject.id());
    branch(subject.id(), "");
    if (depth > 0 && side.nodes().size() < side.total()) {
      out.add(
              Text.Style.DIM,
              "… "
                  + Phrases.number(side.nodes().size())
                  + " of "
                  + Phrases.number(side.total())
                  + " shown, within "
                  + Phrases.count(depth, "hop")
                  + "; --depth 0 --limit 0 lists all")
          .line();
    } else {
      Print.cut(side.nodes().size(), side.total(), out);
    }
  }

  /**
   * Tables that are shown already share one line. A column has a line for each place that reads it.
   */
  private void branch(String near, String indent) {
    List<String> shown = new ArrayList<>();
    Iterator<Map.Entry<String, List<Trace.Link>>> children =
        branches.getOrDefault(near, Map.of()).entrySet().iterator();
    while (children.hasNext()) {
      Map.Entry<String, List<Trace.Link>> child = children.next();
      boolean again = !opened.add(child.getKey());
      if (again && child.getValue().getFirst().kind() == EdgeKind.READS) {
        shown.add(label(child.getKey()));
        continue;
      }
      boolean last = !children.hasNext() && shown.isEmpty();
      out.add(Text.Style.DIM, indent + (last ? "└─ " : "├─ "));
      line(child.getKey(), child.getValue(), again);
      if (!again) {
        branch(child.getKey(), indent + (last ? "   " : "│  "));
      }
    }
    if (!shown.isEmpty()) {
      out.add(Text.Style.DIM, indent + "└─ ")
          .add(Text.Style.NAME, String.join(", ", shown))
          .add(Text.Style.DIM, "  (see above)")
          .line();
    }
  }

  private String label(String id) {
    Trace.Stop stop = stops.get(id);
    return Labels.label(id, stop == null ? subject.name() : stop.name());
  }

  private void line(String id, List<Trace.Link> links, boolean again) {
    Trace.Stop stop = stops.get(id);
    out.add(Text.Style.NAME, label(id));
    List<String> remarks = new ArrayList<>();
    Trace.Link first = links.getFirst();
    if (first.kind() != EdgeKind.READS) {
      links.stream().map(link -> link.kind().label()).distinct().forEach(remarks::add);
    } else if (stop != null && stop.type() != NodeType.MODEL) {
      remarks.add(stop.type().label());
    }
    if (first.strength() == Strength.ASSUMED && first.kind() != EdgeKind.UNKNOWN) {
      remarks.add("assumed");
    }
    if (!remarks.isEmpty()) {
      out.add("  " + String.join(", ", remarks));
    }
    if (stop != null && !stop.whole()) {
      out.add(Text.Style.WARNING, "  not wholly understood");
    }
    if (again && branches.containsKey(id)) {
      out.add(Text.Style.DIM, "  (see above)").line();
      return;
    }
    // A table is shown at its own place; a column at the line that carries it along.
    boolean own = stop != null && first.kind() == EdgeKind.READS && direction == Direction.UP;
    String place =
        stop != null && own ? stop.file() + ":" + stop.line() : first.file() + ":" + first.line();
    out.add("  ").add(Text.Style.PATH, place).line();
  }
}
