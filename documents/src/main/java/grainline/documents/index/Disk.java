package grainline.documents.index;

import grainline.io.snapshot.Root;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What a snapshot does not say of its files: where they lie, and what hidden folders hold. */
public final class Disk {
  private final Path workspace;
  private final Supplier<List<Root>> listing;
  private @Nullable List<Root> roots;

  /** The roots are only listed once a file has to be read. */
  public Disk(Path workspace, Supplier<List<Root>> listing) {
    this.workspace = workspace;
    this.listing = listing;
  }

  public Path path(String path) {
    return workspace.resolve(path);
  }

  /** The workspace's roots, each with its real folder. */
  synchronized List<Root> roots() {
    if (roots == null) {
      roots =
          listing.get().stream()
              .map(root -> new Root(root.name(), root.prefix(), real(root.folder())))
              .toList();
    }
    return roots;
  }

  /** Whether a file lies in one of the workspace's roots once symbolic links are followed. */
  boolean isInside(String path) {
    Path real = real(path(path));
    return roots().stream().anyMatch(root -> real.startsWith(root.folder()));
  }

  /**
   * Whether a file exists in a hidden folder, such as GitBook's assets, which no snapshot lists.
   */
  boolean hasHidden(String path) {
    try {
      return (path.startsWith(".") || path.contains("/."))
          && isInside(path)
          && Files.exists(path(path));
    } catch (InvalidPathException e) {
      return false;
    }
  }

  private static Path real(Path path) {
    try {
      return path.toRealPath();
    } catch (IOException e) {
      return path.toAbsolutePath().normalize();
    }
  }
}
