package grainline.app.hook;

import grainline.core.UsageException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The git program, which every caller of a hook has. It honours the hook's own GIT_INDEX_FILE. */
public final class Git {
  private Git() {}

  /** What the command printed, or nothing if it failed. It takes no lock and writes nothing. */
  public static Optional<byte[]> read(Path folder, String... arguments) {
    List<String> command = new ArrayList<>(List.of("git"));
    command.addAll(List.of(arguments));
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectError(ProcessBuilder.Redirect.DISCARD);
    builder.environment().put("GIT_OPTIONAL_LOCKS", "0");
    // In a linked work tree git sets this for hooks, and it would make any folder the tree's top.
    builder.environment().remove("GIT_DIR");
    try {
      Process git = builder.start();
      git.getOutputStream().close();
      byte[] output = git.getInputStream().readAllBytes();
      return git.waitFor() == 0 ? Optional.of(output) : Optional.empty();
    } catch (IOException e) {
      throw new UsageException("git could not be started. Install it, or put it on the PATH.");
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return Optional.empty();
    }
  }

  /** The one line that the command printed, or nothing if it failed. */
  public static Optional<String> line(Path folder, String... arguments) {
    return read(folder, arguments)
        .map(output -> new String(output, StandardCharsets.UTF_8).replaceFirst("\n$", ""));
  }
}
