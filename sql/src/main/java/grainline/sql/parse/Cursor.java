package grainline.sql.parse;

import grainline.core.Span;
import grainline.sql.parse.Token.Kind;
import grainline.sql.syntax.Name;
import grainline.sql.text.Dialect;
import grainline.sql.text.SqlException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;

/** A position among tokens, with the look-ahead and errors that all parsers share. */
final class Cursor {
  static final int MAX_DEPTH = 500;

  final Dialect dialect;
  private final String text;
  private final Token[] tokens;
  private final int[] closers;
  private int at;
  private int depth;

  Cursor(String text, Dialect dialect) {
    this.text = text;
    this.dialect = dialect;
    tokens = Lexer.read(text, dialect).toArray(new Token[0]);
    closers = new int[tokens.length];
    int[] open = new int[tokens.length];
    int opened = 0;
    for (int i = 0; i < tokens.length; i++) {
      String key = tokens[i].key();
      if (key.equals("(")) {
        open[opened++] = i;
      } else if (key.equals(")") && opened > 0) {
        closers[open[--opened]] = i;
      } else if (key.equals(";") || tokens[i].kind() == Kind.END) {
        while (opened > 0) {
          closers[open[--opened]] = i - 1;
        }
      }
    }
  }

  Token peek() {
    return tokens[at];
  }

  Token peek(int ahead) {
    return tokens[Math.min(at + ahead, tokens.length - 1)];
  }

  String key() {
    return tokens[at].key();
  }

  String key(int ahead) {
    return peek(ahead).key();
  }

  Token next() {
    Token token = tokens[at];
    if (token.kind() == Kind.BROKEN) {
      throw new SqlException(token.text(), token.span());
    }
    at += token.kind() == Kind.END ? 0 : 1;
    return token;
  }

  boolean is(String key) {
    return tokens[at].key().equals(key);
  }

  boolean is(String first, String second) {
    return is(first) && key(1).equals(second);
  }

  boolean take(String key) {
    boolean found = is(key);
    at += found ? 1 : 0;
    return found;
  }

  /** Takes the words only if all of them come next. */
  boolean take(String... keys) {
    for (int i = 0; i < keys.length; i++) {
      if (!key(i).equals(keys[i])) {
        return false;
      }
    }
    at += keys.length;
    return true;
  }

  boolean takeAny(String... keys) {
    for (String key : keys) {
      if (take(key)) {
        return true;
      }
    }
    return false;
  }

  void expect(String key) {
    if (!take(key)) {
      throw expected(
          Character.isLetter(key.charAt(0)) ? key.toUpperCase(Locale.ROOT) : "`" + key + "`");
    }
  }

  boolean atStatementEnd() {
    return is(";") || peek().kind() == Kind.END || atFlow();
  }

  /**
   * Whether Snowflake's operator between two statements comes next, and not one that reads JSON.
   */
  boolean atFlow() {
    return dialect == Dialect.SNOWFLAKE
        && is("->>")
        && (peek(1).kind() == Kind.WORD || key(1).equals("("));
  }

  /** Whether no space lies between the previous token and the one this far ahead. */
  boolean touches(int ahead) {
    return at + ahead > 0 && peek(ahead).start() == peek(ahead - 1).end();
  }

  /** How far ahead the token after the parenthesis that opens {@code ahead} is. */
  int afterGroup(int ahead) {
    return closers[at + ahead] + 1 - at;
  }

  /** Passes one token, or a whole parenthesized group. */
  void skip() {
    if (is("(")) {
      at = Math.max(at + 1, closers[at]);
      expect(")");
    } else {
      next();
    }
  }

  void skipStatement() {
    while (!atStatementEnd()) {
      next();
    }
  }

  /** Moves to the end of a statement that did not parse. */
  void recover() {
    depth = 0;
    while (!atStatementEnd()) {
      at++;
    }
  }

  int start() {
    return tokens[at].start();
  }

  /** From a position to the end of the last token taken. */
  Span from(int start) {
    return new Span(start, Math.max(start, at == 0 ? 0 : tokens[at - 1].end()));
  }

  String textFrom(int start) {
    return from(start).of(text);
  }

  void enter() {
    if (++depth > MAX_DEPTH) {
      throw new SqlException("nested more than " + MAX_DEPTH + " levels deep", peek().span());
    }
  }

  void leave() {
    depth--;
  }

  Name name() {
    if (!peek().isName()) {
      throw expected("a name");
    }
    return next().name();
  }

  <T> List<T> list(Supplier<T> element) {
    List<T> elements = new ArrayList<>();
    do {
      elements.add(element.get());
    } while (take(",") && !is(")"));
    return elements;
  }

  /** A parenthesized list, which may be empty. */
  <T> List<T> group(Supplier<T> element) {
    expect("(");
    List<T> elements = is(")") ? List.of() : list(element);
    expect(")");
    return elements;
  }

  SqlException expected(String what) {
    Token token = peek();
    if (token.kind() == Kind.BROKEN) {
      return new SqlException(token.text(), token.span());
    }
    if (token.key().equals("{") && (key(1).equals("{") || key(1).equals("%"))) {
      return new SqlException("found a template tag where SQL was expected", token.span());
    }
    String found = token.span().of(text);
    found = found.length() > 40 ? found.substring(0, 40) + "…" : found;
    return new SqlException(
        "expected "
            + what
            + ", found "
            + (found.isEmpty() ? "the end of the text" : "`" + found + "`"),
        token.span());
  }
}
