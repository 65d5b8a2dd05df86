package grainline.app.install;

import grainline.io.file.FileTrees;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.stream.Stream;

/** A scratch copy of the example company, deleted on close. */
public final class Example implements AutoCloseable {
  private static final Set<String> NOT_COPIED = Set.of("target", "logs", ".grainline", ".user.yml");

  private final Path folder;

  public Example() {
    try {
      folder = Files.createTempDirectory("grainline-example");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    copyTo(folder);
  }

  public Path folder() {
    return folder;
  }

  /** Copies the example's own files, and nothing that dbt or Grainline made from them. */
  public static void copyTo(Path destination) {
    try {
      copy(Installation.checkout().resolve("examples").resolve("tidewell"), destination);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void copy(Path from, Path to) throws IOException {
    String name = from.getFileName().toString();
    if (NOT_COPIED.contains(name) || name.contains(".duckdb")) {
      return;
    }
    if (!Files.isDirectory(from)) {
      Files.copy(from, to);
      return;
    }
    Files.createDirectories(to);
    try (Stream<Path> children = Files.list(from)) {
      for (Path child : children.toList()) {
        copy(child, to.resolve(child.getFileName().toString()));
      }
    }
  }

  @Override
  public void close() {
    try {
      FileTrees.delete(folder);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
