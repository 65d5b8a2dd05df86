package grainline.sql.parse;

import grainline.sql.parse.Token.Kind;
import grainline.sql.text.Dialect;
import grainline.sql.text.Dialect.Behaviour;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Splits text into tokens by a dialect's rules for quotes and comments. */
final class Lexer {
  /** Longest first. */
  private static final String[] LONG_SYMBOLS = {
    "!~~*", "->>", "#>>", "<=>", "<->", "<#>", "!~*", "!~~", "~~*", "~~~", "-|-", "||/", "?::",
    "<<=", "::", "<=", ">=", "<>", "!=", "==", "||", "->", "=>", ":=", "#>", "#-", "@>", "<@", "&&",
    "~*", "!~", "~~", "**", "//", "<<", "?|", "?&", "@@", "@?", "^@", "|>", "^=", "&<", "&>", "|/"
  };

  private static final Set<String> STRING_PREFIXES =
      Set.of("r", "b", "rb", "br", "e", "n", "x", "u");

  private static final Pattern NUMBERED_CHARACTER =
      Pattern.compile("[0-7]{1,3}|x\\p{XDigit}{2}|u\\p{XDigit}{4}|U000\\p{XDigit}{5}");

  private final String text;
  private final Dialect dialect;
  private final List<Token> tokens = new ArrayList<>();
  private int at;

  private Lexer(String text, Dialect dialect) {
    this.text = text;
    this.dialect = dialect;
  }

  static List<Token> read(String text, Dialect dialect) {
    Lexer lexer = new Lexer(text, dialect);
    while (lexer.at < text.length()) {
      lexer.next();
    }
    int end = lexer.tokens.isEmpty() ? 0 : lexer.tokens.getLast().end();
    lexer.tokens.add(new Token(Kind.END, "", "", end, end));
    return lexer.tokens;
  }

  private char charAt(int index) {
    return index < text.length() ? text.charAt(index) : '\0';
  }

  private void add(Kind kind, String content, int start) {
    tokens.add(new Token(kind, content, "", start, at));
  }

  private void next() {
    int start = at;
    char c = text.charAt(at);
    char after = charAt(at + 1);
    if (c <= ' ' || (c > 127 && isBlank(c))) {
      at++;
    } else if (startsWord(c)) {
      word();
    } else if ((c == '-' && after == '-')
        || (c == '/' && after == '/' && dialect.has(Behaviour.SLASH_COMMENTS))
        || (c == '#' && dialect.has(Behaviour.HASH_COMMENTS))) {
      while (at < text.length() && charAt(at) != '\n' && charAt(at) != '\r') {
        at++;
      }
    } else if (c == '/' && after == '*') {
      blockComment();
    } else if (isDigit(c) || (c == '.' && isDigit(after) && !followsName())) {
      number();
    } else if (c == '\'' || (c == '"' && dialect.has(Behaviour.DOUBLE_QUOTED_STRINGS))) {
      quoted(Kind.STRING, start, dialect.has(Behaviour.BACKSLASH_ESCAPES), false);
    } else if (c == '"' || c == '`') {
      quoted(Kind.QUOTED, start, dialect == Dialect.BIGQUERY, false);
    } else if (c == '$') {
      dollar();
    } else if (c == '@' && (startsWord(after) || (after == '@' && startsWord(charAt(at + 2))))) {
      at += 2;
      skipWord();
      add(Kind.PARAMETER, text.substring(start, at), start);
    } else if (c == '#' && dialect == Dialect.REDSHIFT && startsWord(after)) {
      word();
    } else {
      symbol(c);
    }
  }

  private static boolean isBlank(char c) {
    return Character.isSpaceChar(c) || c == '\uFEFF' || c == '\u200B';
  }

  private static boolean isDigit(char c) {
    return c >= '0' && c <= '9';
  }

  private static boolean startsWord(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || (c > 127 && !isBlank(c));
  }

  private boolean followsName() {
    if (tokens.isEmpty() || tokens.getLast().end() != at) {
      return false;
    }
    Token last = tokens.getLast();
    return last.isName() || last.kind() == Kind.NUMBER || last.key().equals(")");
  }

  private void skipWord() {
    for (char c = charAt(at); startsWord(c) || isDigit(c) || c == '$'; c = charAt(at)) {
      at++;
    }
  }

  private void word() {
    int start = at++;
    skipWord();
    String word = text.substring(start, at);
    String key = word.toLowerCase(Locale.ROOT);
    char c = charAt(at);
    if (key.equals("u") && c == '&' && (charAt(at + 1) == '\'' || charAt(at + 1) == '"')) {
      quoted(text.charAt(++at) == '"' ? Kind.QUOTED : Kind.STRING, start, false, false);
    } else if ((c == '\'' || (c == '"' && dialect.has(Behaviour.DOUBLE_QUOTED_STRINGS)))
        && STRING_PREFIXES.contains(key)) {
      boolean raw = key.contains("r");
      boolean escapes =
          key.equals("e")
              || (dialect.has(Behaviour.BACKSLASH_ESCAPES)
                  && (!raw || dialect == Dialect.BIGQUERY));
      quoted(Kind.STRING, start, escapes, raw);
    } else {
      tokens.add(new Token(Kind.WORD, word, key, start, at));
    }
  }

