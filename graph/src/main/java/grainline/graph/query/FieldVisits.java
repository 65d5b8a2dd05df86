package grainline.graph.query;

import grainline.core.FieldFlow;
import grainline.graph.Edge;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The fields of each column that a walk has reached. A field is a path of names. */
public final class FieldVisits {
  /** A whole column, or anything that is no column. */
  public static final List<List<String>> WHOLE = List.of(List.of());

  /** A model that nests its own earlier rows would make paths without end. */
  private static final int MAX_DEPTH = 8;

  private final Map<String, List<List<String>>> seen = new HashMap<>();

  /** Notes an arrival, and gives those of its fields that no earlier one covers. */
  public List<List<String>> arrive(String id, List<List<String>> fields) {
    List<List<String>> earlier = seen.computeIfAbsent(id, key -> new ArrayList<>(1));
    List<List<String>> fresh = new ArrayList<>(1);
    for (List<String> field : fields) {
      if (earlier.stream()
          .noneMatch(
              outer ->
                  outer.size() <= field.size() && field.subList(0, outer.size()).equals(outer))) {
        earlier.add(field);
        fresh.add(field);
      }
    }
    return fresh;
  }

  /** The fields at one end of an edge that these at the other end lead to. There may be none. */
  public static List<List<String>> across(Edge edge, List<List<String>> fields, boolean upstream) {
    List<List<String>> reached = new ArrayList<>(1);
    for (FieldFlow flow : edge.flows()) {
      for (List<String> field : fields) {
        List<String> far = upstream ? flow.source(field) : flow.target(field);
        if (far != null) {
          reached.add(far.subList(0, Math.min(far.size(), MAX_DEPTH)));
        }
      }
    }
    return reached;
  }
}
