package grainline.sql.bind;

import grainline.core.Span;
import grainline.sql.plan.BoundQuery;
import grainline.sql.syntax.Expr;
import grainline.sql.syntax.Query;
import grainline.sql.syntax.Trees;
import grainline.sql.text.Dialect;
import java.util.List;

/**
 * What each name in a query's text refers to, which an edit of a name has to know.
 *
 * @param uses the references, apart from those in USING
 * @param merges the columns of USING and of natural joins
 * @param selects the columns of each select list
 * @param combined for each set operation, the columns of each of its arms
 */
public record NameUses(
    Query syntax,
    String text,
    BoundQuery plan,
    List<NameUses.Use> uses,
    List<NameOrigin.Merged> merges,
    List<NameUses.Sides> joins,
    List<NameUses.Star> stars,
    List<List<NameUses.Named>> selects,
    List<List<List<NameUses.Named>>> combined,
    List<NameUses.Named> outputs) {
  /**
   * A reference.
   *
   * @param qualifier the table name or alias that reaches the column, whether written or not
   */
  public record Use(Span span, String name, List<String> qualifier, NameOrigin origin) {}

  /** The columns that a join's condition could name under a qualifier. */
  public record Sides(Span join, List<Use> left, List<Use> right) {}

  /** A column that is known by name. */
  public record Named(String name, NameOrigin origin) {}

  /** A star, and the columns that it passes on. */
  public record Star(Expr.Star syntax, List<Named> columns, boolean open) {}

  public Dialect dialect() {
    return plan.dialect();
  }

  /** Every node of a kind in the syntax tree, parents first. */
  public <T> List<T> nodes(Class<T> kind) {
    return Trees.all(syntax, kind);
  }
}
