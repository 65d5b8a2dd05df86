package grainline.io.snapshot;

import grainline.core.UsageException;
import grainline.io.process.Subprocess;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Runs the user's own git, so that their keys, credential helpers and proxies apply. */
public final class Git {
  static final Duration LIMIT = Duration.ofMinutes(10);

  private Git() {}

  /** The top of the repository that a folder lies in. */
  public static Optional<Path> top(Path folder) {
    Path top = folder;
    while (top != null && !Files.exists(top.resolve(".git"))) {
      top = top.getParent();
    }
    return Optional.ofNullable(top);
  }

  /** A command that takes no optional lock. It honours a hook's GIT_INDEX_FILE. */
  public static Subprocess command(Path folder, List<String> arguments) {
    // In a linked work tree git sets GIT_DIR for hooks, and it would make any folder the tree's
    // top.
    return new Subprocess(folder, Stream.concat(Stream.of("git"), arguments.stream()).toList())
        .with("GIT_OPTIONAL_LOCKS", "0")
        .without("GIT_DIR");
  }

  /** What the command printed, or nothing if it failed. */
  public static Optional<String> read(Path folder, String... arguments) {
    try {
      return Optional.of(command(folder, List.of(arguments)).run(LIMIT))
          .filter(Subprocess.Result::succeeded)
          .map(Subprocess.Result::output);
    } catch (InterruptedIOException e) {
      return Optional.empty();
    } catch (IOException e) {
      throw new UsageException("git could not be started. Install it, or put it on the PATH.");
    }
  }

  /** The one line that the command printed, or nothing if it failed. */
  public static Optional<String> line(Path folder, String... arguments) {
    return read(folder, arguments).map(output -> output.replaceFirst("\n$", ""));
  }
}
