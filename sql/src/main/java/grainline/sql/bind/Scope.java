package grainline.sql.bind;

import grainline.sql.plan.Column;
import grainline.sql.plan.Scalar;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What names mean at one place in a query. Each link of the chain adds one thing. */
sealed interface Scope {
  /** Outside any query. */
  record Root() implements Scope {}

  /** A CTE. */
  record Cte(Scope parent, String name, Supplier<Relation> relation) implements Scope {}

  /** The columns of a FROM clause. */
  record Rows(Scope parent, List<Field> fields) implements Scope {}

  /** The edge of a subquery, which notes the columns that are read across it. */
  record Boundary(Scope parent, Set<Column> crossed) implements Scope {}

  /** A lambda's parameters. */
  record Locals(Scope parent, List<String> names) implements Scope {}

  /**
   * Select aliases, just inside the {@link Rows} of their SELECT.
   *
   * @param lookup gives an alias's value, or null
   * @param origin gives what named an alias that there is
   * @param first an alias wins over a column of the same name
   */
  record Aliases(
      Rows parent,
      Function<String, @Nullable Scalar> lookup,
      Function<String, NameOrigin> origin,
      boolean first)
      implements Scope {}

  default @Nullable Scope outer() {
    return switch (this) {
      case Root root -> null;
      case Cte cte -> cte.parent();
      case Rows rows -> rows.parent();
      case Boundary boundary -> boundary.parent();
      case Locals locals -> locals.parent();
      case Aliases aliases -> aliases.parent();
    };
  }
}
