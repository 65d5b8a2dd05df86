package grainline.io.text;

/** Writes users' text into Markdown so that it stays text. */
public final class MarkdownText {
  private MarkdownText() {}

  /** A zero-width space after {@code @} keeps a name in SQL from notifying a person. */
  public static String escape(String text) {
    StringBuilder escaped = new StringBuilder();
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      escaped
          .append("\\`*_[]<>#|~&!$".indexOf(c) >= 0 ? "\\" : "")
          .append(c == '\n' || c == '\r' ? ' ' : c)
          .append(c == '@' ? "&#8203;" : "");
    }
    return escaped.toString();
  }

  /** A code block whose fence is longer than any run of backticks inside. */
  public static String block(String text, String language) {
    String fence = "```";
    while (text.contains(fence)) {
      fence += "`";
    }
    return fence + language + "\n" + text.stripTrailing() + "\n" + fence;
  }
}
