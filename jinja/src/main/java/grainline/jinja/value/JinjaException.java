package grainline.jinja.value;

import org.jspecify.annotations.Nullable;

/** A template that cannot be parsed or rendered, with the cause in plain words. */
public final class JinjaException extends RuntimeException {
  private static final long serialVersionUID = 1L;
  private final int line;

  public JinjaException(String message) {
    this(message, 0);
  }

  public JinjaException(String message, int line) {
    this(message, line, null);
  }

  public JinjaException(String message, int line, @Nullable Throwable cause) {
    super(message, cause, false, false);
    this.line = line;
  }

  /** The line in the template that was asked for, from 1. */
  public int line() {
    return line;
  }

  /** The cause, never null. */
  public String reason() {
    return String.valueOf(getMessage());
  }
}
