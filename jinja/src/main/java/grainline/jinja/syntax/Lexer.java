package grainline.jinja.syntax;

import grainline.jinja.value.JinjaException;
import java.util.ArrayList;
import java.util.List;

/** Splits a template into text and the tokens inside its tags, applying white space control. */
final class Lexer {
  private static final List<String> PAIRS = List.of("==", "!=", "<=", ">=", "//", "**");

  private final String source;
  private final List<Token> tokens = new ArrayList<>();
  private int at;
  private int line;

  private Lexer(String source, int firstLine) {
    this.source = source;
    line = firstLine;
  }

  static List<Token> tokens(String source, int firstLine) {
    Lexer lexer = new Lexer(source, firstLine);
    lexer.run();
    return lexer.tokens;
  }

  /** The start of the next tag, print or comment, or -1. */
  static int nextTag(String source, int from) {
    for (int at = source.indexOf('{', from);
        at >= 0 && at + 1 < source.length();
        at = source.indexOf('{', at + 1)) {
      char next = source.charAt(at + 1);
      if (next == '{' || next == '%' || next == '#') {
        return at;
      }
    }
    return -1;
  }

  /** The end of the tag at {@code start} if it holds only this word, or else -1. */
  static int bareTagEnd(String source, int start, String word) {
    int at = skipSpace(source, start + (isSign(source, start + 2) ? 3 : 2));
    if (!source.startsWith(word, at)) {
      return -1;
    }
    at = skipSpace(source, at + word.length());
    at += isSign(source, at) ? 1 : 0;
    return source.startsWith("%}", at) ? at + 2 : -1;
  }

  /** The start of the tag that ends a raw block, or -1. */
  static int rawEnd(String source, int from) {
    int at = source.indexOf("{%", from);
    while (at >= 0 && bareTagEnd(source, at, "endraw") < 0) {
      at = source.indexOf("{%", at + 2);
    }
    return at;
  }

  static boolean isSign(String source, int at) {
    return source.startsWith("-", at) || source.startsWith("+", at);
  }

  static int skipSpace(String source, int from) {
    int at = from;
    while (at < source.length() && isSpace(source.charAt(at))) {
      at++;
    }
    return at;
  }

  private static boolean isSpace(char c) {
    return c == ' ' || c == 0xa0 || Character.isWhitespace(c);
  }

  static int wordEnd(String source, int from) {
    int at = from;
    while (at < source.length()
        && (source.charAt(at) == '_' || Character.isLetterOrDigit(source.charAt(at)))) {
      at++;
    }
    return at;
  }

  private void run() {
    for (int start = nextTag(source, at); start >= 0; start = nextTag(source, at)) {
      text(start);
      char kind = source.charAt(start + 1);
      int raw = kind == '%' ? bareTagEnd(source, start, "raw") : -1;
      if (kind == '#') {
        int end = source.indexOf("#}", start + 2);
        if (end < 0) {
          throw new JinjaException("a comment is never closed with #}", line);
        }
        leaveTag(end + 2);
      } else if (raw >= 0) {
        int end = rawEnd(source, raw);
        if (end < 0) {
          throw new JinjaException("a raw block is never closed with endraw", line);
        }
        leaveTag(raw);
        text(end);
        leaveTag(bareTagEnd(source, end, "endraw"));
      } else {
        tokens.add(
            new Token(
                kind == '{' ? Token.Kind.PRINT : Token.Kind.TAG,
                kind == '{' ? "{{" : "{%",
                line,
                start,
                start + 2));
        at = start + (isSign(source, start + 2) ? 3 : 2);
        inside(kind == '{' ? "}}" : "%}");
      }
    }
    text(source.length());
    tokens.add(new Token(Token.Kind.END, "", line, at, at));
  }

  private void text(int tagStart) {
    int end = tagStart;
    while (source.startsWith("-", tagStart + 2) && end > at && isSpace(source.charAt(end - 1))) {
      end--;
    }
    if (end > at) {
      tokens.add(new Token(Token.Kind.TEXT, source.substring(at, end), line, at, end));
    }
    advance(tagStart);
  }

  private void leaveTag(int end) {
    advance(source.startsWith("-", end - 3) ? skipSpace(source, end) : end);
  }

