package grainline.io.snapshot;

import java.nio.file.Path;
import java.util.Optional;

/**
 * A folder of a workspace that has a revision of its own.
 *
 * @param name "" for the workspace's own folder
 * @param prefix what the paths of its files start with: its path from the workspace and a slash
 */
public record Root(String name, String prefix, Path folder) {
  /** The top of the git repository that it lies in. */
  public Optional<Path> repository() {
    return Git.top(folder);
  }
}
