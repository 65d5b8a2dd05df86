package grainline.io.file;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Works on a folder with all that it holds. No link is followed. */
public final class FileTrees {
  private FileTrees() {}

  /** The files whose names end so, in order; none if there is no such folder. */
  public static List<Path> list(Path folder, String suffix) throws IOException {
    if (!Files.exists(folder, LinkOption.NOFOLLOW_LINKS)) {
      return List.of();
    }
    try (Stream<Path> files = Files.walk(folder)) {
      return files.filter(file -> file.toString().endsWith(suffix)).sorted().toList();
    }
  }

  /** Deletes a file or a folder, if it exists. */
  public static void delete(Path path) throws IOException {
    for (Path file : list(path, "").reversed()) {
      Files.deleteIfExists(file);
    }
  }
}
