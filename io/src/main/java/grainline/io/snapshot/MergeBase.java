package grainline.io.snapshot;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.Ref;
import org.eclipse.jgit.lib.Repository;

/** The commit at which the checked-out branch left the main one. */
public record MergeBase(String commit, String branch) {
  private static final List<String> MAIN_BRANCHES = List.of("main", "master", "trunk");

  /**
   * Throws {@link GitException} if there is no repository, commit, main branch or common history.
   */
  public static MergeBase find(Path workspace) {
    try (Repository repository = Repositories.open(workspace)) {
      return find(repository, workspace);
    } catch (IOException e) {
      throw new GitException(
          "Cannot read git's history: " + e.getMessage() + ". Name a commit with --base.");
    }
  }

  private static MergeBase find(Repository repository, Path workspace) throws IOException {
    ObjectId head = repository.resolve("HEAD^{commit}");
    if (head == null) {
      throw new GitException("The repository has no commit to compare with. Commit first.");
    }
    String branch =
        mainBranch(repository)
            .orElseThrow(
                () ->
                    new GitException(
                        "There is no main branch to compare with in "
                            + workspace
                            + ": none is called main, master or trunk"
                            + (repository.getRemoteNames().isEmpty()
                                ? ". Name it, as in --base prod"
                                : ", or this clone has only one branch. Fetch it, as in git fetch origin main:refs/remotes/origin/main, or name it with --base")
                            + ", or for another root as ROOT=BRANCH. --base HEAD checks only what is not committed."));
    String base = Repositories.mergeBase(repository, "HEAD", branch);
    if (base == null) {
      throw new GitException(
          "HEAD and "
              + Repository.shortenRefName(branch)
              + " share no history here. In a shallow clone run git fetch --unshallow, or name a commit with --base.");
    }
    return new MergeBase(base, Repository.shortenRefName(branch));
  }

  /** The full name of the main branch's ref. A remote's comes before a local one. */
  private static Optional<String> mainBranch(Repository repository) throws IOException {
    List<String> candidates = new ArrayList<>();
    List<String> remotes =
        repository.getRemoteNames().stream()
            .sorted(
                Comparator.comparing((String name) -> !name.equals("origin"))
                    .thenComparing(name -> name))
            .toList();
    for (String remote : remotes) {
      // A clone of one branch takes that branch for the remote's HEAD, whichever it is.
      if (Stream.of(repository.getConfig().getStringList("remote", remote, "fetch"))
          .anyMatch(spec -> spec.contains("*"))) {
        candidates.add(Constants.R_REMOTES + remote + "/HEAD");
      }
      MAIN_BRANCHES.forEach(name -> candidates.add(Constants.R_REMOTES + remote + "/" + name));
    }
    if (remotes.isEmpty()) {
      Stream.concat(Stream.of("HEAD"), MAIN_BRANCHES.stream())
          .forEach(name -> candidates.add(Constants.R_REMOTES + "origin/" + name));
    }
    MAIN_BRANCHES.forEach(name -> candidates.add(Constants.R_HEADS + name));
    // develop is what other branches leave, but is itself merged into a branch of another name.
    String develop = Constants.R_HEADS + "develop";
    if (!develop.equals(repository.getFullBranch())
        || (remotes.isEmpty()
            && repository.getRefDatabase().getRefsByPrefix(Constants.R_HEADS).size() == 1)) {
      candidates.add(develop);
    }
    for (String candidate : candidates) {
      Ref ref = repository.exactRef(candidate);
      if (ref != null && ref.getObjectId() != null) {
        return Optional.of(candidate);
      }
    }
    return Optional.empty();
  }
}
