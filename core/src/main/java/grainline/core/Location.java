package grainline.core;

/** A place in a file as written: a path relative to the workspace, and a line counted from 1. */
public record Location(String file, int line) {
  @Override
  public String toString() {
    return file + ":" + line;
  }
}
