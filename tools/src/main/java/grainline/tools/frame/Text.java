package grainline.tools.frame;

import java.util.function.Consumer;

/** Builds an answer's text. Control characters in users' text never reach a terminal. */
public final class Text {
  /** The look of a piece of text, when colour is on. */
  public enum Style {
    STRONG("1"),
    DIM("2"),
    ERROR("1;31"),
    GOOD("32"),
    WARNING("33"),
    PATH("35"),
    NAME("36");

    private final String code;

    Style(String code) {
      this.code = code;
    }
  }

  private final StringBuilder text = new StringBuilder();
  private final boolean colour;

  public Text(boolean colour) {
    this.colour = colour;
  }

  public Text add(String piece) {
    for (int i = 0; i < piece.length(); i++) {
      char c = piece.charAt(i);
      text.append(Character.isISOControl(c) && c != '\n' && c != '\t' ? '?' : c);
    }
    return this;
  }

  public Text add(Style style, String piece) {
    if (!colour) {
      return add(piece);
    }
    text.append("\033[").append(style.code).append('m');
    add(piece);
    text.append("\033[0m");
    return this;
  }

  /** Puts a line before all that is written so far. */
  public Text lead(Style style, String label, String rest) {
    text.insert(0, new Text(colour).add(style, label).line(rest));
    return this;
  }

  /**
   * Adds as many whole lines of what a writer writes as have {@code length} characters at most,
   * colours aside, and says whether that was all.
   */
  public boolean addLines(Consumer<Text> writer, int length) {
    Text part = new Text(colour);
    writer.accept(part);
    int left = length;
    for (String line : part.toString().lines().toList()) {
      left -= line.replaceAll("\033\\[[0-9;]*m", "").length() + 1;
      if (left < 0) {
        return false;
      }
      text.append(line).append('\n');
    }
    return true;
  }

  /** How many characters a writer writes without colour. */
  public static int length(Consumer<Text> writer) {
    Text plain = new Text(false);
    writer.accept(plain);
    return plain.text.length();
  }

  public Text line(String piece) {
    return add(piece).line();
  }

  public Text line() {
    text.append('\n');
    return this;
  }

  @Override
  public String toString() {
    return text.toString();
  }
}
