package grainline.warehouse.delta;

import grainline.io.plugin.Plugins;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

/** A Delta table on disk. */
public final class DeltaFolder {
  private static final String LOG = "_delta_log";

  private DeltaFolder() {}

  public static boolean is(Path folder) {
    return Files.isDirectory(folder.resolve(LOG));
  }

  /**
   * The newest version and the start of its commit, which tells it from that of a table that was
   * dropped and made again. No library is loaded for it.
   */
  public static String version(Path table) throws IOException {
    try (Stream<Path> log = Files.list(table.resolve(LOG))) {
      // A commit sorts after the checkpoint of its version, and is all that is sure to stay as it
      // is.
      Path newest =
          log.filter(file -> file.getFileName().toString().matches("\\d{20}\\.(json|checkpoint.*)"))
              .max(Comparator.naturalOrder())
              .orElse(null);
      if (newest == null) {
        return "";
      }
      try (InputStream in = Files.newInputStream(newest)) {
        return newest.getFileName() + " " + UUID.nameUUIDFromBytes(in.readNBytes(1 << 14));
      }
    }
  }

  /** The reader, on Delta Kernel's jars in a class loader of their own. */
  public static DeltaLog reader(Path libraries) throws IOException {
    if (Plugins.jars(libraries).isEmpty()) {
      throw new IOException("it is a Delta table. To read it, run: grainline add delta");
    }
    try {
      return Plugins.load(libraries, List.of("lake.delta"))
          .loadClass("grainline.lake.delta.KernelLog")
          .asSubclass(DeltaLog.class)
          .getConstructor()
          .newInstance();

    } catch (ReflectiveOperationException | LinkageError e) {
      throw new IOException("Delta Kernel does not load (" + e + "). Run: grainline add delta", e);
    }
  }
}
