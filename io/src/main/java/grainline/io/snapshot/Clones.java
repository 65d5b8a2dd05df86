package grainline.io.snapshot;

import grainline.io.process.Subprocess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Keeps a clone of each root that is given by its URL. It runs the user's own git, so that their
 * keys, credential helpers and proxies apply.
 */
public final class Clones {
  /** The folder of the clones, within the workspace's state. */
  public static final String FOLDER = "roots";

  private static final String STAMP = ".git/grainline-fetched";

  private Clones() {}

  /** When the clone was last brought up to date, if it ever was. */
  public static Optional<String> fetchedAt(Path clone) {
    try {
      return Files.exists(clone.resolve(STAMP))
          ? Optional.of(Files.readString(clone.resolve(STAMP)))
          : Optional.empty();
    } catch (IOException e) {
      return Optional.empty();
    }
  }

  /** The text without the user's name and password of any URL in it. */
  public static String withoutSecrets(String text) {
    return text.replaceAll("://[^/@\\s]+@", "://");
  }

  /**
   * Checks out the newest commit of a branch, or a tag or commit; for "", of the default branch. If
   * that fails, it throws {@link GitException} and leaves the files as they were.
   */
  public static void fetch(Path clone, String url, String ref) {
    if (url.startsWith("-") || ref.startsWith("-") || ref.contains(":")) {
      throw new GitException("its URL or ref is not one that git has");
    }
    try {
      Files.createDirectories(clone);
      git(clone, "init", "--quiet");
      git(
          clone,
          "fetch",
          "--quiet",
          "--force",
          "--tags",
          "--",
          url,
          "+refs/heads/*:refs/remotes/origin/*");
      boolean hash = ref.matches("[0-9a-f]{7,64}");
      if (!hash) {
        git(clone, "fetch", "--quiet", "--", url, ref.isEmpty() ? "HEAD" : ref);
      }
      git(clone, "checkout", "--quiet", "--force", "--detach", hash ? ref : "FETCH_HEAD");
      Files.deleteIfExists(clone.resolve(".git/FETCH_HEAD"));
      Files.writeString(
          clone.resolve(STAMP), Instant.now().truncatedTo(ChronoUnit.SECONDS).toString());
    } catch (IOException e) {
      throw new GitException("git could not be run: " + e.getMessage());
    }
  }

  private static void git(Path clone, String... arguments) throws IOException {
    List<String> command =
        new ArrayList<>(List.of("-c", "protocol.ext.allow=never", "-c", "core.symlinks=false"));
    command.addAll(List.of(arguments));
    // Inside a hook, these would point git at the user's own repository.
    Subprocess.Result result =
        Git.command(clone, command)
            .without("GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR")
            .with("GIT_TERMINAL_PROMPT", "0")
            .merged()
            .run(Git.LIMIT);
    if (!result.succeeded()) {
      throw new GitException(
          result.finished()
              ? withoutSecrets(
                  result.output().lines().findFirst().orElse("git failed").replace("fatal: ", ""))
              : "git did not finish in " + Git.LIMIT.toMinutes() + " minutes");
    }
  }
}
