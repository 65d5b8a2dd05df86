package grainline.io.snapshot;

import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.eclipse.jgit.errors.RevisionSyntaxException;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.revwalk.RevCommit;
import org.eclipse.jgit.revwalk.RevWalk;
import org.eclipse.jgit.treewalk.EmptyTreeIterator;
import org.eclipse.jgit.treewalk.TreeWalk;
import org.eclipse.jgit.treewalk.filter.AndTreeFilter;
import org.eclipse.jgit.treewalk.filter.PathFilter;
import org.eclipse.jgit.treewalk.filter.TreeFilter;
import org.jspecify.annotations.Nullable;

/**
 * A root's commits along first parents, newest first. A merge stands for all that it brought.
 *
 * @param cut why older commits are not listed, or "" if none that was asked for is left out
 */
public record GitLog(List<GitLog.Commit> commits, String cut) {
  /**
   * One commit.
   *
   * @param parent its first parent, or "" if it has none
   * @param files what it added, edited or deleted, by their paths from the workspace
   */
  public record Commit(
      String hash,
      String parent,
      String author,
      Instant time,
      String subject,
      List<String> files) {}

  /** Where to stop: at a time, or at a revision, or after so many commits that matter. */
  public record Bounds(Instant since, @Nullable String revision, int most) {}

  /** The commits that touch a file that matters. Throws {@link GitException}. */
  public static GitLog read(Root root, Bounds bounds, Predicate<String> matters) {
    try (Repository repository = Repositories.open(root.folder());
        RevWalk walk = new RevWalk(repository);
        TreeWalk files = new TreeWalk(walk.getObjectReader())) {
      String folder = Repositories.prefix(repository, root.folder());
      files.setRecursive(true);
      files.setFilter(
          folder.isEmpty()
              ? TreeFilter.ANY_DIFF
              : AndTreeFilter.create(PathFilter.create(folder), TreeFilter.ANY_DIFF));
      ObjectId head = repository.resolve("HEAD^{commit}");
      ObjectId stop =
          bounds.revision() == null ? null : repository.resolve(bounds.revision() + "^{commit}");
      List<Commit> commits = new ArrayList<>();
      RevCommit commit = head == null ? null : walk.parseCommit(head);
      while (commit != null
          && !commit.getCommitterIdent().getWhenAsInstant().isBefore(bounds.since())
          && (stop == null || !walk.isMergedInto(commit, walk.parseCommit(stop)))) {
        if (commits.size() == bounds.most()) {
          return new GitLog(
              commits,
              "only the last "
                  + bounds.most()
                  + " commits that touch its inputs were read; --commits and --since reach further");
        }
        if (repository.getObjectDatabase().getShallowCommits().contains(commit)) {
          return new GitLog(
              commits, "the clone is shallow; git fetch --unshallow brings the older commits");
        }
        RevCommit parent =
            commit.getParentCount() == 0 ? null : walk.parseCommit(commit.getParent(0));
        List<String> changed =
            changed(files, parent, commit).stream()
                .map(path -> root.prefix() + path.substring(folder.length()))
                .filter(matters)
                .toList();
        if (!changed.isEmpty()) {
          commits.add(
              new Commit(
                  commit.name(),
                  parent == null ? "" : parent.name(),
                  commit.getAuthorIdent().getName(),
                  commit.getCommitterIdent().getWhenAsInstant(),
                  commit.getShortMessage(),
                  changed));
        }
        commit = parent;
      }
      return new GitLog(commits, "");
    } catch (IOException | RevisionSyntaxException e) {
      throw new GitException("Cannot read git's history: " + e.getMessage() + ". Try git fetch.");
    }
  }

  /** The time of a revision, if the root's repository has it. */
  public static Optional<Instant> timeOf(Root root, String revision) {
    return Repositories.parsed(root.folder(), revision)
        .map(commit -> commit.getCommitterIdent().getWhenAsInstant());
  }

  private static List<String> changed(TreeWalk files, @Nullable RevCommit parent, RevCommit commit)
      throws IOException {
    files.reset();
    if (parent == null) {
      files.addTree(new EmptyTreeIterator());
    } else {
      files.addTree(parent.getTree());
    }
    files.addTree(commit.getTree());
    List<String> paths = new ArrayList<>();
    while (files.next()) {
      paths.add(files.getPathString());
    }
    return paths;
  }
}
