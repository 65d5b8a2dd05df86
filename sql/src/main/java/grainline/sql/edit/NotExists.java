package grainline.sql.edit;

import grainline.core.Replacement;
import grainline.core.Span;
import grainline.sql.bind.NameUses;
import grainline.sql.syntax.Expr;
import grainline.sql.syntax.From;
import grainline.sql.syntax.Name;
import grainline.sql.syntax.Query;
import grainline.sql.syntax.SubqueryForm;
import grainline.sql.syntax.Trees;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Turns {@code x not in (select y …)} into NOT EXISTS, for which a NULL matches nothing. */
final class NotExists {
  private NotExists() {}

  static Optional<Fix> fix(Span finding, NameUses query, SqlText sql) {
    for (Expr.Operator not : query.nodes(Expr.Operator.class)) {
      if (not.name().equals("not")
          && not.operands().getFirst() instanceof Expr.Subquery list
          && list.form() == SubqueryForm.IN
          && list.subject() instanceof Expr.Ref subject
          && (not.span().contains(finding) || finding.contains(not.span()))) {
        return fix(not.span(), subject, list, query, sql);
      }
    }
    return Optional.empty();
  }

  private static Optional<Fix> fix(
      Span whole, Expr.Ref subject, Expr.Subquery list, NameUses query, SqlText sql) {
    NameUses.Use tested =
        query.uses().stream()
            .filter(use -> use.span().equals(subject.span()) && !use.qualifier().isEmpty())
            .filter(use -> use.name().equalsIgnoreCase(subject.parts().getLast().text()))
            .findFirst()
            .orElse(null);
    From from = Qualifiers.around(whole, query).map(Query.Select::from).orElse(null);
    Expr.Item item = item(list.query());
    Name name = item == null ? null : RenamedNames.name(item);
    if (tested == null
        || from == null
        || item == null
        || name == null
        || whole.end() != list.span().end()) {
      return Optional.empty();
    }
    Qualifiers qualifiers = new Qualifiers(query, sql);
    String outer =
        subject.parts().size() > 1 ? sql.of(subject.span()) : qualifiers.column(tested, from);
    List<Replacement> edits = new ArrayList<>(qualifiers.aliases);
    int open = sql.text().indexOf('(', subject.span().end());
    Span start = new Span(whole.start(), open);
    if (list.query() instanceof Query.Select select
        && isPlain(select, tested.qualifier().getLast())) {
      String match = sql.of(item.value().span()) + " = " + outer;
      edits.add(new Replacement(start, sql.keyword("not exists ")));
      edits.add(new Replacement(item.span(), "1"));
      edits.addAll(
          select.where() == null
              ? List.of(Replacement.insert(select.span().end(), sql.keyword(" where ") + match))
              : sql.and(select.where(), match));
    } else {
      edits.add(new Replacement(start, sql.keyword("not exists (select 1 from ")));
      edits.add(
          Replacement.insert(
              whole.end(),
              sql.keyword(" as ")
                  + "listed"
                  + sql.keyword(" where ")
                  + "listed."
                  + sql.of(name.span())
                  + " = "
                  + outer
                  + ")"));
    }
    return Optional.of(
        new Fix(
            "write NOT EXISTS, which also keeps the rows whose " + tested.name() + " is NULL",
            false,
            edits));
  }

  private static Expr.@Nullable Item item(Query query) {
    return switch (query) {
      case Query.Select select -> select.items().getFirst();
      case Query.With with -> item(with.body());
      case Query.Ordered ordered -> item(ordered.query());
      case Query.Combine combine -> item(combine.left());
      default -> null;
    };
  }

  /** Whether a condition can go in its WHERE, and no table of its own hides the outer one there. */
  private static boolean isPlain(Query.Select select, String outer) {
    return select.items().getFirst().value() instanceof Expr.Ref
        && select.items().getFirst().alias() == null
        && select.from() != null
        && select.distinctOn().isEmpty()
        && select.grouping() == null
        && select.having() == null
        && select.qualify() == null
        && select.hierarchy().isEmpty()
        && Trees.all(select.from(), Name.class).stream()
            .noneMatch(name -> name.lower().equals(outer));
  }
}
