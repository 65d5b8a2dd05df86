package grainline.io.file;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Objects;
import java.util.UUID;

/**
 * Writes files so that a reader, or a run after a crash, finds all of the old or all of the new.
 */
public final class AtomicFiles {
  /** Makes the content at a path where there is no file yet. */
  @FunctionalInterface
  public interface Content<T> {
    T writeTo(Path draft) throws IOException;
  }

  private AtomicFiles() {}

  public static void write(Path file, String text) throws IOException {
    write(file, text.getBytes(StandardCharsets.UTF_8));
  }

  public static void write(Path file, byte[] bytes) throws IOException {
    replace(
        file,
        draft -> Files.write(draft, bytes, StandardOpenOption.CREATE_NEW, StandardOpenOption.SYNC));
  }

  /** Creates or replaces a file, and any folder above it, and gives what the content gave. */
  public static <T> T replace(Path file, Content<T> content) throws IOException {
    Path draft = file.toAbsolutePath().resolveSibling("." + UUID.randomUUID() + ".new");
    Path folder = Objects.requireNonNull(draft.getParent());
    if (!Files.isDirectory(folder)) {
      Files.createDirectories(folder);
    }
    try {
      T result = content.writeTo(draft);
      publish(draft, file);
      return result;
    } finally {
      Files.deleteIfExists(draft);
    }
  }

  /** Gives a finished file or folder its name, which must be on the same file system. */
  public static void publish(Path draft, Path name) throws IOException {
    Files.move(draft, name, StandardCopyOption.ATOMIC_MOVE);
  }
}
