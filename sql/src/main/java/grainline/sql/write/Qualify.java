package grainline.sql.write;

import grainline.sql.syntax.Expr;
import grainline.sql.syntax.Name;
import grainline.sql.syntax.Query;
import grainline.sql.syntax.Trees;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/** Turns QUALIFY into a filter on a subquery, for the engines that lack it. */
final class Qualify {
  private static final String KEEP = "grainline_keep";

  private Qualify() {}

  /**
   * The subquery computes the condition beside the items. So each item needs a name of its own, the
   * condition cannot read an alias, and {@code order} can read nothing but the items.
   */
  static Query.Select asSubquery(Query.Select select, List<Expr.Order> order, Target target) {
    Expr condition = Objects.requireNonNull(select.qualify());
    List<Expr.Item> outer = new ArrayList<>();
    Set<String> names = new HashSet<>();
    Set<String> aliases = new HashSet<>();
    for (Expr.Item item : select.items()) {
      Name name = item.alias();
      if (name != null) {
        aliases.add(name.lower());
      } else if (item.value() instanceof Expr.Ref ref) {
        name = ref.parts().getLast();
      }
      if (name == null || !names.add(name.lower())) {
        throw target.refusal(
            "QUALIFY with a star or an item that has no name of its own", item.span());
      }
      outer.add(new Expr.Item(new Expr.Ref(List.of(name), item.span()), null, item.span()));
    }
    Trees.walk(
        condition,
        node -> {
          if (node instanceof Expr.Ref ref && aliases.contains(ref.parts().getFirst().lower())) {
            throw target.refusal("QUALIFY that may read a select alias", ref.span());
          }
        });
    for (Expr.Order key : order) {
      boolean shown =
          key.value() instanceof Expr.Literal
              || (key.value() instanceof Expr.Ref ref
                  && ref.parts().size() == 1
                  && names.contains(ref.parts().getFirst().lower()));
      if (!shown) {
        throw target.refusal(
            "QUALIFY with an ORDER BY that is not on its items", key.value().span());
      }
    }
    if (!select.distinctOn().isEmpty() || (select.grouping() != null && select.grouping().all())) {
      throw target.refusal("QUALIFY with DISTINCT ON or GROUP BY ALL", select.span());
    }
    List<Expr.Item> items = new ArrayList<>(select.items());
    items.add(new Expr.Item(condition, SqlBuilder.name(KEEP), condition.span()));
    Query inner =
        new Query.Select(
            false,
            List.of(),
            select.asStruct(),
            items,
            select.from(),
            select.where(),
            select.grouping(),
            select.having(),
            select.windows(),
            null,
            select.hierarchy(),
            select.into(),
            select.span());
    return new Query.Select(
        select.distinct(),
        List.of(),
        false,
        outer,
        SqlBuilder.derived(inner, "qualified"),
        SqlBuilder.column(KEEP),
        null,
        null,
        List.of(),
        null,
        List.of(),
        List.of(),
        select.span());
  }
}
