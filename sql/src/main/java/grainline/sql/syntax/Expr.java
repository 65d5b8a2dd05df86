package grainline.sql.syntax;

import grainline.core.Span;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An expression. */
public sealed interface Expr
    permits Expr.Ref,
        Expr.Literal,
        Expr.Star,
        Expr.Operator,
        Expr.Call,
        Expr.Case,
        Expr.Cast,
        Expr.Field,
        Expr.Struct,
        Expr.Named,
        Expr.Lambda,
        Expr.Subquery,
        Verbatim {
  Span span();

  /** A dotted name: a column, perhaps with a table before it and fields after it. */
  record Ref(List<Name> parts, Span span) implements Expr {}

  /** A value written out. A string's {@code value} has no quotes or escapes. */
  record Literal(Literal.Kind kind, String value, Span span) implements Expr {
    /** The sorts of literal. A parameter is fixed for one run, and its value is not known. */
    public enum Kind {
      NUMBER,
      STRING,
      BOOLEAN,
      NULL,
      PARAMETER,
      KEYWORD
    }
  }

  /**
   * {@code *} or {@code owner.*}.
   *
   * @param rename items whose value is the old name
   * @param pattern a LIKE pattern that names must match
   */
  record Star(
      @Nullable Expr owner,
      List<Ref> exclude,
      List<Item> replace,
      List<Item> rename,
      @Nullable String pattern,
      Span span)
      implements Expr {
    public static Star all(Span span) {
      return new Star(null, List.of(), List.of(), List.of(), null, span);
    }
  }

  /**
   * An operator, by its lower-case spelling, such as {@code +}, {@code is null} or {@code in}.
   * Negated forms are written as {@code not} over the plain one. Constructors are operators too:
   * {@code row}, {@code array}, {@code map}, {@code interval}, and {@code []} for a subscript.
   */
  record Operator(String name, List<Expr> operands, Span span) implements Expr {}

  /**
   * A function call.
   *
   * @param name the dotted name, in lower case
   * @param order ORDER BY among the arguments, or WITHIN GROUP
   * @param options words that change its meaning, such as {@code ignore nulls}
   */
  record Call(
      String name,
      List<Expr> arguments,
      boolean distinct,
      List<Order> order,
      @Nullable Expr filter,
      String options,
      @Nullable Window window,
      Span span)
      implements Expr {
    public static Call plain(String name, List<Expr> arguments, Span span) {
      return new Call(name, arguments, false, List.of(), null, "", null, span);
    }
  }

  /** A searched CASE, or a simple one if it has a subject. */
  record Case(@Nullable Expr subject, List<When> branches, @Nullable Expr otherwise, Span span)
      implements Expr {}

  /** One branch of a CASE. */
  record When(Expr condition, Expr result) {}

  /** A cast, which gives NULL in place of an error if {@code safe}. */
  record Cast(Expr value, String type, boolean safe, Span span) implements Expr {}

  /** A field of a struct or a document. */
  record Field(Expr owner, Name name, Span span) implements Expr {}

  /** A struct built from its fields. */
  record Struct(List<Item> fields, Span span) implements Expr {}

  /** An argument passed by name. */
  record Named(Name name, Expr value, Span span) implements Expr {}

  /** A function written in place. */
  record Lambda(List<Name> parameters, Expr body, Span span) implements Expr {}

  /**
   * A query used as a value.
   *
   * @param comparison the operator before ANY or ALL, such as {@code >}, or ""
   * @param subject what is compared with the query's rows
   */
  record Subquery(
      SubqueryForm form, String comparison, @Nullable Expr subject, Query query, Span span)
      implements Expr {
    public Subquery(SubqueryForm form, Query query, Span span) {
      this(form, "", null, query, span);
    }
  }

  /** An expression with the name that it is given, if any. */
  record Item(Expr value, @Nullable Name alias, Span span) {}

  /** A sort key. */
  record Order(Expr value, SortOrder direction) {}

  /** An OVER clause. */
  record Window(
      @Nullable Name base, List<Expr> partition, List<Order> order, @Nullable Frame<Expr> frame) {}
}
