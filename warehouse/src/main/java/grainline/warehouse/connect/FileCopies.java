package grainline.warehouse.connect;

import grainline.warehouse.catalog.StoredName;
import grainline.warehouse.catalog.StoredTable;
import grainline.warehouse.extra.Companion;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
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

  /** Deletes every copy but those of the catalog's other tables, and makes none of these again. */
  public static void keepAllBut(Path cache, List<StoredName> personal, List<StoredTable> catalog)
      throws IOException {
    if (!Files.isDirectory(folder(cache))) {
      return;
    }
    List<String> names = personal.stream().map(name -> name.schema() + "." + name.name()).toList();
    Files.move(
        Files.write(Files.createTempFile(cache, UNKEPT, ""), names),
        cache.resolve(UNKEPT),
        StandardCopyOption.ATOMIC_MOVE);
    Set<String> kept =
        catalog.stream()
            .filter(table -> !personal.contains(table.relation()))
            .map(table -> table.version() + ".parquet")
            .collect(Collectors.toSet());
    try (Stream<Path> files = Files.list(folder(cache))) {
      for (Path file : files.toList()) {
        String name = file.getFileName().toString();
        if (name.endsWith(".parquet") && !kept.contains(name)) {
          Companion.delete(file);
        }
      }
    }
  }
}
