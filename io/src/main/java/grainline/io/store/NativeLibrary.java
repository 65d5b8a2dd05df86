package grainline.io.store;

import grainline.io.file.AtomicFiles;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import org.sqlite.SQLiteJDBCLoader;
import org.sqlite.util.LibraryLoaderUtil;

/**
 * Keeps SQLite's native library unpacked in the user's cache folder. Left alone, the driver starts
 * a program to learn the platform and unpacks a new copy on every run, which takes a search from
 * 0.41 s to 0.54 s of CPU.
 */
final class NativeLibrary {
  private static final String PATH_PROPERTY = "org.sqlite.lib.path";
  private static boolean prepared;

  private NativeLibrary() {}

  static synchronized void prepare() {
    if (prepared || System.getProperty(PATH_PROPERTY) != null) {
      return;
    }
    prepared = true;
    String platform = System.getProperty("os.name") + "-" + System.getProperty("os.arch");
    String name = LibraryLoaderUtil.getNativeLibName();
    try {
      Path folder =
          Database.userCache()
              .resolve(
                  "sqlite-" + SQLiteJDBCLoader.getVersion() + "-" + platform.replace(' ', '-'));
      if (Files.exists(folder.resolve(name)) || unpack(folder, name)) {
        System.setProperty(PATH_PROPERTY, folder.toString());
      }
    } catch (IOException | InvalidPathException e) {
      // With no cache folder to write to, the driver unpacks its own temporary copy.
      System.clearProperty(PATH_PROPERTY);
    }
  }

  private static boolean unpack(Path folder, String name) throws IOException {
    String resource = LibraryLoaderUtil.getNativeLibResourcePath() + "/" + name;
    try (InputStream in = SQLiteJDBCLoader.class.getResourceAsStream(resource)) {
      if (in == null) {
        return false;
      }
      AtomicFiles.replace(folder.resolve(name), draft -> Files.copy(in, draft));
      return true;
    }
  }
}
