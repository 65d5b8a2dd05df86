package grainline.app.cli;

import grainline.core.UsageException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Decides which folder a command is about. */
final class Workspaces {
  private Workspaces() {}

  /** The named folder, else the nearest that is marked, else the git root, else the current one. */
  static Path find(Path current, @Nullable String named) {
    if (named != null) {
      Path folder = current.resolve(named).normalize();
      if (!Files.isDirectory(folder)) {
        throw new UsageException(
            folder + " is not a folder. Give -C the folder that holds your dbt project or SQL.");
      }
      return folder;
    }
    return nearest(current, "grainline.yml", ".grainline")
        .or(() -> nearest(current, ".git"))
        .orElse(current);
  }

  private static Optional<Path> nearest(Path start, String... marks) {
    for (Path folder = start; folder != null; folder = folder.getParent()) {
      for (String mark : marks) {
        if (Files.exists(folder.resolve(mark))) {
          return Optional.of(folder);
        }
      }
    }
    return Optional.empty();
  }
}
