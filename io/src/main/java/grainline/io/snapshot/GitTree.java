package grainline.io.snapshot;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.eclipse.jgit.dircache.DirCache;
import org.eclipse.jgit.errors.CorruptObjectException;
import org.eclipse.jgit.errors.RevisionSyntaxException;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.revwalk.RevCommit;
import org.eclipse.jgit.revwalk.RevWalk;

/**
 * A commit's files, read from git's objects with no checkout. What git does not hold, such as
 * installed packages and other ignored inputs, is shared with the working tree, so that two
 * revisions differ only by their edits.
 */
public final class GitTree extends SortedSnapshot implements AutoCloseable {
  private final Repository repository;
  private final String commit;
  private final Instant time;
  private final Map<String, ObjectId> blobs;
  private final Snapshot workingTree;
  private final Set<String> shared;

  private GitTree(
      Repository repository,
      RevCommit commit,
      Map<String, ObjectId> blobs,
      Snapshot workingTree,
      Set<String> shared) {
    super(Stream.concat(blobs.keySet().stream(), shared.stream()).toList());
    this.repository = repository;
    this.commit = commit.name();
    this.time = Instant.ofEpochSecond(commit.getCommitTime());
    this.blobs = blobs;
    this.workingTree = workingTree;
    this.shared = shared;
  }

  /**
   * The workspace as it was at a revision. The workspace may be any folder of its repository.
   *
   * @throws GitException if there is no repository or no such commit
   */
  public static GitTree open(Path workspace, String revision, Snapshot workingTree) {
    try {
      Repository repository = Repositories.open(workspace);
      try {
        return read(repository, workspace, revision, workingTree);
      } catch (IOException | RuntimeException e) {
        repository.close();
        throw e;
      }
    } catch (RevisionSyntaxException e) {
      throw new GitException(
          "'" + revision + "' names no single commit. Give a branch, tag or hash.");
    } catch (IOException e) {
      throw new GitException(
          "Cannot read revision " + revision + ": " + e.getMessage() + ". Try git fetch.");
    }
  }

  private static GitTree read(
      Repository repository, Path folder, String revision, Snapshot workingTree)
      throws IOException {
    ObjectId id = repository.resolve(revision + "^{commit}");
    if (id == null && revision.endsWith("^") && repository.resolve(revision + "{commit}") != null) {
      throw new GitException(
          revision.substring(0, revision.length() - 1)
              + " has no parent to compare with. In a shallow clone, run git fetch --deepen 1.");
    }
    if (id == null) {
      throw new GitException(
          "Git has no revision " + revision + ". Check the name; in a shallow clone, fetch it.");
    }
    Path top = repository.getWorkTree().toPath().toRealPath();
    String prefix = Repositories.prefix(repository, folder);
    RevCommit parsed = repository.parseCommit(id);
    GitListing listing = GitListing.of(repository, parsed.getTree(), prefix);
    Map<String, ObjectId> blobs = new HashMap<>(listing.read());
    for (String path : leftOut(repository)) {
      if (path.startsWith(prefix) && !workingTree.exists(path.substring(prefix.length()))) {
        blobs.remove(path.substring(prefix.length()));
      }
    }
    GitIgnores ignores = new GitIgnores(top, repository.getCommonDirectory().toPath());
    Set<String> shared = new HashSet<>();
    DirCache index = null;
    for (String path : workingTree.files()) {
      if (listing.files().contains(path)) {
        continue;
      }
      if (Clutter.isInstalled(path)
          || (workingTree instanceof Mounted mounted && mounted.isElsewhere(path))
          || listing.isLinked(path)) {
        shared.add(path);
      } else if (ignores.ignores(prefix + path)) {
        // A file that git tracks is not ignored, whatever the rules say.
        index = index == null ? index(repository) : index;
        if (index.findEntry(prefix + path) < 0) {
          shared.add(path);
        }
      }
    }
    return new GitTree(repository, parsed, blobs, workingTree, shared);
  }

  /** Git's index, or an empty one if it is in a form that JGit does not read. */
  private static DirCache index(Repository repository) throws IOException {
    try {
      return repository.readDirCache();
    } catch (CorruptObjectException e) {
      return DirCache.newInCore();
    }
  }

  /** What a sparse checkout leaves out is no part of the workspace, and has not been deleted. */
  private static Set<String> leftOut(Repository repository) throws IOException {
    Set<String> paths = new HashSet<>();
    if (Files.exists(repository.getDirectory().toPath().resolve("info/sparse-checkout"))) {
      try {
        DirCache index = repository.readDirCache();
        for (int i = 0; i < index.getEntryCount(); i++) {
          if (index.getEntry(i).isSkipWorkTree()) {
            paths.add(index.getEntry(i).getPathString());
          }
        }
      } catch (CorruptObjectException e) {
        throw new GitException(
            "Cannot read this sparse checkout's index. Run `git sparse-checkout reapply --no-sparse-index`.");
      }
    }
    return paths;
  }

  /** The checked-out branch's last commit at a time, or its first if it began later. */
  static String lastBefore(Path folder, Instant time) {
    try (Repository repository = Repositories.open(folder);
        RevWalk walk = new RevWalk(repository)) {
      ObjectId head = repository.resolve("HEAD^{commit}");
      if (head == null) {
        throw new GitException(folder + " has no commit. Commit first.");
      }
      RevCommit commit = walk.parseCommit(head);
      while (commit.getCommitTime() > time.getEpochSecond() && commit.getParentCount() > 0) {
        commit = walk.parseCommit(commit.getParent(0));
      }
      return commit.name();
    } catch (IOException e) {
      throw new GitException("Cannot read the history of " + folder + ": " + e.getMessage());
    }
  }

  /** When it was committed. */
  public Instant time() {
    return time;
  }

  /** The commit's full hash. */
  public String commit() {
    return commit;
  }

  @Override
  public boolean isUnshared(String path) {
    return shared.contains(path) && workingTree.isUnshared(path);
  }

  @Override
  public boolean isLive(String path) {
    return shared.contains(path) && workingTree.isLive(path);
  }

  @Override
  public boolean isWithheld(String path) {
    return workingTree.isWithheld(path);
  }

  @Override
  public boolean exists(String path) {
    return blobs.containsKey(path) || shared.contains(path);
  }

  @Override
  public String version(String path) {
    ObjectId blob = blobs.get(path);
    if (blob != null) {
      return blob.name();
    }
    return shared.contains(path) ? workingTree.version(path) : "";
  }

  @Override
  public InputStream open(String path) {
    if (shared.contains(path)) {
      return workingTree.open(path);
    }
    ObjectId blob = blobs.get(path);
    if (blob == null) {
      throw missing(path);
    }
    try {
      return repository.open(blob).openStream();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() {
    repository.close();
  }
}
