package grainline.sql.parse;

import grainline.sql.syntax.Expr;
import grainline.sql.syntax.Query;
import grainline.sql.text.Dialect;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The parsers of one text, which call one another. */
final class Grammar {
  final Cursor in;
  final Words words;
  final TypeParser types;
  final ExprParser expressions;
  final ValueParser values;
  final CallParser calls;
  final QueryParser queries;
  final FromParser tables;
  final ChangeParser changes;

  /** The queries before this one in a chain of Snowflake's {@code ->>}. */
  final List<Query.Cte> flow = new ArrayList<>();

  Grammar(String text, Dialect dialect) {
    in = new Cursor(text, dialect);
    words = new Words(in);
    types = new TypeParser(in);
    expressions = new ExprParser(this, in);
    values = new ValueParser(this, in);
    calls = new CallParser(this, in);
    queries = new QueryParser(this, in);
    tables = new FromParser(this, in);
    changes = new ChangeParser(this, in);
  }

  Expr expression() {
    return expressions.parse();
  }

  /** The expression after a keyword, if that keyword comes next. */
  @Nullable Expr clause(String keyword) {
    return in.take(keyword) ? expression() : null;
  }
}
