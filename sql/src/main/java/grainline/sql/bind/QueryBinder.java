package grainline.sql.bind;

import grainline.core.Code;
import grainline.core.Span;
import grainline.sql.plan.Plan;
import grainline.sql.plan.Scalar;
import grainline.sql.plan.SortKey;
import grainline.sql.plan.Types;
import grainline.sql.syntax.Expr;
import grainline.sql.syntax.Name;
import grainline.sql.syntax.Query;
import grainline.sql.syntax.Verbatim;
import grainline.sql.text.Dialect;
import grainline.sql.text.SqlException;
import java.util.ArrayList;
import java.util.List;

/** Binds queries: CTEs, ordering and literal rows. */
final class QueryBinder {
  private final Binder binder;

  QueryBinder(Binder binder) {
    this.binder = binder;
  }

  Relation bind(Query query, Scope scope) {
    return switch (query) {
      case Query.Select select ->
          new SelectBinder(binder, PickedRows.asQualify(select), scope).bind(null);
      case Query.Combine combine -> new CombineBinder(binder).bind(combine, scope);
      case Query.Values values -> values(values, scope);
      case Query.Ordered ordered -> ordered(ordered, scope);
      case Query.With with -> bind(with.body(), with(with, scope));
      case Verbatim text -> throw text.unparsed();
      case Query.Write write ->
          binder.opaque(
              binder.gap(
                  Code.UNSUPPORTED_SQL,
                  "a statement that writes inside a query is not understood",
                  write.span()),
              null,
              write.span());
    };
  }

  private Scope with(Query.With with, Scope outer) {
    Scope scope = outer;
    for (Query.Cte cte : with.tables()) {
      // These engines need no RECURSIVE keyword.
      boolean recursive = with.recursive() || binder.dialect == Dialect.SNOWFLAKE;
      Relation relation =
          recursive && cte.query() instanceof Query.Combine combine
              ? new CombineBinder(binder).recursive(cte, combine, scope)
              : rename(bind(cte.query(), scope), cte.columns());
      binder.ctes.add(relation.plan());
      scope = new Scope.Cte(scope, cte.name().lower(), () -> relation);
    }
    return scope;
  }

  /** The relation with its first columns under these names. */
  Relation rename(Relation relation, List<Name> names) {
    if (names.isEmpty()) {
      return relation;
    }
    List<Field> fields = new ArrayList<>();
    List<Plan.Assignment> assignments = new ArrayList<>();
    if (relation.isOpen()) {
      Scalar all = binder.names.row(relation.fields(), List.of(), Name.span(names));
      Scalar gap =
          binder.gap(
              Code.UNSUPPORTED_SQL,
              "columns are named by position, and the order of the input's columns is not known",
              Name.span(names),
              all);
      for (Name name : names) {
        fields.add(
            Field.of(
                name.in(binder.dialect),
                binder.assign(assignments, name.lower(), gap, name.span()),
                name.span()));
      }
      return new Relation(Binder.compute(relation.plan(), assignments), fields);
    }
    int next = 0;
    for (Field field : relation.fields()) {
      Name name = field.isNamed() && next < names.size() ? names.get(next++) : null;
      fields.add(
          name == null
              ? field
              : field
                  .renamed(name.in(binder.dialect), name.span())
                  .spelled(name.spelling(binder.dialect)));
    }
    if (next < names.size()) {
      binder.gap(
          Code.INVALID_SQL,
          names.size() + " names are given to " + next + " columns",
          Name.span(names));
    }
    return new Relation(relation.plan(), fields);
  }

  private Relation ordered(Query.Ordered ordered, Scope scope) {
    if (ordered.query() instanceof Query.Select select) {
      return new SelectBinder(binder, PickedRows.asQualify(select), scope).bind(ordered);
    }
    Relation input = bind(ordered.query(), scope);
    List<Field> named = input.named();
    ExprBinder expressions = new ExprBinder(binder, new Scope.Rows(scope, input.fields()));
    List<SortKey> order = new ArrayList<>();
    for (Expr.Order key : ordered.order()) {
      Span span = key.value().span();
      int position =
          key.value() instanceof Expr.Literal literal && literal.value().matches("\\d{1,6}")
              ? Integer.parseInt(literal.value())
              : 0;
      if (binder.text(span).equalsIgnoreCase("all") || (position > 0 && input.isOpen())) {
        order.add(new SortKey(binder.names.row(input.fields(), List.of(), span), key.direction()));
      } else if (position > 0 && position <= named.size()) {
        order.add(
            new SortKey(new Scalar.Ref(named.get(position - 1).column(), span), key.direction()));
      } else {
        order.add(new SortKey(expressions.bind(key.value()), key.direction()));
      }
    }
    return limit(input, ordered, order, scope);
  }

  Relation limit(Relation input, Query.Ordered ordered, List<SortKey> order, Scope scope) {
    ExprBinder expressions = new ExprBinder(binder, scope);

    Span span =
        ordered.limit() != null
            ? ordered.limit().span()
            : ordered.order().isEmpty()
                ? ordered.span()
                : ordered.order().getFirst().value().span();
    return input.over(
        new Plan.Limit(
            input.plan(),
            order,
            expressions.bind(ordered.limit(), Scalar.NULL),
            expressions.bind(ordered.offset(), Scalar.NULL),
            span));
  }

  private Relation values(Query.Values values, Scope scope) {
    ExprBinder expressions = new ExprBinder(binder, scope);
    int width = values.rows().getFirst().size();
    List<List<Scalar>> rows = new ArrayList<>();
    for (List<Expr> row : values.rows()) {
      if (row.size() != width) {
        throw new SqlException(
            "the rows of VALUES differ in length",
            row.isEmpty() ? values.span() : row.getFirst().span());
      }
      rows.add(expressions.bind(row));
    }
    List<Field> fields = new ArrayList<>();
    for (int i = 0; i < width; i++) {
      String name =
          switch (binder.dialect) {
            case DUCKDB -> "col" + i;
            case SPARK, DATABRICKS -> "col" + (i + 1);
            case TRINO, ATHENA -> "_col" + i;
            default -> "column" + (i + 1);
          };
      int index = i;
      fields.add(
          Field.of(
              name,
              binder.column(
                  name,
                  Types.common(rows.stream().map(row -> row.get(index)).toList(), binder.dialect)),
              values.span()));
    }
    return new Relation(new Plan.Values(fields.stream().map(Field::column).toList(), rows), fields);
  }
}
