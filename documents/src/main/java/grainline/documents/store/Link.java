package grainline.documents.store;

import grainline.core.Location;

/**
 * A link in a document, and where it leads.
 *
 * @param from the URI of the place whose text has it
 * @param to the URI of the place that it leads to, the path of another file, or ""; for a broken
 *     link, the path of a file of the same name elsewhere, if there is one
 */
public record Link(
    String from, Location location, String label, String written, Link.State state, String to) {
  /** What a link leads to. */
  public enum State {
    /** A document, section or folder of the library. */
    RESOLVED,
    /** A document that lacks the section which the link names. */
    NO_SECTION,
    /** A file that is not a document, or a document that could not be read. */
    FILE,
    /** Something outside the workspace. */
    EXTERNAL,
    BROKEN,
    /** Text that looked like a ticket's key, and is none. */
    NO_LINK;

    public String label() {
      return name().toLowerCase(java.util.Locale.ROOT).replace('_', ' ');
    }
  }

  /** Whether it ends in the library. */
  public boolean isInside() {
    return state == State.RESOLVED || state == State.NO_SECTION;
  }
}
