package grainline.sql.syntax;

import grainline.core.Span;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Something that gives rows. */
public sealed interface Query
    permits Query.Select,
        Query.Combine,
        Query.Values,
        Query.With,
        Query.Ordered,
        Query.Write,
        Verbatim {
  Span span();

  /**
   * One SELECT block.
   *
   * @param asStruct each row is one struct of the items
   * @param hierarchy the conditions of START WITH and CONNECT BY
   * @param into the table that SELECT INTO creates, or nothing
   */
  record Select(
      boolean distinct,
      List<Expr> distinctOn,
      boolean asStruct,
      List<Expr.Item> items,
      @Nullable From from,
      @Nullable Expr where,
      @Nullable Grouping grouping,
      @Nullable Expr having,
      List<NamedWindow> windows,
      @Nullable Expr qualify,
      List<Expr> hierarchy,
      List<Name> into,
      Span span)
      implements Query {

    public static Select of(
        List<Expr.Item> items,
        @Nullable From from,
        @Nullable Expr where,
        @Nullable Grouping grouping,
        Span span) {
      return new Select(
          false, List.of(), false, items, from, where, grouping, null, List.of(), null, List.of(),
          List.of(), span);
    }

    /** {@code select * from …}. */
    public static Select all(From from, Span span) {
      return of(List.of(new Expr.Item(Expr.Star.all(span), null, span)), from, null, null, span);
    }
  }

  /**
   * GROUP BY. Among its keys, {@code rollup}, {@code cube} and {@code grouping sets} are operators.
   */
  record Grouping(boolean all, List<Expr> keys, Span span) {}

  /** An entry of the WINDOW clause. */
  record NamedWindow(Name name, Expr.Window window) {}

  /** UNION, INTERSECT or EXCEPT. */
  record Combine(Combine.Kind kind, boolean all, boolean byName, Query left, Query right, Span span)
      implements Query {
    /** The three set operations. */
    public enum Kind {
      UNION,
      INTERSECT,
      EXCEPT
    }
  }

  /** Rows written out. */
  record Values(List<List<Expr>> rows, Span span) implements Query {}

  /** A query with common table expressions. */
  record With(boolean recursive, List<Cte> tables, Query body, Span span) implements Query {}

  /** A common table expression. */
  record Cte(Name name, List<Name> columns, Query query) {}

  /** A query with ORDER BY, LIMIT, OFFSET or, if {@code locks}, FOR UPDATE. */
  record Ordered(
      Query query,
      List<Expr.Order> order,
      @Nullable Expr limit,
      @Nullable Expr offset,
      boolean locks,
      Span span)
      implements Query {}

  /** A statement that changes data where a query could stand, as in a writing CTE. */
  record Write(Statement statement, Span span) implements Query {}
}
