package grainline.sql.simplify;

import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Function;

/**
 * A set of values, NULL aside, as the points at which it starts, stops or has a hole.
 *
 * @param below whether it has the values below the first point
 */
record ValueSet(boolean below, NavigableMap<Point, Cut> cuts) {
  /** Whether the set has a point, and the values from there to the next. */
  record Cut(boolean at, boolean above) {}

  static ValueSet of(boolean below, Point point, boolean at, boolean above) {
    NavigableMap<Point, Cut> cuts = new TreeMap<>();
    cuts.put(point, new Cut(at, above));
    return new ValueSet(below, cuts);
  }

  boolean has(Point point) {
    Map.Entry<Point, Cut> floor = cuts.floorEntry(point);
    return floor == null
        ? below
        : floor.getKey().compareTo(point) == 0 ? floor.getValue().at() : floor.getValue().above();
  }

  ValueSet complement() {
    NavigableMap<Point, Cut> others = new TreeMap<>(cuts);
    others.replaceAll((point, cut) -> new Cut(!cut.at(), !cut.above()));
    return new ValueSet(!below, others);
  }

  /** The intersection of the sets if {@code all}, else their union. */
  static ValueSet combine(List<ValueSet> sets, boolean all) {
    // For each point, how many more sets have it, and what is above it, than have what is below it.
    NavigableMap<Point, int[]> steps = new TreeMap<>();
    int count = 0;
    for (ValueSet set : sets) {
      int before = set.below ? 1 : 0;
      count += before;
      for (Map.Entry<Point, Cut> cut : set.cuts.entrySet()) {
        int[] step = steps.computeIfAbsent(cut.getKey(), point -> new int[2]);
        int above = cut.getValue().above() ? 1 : 0;
        step[0] += (cut.getValue().at() ? 1 : 0) - before;
        step[1] += above - before;
        before = above;
      }
    }
    int needed = all ? sets.size() : 1;
    ValueSet result = new ValueSet(count >= needed, new TreeMap<>());
    for (Map.Entry<Point, int[]> step : steps.entrySet()) {
      boolean before = count >= needed;
      boolean at = count + step.getValue()[0] >= needed;
      count += step.getValue()[1];
      if (at != before || (count >= needed) != before) {
        result.cuts.put(step.getKey(), new Cut(at, count >= needed));
      }
    }
    return result;
  }

  boolean isEmpty() {
    return !below && cuts.isEmpty();
  }

  /** Whether it is some points, or all but some points. */
  boolean isList() {
    return cuts.values().stream().allMatch(cut -> cut.above() == below);
  }

  /**
   * The same whole numbers, as a list if that is short, and else as ranges that include their ends.
   */
  ValueSet ofWholeNumbers(Function<BigDecimal, Point> point, int longestList) {
    if (isList()) {
      return this;
    }
    BigDecimal first = cuts.firstKey().number();
    BigDecimal width = cuts.lastKey().number().subtract(first);
    ValueSet result = new ValueSet(below, new TreeMap<>());
    if (cuts.lastEntry().getValue().above() == below
        && width.compareTo(BigDecimal.valueOf(longestList)) <= 0) {
      for (int i = 0; i <= width.intValue(); i++) {
        Point each = point.apply(first.add(BigDecimal.valueOf(i)));
        if (has(each) != below) {
          result.cuts.put(each, new Cut(!below, below));
        }
      }
      return result;
    }
    for (Point cut : cuts.keySet()) {
      for (int i = -1; i <= 1; i++) {
        BigDecimal value = cut.number().add(BigDecimal.valueOf(i));
        boolean above = has(point.apply(value.add(BigDecimal.ONE)));
        if (has(point.apply(value))
            && !(above && has(point.apply(value.subtract(BigDecimal.ONE))))) {
          result.cuts.put(point.apply(value), new Cut(true, above));
        }
      }
    }
    return result;
  }
}
