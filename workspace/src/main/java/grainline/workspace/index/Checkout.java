package grainline.workspace.index;

import grainline.compiler.config.CodeOwners;
import grainline.io.snapshot.Git;
import grainline.io.text.TextDecoder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** The git checkout around a workspace. */
final class Checkout {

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
}
