package grainline.io.snapshot;

/** A revision that git cannot supply. The message gives the cause and the fix. */
public final class GitException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  GitException(String message) {
    super(message);
  }
}
