package grainline.warehouse.connect;

import grainline.io.file.AtomicFiles;
import grainline.io.file.FileTrees;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Which data files may have a converted copy in the cache: those with no personal column. */
public final class FileCopies {
  private static final String UNKEPT = "unkept-files";

  private FileCopies() {}

  static Path folder(Path cache) {
    return cache.resolve("files");
  }

  /** Each {@code schema.table} that is converted for one session only. */
  static Set<String> unkept(Path cache) throws IOException {
    Path list = cache.resolve(UNKEPT);
    return Files.exists(list) ? Set.copyOf(Files.readAllLines(list)) : Set.of();
  }

  /**
   * Deletes every copy but those of these versions, and makes none again of the personal tables,
   * each of which is named as {@code schema.table}.
   */
  public static void keepOnly(Path cache, Set<String> versions, List<String> personal)
      throws IOException {
    if (!Files.isDirectory(folder(cache))) {
      return;
    }
    AtomicFiles.replace(cache.resolve(UNKEPT), draft -> Files.write(draft, personal));
    try (Stream<Path> files = Files.list(folder(cache))) {
      for (Path file : files.toList()) {
        String name = file.getFileName().toString();
        if (name.endsWith(".parquet") && !versions.contains(name.replace(".parquet", ""))) {
          FileTrees.delete(file);
        }
      }
    }
  }
}
