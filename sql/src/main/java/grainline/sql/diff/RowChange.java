package grainline.sql.diff;

import grainline.core.Direction;
import grainline.sql.plan.Scalar;
import grainline.sql.step.Step;
import grainline.sql.syntax.From;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One edit to the steps that decide a query's rows. */
public sealed interface RowChange {
  /** What it can do to the rows of the whole result, all the way up from where it is. */
  Direction direction();

  /** The steps of the old query that it removes or replaces. */
  default List<? extends Step> gone() {
    return List.of();
  }

  /** The steps of the new query that it brings. */
  default List<? extends Step> added() {
    return List.of();
  }

  /** A new conjunct of a WHERE, HAVING or QUALIFY. */
  record FilterAdded(Step.Filter after, Direction direction) implements RowChange {

    @Override
    public List<Step> added() {
      return List.of(after);
    }
  }

  /** A conjunct that is gone. */
  record FilterRemoved(Step.Filter before, Direction direction) implements RowChange {
    @Override
    public List<Step> gone() {
      return List.of(before);
    }
  }

  /**
   * Other conjuncts about the same columns.
   *
   * @param passes whether more or fewer rows pass the filter itself
   */
  record FilterReplaced(
      List<Step.Filter> gone, List<Step.Filter> added, Direction passes, Direction direction)
      implements RowChange {}

  /** A new join. What its right side does is a part of it. */
  record JoinAdded(Step.Join after, Direction direction) implements RowChange {

    @Override
    public List<Step> added() {
      return List.of(after);
    }
  }

  /** A join that is gone, with its right side. */
  record JoinRemoved(Step.Join before, Direction direction) implements RowChange {
    @Override
    public List<Step> gone() {
      return List.of(before);
    }
  }

  /**
   * A join of another kind, or on other conditions.
   *
   * @param kind the new join's kind, with its sides in the places of the old one's
   * @param matches whether more or fewer pairs of rows match
   */
  record JoinChanged(
      Step.Join before,
      Step.Join after,
      From.Join.Kind kind,
      List<Scalar> lost,
      List<Scalar> gained,
      Direction matches,
      Direction direction)
      implements RowChange {
    @Override
    public List<Step> gone() {
      return List.of(before);
    }

    @Override
    public List<Step> added() {
      return List.of(after);
    }
  }

  /**
   * A grouping or a dedupe that is new, is gone, has other keys, or keeps another row.
   *
   * @param groups whether it gives more or fewer rows itself
   */
  record GroupingChanged(
      Step.@Nullable Grouping before,
      Step.@Nullable Grouping after,
      List<Scalar> lost,
      List<Scalar> gained,
      Direction groups,
      Direction direction)
      implements RowChange {
    @Override
    public List<? extends Step> gone() {
      return Stream.ofNullable(before).toList();
    }

    @Override
    public List<? extends Step> added() {
      return Stream.ofNullable(after).toList();
    }
  }

  /** Other tables are read, outside of the joins and arms that come or go. */
  record InputReplaced(List<Step.Read> gone, List<Step.Read> added) implements RowChange {
    @Override
    public Direction direction() {
      return Direction.EITHER;
    }
  }

  /** An input of a set operation that comes or goes, with all that it does. */
  record ArmChanged(List<Step.Arm> gone, List<Step.Arm> added, Direction direction)
      implements RowChange {}

  /** A limit that comes, goes or changes. */
  record LimitChanged(List<Step.Limit> gone, List<Step.Limit> added, Direction direction)
      implements RowChange {}

  /** A value that a step filters, joins or groups by is computed differently. */
  record ValueReplaced(Step.Value before, Step.Value after, Step reader) implements RowChange {
    @Override
    public Direction direction() {
      return Direction.EITHER;
    }

    @Override
    public List<Step> gone() {
      return List.of(before);
    }

    @Override
    public List<Step> added() {
      return List.of(after);
    }
  }

  /** The other changes are not proved to be the whole difference. */
  record Unexplained() implements RowChange {
    @Override
    public Direction direction() {
      return Direction.EITHER;
    }
  }
}
