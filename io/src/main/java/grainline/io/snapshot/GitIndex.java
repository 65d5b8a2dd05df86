package grainline.io.snapshot;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.eclipse.jgit.dircache.DirCache;
import org.eclipse.jgit.dircache.DirCacheEntry;
import org.eclipse.jgit.lib.FileMode;
import org.eclipse.jgit.storage.file.FileRepositoryBuilder;
import org.eclipse.jgit.util.FS;

/** The paths that a repository and its submodules track. Paths are relative to its top. */
final class GitIndex {
  /** A server asks several times a second, and the index seldom changes. */
  private static final Map<Path, Entries> READ = new ConcurrentHashMap<>();

  private final Path top;
  private final Entries entries;
  private final Map<String, GitIndex> submodules = new HashMap<>();

  private record Entries(List<?> stats, Set<String> files, Set<String> links, Set<String> modules) {
    static Entries none(List<?> stats) {
      return new Entries(stats, new HashSet<>(), new HashSet<>(), new HashSet<>());
    }
  }

  /** Throws {@link GitException} if the index cannot be read. */
  GitIndex(Path top) {
    this.top = top;
    try {
      entries = Files.exists(top.resolve(".git")) ? read(top) : Entries.none(List.of());
    } catch (IOException | IllegalArgumentException e) {
      throw new GitException(
          "Cannot read what git tracks in "
              + top
              + ". If its index is split or sparse, run `git update-index --no-split-index` or"
              + " `git sparse-checkout reapply --no-sparse-index`.");
    }
  }

  private static Entries read(Path top) throws IOException {
    Path file =
        new FileRepositoryBuilder().setWorkTree(top.toFile()).setup().getIndexFile().toPath();
    if (!Files.exists(file)) {
      return Entries.none(List.of());
    }
    // Git replaces the file by a rename, so each write gives it another key.
    BasicFileAttributes now = Files.readAttributes(file, BasicFileAttributes.class);
    List<?> stats = List.of(now.size(), now.lastModifiedTime(), String.valueOf(now.fileKey()));
    Entries known = READ.get(file);
    if (known != null && known.stats().equals(stats)) {
      return known;
    }
    Entries found = Entries.none(stats);
    DirCache index = DirCache.read(file.toFile(), FS.DETECTED);
    for (int i = 0; i < index.getEntryCount(); i++) {
      DirCacheEntry entry = index.getEntry(i);
      int type = entry.getRawMode() & FileMode.TYPE_MASK;
      (type == FileMode.TYPE_GITLINK
              ? found.modules()
              : type == FileMode.TYPE_SYMLINK ? found.links() : found.files())
          .add(entry.getPathString());
    }
    READ.put(file, found);
    return found;
  }

  /** Whether git tracks the file, or a symbolic link that it is reached through. */
  boolean tracks(String path) {
    if (entries.files().contains(path)) {
      return true;
    }
    for (int end = path.length(); end > 0; end = path.lastIndexOf('/', end - 1)) {
      String start = path.substring(0, end);
      if (entries.links().contains(start)) {
        return true;
      }
      if (end < path.length() && entries.modules().contains(start)) {
        return submodules
            .computeIfAbsent(start, folder -> new GitIndex(top.resolve(folder)))
            .tracks(path.substring(end + 1));
      }
    }
    return false;
  }

  /** Whether it tracks anything below a folder, which ends in a slash. */
  boolean tracksBelow(String folder) {
    return entries.files().stream().anyMatch(path -> path.startsWith(folder));
  }
}
