package grainline.io.yaml;

/** Text that is not YAML, or not of the form expected, with the line and the cause. */
public final class YamlException extends RuntimeException {
  private static final long serialVersionUID = 1L;
  private final int line;

  public YamlException(String message, int line) {
    super(message, null, false, false);
    this.line = line;
  }

  public int line() {
    return line;
  }

  /** The cause, never null. It never quotes the text, which may hold secrets. */
  public String reason() {
    return String.valueOf(getMessage());
  }
}
