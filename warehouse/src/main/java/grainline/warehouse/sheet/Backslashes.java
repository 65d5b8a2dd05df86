package grainline.warehouse.sheet;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;

/**
 * Reads quoted cells that have {@code \"} and {@code \\}, as MySQL and Spark write, as plain CSV.
 */
final class Backslashes extends Reader {
  private static final int NOTHING = -2;

  private final Reader text;
  private final char delimiter;
  private int pending = NOTHING;
  private boolean quoted;
  private boolean mayOpen = true;

  Backslashes(Reader text, char delimiter) {
    this.text = new BufferedReader(text);
    this.delimiter = delimiter;
  }

  /**
   * Whether a file's start reads further that way. A cell such as {@code "C:\dir\"} is plain CSV,
   * and does not.
   */
  static boolean areUsed(String start, char delimiter) {
    if (!start.contains("\\\"")) {
      return false;
    }
    // The reader that allows spaces around quotes is too lenient to tell by.
    String tight = start.replace(" ", "");
    return reach(new Backslashes(new StringReader(tight), delimiter), delimiter)
        > reach(new StringReader(tight), delimiter);
  }

  private static long reach(Reader text, char delimiter) {
    long rows = 0;
    try (Rows in = new CsvRows(text, delimiter, false)) {
      while (in.next() != null) {
        rows++;
      }
      return rows;
    } catch (IOException e) {
      return rows;
    }
  }

  @Override
  public int read(char[] buffer, int offset, int length) throws IOException {
    int count = 0;
    while (count < length) {
      int next = next();
      if (next < 0) {
        return count == 0 ? -1 : count;
      }
      buffer[offset + count++] = (char) next;
    }
    return count;
  }

  private int next() throws IOException {
    if (pending != NOTHING) {
      int waiting = pending;
      pending = NOTHING;
      return waiting;
    }
    int next = text.read();
    if (quoted && next == '\\') {
      int escaped = text.read();
      pending = escaped == '\\' ? NOTHING : escaped;
      return escaped == '"' ? '"' : '\\';
    }
    if (next == '"' && (quoted || mayOpen)) {
      // After a closing quote, a second one goes on with the cell.
      quoted = !quoted;
      mayOpen = true;
    } else if (next != ' ') {
      mayOpen = next == delimiter || next == '\n' || next == '\r';
    }
    return next;
  }

  @Override
  public void close() throws IOException {
    text.close();
  }
}
