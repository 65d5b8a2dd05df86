package grainline.warehouse.connect;

import org.jspecify.annotations.Nullable;

/** A warehouse could not be used. The message gives the cause and the fix, and holds no secret. */
public final class WarehouseException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** What can still be done afterwards. */
  public enum Kind {
    /** There is no connection, so nothing more can be asked. */
    UNREACHABLE,
    /** One query failed, and others may still work. */
    FAILED,
    TIMED_OUT
  }

  private final Kind kind;

  public WarehouseException(Kind kind, String message) {
    this(kind, message, null);
  }

  /** Only for a cause whose message holds no secret. */
  public WarehouseException(Kind kind, String message, @Nullable Exception cause) {
    super(message, cause, false, false);
    this.kind = kind;
  }

  public static WarehouseException unreachable(String message) {
    return new WarehouseException(Kind.UNREACHABLE, message);
  }

  public Kind kind() {
    return kind;
  }

  /** The message, never null. */
  public String reason() {
    return String.valueOf(getMessage());
  }
}
