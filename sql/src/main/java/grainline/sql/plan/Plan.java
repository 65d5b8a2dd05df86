package grainline.sql.plan;

import grainline.core.Address;
import grainline.core.Span;
import grainline.sql.schema.Table;
import grainline.sql.syntax.From;
import grainline.sql.syntax.Query;
import java.util.List;
import java.util.Set;

/** A relational operator. Plans share their CTEs, so keep them only in identity maps. */
public sealed interface Plan {
  /** The plans that it reads, subqueries aside. */
  default List<Plan> inputs() {
    return switch (this) {
      case Scan scan -> List.of();
      case Values values -> List.of();
      case Unnest expand -> List.of();
      case Feedback feedback -> List.of();
      case Opaque opaque -> opaque.sources();
      case Project compute -> List.of(compute.input());
      case Filter filter -> List.of(filter.input());
      case Aggregate group -> List.of(group.input());
      case Limit limit -> List.of(limit.input());
      case Reference reference -> List.of(reference.target());
      case Recursive recursive -> List.of(recursive.body());
      case Join join -> List.of(join.left(), join.right());
      case SetOperation combine -> combine.arms().stream().map(Arm::plan).toList();
    };
  }

  /** A column and its value. */
  record Assignment(Column column, Scalar value, Span span) {}

  /**
   * A table. A column named {@code *} stands for all those that are not known.
   *
   * @param written the last part of its name in the SQL
   * @param guessed columns that it may not have
   * @param options how a file is read, such as {@code skip = 1}, or ""
   */
  record Scan(
      Table table,
      String written,
      List<Column> columns,
      Set<Column> guessed,
      String options,
      Span span)
      implements Plan {
    /** Its name in messages. A model goes by its own, whatever alias its table has. */
    public String label() {
      return new Address(table.id(), "")
          .resourceName()
          .filter(name -> !name.equalsIgnoreCase(written))
          .orElse(written);
    }
  }

  /** Rows written out. A SELECT with no FROM reads one row of no columns. */
  record Values(List<Column> columns, List<List<Scalar>> rows) implements Plan {
    public static Values oneRow() {
      return new Values(List.of(), List.of(List.of()));
    }
  }

  /**
   * Any number of rows made from values, as by UNNEST.
   *
   * @param ordinals columns that each differ from row to row where they are not NULL
   * @param numbered the ordinals are never NULL
   */
  record Unnest(
      String function,
      List<Scalar> arguments,
      List<Assignment> columns,
      List<Column> ordinals,
      boolean numbered,
      Span span)
      implements Plan {}

  /** Adds columns. A value may read earlier ones, and a window function is a whole value. */
  record Project(Plan input, List<Assignment> assignments) implements Plan {}

  /** Keeps the rows for which the condition is TRUE. */
  record Filter(Plan input, Scalar condition, Filter.Clause clause, Span span) implements Plan {
    /** Where the condition is written. */
    public enum Clause {
      WHERE,
      HAVING,
      QUALIFY,
      SAMPLE
    }
  }

  /**
   * A join.
   *
   * @param match the inequality of an as-of join, if it is written apart
   * @param lateral the columns of the left that the right reads
   * @param label what the query calls the right side
   */
  record Join(
      From.Join.Kind kind,
      Plan left,
      Plan right,
      Scalar condition,
      Scalar match,
      List<Column> lateral,
      String label,
      Span span)
      implements Plan {}

  /**
   * One row for each value of the keys.
   *
   * @param sets the keys of each grouping set, by position; empty for a plain grouping
   */
  record Aggregate(
      Plan input,
      Aggregate.Form form,
      List<Scalar.Ref> keys,
      List<List<Integer>> sets,
      List<Assignment> aggregates,
      List<SortKey> order,
      Span span)
      implements Plan {
    /** How the grouping is written. DISTINCT ON keeps each group's first row by {@code order}. */
    public enum Form {
      GROUP_BY,
      DISTINCT,
      DISTINCT_ON
    }

    /** The {@code row_number()} that is 1 on the rows which a DISTINCT ON keeps. */
    public Scalar.Aggregate firstRow() {
      List<SortKey> rest =
          order.stream()
              .filter(key -> !(key.value() instanceof Scalar.Ref ref && keys.contains(ref)))
              .toList();
      return Scalar.Aggregate.of(
          "row_number", List.of(), new Window(List.<Scalar>copyOf(keys), rest, null), span);
    }
  }

  /** A set operation. */
  record SetOperation(
      Query.Combine.Kind kind, boolean all, List<Arm> arms, List<Column> columns, Span span)
      implements Plan {}

  /** One input of a set operation, with its value for each column of the result. */
  record Arm(Plan plan, List<Scalar> values) {}

  /** Sorts rows, and keeps some of them unless {@code count} and {@code offset} are both NULL. */
  record Limit(Plan input, List<SortKey> order, Scalar count, Scalar offset, Span span)
      implements Plan {
    public boolean cuts() {
      return !count.equals(Scalar.NULL) || !offset.equals(Scalar.NULL);
    }
  }

  /** One use of a CTE, under columns of its own. */
  record Reference(Plan target, String name, List<Column> sources, List<Column> columns)
      implements Plan {}

  /** A recursive CTE. The rows of {@code results} come back in as {@code feedback}. */
  record Recursive(Plan body, List<Column> results, List<Column> feedback) implements Plan {}

  /** The rows that a recursive CTE has made so far. */
  record Feedback(List<Column> columns) implements Plan {}

  /** Rows that are not understood. */
  record Opaque(List<Plan> sources, List<Assignment> columns, String text) implements Plan {}
}
