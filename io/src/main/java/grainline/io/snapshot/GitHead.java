package grainline.io.snapshot;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;

/**
 * Reads HEAD from git's files. Every question asks for it, and in a new JVM this takes 1.4 ms where
 * opening the repository with JGit takes 80 ms (medians of 5).
 */
public final class GitHead {
  private static final int SHORT_HASH = 8;

  private GitHead() {}

  /** What is checked out, as {@code main@61af2424}; "" outside git or if it cannot be told. */
  public static String of(Path folder) {
    Path top = Git.top(folder).orElse(null);
    if (top == null) {
      return "";
    }
    try {
      Path git = top.resolve(".git");
      if (Files.isRegularFile(git)) {
        git = top.resolve(read(git).replace("gitdir:", "").strip());
      }
      String head = read(git.resolve("HEAD"));
      if (!head.startsWith("ref: ")) {
        return abbreviate(head);
      }
      String ref = head.substring("ref: ".length());
      Path common = git.resolve(read(git.resolve("commondir")));
      String commit = read(common.resolve(ref));
      if (commit.isEmpty()) {
        String packed = read(common.resolve("packed-refs")) + "\n";
        int end = packed.indexOf(" " + ref + "\n");
        commit = end < 0 ? "" : packed.substring(packed.lastIndexOf('\n', end) + 1, end);
      }
      return commit.isEmpty() ? "" : ref.replace("refs/heads/", "") + "@" + abbreviate(commit);
    } catch (IOException | InvalidPathException e) {
      return "";
    }
  }

  private static String read(Path file) throws IOException {
    return Files.isRegularFile(file) ? Files.readString(file).strip() : "";
  }

  private static String abbreviate(String commit) {
    return commit.substring(0, Math.min(SHORT_HASH, commit.length()));
  }
}