  private void advance(int to) {
    for (; at < to; at++) {
      if (source.charAt(at) == '\n') {
        line++;
      }
    }
  }

  private void inside(String close) {
    int opened = line;
    int braces = 0;
    while (true) {
      advance(skipSpace(source, at));
      if (at == source.length()) {
        throw new JinjaException("a tag is never closed with " + close, opened);
      }
      char c = source.charAt(at);
      int sign = c == '-' || (c == '+' && close.equals("%}")) ? 1 : 0;
      if (braces <= 0 && source.startsWith(close, at + sign)) {
        tokens.add(new Token(Token.Kind.CLOSE, close, line, at, at + sign + 2));
        leaveTag(at + sign + 2);
        return;
      }
      if (c == '\'' || c == '"') {
        string(c);
      } else if (c >= '0' && c <= '9') {
        take(Token.Kind.NUMBER, numberEnd());
      } else if (c == '_' || Character.isLetter(c)) {
        take(Token.Kind.NAME, wordEnd(source, at));
      } else {
        braces += c == '{' ? 1 : c == '}' ? -1 : 0;
        boolean pair =
            "=!<>/*".indexOf(c) >= 0
                && at + 1 < source.length()
                && PAIRS.contains(source.substring(at, at + 2));
        take(Token.Kind.SYMBOL, at + (pair ? 2 : 1));
      }
    }
  }

  private void take(Token.Kind kind, int end) {
    tokens.add(new Token(kind, source.substring(at, end), line, at, end));
    at = end;
  }

  private boolean isDigit(int index) {
    return index < source.length() && source.charAt(index) >= '0' && source.charAt(index) <= '9';
  }

  private int digitsEnd(int from) {
    int end = from;
    while (isDigit(end) || (source.startsWith("_", end) && isDigit(end + 1))) {
      end++;
    }
    return end;
  }

  private int numberEnd() {
    if (source.charAt(at) == '0'
        && at + 1 < source.length()
        && "xXoObB".indexOf(source.charAt(at + 1)) >= 0) {
      return wordEnd(source, at);
    }
    int end = digitsEnd(at);
    if (source.charAt(at - 1) == '.') {
      return end;
    }
    if (source.startsWith(".", end) && isDigit(end + 1)) {
      end = digitsEnd(end + 1);
    }
    if (source.regionMatches(true, end, "e", 0, 1)) {
      int exponent = end + (isSign(source, end + 1) ? 2 : 1);
      return isDigit(exponent) ? digitsEnd(exponent) : end;
    }
    return end;
  }

  private void string(char quote) {
    StringBuilder value = new StringBuilder();
    int end = at + 1;
    while (end < source.length() && source.charAt(end) != quote) {
      char c = source.charAt(end++);
      if (c == '\\' && end < source.length()) {
        end = escape(end, value);
      } else {
        value.append(c);
      }
    }
    if (end >= source.length()) {
      throw new JinjaException("a string is never closed", line);
    }
    tokens.add(new Token(Token.Kind.STRING, value.toString(), line, at, end + 1));
    advance(end + 1);
  }

  /** Reads what follows a backslash. As in Python, an escape with no meaning stays as written. */
  private int escape(int from, StringBuilder value) {
    char c = source.charAt(from);
    int simple = "\\'\"nrtbfav".indexOf(c);
    if (simple >= 0 || c == '\n') {
      value.append(simple >= 0 ? "\\'\"\n\r\t\b\f\007\013".substring(simple, simple + 1) : "");
      return from + 1;
    }
    int digits = c == 'x' ? 2 : c == 'u' ? 4 : c == 'U' ? 8 : 0;
    int radix = digits > 0 ? 16 : 8;
    int start = digits > 0 ? from + 1 : from;
    int end = start;
    while (end < source.length()
        && end - start < (digits > 0 ? digits : 3)
        && Character.digit(source.charAt(end), radix) >= 0) {
      end++;
    }
    if (end == start
        || end - start < digits
        || Long.parseLong(source, start, end, radix) > Character.MAX_CODE_POINT) {
      value.append('\\').append(c);
      return from + 1;
    }
    value.appendCodePoint(Integer.parseInt(source, start, end, radix));
    return end;
  }
}
