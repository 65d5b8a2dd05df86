package grainline.documents.read;

import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Location;

/** A file that gives no document. */
public final class Unreadable extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final Code code;
  private final String help;

  Unreadable(Code code, String message, String help) {
    super(message);
    this.code = code;
    this.help = help;
  }

  static Unreadable damaged(String detail) {
    return new Unreadable(
        Code.DAMAGED_DOCUMENT,
        "skipped: it is damaged (" + detail + ")",
        "Save or export it again.");
  }

  static Unreadable encrypted() {
    return new Unreadable(
        Code.ENCRYPTED_DOCUMENT, "skipped: it is encrypted", "Save a copy without a password.");
  }

  public static Unreadable tooLarge(int limit) {
    return new Unreadable(
        Code.OVERSIZED_DOCUMENT,
        "skipped: it holds more than " + (limit >> 20) + " MB",
        "Split it, or list it under `exclude` in grainline.yml.");
  }

  public Diagnostic problem(String path) {
    return Diagnostic.problem("", code, new Location(path, 1), String.valueOf(getMessage()), help);
  }
}