  private void number() {
    int start = at;
    digits();
    boolean whole = true;
    if (charAt(at) == '.' && (!startsWord(charAt(at + 1)) || exponent(at + 1) || suffix(at + 1))) {
      at++;
      digits();
      whole = false;
    }
    if (exponent(at)) {
      at += 2;
      digits();
    }
    boolean hex = at == start + 1 && charAt(start) == '0' && (charAt(at) | 32) == 'x';
    boolean afterDot = start > 0 && charAt(start - 1) == '.';
    if (hex || (suffix(at) && !afterDot)) {
      skipWord();
    } else if (whole && startsWord(charAt(at)) && (afterDot || digitsStartNames())) {
      at = start;
      word();
      return;
    }
    add(Kind.NUMBER, text.substring(start, at), start);
  }

  private boolean digitsStartNames() {
    return dialect == Dialect.SPARK || dialect == Dialect.DATABRICKS;
  }

  private void digits() {
    while (isDigit(charAt(at)) || (charAt(at) == '_' && isDigit(charAt(at + 1)))) {
      at++;
    }
  }

  private boolean exponent(int index) {
    char next = charAt(index + 1);
    return (charAt(index) | 32) == 'e'
        && (isDigit(next) || ((next == '+' || next == '-') && isDigit(charAt(index + 2))));
  }

  /** Spark's {@code 10L} and {@code 1.5BD}. */
  private boolean suffix(int index) {
    int length = text.regionMatches(true, index, "bd", 0, 2) ? 2 : 1;
    char next = charAt(index + length);
    return digitsStartNames()
        && (length == 2 || "lsydfLSYDF".indexOf(charAt(index)) >= 0)
        && !startsWord(next)
        && !isDigit(next);
  }

  private void quoted(Kind kind, int start, boolean escapes, boolean raw) {
    char quote = text.charAt(at);
    boolean triples = kind == Kind.STRING && dialect.has(Behaviour.TRIPLE_QUOTED_STRINGS);
    boolean triple = triples && charAt(at + 1) == quote && charAt(at + 2) == quote;
    at += triple ? 3 : 1;
    StringBuilder content = new StringBuilder();
    while (at < text.length()) {
      char c = text.charAt(at++);
      if (c == '\\' && escapes && at < text.length()) {
        content.append(raw ? "\\" + text.charAt(at++) : unescaped());
      } else if (c != quote || (triple && (charAt(at) != quote || charAt(at + 1) != quote))) {
        content.append(c);
      } else if (!triple && charAt(at) == quote) {
        content.append(text.charAt(at++));
      } else {
        at += triple ? 2 : 0;
        add(kind, content.toString(), start);
        return;
      }
    }
    broken("this " + (kind == Kind.STRING ? "string" : "quoted name") + " is never closed", start);
  }

  /** Reads what follows a backslash, and gives what the two stand for. */
  private String unescaped() {
    Matcher number = NUMBERED_CHARACTER.matcher(text).region(at, text.length());
    if (number.lookingAt()) {
      at = number.end();
      String digits = number.group();
      return Character.toString(
          isDigit(digits.charAt(0))
              ? Integer.parseInt(digits, 8)
              : Integer.parseInt(digits.substring(1), 16));
    }
    char c = text.charAt(at++);
    int control = "ntrbf".indexOf(c);
    // Spark keeps the backslash before LIKE's wildcards.
    boolean kept = digitsStartNames() && (c == '%' || c == '_');
    return (kept ? "\\" : "") + (control < 0 ? c : "\n\t\r\b\f".charAt(control));
  }

  private void broken(String reason, int start) {
    at = text.length();
    tokens.add(new Token(Kind.BROKEN, reason, "", start, start + 1));
  }

  private void blockComment() {
    int start = at;
    int depth = 1;
    at += 2;
    while (at < text.length()) {
      if (text.startsWith("*/", at)) {
        at += 2;
        if (--depth == 0) {
          return;
        }
      } else if (text.startsWith("/*", at) && dialect.has(Behaviour.NESTED_COMMENTS)) {
        at += 2;
        depth++;
      } else {
        at++;
      }
    }
    broken("this comment is never closed", start);
  }

  private void dollar() {
    int start = at++;
    if (charAt(at) == '{' && text.indexOf('}', at) > 0) {
      at = text.indexOf('}', at) + 1;
      skipWord();
      String word = text.substring(start, at);
      tokens.add(new Token(Kind.PARAMETER, word, "", start, at));
      return;
    }
    while (startsWord(charAt(at)) || isDigit(charAt(at))) {
      at++;
    }
    if (charAt(at) == '$' && dialect.has(Behaviour.DOLLAR_STRINGS)) {
      String tag = text.substring(start, ++at);
      int close = text.indexOf(tag, at);
      if (close < 0) {
        broken("this " + tag + " string is never closed", start);
        return;
      }
      String content = text.substring(at, close);
      at = close + tag.length();
      add(Kind.STRING, content, start);
    } else {
      add(Kind.PARAMETER, text.substring(start, at), start);
    }
  }

  private void symbol(char c) {
    String symbol = null;
    if (c != ',' && c != '(' && c != ')' && c != '.' && charAt(at + 1) != ' ') {
      for (String candidate : LONG_SYMBOLS) {
        if (text.startsWith(candidate, at)) {
          symbol = candidate;
          break;
        }
      }
    }
    symbol = symbol == null ? String.valueOf(c) : symbol;
    tokens.add(new Token(Kind.SYMBOL, symbol, symbol, at, at + symbol.length()));
    at += symbol.length();
  }
}
