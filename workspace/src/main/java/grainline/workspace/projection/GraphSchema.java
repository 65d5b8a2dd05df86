package grainline.workspace.projection;

import grainline.workspace.Context;
import grainline.workspace.library.DocumentSession;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** The labels and relationship types that a workspace's property graph has, with their counts. */
public record GraphSchema(List<GraphSchema.Label> labels, List<GraphSchema.Type> types) {
  /** A label, the properties that any of its nodes has, and the id of one. */
  public record Label(String label, int count, List<String> properties, String example) {}

  /** A relationship type, and the labels at its two ends. */
  public record Type(
      String type, int count, List<String> from, List<String> to, List<String> properties) {}

  private static final class Tally {
    private final Set<String> properties = new TreeSet<>();
    private final Set<String> from = new TreeSet<>();
    private final Set<String> to = new TreeSet<>();
    private int count;
    private String example = "";
  }

  public static GraphSchema of(DocumentSession session, Context context) {
    Map<String, String> labelOf = new HashMap<>();
    Map<String, Tally> labels = new TreeMap<>();
    Map<String, Tally> types = new TreeMap<>();
    Projection.walk(
        session,
        context,
        vertex -> {
          labelOf.put(vertex.id(), vertex.label());
          Tally tally = labels.computeIfAbsent(vertex.label(), label -> new Tally());
          tally.example = tally.count++ == 0 ? vertex.id() : tally.example;
          tally.properties.addAll(vertex.properties().keySet());
        },
        relationship -> {
          Tally tally = types.computeIfAbsent(relationship.type(), type -> new Tally());
          tally.count++;
          tally.properties.addAll(relationship.properties().keySet());
          tally.from.add(labelOf.getOrDefault(relationship.from(), ""));
          tally.to.add(labelOf.getOrDefault(relationship.to(), ""));
        });
    List<Label> nodes = new ArrayList<>();
    labels.forEach(
        (label, t) -> nodes.add(new Label(label, t.count, List.copyOf(t.properties), t.example)));
    List<Type> edges = new ArrayList<>();
    types.forEach(
        (type, t) ->
            edges.add(
                new Type(
                    type,
                    t.count,
                    List.copyOf(t.from),
                    List.copyOf(t.to),
                    List.copyOf(t.properties))));
    return new GraphSchema(nodes, edges);
  }
}
