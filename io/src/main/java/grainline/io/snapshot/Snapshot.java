package grainline.io.snapshot;

import java.io.InputStream;
import java.util.List;

/**
 * The files of one revision. Paths are relative to the workspace and use {@code /}. Thread-safe.
 */
public interface Snapshot {
  /** Every file, sorted, including git-ignored inputs such as installed dbt packages. */
  List<String> files();

  /** The files at any depth below a folder, sorted. The workspace itself is "". */
  List<String> filesUnder(String folder);

  boolean exists(String path);

  /** The folders that could not be listed, whose files are therefore missing. */
  default List<String> unreadableFolders() {
    return List.of();
  }

  /** The symbolic links to folders outside the workspace's roots, which are not followed. */
  default List<String> foldersLinkedOut() {
    return List.of();
  }

  /** Whether the file is read from disk as it is now, and not from a commit or a proposed edit. */
  default boolean isLive(String path) {
    return false;
  }

  /**
   * Whether a live file is known to have the version that it was listed with. Looks at the disk.
   */
  default boolean isAsListed(String path) {
    return false;
  }

  /** Whether the text is a caller's unsaved edit. */
  default boolean isProposed(String path) {
    return false;
  }

  /**
   * Whether the file may steer what is served or exported, but must not show in it. No file is,
   * outside the snapshots of {@link Tracked}.
   */
  default boolean isWithheld(String path) {
    return false;
  }

  /**
   * Whether the file is on this machine alone, as one that git does not track is. A proposed edit
   * of such a file is too. This may read git's index.
   */
  default boolean isUnshared(String path) {
    return false;
  }

  /** A value that changes whenever the file's content does, and is cheap to get. */
  String version(String path);

  /** The file's bytes. Throws {@link java.io.UncheckedIOException} if it cannot be read. */
  InputStream open(String path);

  /**
   * The file's text with {@code \n} line ends and no byte order mark, whether it was saved as
   * UTF-8, UTF-16 or Windows-1252. Throws {@link java.io.UncheckedIOException} if it cannot be
   * read.
   */
  String text(String path);
}
