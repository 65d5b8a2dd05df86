package grainline.workspace.index;

import grainline.compiler.config.CodeOwners;
import grainline.io.snapshot.Git;
import grainline.io.text.TextDecoder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** The git checkout around a workspace, read from a few small files without loading a library. */
final class Checkout {
  private static final int SHORT_HASH = 8;

  private final Path workspace;
  private final @Nullable Path top;

  Checkout(Path workspace) {
    this.workspace = workspace;
    top = Git.top(workspace).orElse(null);
  }

  /** The text of the repository's CODEOWNERS if that lies above the workspace, or else "". */
  String outerOwners() throws IOException {
    return top == null || top.equals(workspace) ? "" : owners(top);
  }

  /** The text of a folder's own CODEOWNERS, or "". */
  static String owners(Path folder) throws IOException {
    for (String place : CodeOwners.PLACES) {
      if (Files.isReadable(folder.resolve(place))) {
        return TextDecoder.read(folder.resolve(place));
      }
    }
    return "";
  }

  /** The workspace's path in the repository: "", or ending in a slash. */
  String prefix() {
    return top == null || top.equals(workspace)
        ? ""
        : top.relativize(workspace).toString().replace('\\', '/') + "/";
  }

  /** What is checked out, as {@code main@61af2424}; "" outside git or if it cannot be told. */
  String head() {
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
