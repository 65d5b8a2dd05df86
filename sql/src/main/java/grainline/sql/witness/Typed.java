package grainline.sql.witness;

import static grainline.sql.write.SqlBuilder.call;
import static grainline.sql.write.SqlBuilder.cast;
import static grainline.sql.write.SqlBuilder.isNull;
import static grainline.sql.write.SqlBuilder.not;
import static grainline.sql.write.SqlBuilder.number;

import grainline.core.Span;
import grainline.sql.syntax.Expr;
import grainline.sql.write.SqlBuilder;
import java.util.List;

/** An expression for DuckDB, and its kind. */
record Typed(Expr sql, Kind kind) {
  /** The same value as another kind. What does not convert is NULL. */
  Expr as(Kind wanted) {
    if (wanted == kind || wanted == Kind.ANY) {
      return sql;
    }
    if (kind == Kind.LIST) {
      return new Typed(call("list_extract", sql, number(1)), Kind.TEXT).as(wanted);
    }
    if (wanted == Kind.LIST) {
      return kind == Kind.ANY
          ? cast(sql, wanted.type)
          : SqlBuilder.when(not(isNull(sql)), call("list_value", as(Kind.TEXT)));
    }
    boolean direct = kind == Kind.TEXT || wanted == Kind.TEXT || kind.isTime() == wanted.isTime();
    return new Expr.Cast(
        direct ? sql : as(Kind.TEXT),
        wanted == Kind.NUMBER && kind == Kind.TEXT ? "double" : wanted.type,
        true,
        Span.NONE);
  }

  /**
   * The kind that several values have in common. A text that is written out takes that of the
   * others.
   */
  static Kind common(List<Typed> values) {
    Kind kind = Kind.ANY;
    for (Typed value : values) {
      kind = value.isLiteralText() ? kind : kind.with(value.kind);
    }
    for (Typed value : values) {
      kind =
          value.sql instanceof Expr.Literal text
                  && value.isLiteralText()
                  && Literals.convert(text.value(), kind) == null
              ? kind.with(Kind.TEXT)
              : kind;
    }
    return kind;
  }

  private boolean isLiteralText() {
    return sql instanceof Expr.Literal literal && literal.kind() == Expr.Literal.Kind.STRING;
  }

  static List<Expr> all(List<Typed> values, Kind kind) {
    return values.stream().map(value -> value.as(kind)).toList();
  }
}
