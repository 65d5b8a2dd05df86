package grainline.io.http;

/** A call that failed. The message names the service, the cause and the fix, and has no secret. */
public final class ServiceException extends RuntimeException {
  private static final long serialVersionUID = 1L;
  private final int status;

  public ServiceException(String message, int status) {
    super(message);
    this.status = status;
  }

  /** The reply's HTTP status, or 0 if there was none. */
  public int status() {
    return status;
  }
}
