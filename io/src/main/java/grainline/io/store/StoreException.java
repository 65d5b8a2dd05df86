package grainline.io.store;

import java.sql.SQLException;
import java.util.Set;

/** The store cannot be read or written. */
public final class StoreException extends RuntimeException {
  private static final long serialVersionUID = 1L;
  private static final int SQLITE_IO_ERROR = 10;
  private static final int SQLITE_CORRUPT = 11;
  private static final int SQLITE_FULL = 13;
  private static final int SQLITE_NOT_A_DATABASE = 26;

  public StoreException(String message, Exception cause) {
    super(message + ": " + cause.getMessage(), cause);
  }

  /** Whether SQLite failed because the disk is full, or refused a write. */
  public static boolean isOfDisk(Exception cause) {
    return cause instanceof SQLException failure
        && Set.of(SQLITE_IO_ERROR, SQLITE_FULL).contains(failure.getErrorCode() & 0xFF);
  }

  /** Whether the file is damaged, so that the fix is to delete it and build it again. */
  public boolean isDamage() {
    if (getCause() instanceof SQLException cause) {
      int code = cause.getErrorCode() & 0xFF;
      return code == SQLITE_CORRUPT || code == SQLITE_NOT_A_DATABASE;
    }
    return false;
  }
}
