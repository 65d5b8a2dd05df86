package grainline.sql.syntax;

import grainline.core.Span;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An item of a FROM clause. */
public sealed interface From
    permits From.Named,
        From.Path,
        From.Derived,
        From.Function,
        From.Aliased,
        From.Join,
        From.Pivot,
        From.Unpivot,
        From.Sampled,
        From.Opaque,
        Verbatim {
  Span span();

  /** A table, view or CTE by name. */
  record Named(List<Name> name, Span span) implements From {}

  /** A file or stage, read by its path. */
  record Path(String path, Span span) implements From {}

  /** A subquery. */
  record Derived(Query query, boolean lateral, Span span) implements From {}

  /**
   * A table function, such as UNNEST or FLATTEN.
   *
   * @param ordinality it has WITH ORDINALITY, so its last column numbers the rows
   * @param offset the column that WITH OFFSET adds
   */
  record Function(Expr.Call call, boolean ordinality, @Nullable Name offset, Span span)
      implements From {}

  /** An item under another name, perhaps with other column names. */
  record Aliased(From from, Name alias, List<Name> columns, Span span) implements From {}

  /** A join. {@code match} is the MATCH_CONDITION of an as-of join, and the span starts at JOIN. */
  record Join(
      Join.Kind kind,
      From left,
      From right,
      @Nullable Expr on,
      List<Name> using,
      boolean natural,
      @Nullable Expr match,
      Span span)
      implements From {
    /** The kinds of join. A comma or CROSS JOIN is an inner join with no condition. */
    public enum Kind {
      INNER,
      LEFT,
      RIGHT,
      FULL,
      SEMI,
      ANTI,
      ASOF_INNER,
      ASOF_LEFT,
      POSITIONAL
    }

    public static Join plain(Kind kind, From left, From right, Span span) {
      return new Join(kind, left, right, null, List.of(), false, null, span);
    }
  }

  /**
   * PIVOT.
   *
   * @param values the values that become columns, or null if the data decides
   * @param keep the grouping columns, or null for all that are not used
   */
  record Pivot(
      From from,
      List<Expr.Item> aggregates,
      List<Expr> on,
      @Nullable List<Expr.Item> values,
      @Nullable List<Expr> keep,
      Span span)
      implements From {}

  /** UNPIVOT. Each of {@code folded} is a column, or a row of as many columns as {@code values}. */
  record Unpivot(
      From from,
      List<Name> values,
      Name label,
      List<Expr.Item> folded,
      boolean keepNulls,
      Span span)
      implements From {}

  /** Some of an item's rows, or its rows at another time. {@code clause} is the text as written. */
  record Sampled(From from, String clause, Span span) implements From {}

  /** A construct that is recognized, but whose inside is not parsed. */
  record Opaque(@Nullable From from, String construct, Span span) implements From {}
}
