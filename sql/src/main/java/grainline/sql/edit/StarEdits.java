package grainline.sql.edit;

import grainline.core.Replacement;
import grainline.core.Span;
import grainline.sql.bind.NameUses;
import grainline.sql.syntax.Expr;
import grainline.sql.syntax.Name;
import grainline.sql.syntax.Query;
import grainline.sql.text.Dialect;
import grainline.sql.write.Feature;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Makes a star leave a column out or give it another name, as far as the dialect can say that. */
final class StarEdits {
  private static final Pattern LAST_MODIFIER = Pattern.compile("(?is).*?(\\s+rename\\s*\\(?\\s*)");

  private final NameUses names;
  private final SqlText sql;
  private final NameChange change;

  StarEdits(NameUses names, SqlText sql, NameChange change) {
    this.names = names;
    this.sql = sql;
    this.change = change;
  }

  /** Renames the result's column in the stars that give it. */
  List<Replacement> renameOutput(boolean inOrder) {
    List<Replacement> edits = new ArrayList<>();
    for (Query.Select select : namingSelects(names.syntax())) {
      for (NameUses.Star star : names.stars()) {
        if (select.items().stream().anyMatch(item -> item.value().equals(star.syntax()))) {
          star.columns().stream()
              .filter(column -> change.isOld(column.name()))
              .limit(1)
              .forEach(column -> edits.addAll(rename(star, sql.name(column.name()), inOrder)));
        }
      }
    }
    return edits;
  }

  private static List<Query.Select> namingSelects(Query query) {
    return switch (query) {
      case Query.Select select -> List.of(select);
      case Query.With with -> namingSelects(with.body());
      case Query.Ordered ordered -> namingSelects(ordered.query());
      case Query.Combine combine ->
          Stream.of(combine.left(), combine.right())
              .limit(combine.byName() ? 2 : 1)
              .flatMap(arm -> namingSelects(arm).stream())
              .toList();
      default -> List.of();
    };
  }

  private List<Replacement> rename(NameUses.Star star, String old, boolean inOrder) {
    Expr.Star syntax = star.syntax();
    String owner = syntax.owner() == null ? "" : sql.of(syntax.owner().span()) + ".";
    String item = old + sql.keyword(" as ") + change.to();
    if (sql.has(Feature.STAR_RENAME)) {
      return syntax.rename().isEmpty()
          ? List.of(Replacement.insert(syntax.span().end(), sql.keyword(" rename (") + item + ")"))
          : append(syntax.rename().stream().map(Expr.Item::span).toList(), item);
    }
    if (sql.has(Feature.STAR_EXCLUDE) && (!inOrder || star.open())) {
      List<Replacement> edits = new ArrayList<>(without(syntax, List.of(old)));
      edits.add(
          Replacement.insert(
              syntax.span().end(), "," + sql.breakBefore(syntax.span().start()) + owner + item));
      return edits;
    }
    return star.open()
        ? List.of()
        : List.of(
            new Replacement(
                syntax.span(),
                star.columns().stream()
                    .map(each -> owner + (change.isOld(each.name()) ? item : sql.name(each.name())))
                    .collect(Collectors.joining("," + sql.breakBefore(syntax.span().start())))));
  }

  /** Leaves columns out, given as SQL. Only DuckDB takes a qualified name there. */
  List<Replacement> without(Expr.Star star, List<String> columns) {
    String list = String.join(", ", columns);
    if (!sql.has(Feature.STAR_EXCLUDE) || (list.contains(".") && sql.dialect() != Dialect.DUCKDB)) {
      return List.of();
    }
    if (!star.exclude().isEmpty()) {
      return append(star.exclude().stream().map(Expr.Ref::span).toList(), list);
    }
    int after =
        sql.text()
            .indexOf('*', star.owner() == null ? star.span().start() : star.owner().span().end());
    return List.of(Replacement.insert(after + 1, sql.exclusion(list)));
  }

  /** Adds to a modifier's list, which needs no brackets while it has one entry. */
  private List<Replacement> append(List<Span> entries, String more) {
    return sql.is(sql.previous(entries.getFirst().start()), '(')
        ? List.of(Replacement.insert(entries.getLast().end(), ", " + more))
        : List.of(
            Replacement.insert(entries.getFirst().start(), "("),
            Replacement.insert(entries.getLast().end(), ", " + more + ")"));
  }

  /** Removes an alias that is the column's own name, and with it an entry of a star's RENAME. */
  Replacement withoutAlias(Expr.Item item) {
    for (Expr.Star star : names.nodes(Expr.Star.class)) {
      int at = star.rename().indexOf(item);
      if (at >= 0 && star.rename().size() > 1) {
        return new Replacement(
            at == 0
                ? new Span(item.span().start(), star.rename().get(1).span().start())
                : new Span(star.rename().get(at - 1).span().end(), item.span().end()),
            "");
      }
      Matcher before = LAST_MODIFIER.matcher(sql.text());
      if (at == 0 && before.region(star.span().start(), item.span().start()).matches()) {
        int close = sql.next(item.span().end());
        boolean bracketed = before.group(1).contains("(");
        return new Replacement(
            new Span(before.start(1), bracketed ? close + 1 : item.span().end()), "");
      }
    }
    Span alias = new Span(item.value().span().end(), item.span().end());
    Name name = Objects.requireNonNull(item.alias());
    // A comment or a bracket between the two stays, and then so does the alias.
    return sql.text().substring(alias.start(), name.span().start()).matches("(?i)\\s*(as\\s+)?")
        ? new Replacement(alias, "")
        : change.at(SqlText.inside(name), sql.text());
  }
}
