package grainline.sources.bi.lookml;

import grainline.core.Location;
import grainline.sources.BadFileException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Reads the text of a LookML file. */
final class LookmlParser {
  /** Parameters that only say how things look. */
  private static final Set<String> IGNORED =
      Set.of(
          "html",
          "link",
          "action",
          "drill_fields",
          "value_format",
          "value_format_name",
          "group_label",
          "group_item_label",
          "view_label",
          "suggestions");

  private static final int DEEPEST = 100;

  private final String file;
  private final String text;
  private int at;
  private int depth;
  private int line = 1;

  private LookmlParser(String file, String text) {
    this.file = file;
    this.text = text;
  }

  /** The file as one block. */
  static Entry parse(String file, String text) throws BadFileException {
    LookmlParser parser = new LookmlParser(file, text);
    List<Entry> entries = parser.entries();
    if (parser.peek() != 0) {
      throw parser.expected("a parameter");
    }
    return new Entry("", file, new Location(file, 1), entries);
  }

  private List<Entry> entries() throws BadFileException {
    List<Entry> entries = new ArrayList<>();
    while (peek() != 0 && peek() != '}') {
      Location start = new Location(file, line);
      String key = word("a parameter");
      if (!accept(':')) {
        throw new BadFileException("expected ':' after " + key, start.line());
      }
      Entry entry = value(key, start);
      if (!IGNORED.contains(key)) {
        entries.add(entry);
      }
      accept(',');
    }
    return entries;
  }

  private Entry value(String key, Location start) throws BadFileException {
    if (++depth > DEEPEST) {
      throw new BadFileException("blocks are nested more than " + DEEPEST + " deep", line);
    }
    Entry entry = content(key, start);
    depth--;
    return entry;
  }

  private Entry content(String key, Location start) throws BadFileException {
    if (key.equals("sql")
        || key.equals("html")
        || key.startsWith("expression")
        || (key.startsWith("sql_") && !key.equals("sql_case"))) {
      int end = text.indexOf(";;", at);
      if (end < 0) {
        throw new BadFileException(key + " has no ;; at its end", line);
      }
      String sql = text.substring(at, end);
      skipTo(at + sql.length() - sql.stripLeading().length());
      Location first = sql.isBlank() ? start : new Location(file, line);
      skipTo(end + 2);
      while (peek() == ';') {
        at++;
      }
      return new Entry(key, sql.strip(), first, List.of());
    }
    if (accept('[')) {
      return new Entry(key, "", start, items());
    }
    String value = peek() == '{' ? "" : scalar();
    if (!accept('{')) {
      return new Entry(key, value, start, List.of());
    }
    List<Entry> children = entries();
    if (!accept('}')) {
      throw new BadFileException((key + ": " + value).strip() + " has no closing }", start.line());
    }
    return new Entry(key, value, start, children);
  }

  private List<Entry> items() throws BadFileException {
    List<Entry> items = new ArrayList<>();
    while (!accept(']')) {
      if (accept(',')) {
        continue;
      }
      Location start = new Location(file, line);
      if (peek() == '{') {
        items.add(value("", start));
        continue;
      }
      String first = scalar();
      items.add(
          accept(':')
              ? new Entry(first, scalar(), start, List.of())
              : new Entry("", first, start, List.of()));
    }
    return items;
  }

  private String scalar() throws BadFileException {
    if (peek() != '"') {
      return word("a value");
    }
    StringBuilder value = new StringBuilder();
    int end = at + 1;
    while (end < text.length() && text.charAt(end) != '"') {
      end += text.charAt(end) == '\\' && end + 1 < text.length() ? 1 : 0;
      value.append(text.charAt(end++));
    }
    if (end == text.length()) {
      throw new BadFileException("a quote is not closed", line);
    }
    skipTo(end + 1);
    return value.toString();
  }

  private String word(String what) throws BadFileException {
    peek();
    int start = at;
    while (at < text.length()
        && !isSpace(text.charAt(at))
        && ":{}[],\"#".indexOf(text.charAt(at)) < 0) {
      at++;
    }
    if (at == start) {
      throw expected(what);
    }
    return text.substring(start, at);
  }

  private boolean accept(char wanted) {
    boolean found = peek() == wanted;
    at += found ? 1 : 0;
    return found;
  }

  /** The next character after white space and comments, or 0 at the end. */
  private char peek() {
    while (at < text.length()) {
      char next = text.charAt(at);
      if (next == '#') {
        int end = text.indexOf('\n', at);
        at = end < 0 ? text.length() : end;
      } else if (isSpace(next)) {
        skipTo(at + 1);
      } else {
        return next == 0 ? '\uFFFD' : next;
      }
    }
    return 0;
  }

  private static boolean isSpace(char c) {
    return c == ' ' || Character.isWhitespace(c) || Character.isSpaceChar(c);
  }

  private void skipTo(int end) {
    for (; at < end; at++) {
      line += text.charAt(at) == '\n' ? 1 : 0;
    }
  }

  private BadFileException expected(String what) {
    return new BadFileException(
        "expected " + what + (peek() == 0 ? " before the end" : ", not " + peek()), line);
  }
}
