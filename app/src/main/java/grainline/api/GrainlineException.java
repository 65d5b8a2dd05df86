package grainline.api;

/** Bad usage or input. The message gives the cause and the fix. */
public final class GrainlineException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  GrainlineException(String message) {
    super(message);
  }
}
