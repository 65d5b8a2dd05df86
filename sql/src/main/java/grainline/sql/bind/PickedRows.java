package grainline.sql.bind;

import grainline.core.Span;
import grainline.sql.syntax.Expr;
import grainline.sql.syntax.From;
import grainline.sql.syntax.Name;
import grainline.sql.syntax.Query;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * BigQuery's way to keep one whole row of each group, which {@code dbt_utils.deduplicate} renders:
 *
 * <pre>
 * select u.* from (select array_agg(t order by d limit 1)[offset(0)] u from orders t group by id)
 * </pre>
 *
 * It is bound as the QUALIFY that means the same, so that its key, its columns and its order are
 * known.
 */
final class PickedRows {
  private PickedRows() {}

  /** The same rows by QUALIFY, or the select itself if it is not of that form. */
  static Query.Select asQualify(Query.Select outer) {
    From from =
        outer.from() instanceof From.Aliased aliased && aliased.columns().isEmpty()
            ? aliased.from()
            : outer.from();
    if (!(from instanceof From.Derived derived
        && derived.query() instanceof Query.Select inner
        && isPlain(outer)
        && isPlain(inner))) {
      return outer;
    }
    Query.Grouping grouping = inner.grouping();
    Expr.Item row = inner.items().getFirst();
    Expr.Call rows = firstOf(row.value());
    if (grouping == null
        || grouping.all()
        || rows == null
        || outer.where() != null
        || outer.grouping() != null
        || !spreads(outer.items().getFirst().value(), row.alias())
        || !isNamed(rows.arguments().getFirst(), rowName(inner.from()))
        || grouping.keys().stream()
            .anyMatch(key -> !(key instanceof Expr.Ref || key instanceof Expr.Cast))) {
      return outer;
    }
    Span span = rows.span();
    Expr number =
        new Expr.Call(
            "row_number",
            List.of(),
            false,
            List.of(),
            null,
            "",
            new Expr.Window(null, grouping.keys(), rows.order(), null),
            span);
    return new Query.Select(
        false,
        List.of(),
        false,
        List.of(
            new Expr.Item(
                Expr.Star.all(outer.items().getFirst().span()),
                null,
                outer.items().getFirst().span())),
        inner.from(),
        inner.where(),
        null,
        null,
        List.of(),
        new Expr.Operator(
            "=", List.of(number, new Expr.Literal(Expr.Literal.Kind.NUMBER, "1", span)), span),
        List.of(),
        List.of(),
        outer.span());
  }

  private static boolean isPlain(Query.Select select) {
    return select.items().size() == 1
        && !select.distinct()
        && !select.asStruct()
        && select.having() == null
        && select.qualify() == null
        && select.into().isEmpty()
        && select.hierarchy().isEmpty();
  }

  /** The call in {@code array_agg(…)[offset(0)]}, if that keeps its first element. */
  private static Expr.@Nullable Call firstOf(Expr value) {
    return value instanceof Expr.Operator element
            && element.name().equals("[]")
            && element.operands().getFirst() instanceof Expr.Call call
            && call.name().equals("array_agg")
            && call.window() == null
            && call.filter() == null
            && !call.distinct()
            && !call.arguments().isEmpty()
            && call.arguments().stream().skip(1).allMatch(limit -> isNumber(limit, "1"))
            && element.operands().getLast() instanceof Expr.Call position
            && position.arguments().size() == 1
            && position
                .name()
                .matches(
                    isNumber(position.arguments().getFirst(), "0")
                        ? "(safe_)?offset"
                        : isNumber(position.arguments().getFirst(), "1") ? "(safe_)?ordinal" : "")
        ? call
        : null;
  }

  private static boolean isNumber(Expr value, String digits) {
    return value instanceof Expr.Literal literal
        && literal.kind() == Expr.Literal.Kind.NUMBER
        && literal.value().equals(digits);
  }

  private static boolean spreads(Expr item, @Nullable Name row) {
    return item instanceof Expr.Star star
        && star.exclude().isEmpty()
        && star.replace().isEmpty()
        && star.rename().isEmpty()
        && star.pattern() == null
        && isNamed(star.owner(), row);
  }

  private static @Nullable Name rowName(@Nullable From from) {
    return from instanceof From.Aliased aliased && !(aliased.from() instanceof From.Function)
        ? aliased.alias()
        : from instanceof From.Named named ? named.name().getLast() : null;
  }

  private static boolean isNamed(@Nullable Expr value, @Nullable Name name) {
    return name != null
        && value instanceof Expr.Ref ref
        && ref.parts().size() == 1
        && ref.parts().getFirst().text().equalsIgnoreCase(name.text());
  }
}
