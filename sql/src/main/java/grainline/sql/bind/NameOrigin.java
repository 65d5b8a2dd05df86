package grainline.sql.bind;

import grainline.core.Span;
import grainline.sql.syntax.Expr;
import grainline.sql.syntax.From;
import grainline.sql.text.Dialect;
import java.util.List;

/** What gave a column the name by which a query reaches it. Stars and CTEs only pass names on. */
public sealed interface NameOrigin {
  /** A table has a column of that name. */
  record Stored(String table, String column) implements NameOrigin {}

  /** A select item, a list of column names or the like, at this span of the query. */
  record Written(Span span) implements NameOrigin {}

  /** USING or NATURAL made one column of the namesakes on both sides of a join. */
  record Merged(Span join, From.Join.Kind kind, NameUses.Use left, NameUses.Use right)
      implements NameOrigin {
    /** The side whose value it has, unless the join is a full one. */
    public NameUses.Use kept() {
      return kind == From.Join.Kind.RIGHT ? right : left;
    }
  }

  /** The first of the items that has this alias. */
  static NameOrigin ofAlias(String alias, List<Expr.Item> items, Dialect dialect) {
    return new Written(
        items.stream()
            .filter(item -> item.alias() != null && item.alias().in(dialect).equals(alias))
            .map(Expr.Item::span)
            .findFirst()
            .orElse(Span.NONE));
  }
}
