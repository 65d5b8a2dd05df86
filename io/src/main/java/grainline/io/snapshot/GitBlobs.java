package grainline.io.snapshot;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.ObjectInserter;

/** Names content as git does. */
public final class GitBlobs {
  private GitBlobs() {}

  /** Git's id of some content. */
  public static String id(byte[] content) {
    try (ObjectInserter hasher = new ObjectInserter.Formatter()) {
      return hasher.idFor(Constants.OBJ_BLOB, content).name();
    }
  }

  /** Git's id of a file's content, or "" if it cannot be read. */
  public static String id(String path, Snapshot files) {
    try (InputStream in = files.open(path)) {
      return id(in.readAllBytes());
    } catch (IOException | UncheckedIOException e) {
      return "";
    }
  }
}
