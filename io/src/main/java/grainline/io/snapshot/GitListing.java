package grainline.io.snapshot;

import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.eclipse.jgit.lib.FileMode;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.treewalk.TreeWalk;
import org.jspecify.annotations.Nullable;

/**
 * What a commit holds below a folder.
 *
 * @param read the files that a walk of a checkout would list
 * @param links symbolic links and submodules
 */
record GitListing(
    String tree, String prefix, Set<String> files, Map<String, ObjectId> read, Set<String> links) {
  /** A server is asked about the same base after each edit, and a tree's hash names its content. */
  private static volatile @Nullable GitListing last;

  static GitListing of(Repository repository, ObjectId tree, String prefix) throws IOException {
    GitListing known = last;
    if (known != null && known.tree.equals(tree.name()) && known.prefix.equals(prefix)) {
      return known;
    }
    Map<String, ObjectId> blobs = new HashMap<>();
    Set<String> links = new HashSet<>();
    try (TreeWalk walk = new TreeWalk(repository)) {
      walk.addTree(tree);
      walk.setRecursive(true);
      while (walk.next()) {
        String path = walk.getPathString();
        int kind = walk.getRawMode(0) & FileMode.TYPE_MASK;
        if (path.startsWith(prefix) && kind == FileMode.TYPE_FILE) {
          blobs.put(path.substring(prefix.length()), walk.getObjectId(0));
        } else if (path.startsWith(prefix)) {
          links.add(path.substring(prefix.length()));
        }
      }
    }
    Set<String> files = new HashSet<>(blobs.keySet());
    blobs.keySet().removeIf(path -> !isRead(path, files));
    known = new GitListing(tree.name(), prefix, files, blobs, links);
    last = known;
    return known;
  }

  /** Whether the path is, or is reached through, a symbolic link or a submodule. */
  boolean isLinked(String path) {
    for (int end = path.length(); end > 0; end = path.lastIndexOf('/', end - 1)) {
      if (links.contains(path.substring(0, end))) {
        return true;
      }
    }
    return false;
  }

  /** Whether a walk of a checkout would list the file. */
  private static boolean isRead(String path, Set<String> all) {
    int start = 0;
    for (int end = path.indexOf('/'); end >= 0; end = path.indexOf('/', start)) {
      String parent = path.substring(0, start);
      String folder = path.substring(0, end);
      Clutter.Reach reach =
          Clutter.reach(
              folder,
              name -> all.contains(parent + name),
              name -> all.contains(folder + "/" + name));
      start = end + 1;
      if (reach != Clutter.Reach.ALL) {
        return reach == Clutter.Reach.ARTIFACTS
            && path.indexOf('/', start) < 0
            && Clutter.isArtifact(path);
      }
    }
    return !Clutter.isLitter(path.substring(start));
  }
}
