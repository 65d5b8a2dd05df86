package grainline.sql.syntax;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A window's frame. One that is written without BETWEEN ends at the current row.
 *
 * @param <T> the kind of expression that gives an offset
 */
public record Frame<T>(
    Frame.Unit unit, Frame.Bound<T> start, Frame.Bound<T> end, Frame.Exclusion exclusion) {
  /** What an offset counts. */
  public enum Unit {
    ROWS,
    RANGE,
    GROUPS
  }

  /** Where a frame starts or ends. */
  public enum Edge {
    UNBOUNDED_PRECEDING,
    PRECEDING,
    CURRENT_ROW,
    FOLLOWING,
    UNBOUNDED_FOLLOWING
  }

  /** What EXCLUDE leaves out. */
  public enum Exclusion {
    NO_OTHERS,
    CURRENT_ROW,
    GROUP,
    TIES
  }

  /** One end of a frame. Only PRECEDING and FOLLOWING have an offset. */
  public record Bound<T>(Edge edge, @Nullable T offset) {
    <U> Bound<U> map(Function<T, U> change) {
      return new Bound<>(edge, offset == null ? null : change.apply(offset));
    }

    String sql(Function<T, String> print) {
      return (offset == null ? "" : print.apply(offset) + " ") + words(edge);
    }
  }

  /** The same frame with each offset replaced. */
  public <U> Frame<U> map(Function<T, U> change) {
    return new Frame<>(unit, start.map(change), end.map(change), exclusion);
  }

  public List<T> offsets() {
    List<T> offsets = new ArrayList<>(2);
    for (Bound<T> bound : List.of(start, end)) {
      T offset = bound.offset();
      if (offset != null) {
        offsets.add(offset);
      }
    }
    return offsets;
  }

  /** Whether it holds every row of the partition. */
  public boolean isWhole() {
    return start.edge() == Edge.UNBOUNDED_PRECEDING
        && end.edge() == Edge.UNBOUNDED_FOLLOWING
        && exclusion == Exclusion.NO_OTHERS;
  }

  /** Whether it is the frame that the standard gives a sorted window which names none. */
  public boolean isStandardDefault() {
    return unit == Unit.RANGE
        && start.edge() == Edge.UNBOUNDED_PRECEDING
        && end.edge() == Edge.CURRENT_ROW
        && exclusion == Exclusion.NO_OTHERS;
  }

  /** Its words, with each offset as {@code print} writes it. */
  public String sql(Function<T, String> print) {
    return words(unit)
        + " between "
        + start.sql(print)
        + " and "
        + end.sql(print)
        + (exclusion == Exclusion.NO_OTHERS ? "" : " exclude " + words(exclusion));
  }

  private static String words(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT).replace('_', ' ');
  }
}
