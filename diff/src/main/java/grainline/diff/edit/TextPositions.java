package grainline.diff.edit;

/** Finds where a place in an old text has gone. */
final class TextPositions {
  private static final int CONTEXT = 120;
  private static final int LEAST = 6;

  private TextPositions() {}

  /**
   * The end of the longest run of text before the place that the new text still has, nearest to
   * where it was.
   */
  static int follow(String old, String now, int offset) {
    int last = Math.max(0, now.stripTrailing().length() - 1);
    for (int end = old.substring(0, offset).stripTrailing().length();
        end > 0;
        end = old.substring(0, Math.max(0, end - LEAST)).stripTrailing().length()) {
      for (int length = Math.min(CONTEXT, end);
          length >= Math.min(LEAST * 3, end);
          length = length * 2 / 3) {
        int found = nearest(now, old.substring(end - length, end), end - length);
        if (found >= 0) {
          return Math.min(found + length - 1, last);
        }
      }
    }
    return Math.min(offset, last);
  }

  private static int nearest(String text, String part, int to) {
    int before = text.lastIndexOf(part, to);
    int after = text.indexOf(part, to);
    return before < 0 || (after >= 0 && after - to < to - before) ? after : before;
  }
}
