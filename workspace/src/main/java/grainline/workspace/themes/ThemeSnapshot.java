package grainline.workspace.themes;

import org.jspecify.annotations.Nullable;

/** A snapshot of the themes. {@code head} is what git had checked out when it was taken. */
public record ThemeSnapshot(
    int id,
    @Nullable String name,
    String taken,
    @Nullable String head,
    double resolution,
    int themes) {
  public String label() {
    return "snapshot " + id + (name == null ? "" : " (" + name + ")");
  }
}
