package grainline.tools.lineage;

import grainline.graph.EdgeKind;
import grainline.graph.Labels;
import grainline.graph.NodeType;
import grainline.workspace.lookup.Item;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes a trace as a Mermaid flowchart. Names are escaped, so they stay text. */
final class Mermaid {
  private final StringBuilder chart = new StringBuilder("flowchart LR\n");
  private final Map<String, String> keys = new HashMap<>();
  private final Set<String> arrows = new HashSet<>();

  private Mermaid() {}

  static String of(Item subject, Trace.@Nullable Side upstream, Trace.@Nullable Side downstream) {
    Mermaid mermaid = new Mermaid();
    mermaid.box(subject.id(), subject.name(), subject.type(), true);
    Stream.of(upstream, downstream).filter(Objects::nonNull).forEach(mermaid::side);
    return mermaid.chart.append("  style n0 stroke-width:3px\n").toString();
  }

  private void side(Trace.Side side) {
    for (Trace.Stop stop : side.nodes()) {
      box(stop.id(), stop.name(), stop.type(), stop.whole());
    }
    for (Trace.Link link : side.edges()) {
      String shaft =
          switch (link.kind()) {
            case REEXPORTS,
                IMPORTS,
                IMPLEMENTS,
                EXTENDS,
                TAKES,
                RETURNS,
                HOLDS,
                USES,
                WRITES,
                READS,
                OVER,
                LOADS,
                PRECEDES,
                CALLS,
                TESTS,
                COPY,
                TRANSFORM,
                AGGREGATE ->
                " -->";
            case FILTER, JOIN, GROUP, ORDER, MENTIONS, UNKNOWN -> " -.->";
          };
      String label = link.kind() == EdgeKind.READS ? " " : "|" + link.kind().label() + "| ";
      String arrow = "  " + keys.get(link.from()) + shaft + label + keys.get(link.to()) + "\n";
      if (arrows.add(arrow)) {
        chart.append(arrow);
      }
    }
    if (side.nodes().size() < side.total()) {
      chart.append("  %% ").append(side.nodes().size()).append(" of ").append(side.total());
      chart.append(" shown; --limit 0 lists all\n");
    }
  }

  private void box(String id, String name, NodeType type, boolean whole) {
    String key = "n" + keys.size();
    if (keys.putIfAbsent(id, key) == null) {
      String label = '"' + escape(Labels.label(id, name) + (whole ? "" : " ?")) + '"';
      String shape =
          switch (type) {
            case SOURCE, SEED, TABLE -> "[(" + label + ")]";
            case EXPOSURE -> "([" + label + "])";
            default -> "[" + label + "]";
          };
      chart.append("  ").append(key).append(shape).append('\n');
    }
  }

  private static String escape(String name) {
    StringBuilder safe = new StringBuilder();
    name.codePoints()
        .forEach(
            c -> {
              if (Character.isLetterOrDigit(c) || "_.- ?".indexOf(c) >= 0) {
                safe.appendCodePoint(c);
              } else {
                safe.append('#').append(c).append(';');
              }
            });
    return safe.toString();
  }
}
