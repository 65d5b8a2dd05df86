package grainline.sql.step;

import grainline.core.Span;
import grainline.sql.plan.Column;
import grainline.sql.plan.Plan;
import grainline.sql.plan.Scalar;
import grainline.sql.plan.Scalars;
import grainline.sql.plan.SortKey;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One thing that a query does. */
public sealed interface Step {
  /** The operator that it is, or is a part of. */
  Plan plan();

  Span span();

  /** The expressions that it evaluates. */
  List<Scalar> scalars();

  /** Reads a table. */
  record Read(Plan.Scan plan) implements Step {
    @Override
    public Span span() {
      return plan.span();
    }

    @Override
    public List<Scalar> scalars() {
      return List.of();
    }
  }

  /** Keeps the rows that pass one conjunct of a WHERE, HAVING or QUALIFY. */
  record Filter(Plan.Filter plan, Scalar condition, Span span) implements Step {
    @Override
    public List<Scalar> scalars() {
      return List.of(condition);
    }
  }

  /** Joins on some conjuncts. One that keeps a first row is a {@link Grouping} of its own. */
  record Join(Plan.Join plan, List<Scalar> conditions) implements Step {
    @Override
    public Span span() {
      return plan.span();
    }

    @Override
    public List<Scalar> scalars() {
      return conditions;
    }
  }

  /**
   * Leaves one row for each value of some keys.
   *
   * @param pick how it chooses one of a group's rows, if it does
   */
  record Grouping(Plan plan, Grouping.Form form, List<Scalar> keys, @Nullable Pick pick, Span span)
      implements Step {
    /** How it is written. */
    public enum Form {
      GROUP_BY,
      /** ROLLUP, CUBE or GROUPING SETS. */
      SUBTOTALS,
      DISTINCT,
      DISTINCT_ON,
      /** A test that a row's number is 1. */
      FIRST_ROW,
      /** A test that a row's rank is 1, which rows that tie all pass. */
      FIRST_RANK,
      /** A UNION without ALL. */
      UNION
    }

    /** Whether it is there to remove duplicates, and computes nothing over them. */
    public boolean dedupes() {
      return form != Form.GROUP_BY && form != Form.SUBTOTALS;
    }

    @Override
    public List<Scalar> scalars() {
      return pick == null ? keys : Stream.concat(keys.stream(), pick.order().stream()).toList();
    }
  }

  /**
   * How one row of each group is chosen.
   *
   * @param window the ranking that is 1 on that row
   * @param condition the conjunct that tests it, or TRUE for DISTINCT ON
   */
  record Pick(Scalar.Aggregate window, Scalar condition) {
    /** The values that the group's rows are sorted by. */
    public List<Scalar> order() {
      return SortKey.values(window.sortKeys());
    }
  }

  /** One input of a set operation. */
  record Arm(Plan.SetOperation plan, int index, Span span) implements Step {
    public Plan.Arm arm() {
      return plan.arms().get(index);
    }

    @Override
    public List<Scalar> scalars() {
      return List.of();
    }
  }

  /** Keeps only so many rows. */
  record Limit(Plan.Limit plan) implements Step {
    @Override
    public Span span() {
      return plan.span();
    }

    @Override
    public List<Scalar> scalars() {
      return Scalars.of(plan);
    }
  }

  /** Gives a column its value. It decides no rows by itself. */
  record Value(Plan plan, Column column, Scalar value, Span span) implements Step {
    @Override
    public List<Scalar> scalars() {
      return List.of(value);
    }
  }
}
