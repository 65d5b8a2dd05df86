package grainline.core;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Which part of a column feeds which part of a value. A part is a path of field names in lower
 * case, which passes through arrays without a step. The empty path is the whole.
 *
 * @param intact the part arrives as it is, so that each of its own fields feeds its namesake alone
 */
public record FieldFlow(List<String> from, List<String> into, boolean intact) {
  /** A whole column, as it is. */
  public static final List<FieldFlow> COPIED = List.of(new FieldFlow(List.of(), List.of(), true));

  /** All of a column feeds all of a value. */
  public static final List<FieldFlow> MIXED = List.of(new FieldFlow(List.of(), List.of(), false));

  /** The step that stands for the length of an array, which no field of its elements changes. */
  public static final String LENGTH = "[]";

  /** Past this many, fields are not told apart. */
  private static final int MAX_FLOWS = 512;

  /** The part of the column that a part of the value depends on, or null if there is none. */
  public @Nullable List<String> source(List<String> part) {
    return follow(part, into, from);
  }

  /** The part of the value that depends on a part of the column, or null if there is none. */
  public @Nullable List<String> target(List<String> part) {
    return follow(part, from, into);
  }

  private @Nullable List<String> follow(List<String> part, List<String> near, List<String> far) {
    int shared = Math.min(part.size(), near.size());
    if (!part.subList(0, shared).equals(near.subList(0, shared))) {
      return null;
    }
    return intact ? join(far, part.subList(shared, part.size())) : far;
  }

  /** The flows into one field of the value. */
  public static List<FieldFlow> select(List<FieldFlow> flows, String field) {
    List<FieldFlow> selected = new ArrayList<>(1);
    for (FieldFlow flow : flows) {
      if (flow.into.isEmpty()) {
        selected.add(
            flow.intact ? new FieldFlow(join(flow.from, List.of(field)), List.of(), true) : flow);
      } else if (flow.into.getFirst().equals(field)) {
        selected.add(
            new FieldFlow(
                flow.from, List.copyOf(flow.into.subList(1, flow.into.size())), flow.intact));
      }
    }
    return List.copyOf(selected);
  }

  /** The flows into a struct that holds the value as a field. */
  public static List<FieldFlow> nest(List<FieldFlow> flows, String field) {
    return flows.stream()
        .map(flow -> new FieldFlow(flow.from, join(List.of(field), flow.into), flow.intact))
        .toList();
  }

  /** The flows into something that is computed from all of the value. */
  public static List<FieldFlow> mix(List<FieldFlow> flows) {
    return flows.size() == 1 && flows.getFirst().from.isEmpty()
        ? MIXED
        : flows.stream()
            .map(flow -> new FieldFlow(flow.from, List.of(), false))
            .distinct()
            .toList();
  }

  public static List<FieldFlow> union(List<FieldFlow> first, List<FieldFlow> second) {
    if (first.equals(second)) {
      return first;
    }
    Set<FieldFlow> both = new LinkedHashSet<>(first);
    both.addAll(second);
    return both.size() > MAX_FLOWS || both.contains(MIXED.getFirst()) ? MIXED : List.copyOf(both);
  }

  private static List<String> join(List<String> first, List<String> second) {
    List<String> path = new ArrayList<>(first);
    path.addAll(second);
    return List.copyOf(path);
  }
}
