package grainline.code.unit;

import grainline.core.RelativePaths;

/** Paths within a workspace, written with {@code /}. */
public final class Paths {
  private Paths() {}

  /** The folder of a path, as "" or with a slash at its end. */
  public static String folder(String path) {
    return path.substring(0, path.lastIndexOf('/', path.length() - 2) + 1);
  }

  /** A relative path from a folder, without its dots. */
  public static String resolve(String folder, String relative) {
    return RelativePaths.normalize(folder + relative);
  }
}
