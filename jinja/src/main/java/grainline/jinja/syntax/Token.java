package grainline.jinja.syntax;

/**
 * A piece of a template. For a string, {@code text} is its value.
 *
 * @param start its offset in the source
 */
record Token(Token.Kind kind, String text, int line, int start, int end) {

  enum Kind {
    TEXT,
    PRINT,
    TAG,
    CLOSE,
    NAME,
    STRING,
    NUMBER,
    SYMBOL,
    END
  }

  /** Whether it is this symbol or word. */
  boolean is(String word) {
    return (kind == Kind.SYMBOL || kind == Kind.NAME) && text.equals(word);
  }

  String describe() {
    return kind == Kind.END
        ? "the end of the file"
        : kind == Kind.STRING ? "a string" : "'" + text + "'";
  }
}
