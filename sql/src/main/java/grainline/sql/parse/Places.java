package grainline.sql.parse;

import grainline.core.Span;
import grainline.sql.text.Dialect;
import java.util.List;
import java.util.Set;

/** Tells what kind of place a piece of a statement's text lies in, without parsing it. */
public final class Places {
  private static final Set<String> AFTER_ITEM =
      Set.of(
          (", ) ; asc desc nulls having qualify window order limit offset fetch union except"
                  + " intersect with")
              .split(" ", -1));
  private static final Set<String> CLAUSES = Set.of("select", "from", "where", "values", "limit");

  private final String sql;
  private final List<Token> tokens;

  /** The kinds of place. */
  public enum Place {
    COMMENT,
    STRING,
    /** A whole word that stands by itself, where a value can. */
    VALUE,
    /** A whole item of GROUP BY or the like, where a number means a column. */
    POSITION,
    /** The database or schema in the name of a function or a table. */
    QUALIFIER,
    /** A part of another name, or anything else. */
    NAME
  }

  public Places(String sql, Dialect dialect) {
    this.sql = sql;
    tokens = Lexer.read(sql, dialect);
  }

  private int tokenAt(Span span) {
    int at = 0;
    while (at < tokens.size() - 1 && tokens.get(at).end() <= span.start()) {
      at++;
    }
    return at;
  }

  /**
   * Whether it lies in a string that opens an IN list or an array. Templates put many values
   * between one pair of quotes there, with {@code join("', '")}.
   */
  public boolean mayBeList(Span span) {
    int at = tokenAt(span);
    return key(at - 1).equals("[") || (key(at - 1).equals("(") && key(at - 2).equals("in"));
  }

  public Place of(Span span) {
    int at = tokenAt(span);
    Token token = tokens.get(at);
    if (token.kind() == Token.Kind.END || token.start() > span.start()) {
      return Place.COMMENT;
    }
    if (token.kind() == Token.Kind.STRING) {
      return Place.STRING;
    }
    if (qualifies(at, span)) {
      return Place.QUALIFIER;
    }
    if (!token.span().equals(span) || key(at - 1).equals(".") || key(at + 1).equals(".")) {
      return Place.NAME;
    }
    return isItemOfKeys(at) ? Place.POSITION : Place.VALUE;
  }

  /** A name of two parts that is not called may be a column, whose qualifier must be known. */
  private boolean qualifies(int at, Span span) {
    int last = at;
    while (key(last + 1).equals(".") && tokens.get(last + 2).isName()) {
      last += 2;
    }
    long dots =
        sql.substring(span.start(), tokens.get(last).end()).chars().filter(c -> c == '.').count();
    return dots > 1 || (dots == 1 && key(last + 1).equals("("));
  }

  private String key(int at) {
    return at < 0 ? "" : tokens.get(at).key();
  }

  private boolean isItemOfKeys(int at) {
    boolean whole =
        Set.of("by", ",", "(").contains(key(at - 1))
            && (AFTER_ITEM.contains(key(at + 1)) || tokens.get(at + 1).kind() == Token.Kind.END);
    int depth = 0;
    for (int before = at - 1; whole && before >= 0; before--) {
      String key = key(before);
      depth += key.equals(")") ? 1 : key.equals("(") ? -1 : 0;
      if (depth < 0) {
        return Set.of("on", "rollup", "cube", "by").contains(key(before - 1));
      }
      if (depth == 0 && (key.equals("by") || CLAUSES.contains(key))) {
        return key.equals("by");
      }
    }
    return false;
  }
}
