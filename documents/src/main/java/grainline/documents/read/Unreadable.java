package grainline.documents.read;

import grainline.core.Location;
import grainline.core.Problem;

/** A file that gives no document. */
public final class Unreadable extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final String code;
  private final String help;

  Unreadable(String code, String message, String help) {
    super(message);
    this.code = code;
    this.help = help;
  }

  static Unreadable damaged(String detail) {
    return new Unreadable(
        "damaged_document", "skipped: it is damaged (" + detail + ")", "Save or export it again.");
  }

  static Unreadable encrypted() {
    return new Unreadable(
        "encrypted_document", "skipped: it is encrypted", "Save a copy without a password.");
  }

  public static Unreadable tooLarge(int limit) {
    return new Unreadable(
        "oversized_document",
        "skipped: it holds more than " + (limit >> 20) + " MB",
        "Split it, or list it under `exclude` in grainline.yml.");
  }

  public Problem problem(String path) {
    return new Problem("", code, new Location(path, 1), String.valueOf(getMessage()), help);
  }
}
