package grainline.sql.write;

import grainline.core.Span;
import grainline.sql.syntax.Expr;
import grainline.sql.syntax.Name;
import grainline.sql.syntax.Query;
import grainline.sql.text.Dialect;

/**
 * Writes a syntax tree as SQL for one dialect. It changes the syntax to the dialect's, and leaves
 * the names of functions as they are. For what it cannot write it throws {@link SqlException}.
 *
 * <p>It cannot restore what the parser drops, such as comments, hints, ONLY, the case of a
 * function's name, or whether DuckDB's braces were a map.
 */
public final class Unparser {
  public static final Unparser SQLITE = new Unparser(new Target(Dialect.ANSI, true));

  private final Target target;

  private Unparser(Target target) {
    this.target = target;
  }

  public static Unparser of(Dialect dialect) {
    return new Unparser(new Target(dialect, false));
  }

  /** A query on one line, but for the line breaks in its strings and verbatim SQL. */
  public String query(Query query) {
    return new QueryWriter(target, false).query(query);
  }

  public String query(SelectBuilder select) {
    return query(select.build());
  }

  /** A query with each clause and join on a line of its own. */
  public String lines(Query query) {
    return new QueryWriter(target, true).query(query);
  }

  public String expression(Expr expression) {
    return new QueryWriter(target, false).values.write(expression);
  }

  /** Any name in quotes, exactly as it is spelled. */
  public String identifier(String name) {
    return target.name(new Name(name, true, Span.NONE));
  }
}
