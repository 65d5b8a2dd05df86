package grainline.core;

/** Bad usage or input. The message gives the cause and the fix in a line or two. */
public final class UsageException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public UsageException(String message) {
    super(message);
  }
}
