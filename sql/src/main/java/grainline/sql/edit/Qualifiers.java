package grainline.sql.edit;

import grainline.core.Replacement;
import grainline.core.Span;
import grainline.sql.bind.NameUses;
import grainline.sql.syntax.From;
import grainline.sql.syntax.Name;
import grainline.sql.syntax.Query;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Writes columns under their tables, and gathers the aliases that this needs. */
final class Qualifiers {
  private final NameUses query;
  private final SqlText sql;
  final List<Replacement> aliases = new ArrayList<>();

  Qualifiers(NameUses query, SqlText sql) {
    this.query = query;
    this.sql = sql;
  }

  /**
   * A table with a dotted name gets its last part as an alias, since another target may give the
   * table another name. {@code from} is the clause that has the table.
   */
  String column(NameUses.Use column, From from) {
    List<From> aliased = query.nodes(From.Aliased.class).stream().map(From.Aliased::from).toList();
    for (From.Named table : tables(from)) {
      if (table.name().size() > 1
          && !aliased.contains(table)
          && Name.table(table.name()).parts().equals(column.qualifier())) {
        aliases.add(
            Replacement.insert(
                table.span().end(), sql.keyword(" as ") + sql.name(column.qualifier().getLast())));
      }
    }
    return sql.column(column.qualifier(), sql.name(column.name()));
  }

  private static List<From.Named> tables(From from) {
    return switch (from) {
      case From.Named table -> List.of(table);
      case From.Join join ->
          Stream.concat(tables(join.left()).stream(), tables(join.right()).stream()).toList();
      default -> List.of();
    };
  }

  /** The innermost SELECT that holds a span. */
  static Optional<Query.Select> around(Span span, NameUses query) {
    return query.nodes(Query.Select.class).stream()
        .filter(select -> select.span().contains(span))
        .reduce((outer, inner) -> inner);
  }
}
