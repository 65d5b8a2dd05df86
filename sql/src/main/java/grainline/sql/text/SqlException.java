package grainline.sql.text;

import grainline.core.Span;

/** Text that cannot be parsed or bound, with the place and the cause in plain words. */
public final class SqlException extends RuntimeException {
  private static final long serialVersionUID = 1L;
  private final transient Span span;

  public SqlException(String message, Span span) {
    super(message, null, false, false);
    this.span = span;
  }

  public Span span() {
    return span;
  }

  /** The cause, never null. */
  public String reason() {
    return String.valueOf(getMessage());
  }
}
