package grainline.sql.parse;

import grainline.core.Span;
import grainline.sql.syntax.Name;

/**
 * One token.
 *
 * @param text its content, without quotes
 * @param key what the parser matches: a word in lower case, a symbol, or "" for anything else
 */
public record Token(Token.Kind kind, String text, String key, int start, int end) {
  public enum Kind {
    WORD,
    QUOTED,
    STRING,
    NUMBER,
    PARAMETER,
    SYMBOL,
    /** Text that cannot be read. Its {@code text} says why. */
    BROKEN,
    END
  }

  boolean isName() {
    return kind == Kind.WORD || kind == Kind.QUOTED;
  }

  Span span() {
    return new Span(start, end);
  }

  Name name() {
    return new Name(text, kind != Kind.WORD, span());
  }
}
