package grainline.workspace.rowdiff;

import static grainline.sql.write.SqlBuilder.and;
import static grainline.sql.write.SqlBuilder.call;
import static grainline.sql.write.SqlBuilder.cast;
import static grainline.sql.write.SqlBuilder.flag;
import static grainline.sql.write.SqlBuilder.infix;
import static grainline.sql.write.SqlBuilder.isNull;
import static grainline.sql.write.SqlBuilder.number;
import static grainline.sql.write.SqlBuilder.operator;
import static grainline.sql.write.SqlBuilder.storedColumn;
import static grainline.sql.write.SqlBuilder.string;

import grainline.core.Span;
import grainline.sql.syntax.Expr;
import grainline.warehouse.catalog.StoredTable;
import grainline.warehouse.connect.Engine;
import grainline.warehouse.profile.ColumnKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/**
 * A column that both revisions have, and how its values are compared.
 *
 * @param kind what both sides are compared as
 */
record ColumnPair(StoredTable.Column before, StoredTable.Column after, ColumnKind kind) {
  /** Elsewhere a cast of a list or a document to text fails, or gives NULL. */
  private static final Set<Engine> WRITES_ANY_VALUE =
      Set.of(Engine.DUCKDB, Engine.POSTGRES, Engine.SQLITE);

  private static final Set<ColumnKind> NUMERIC = Set.of(ColumnKind.NUMBER, ColumnKind.FLOAT);

  /** The pair, if the engine can compare its values. */
  static Optional<ColumnPair> of(
      StoredTable.Column before, StoredTable.Column after, Engine engine) {
    ColumnKind old = ColumnKind.of(before.type());
    ColumnKind now = ColumnKind.of(after.type());
    if ((old == ColumnKind.OTHER || now == ColumnKind.OTHER)
        && !WRITES_ANY_VALUE.contains(engine)) {
      return Optional.empty();
    }
    ColumnKind kind = ColumnKind.TEXT;
    if (old == now && old != ColumnKind.OTHER && old != ColumnKind.UUID) {
      kind = old;
    } else if (NUMERIC.contains(old) && NUMERIC.contains(now)) {
      kind = ColumnKind.FLOAT;
    }
    return Optional.of(new ColumnPair(before, after, kind));
  }

  String name() {
    return before.name();
  }

  StoredTable.Column on(Side side) {
    return side == Side.BEFORE ? before : after;
  }

  /** One side's value, in a type that the other side's can be compared with. */
  Expr value(Side side, String table) {
    StoredTable.Column column = on(side);
    Expr value = storedColumn(table, column.name());
    boolean isEnum = column.type().toLowerCase(Locale.ROOT).startsWith("enum");
    return ColumnKind.of(column.type()) == kind && !isEnum
        ? value
        : cast(value, kind == ColumnKind.FLOAT ? "double" : "varchar");
  }

  /** A condition that is true if two values count as the same, and otherwise false or NULL. */
  Expr same(Expr old, Expr now, double tolerance) {
    List<Expr> ways = new ArrayList<>();
    ways.add(infix(old, "=", now));
    ways.add(and(List.of(isNull(old), isNull(now))));
    if (kind == ColumnKind.FLOAT) {
      // In Trino and BigQuery, NaN does not equal itself.
      ways.add(and(List.of(infix(old, "<>", old), infix(now, "<>", now))));
      // With <=, infinity would be within the tolerance of any number.
      ways.add(
          infix(
              call("abs", infix(old, "-", now)),
              "<",
              infix(call("abs", old), "*", literal(tolerance))));
    }
    return operator("or", ways);
  }

  /**
   * A join condition under which NULL matches NULL. It is made of equalities, since PostgreSQL and
   * BigQuery take no IS NOT DISTINCT FROM in a full join.
   */
  Expr matchesWithNulls(Expr old, Expr now, Engine engine) {
    Expr filler =
        switch (kind) {
          case NUMBER, FLOAT -> number(0);
          case BOOLEAN -> new Expr.Literal(Expr.Literal.Kind.BOOLEAN, "false", Span.NONE);
          // BigQuery turns a string into any type of time, and a date into only some.
          case DATE ->
              engine == Engine.BIGQUERY ? string("2000-01-01") : cast(string("2000-01-01"), "date");
          case TEXT, UUID, OTHER -> string("");
        };
    return and(
        List.of(
            infix(call("coalesce", old, filler), "=", call("coalesce", now, filler)),
            infix(flag(isNull(old)), "=", flag(isNull(now)))));
  }

  /** Whether its values are grouped by {@link #rounded}, and not as they are. */
  boolean isRounded(double tolerance) {
    return kind == ColumnKind.FLOAT && tolerance > 0;
  }

  /** Values on which two floats agree only if they are within the tolerance of each other. */
  static List<Expr> rounded(Expr value, double tolerance) {
    Expr size = call("ln", call("nullif", call("abs", value), number(0)));
    return List.of(
        call("sign", value), call("round", infix(size, "/", literal(Math.log1p(tolerance)))));
  }

  private static Expr literal(double value) {
    return new Expr.Literal(Expr.Literal.Kind.NUMBER, Double.toString(value), Span.NONE);
  }
}
