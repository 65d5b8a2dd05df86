package grainline.jinja.value;

import org.jspecify.annotations.Nullable;

/** A template that cannot be parsed or rendered, with the cause in plain words. */
public final class JinjaException extends RuntimeException {
  private static final long serialVersionUID = 1L;
  private final int line;
  private final boolean unsupported;

  public JinjaException(String message) {
    this(message, 0);
  }

  public JinjaException(String message, int line) {
    this(message, line, null);
  }

  public JinjaException(String message, int line, @Nullable Throwable cause) {
    this(message, line, cause, cause instanceof JinjaException known && known.unsupported);
  }

  private JinjaException(String message, int line, @Nullable Throwable cause, boolean unsupported) {
    super(message, cause, false, false);
    this.line = line;
    this.unsupported = unsupported;
  }

  /** For what Jinja or Python has, and this module lacks. */
  public static JinjaException unsupported(String what) {
    return new JinjaException(what + " is not supported", 0, null, true);
  }

  /** Whether the template may well be right, and the lack is ours. */
  public boolean isUnsupported() {
    return unsupported;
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
