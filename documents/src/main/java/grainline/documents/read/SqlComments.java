package grainline.documents.read;

import java.util.ArrayList;
import java.util.List;

/** Finds the comments of a SQL file or template. Comments on adjacent lines make one. */
public final class SqlComments {
  /** A comment without its marks. */
  public record Comment(int line, String text) {}

  private SqlComments() {}

  public static List<Comment> in(String sql) {
    List<Comment> comments = new ArrayList<>();
    int line = 1;
    int lastLine = -1;
    for (int at = 0; at < sql.length(); ) {
      String close =
          sql.startsWith("--", at)
              ? "\n"
              : sql.startsWith("/*", at) ? "*/" : sql.startsWith("{#", at) ? "#}" : "";
      int end = close.isEmpty() ? afterCode(sql, at) : sql.indexOf(close, at + 2);
      end = end < 0 ? sql.length() : end;
      int lines = 0;
      for (int i = at; i < end; i++) {
        lines += sql.charAt(i) == '\n' ? 1 : 0;
      }
      if (!close.isEmpty()) {
        String text = sql.substring(at + 2, end);
        if (line - lastLine <= 1) {
          Comment before = comments.removeLast();
          comments.add(
              new Comment(before.line(), before.text() + (line == lastLine ? " " : "\n") + text));
        } else {
          comments.add(new Comment(line, text));
        }
        lastLine = line + lines;
      }
      line += lines;
      at = close.length() == 2 ? end + 2 : end;
    }
    comments.removeIf(comment -> comment.text().chars().noneMatch(Character::isLetter));
    return comments;
  }

  /** Steps over one character, or over a string that ends on its own line. */
  private static int afterCode(String sql, int at) {
    char quote = sql.charAt(at);
    if (quote == '\'' || quote == '"') {
      for (int i = at + 1; i < sql.length() && sql.charAt(i) != '\n'; i++) {
        if (sql.charAt(i) == quote) {
          return i + 1;
        }
      }
    }
    return at + 1;
  }
}
