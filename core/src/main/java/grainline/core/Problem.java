package grainline.core;

/**
 * Something that was not understood.
 *
 * @param node the id of the node whose answers it taints, or "" if it concerns no single node
 * @param code a stable snake_case name for the kind of problem, such as {@code needs_query}
 * @param help what the user can do about it
 */
public record Problem(String node, String code, Location location, String message, String help) {
  /** A file or folder that could not be opened. */
  public static Problem unreadable(String path) {
    return new Problem(
        "", "unreadable", new Location(path, 1), "cannot be read", "Check its permissions.");
  }
}
