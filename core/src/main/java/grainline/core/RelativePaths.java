package grainline.core;

import java.util.ArrayList;
import java.util.List;

/** Paths from the workspace, which have forward slashes on every system. */
public final class RelativePaths {
  private RelativePaths() {}

  /** The path with no dots but those that lead out of the workspace, and no slash at either end. */
  public static String normalize(String path) {
    List<String> parts = new ArrayList<>();
    for (String part : path.split("/", -1)) {
      if (part.equals("..") && !parts.isEmpty() && !parts.getLast().equals("..")) {
        parts.removeLast();
      } else if (!part.isEmpty() && !part.equals(".")) {
        parts.add(part);
      }
    }
    return String.join("/", parts);
  }
}
