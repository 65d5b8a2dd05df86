package grainline.io.snapshot;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import org.eclipse.jgit.errors.RevisionSyntaxException;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.revwalk.RevCommit;
import org.eclipse.jgit.revwalk.RevWalk;
import org.eclipse.jgit.revwalk.filter.RevFilter;
import org.eclipse.jgit.storage.file.FileRepositoryBuilder;
import org.jspecify.annotations.Nullable;

/**
 * Opens the repository that a folder lies in, and answers small questions about it. An answer is
 * empty where there is no repository, or it cannot be read.
 */
public final class Repositories {
  private interface Question<T> {
    @Nullable T ask(Repository repository) throws IOException;
  }

  private Repositories() {}

  /** Throws {@link GitException} if the folder is in no repository. */
  static Repository open(Path folder) throws IOException {
    FileRepositoryBuilder builder =
        new FileRepositoryBuilder().findGitDir(folder.toRealPath().toFile());
    if (builder.getGitDir() == null) {
      throw new GitException(folder + " is not in a git repository. Run git init and commit.");
    }
    return builder.build();
  }

  private static <T> Optional<T> ask(Path folder, Question<T> question) {
    try (Repository repository = open(folder)) {
      return Optional.ofNullable(question.ask(repository));
    } catch (IOException | GitException | RevisionSyntaxException e) {
      return Optional.empty();
    }
  }

  /** The folder's path in its repository: "", or ending in a slash. */
  static String prefix(Repository repository, Path folder) throws IOException {
    String relative =
        repository
            .getWorkTree()
            .toPath()
            .toRealPath()
            .relativize(folder.toRealPath())
            .toString()
            .replace('\\', '/');
    return relative.isEmpty() ? "" : relative + "/";
  }

  /** The same, which is also "" outside a repository. */
  public static String prefix(Path folder) {
    return ask(folder, repository -> prefix(repository, folder)).orElse("");
  }

  /** The full hash of the commit that a revision names. */
  public static Optional<String> commit(Path folder, String revision) {
    return parsed(folder, revision).map(RevCommit::name);
  }

  static Optional<RevCommit> parsed(Path folder, String revision) {
    return ask(
        folder,
        repository -> {
          ObjectId id = repository.resolve(revision + "^{commit}");
          return id == null ? null : repository.parseCommit(id);
        });
  }

  /** The last commit that HEAD and a revision have in common. */
  public static Optional<String> mergeBase(Path folder, String revision) {
    return mergeBase(folder, "HEAD", revision);
  }

  static Optional<String> mergeBase(Path folder, String one, String other) {
    return ask(folder, repository -> mergeBase(repository, one, other));
  }

  static @Nullable String mergeBase(Repository repository, String one, String revision)
      throws IOException {
    ObjectId head = repository.resolve(one + "^{commit}");
    ObjectId other = repository.resolve(revision + "^{commit}");
    if (head == null || other == null) {
      return null;
    }
    try (RevWalk walk = new RevWalk(repository)) {
      walk.setRevFilter(RevFilter.MERGE_BASE);
      walk.markStart(walk.parseCommit(head));
      walk.markStart(walk.parseCommit(other));
      RevCommit base = walk.next();
      return base == null ? null : base.name();
    }
  }

  /** The branch that is checked out. */
  public static Optional<String> branch(Path folder) {
    return ask(folder, Repository::getFullBranch)
        .filter(ref -> ref.startsWith(Constants.R_HEADS))
        .map(Repository::shortenRefName);
  }

  /** The remote that a branch follows. */
  public static Optional<String> remote(Path folder, String branch) {
    return ask(folder, repository -> repository.getConfig().getString("branch", branch, "remote"));
  }
}
