package grainline.io.syntax;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.treesitter.TSNode;

/** A node of a syntax tree. It is valid only while its file is being read. */
public final class Syntax {
  /** What is given for a child that is not there, so that a broken tree needs no checks. */
  public static final Syntax NONE = new Syntax("", "", 0, 0, null, new byte[0]);

  public final String kind;

  /** Its role in its parent, or "". */
  public final String role;

  /** Counted from 1. */
  public final int line;

  public final int start;
  private final @Nullable TSNode node;
  private final byte[] source;
  private List<Syntax> children = List.of();
  private int end = -1;

  Syntax(String kind, String role, int start, int line, @Nullable TSNode node, byte[] source) {
    this.kind = kind;
    this.role = role;
    this.start = start;
    this.line = line;
    this.node = node;
    this.source = source;
  }

  void add(Syntax child) {
    if (children.isEmpty()) {
      children = new ArrayList<>(4);
    }
    children.add(child);
  }

  public boolean is(String wanted) {
    return kind.equals(wanted);
  }

  public boolean exists() {
    return node != null;
  }

  public List<Syntax> children() {
    return children;
  }

  /** The first child with this role. */
  public Syntax get(String wanted) {
    for (Syntax child : children) {
      if (child.role.equals(wanted)) {
        return child;
      }
    }
    return NONE;
  }

  /** The first child of this kind. */
  public Syntax child(String wanted) {
    for (Syntax child : children) {
      if (child.is(wanted)) {
        return child;
      }
    }
    return NONE;
  }

  public List<Syntax> all(String wanted) {
    return children.stream().filter(child -> child.is(wanted)).toList();
  }

  public Syntax first() {
    return children.isEmpty() ? NONE : children.getFirst();
  }

  public Syntax last() {
    return children.isEmpty() ? NONE : children.getLast();
  }

  /** A call into the native library is slow, so an identifier's end is read off the text. */
  public int end() {
    if (end < 0 && children.isEmpty() && kind.endsWith("identifier")) {
      end = start;
      while (end < source.length
          && (source[end] < 0
              || source[end] == '$'
              || source[end] == '_'
              || Character.isLetterOrDigit(source[end])
              || (source[end] == '#'
                  && (end == start
                      || (end == start + 1
                          && source[start] == 'r'
                          && end + 1 < source.length
                          && Character.isLetter(source[end + 1])))))) {
        end++;
      }
    } else if (end < 0) {
      end = node == null ? start : node.getEndByte();
    }
    return end;
  }

  /** How many bytes stand before it on its line. */
  public int column() {
    int from = start;
    while (from > 0 && source[from - 1] != '\n') {
      from--;
    }
    return start - from;
  }

  public int lastLine() {
    int last = line;
    for (int i = start; i < end() - 1; i++) {
      last += source[i] == '\n' ? 1 : 0;
    }
    return last;
  }

  public String text() {
    return slice(start, end());
  }

  /** The file's text between two offsets. */
  public String slice(int from, int to) {
    return new String(
        source, from, Math.max(0, Math.min(to, source.length) - from), StandardCharsets.UTF_8);
  }

  /** Its text up to a part of it, or all of it if that is not there, on one line. */
  public String before(Syntax part) {
    StringBuilder text = new StringBuilder();
    for (char c :
        slice(start, Math.min(start + 1200, part.exists() ? part.start : end())).toCharArray()) {
      if (!Character.isWhitespace(c)) {
        text.append(c);
      } else if (!text.isEmpty() && text.charAt(text.length() - 1) != ' ') {
        text.append(' ');
      }
    }
    return text.toString().replace("( ", "(").replace(", )", ")").replace(" )", ")").strip();
  }
}
