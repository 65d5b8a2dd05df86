package grainline.sql.edit;

import grainline.core.Diagnostic;
import grainline.core.Phrases;
import grainline.core.Replacement;
import grainline.sql.bind.NameUses;
import grainline.sql.syntax.Expr;
import grainline.sql.syntax.From;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** Makes a join match on columns that it leaves out, where one table on each side has them. */
final class JoinColumns {
  private JoinColumns() {}

  static Optional<Fix> fix(Diagnostic.Hint hint, NameUses query, SqlText sql) {
    From.Join join =
        query.nodes(From.Join.class).stream()
            .filter(each -> each.span().equals(hint.at()))
            .findFirst()
            .orElse(null);
    NameUses.Sides sides =
        query.joins().stream()
            .filter(each -> each.join().equals(hint.at()))
            .findFirst()
            .orElse(null);
    if (join == null || sides == null) {
      return Optional.empty();
    }
    Qualifiers qualifiers = new Qualifiers(query, sql);
    List<String> conditions = new ArrayList<>();
    for (String column : hint.meant()) {
      List<NameUses.Use> left = named(sides.left(), column);
      List<NameUses.Use> right = named(sides.right(), column);
      if (left.size() > 1) {
        left = left.stream().filter(each -> isInCondition(each, join, query)).toList();
      }
      if (left.size() != 1 || right.size() != 1) {
        return Optional.empty();
      }
      conditions.add(
          qualifiers.column(left.getFirst(), join)
              + " = "
              + qualifiers.column(right.getFirst(), join));
    }
    List<Replacement> edits = new ArrayList<>();
    if (join.on() != null) {
      edits.addAll(qualifiers.aliases);
      edits.addAll(sql.and(join.on(), String.join(sql.keyword(" and "), conditions)));
    } else if (!join.using().isEmpty()) {
      edits.add(
          Replacement.insert(
              join.using().getLast().span().end(),
              hint.meant().stream()
                  .map(name -> ", " + sql.name(name))
                  .collect(Collectors.joining())));
    }
    return Optional.of(new Fix("join on " + Phrases.and(hint.meant()) + " too", false, edits));
  }

  private static List<NameUses.Use> named(List<NameUses.Use> columns, String name) {
    return columns.stream().filter(column -> column.name().equals(name)).toList();
  }

  /** Whether the join's condition reads the table that a column is of. */
  private static boolean isInCondition(NameUses.Use column, From.Join join, NameUses query) {
    Expr on = join.on();
    return on != null
        && query.uses().stream()
            .anyMatch(
                use ->
                    on.span().contains(use.span()) && use.qualifier().equals(column.qualifier()));
  }
}
