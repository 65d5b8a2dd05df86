package grainline.sql.edit;

import grainline.core.Diagnostic;
import grainline.core.Phrases;
import grainline.core.Replacement;
import grainline.core.Span;
import grainline.sql.bind.NameUses;
import grainline.sql.grain.ColumnWords;
import grainline.sql.syntax.Expr;
import grainline.sql.syntax.Name;
import grainline.sql.syntax.Query;
import grainline.sql.text.Dialect;
import grainline.sql.write.Feature;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Completes a dedupe that lacks its filter or its order. */
final class Dedupes {
  private Dedupes() {}

  /** Redshift's QUALIFY needs a clause or an alias before it, so there a subquery does it. */
  static Optional<Fix> keepFirst(Span ranking, NameUses query, SqlText sql) {
    Query.Select select = Qualifiers.around(ranking, query).orElse(null);
    Name alias =
        select == null
            ? null
            : select.items().stream()
                .filter(item -> item.value().span().equals(ranking))
                .findFirst()
                .map(Expr.Item::alias)
                .orElse(null);
    if (select == null || alias == null) {
      return Optional.empty();
    }
    String test = sql.of(alias.span()) + " = 1";
    Span span = select.span();
    String gap = sql.breakBefore(span.start());
    List<Replacement> edits;
    if (select.qualify() != null) {
      edits = sql.and(select.qualify(), test);
    } else if (sql.has(Feature.QUALIFY)
        && sql.dialect() != Dialect.REDSHIFT
        && select.windows().isEmpty()) {
      edits = List.of(Replacement.insert(span.end(), gap + sql.keyword("qualify ") + test));
    } else {
      edits =
          List.of(
              Replacement.insert(
                  span.start(), sql.keyword("select * from (") + (gap.contains("\n") ? gap : "")),
              Replacement.insert(
                  span.end(),
                  (gap.contains("\n") ? gap : "")
                      + sql.keyword(") as ")
                      + "numbered"
                      + sql.keyword(" where ")
                      + test));
    }
    return Optional.of(new Fix("keep the rows where " + alias.text() + " is 1", false, edits));
  }

  static Optional<Fix> breakTies(Diagnostic.Hint hint, NameUses query, SqlText sql) {
    String order =
        hint.meant().stream()
            .map(
                name ->
                    sql.name(name)
                        + (ColumnWords.isUpdateTime(name) ? sql.keyword(" desc nulls last") : ""))
            .collect(Collectors.joining(", "));
    int close = hint.at().end() - 1;
    return query.nodes(Expr.Call.class).stream()
        .filter(call -> call.span().equals(hint.at()) && sql.is(close, ')'))
        .flatMap(call -> Stream.ofNullable(call.window()))
        .filter(window -> window.base() == null && window.frame() == null)
        .findFirst()
        .map(
            window ->
                new Fix(
                    "break ties by " + Phrases.and(hint.meant()),
                    false,
                    List.of(
                        Replacement.insert(
                            sql.previous(close) + 1,
                            (window.order().isEmpty() ? sql.keyword(" order by ") : ", ")
                                + order))));
  }
}
