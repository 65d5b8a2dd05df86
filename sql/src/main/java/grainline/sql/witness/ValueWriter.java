package grainline.sql.witness;

import static grainline.sql.write.SqlBuilder.number;
import static grainline.sql.write.SqlBuilder.select;
import static grainline.sql.write.SqlBuilder.string;

import grainline.core.Span;
import grainline.sql.plan.Scalar;
import grainline.sql.plan.Scalars;
import grainline.sql.plan.SortKey;
import grainline.sql.syntax.Expr;
import grainline.sql.syntax.From;
import grainline.sql.syntax.SortOrder;
import grainline.sql.syntax.SubqueryForm;
import grainline.sql.text.Dialect;
import grainline.sql.write.SqlBuilder;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Writes bound expressions for DuckDB. Each value is converted to the kind that its place needs.
 */
final class ValueWriter {
  /** The value of a parameter, and of text that is private or not known. */
  static final String PARAMETER = "a";

  final PlanWriter plans;

  ValueWriter(PlanWriter plans) {
    this.plans = plans;
  }

  Dialect dialect() {
    return plans.query.dialect();
  }

  List<Typed> write(List<Scalar> values) {
    return values.stream().map(this::write).toList();
  }

  Typed write(Scalar value) {
    return switch (value) {
      case Scalar.Ref ref ->
          new Typed(
              SqlBuilder.column(PlanWriter.name(ref.column())),
              plans.kinds.getOrDefault(ref.column(), Kind.ANY));
      case Scalar.Constant constant -> constant(constant);
      case Scalar.Apply call -> new Calls(this).write(call);
      case Scalar.Aggregate call -> new Aggregates(this).write(call);
      case Scalar.Subquery subquery -> subquery(subquery);
    };
  }

  Expr condition(Scalar value) {
    return write(value).as(Kind.BOOLEAN);
  }

  /** Sort keys, with NULLs where the query's own dialect puts them. */
  List<Expr.Order> order(List<SortKey> keys) {
    return keys.stream()
        .filter(key -> !(key.value() instanceof Scalar.Constant))
        .map(
            key ->
                new Expr.Order(
                    write(key.value()).sql(),
                    new SortOrder(
                        key.direction().descending(), key.direction().nullsIn(dialect()), "")))
        .toList();
  }

  void assume(String what) {
    plans.shared.assumes.add(what);
  }

  private Typed constant(Scalar.Constant constant) {
    return switch (constant.kind()) {
      case NULL -> new Typed(SqlBuilder.NULL, Kind.ANY);
      case BOOLEAN ->
          new Typed(
              new Expr.Literal(
                  constant.kind(), String.valueOf(Boolean.valueOf(constant.value())), Span.NONE),
              Kind.BOOLEAN);
      case NUMBER ->
          constant.number() == null
              ? new Typed(string(constant.value()), Kind.TEXT)
              : new Typed(
                  new Expr.Literal(constant.kind(), constant.value(), Span.NONE), Kind.NUMBER);
      case STRING, KEYWORD -> new Typed(string(constant.value()), Kind.TEXT);
      case PARAMETER -> {
        assume("a value that is not known is '" + PARAMETER + "'");
        yield new Typed(string(PARAMETER), Kind.TEXT);
      }
    };
  }

  /** Each part of the subject beside its column of the subquery, or none if they do not pair up. */
  static List<Scalar.Apply> pairs(Scalar.Subquery subquery) {
    List<Scalar> parts =
        subquery.subject().stream()
            .flatMap(
                each ->
                    each instanceof Scalar.Apply row && row.is("row")
                        ? row.arguments().stream()
                        : Stream.of(each))
            .toList();
    return IntStream.range(0, parts.size() == subquery.columns().size() ? parts.size() : 0)
        .mapToObj(
            i -> Scalar.Apply.of("=", parts.get(i), new Scalar.Ref(subquery.columns().get(i))))
        .toList();
  }

  /** True if some row is equal, else NULL if some row might be, as the standard has it. */
  private Typed rowIn(Scalar.Subquery subquery, From rows) {

    return new Typed(
        new Expr.Subquery(
            subquery.form(),
            subquery.comparison(),
            condition(Scalar.TRUE),
            select(condition(Scalars.and(List.copyOf(pairs(subquery))))).from(rows).build(),
            Span.NONE),
        Kind.BOOLEAN);
  }

  private Typed subquery(Scalar.Subquery subquery) {
    From rows = plans.rows(subquery.plan(), subquery.columns());
    if (subquery.form() == SubqueryForm.EXISTS) {
      return new Typed(
          new Expr.Subquery(subquery.form(), select(number(1)).from(rows).build(), Span.NONE),
          Kind.BOOLEAN);
    }
    if (subquery.form() == SubqueryForm.IN && pairs(subquery).size() > 1) {
      return rowIn(subquery, rows);
    }
    if (subquery.columns().size() != 1) {
      throw new NoWitness("a subquery of several columns is not run on made-up rows");
    }
    Typed given = write(new Scalar.Ref(subquery.columns().getFirst()));
    if (subquery.form() == SubqueryForm.SCALAR) {
      return new Typed(select(given.sql()).from(rows).scalar(), given.kind());
    }
    if (subquery.form() == SubqueryForm.ARRAY) {
      return new Typed(
          new Expr.Subquery(
              subquery.form(), select(given.as(Kind.TEXT)).from(rows).build(), Span.NONE),
          Kind.LIST);
    }
    Typed subject = write(subquery.subject().getFirst());
    Kind kind = Typed.common(List.of(subject, given));
    return new Typed(
        new Expr.Subquery(
            subquery.form(),
            subquery.comparison(),
            subject.as(kind),
            select(given.as(kind)).from(rows).build(),
            Span.NONE),
        Kind.BOOLEAN);
  }
}
