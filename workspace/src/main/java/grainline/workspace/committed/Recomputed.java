package grainline.workspace.committed;

import grainline.core.Digest;
import grainline.core.UsageException;
import grainline.io.file.AtomicFiles;
import grainline.io.snapshot.GitException;
import grainline.io.snapshot.Snapshot;
import grainline.io.text.TextDecoder;
import grainline.sql.diff.Fingerprint;
import grainline.workspace.Context;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Hashes that an earlier algorithm made and the present one has worked out again. The committed
 * files stay as they are, and the result is kept in the cache, since it takes a compilation.
 */
public record Recomputed(Context context) {
  /** Two files that one command writes may differ in time by this much. */
  private static final Duration SLACK = Duration.ofSeconds(2);

  /** The hashes that stand for a stored entry. None are kept if they could not be worked out. */
  public List<String> of(List<String> entry, Supplier<Optional<List<String>>> work) {
    Path file =
        context
            .indexed()
            .stateFolder()
            .resolve("cache")
            .resolve("recomputed")
            .resolve(Digest.of(entry.toString(), String.valueOf(Fingerprint.VERSION)));
    try {
      if (Files.exists(file)) {
        return TextDecoder.read(file).lines().toList();
      }
      Optional<List<String>> hashes = work.get();
      if (hashes.isPresent()) {
        context.indexed().createStateFolder();
        Files.createDirectories(file.getParent());
        AtomicFiles.write(file, String.join("\n", hashes.get()));
      }
      return hashes.orElse(List.of());
    } catch (GitException e) {
      // The commit is not in this clone.
      return List.of();
    } catch (IOException e) {
      throw new UsageException("Cannot use " + file + ": " + e.getMessage());
    }
  }

  /** Whether no input has been written since a time, so that the working tree is as it was then. */
  public boolean isUntouchedSince(Snapshot files, Instant time) {
    return files.files().stream()
        .filter(path -> !path.startsWith("grainline-"))
        .allMatch(path -> !modified(path).isAfter(time.plus(SLACK)));
  }

  /** When a file of the workspace was last written. */
  public Instant modified(String path) {
    return Instant.ofEpochMilli(context.workspace().resolve(path).toFile().lastModified());
  }
}
