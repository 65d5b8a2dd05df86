package grainline.agent.eval.make;

import grainline.agent.eval.retrieval.Sources;
import grainline.agent.eval.suite.Task;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.eclipse.jgit.api.Git;
import org.eclipse.jgit.api.errors.GitAPIException;
import org.eclipse.jgit.diff.DiffEntry;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.revwalk.RevCommit;
import org.eclipse.jgit.storage.file.FileRepositoryBuilder;
import org.eclipse.jgit.treewalk.TreeWalk;
import org.eclipse.jgit.treewalk.filter.TreeFilter;

/**
 * Drafts tasks from commits that fixed one model: given the message and the commit before, find it.
 */
final class HistoryCases {
  private static final int COMMITS = 1000;
  private static final Pattern MENDS =
      Pattern.compile("(?i)\\b(fix|bug|correct|fix|wrong|dedup|duplicat)");

  private HistoryCases() {}

  static List<Task> draft(Path folder, int count) throws IOException {
    FileRepositoryBuilder finder = new FileRepositoryBuilder().findGitDir(folder.toFile());
    List<Task> tasks = new ArrayList<>();
    if (finder.getGitDir() == null) {
      return tasks;
    }
    try (Repository repository = finder.build();
        Git git = Git.wrap(repository)) {
      for (RevCommit commit :
          repository.resolve("HEAD") == null
              ? List.<RevCommit>of()
              : git.log().setMaxCount(COMMITS).call()) {
        String message = commit.getShortMessage();
        List<String> files =
            tasks.size() < count
                    && commit.getParentCount() == 1
                    && MENDS.matcher(message).find()
                    && message.split("\\s+", -1).length > 3
                ? edited(repository, commit)
                : List.of();
        if (files.size() == 1
            && Sources.isModel(files.getFirst())
            && repository.getWorkTree().toPath().resolve(files.getFirst()).startsWith(folder)
            && !Sources.word(Sources.name(files.getFirst())).matcher(message).find()) {
          tasks.add(
              new Task(
                  "",
                  Task.Kind.ORIGIN,
                  "A ticket says: \"" + message + "\". Which one model must be edited?",
                  commit.getParent(0).name(),
                  List.of(),
                  List.of(Sources.name(files.getFirst())),
                  List.of(),
                  "",
                  List.of(),
                  List.of(),
                  List.of(),
                  null));
        }
      }
    } catch (GitAPIException e) {
      throw new IOException(e);
    }
    return tasks;
  }

  /** The SQL files that a commit touched. One that it added or deleted stands as "". */
  private static List<String> edited(Repository repository, RevCommit commit) throws IOException {
    try (TreeWalk walk = new TreeWalk(repository)) {
      walk.setRecursive(true);
      walk.addTree(repository.parseCommit(commit.getParent(0)).getTree());
      walk.addTree(commit.getTree());
      walk.setFilter(TreeFilter.ANY_DIFF);
      return DiffEntry.scan(walk).stream()
          .filter(entry -> (entry.getOldPath() + entry.getNewPath()).contains(".sql"))
          .map(
              entry ->
                  entry.getChangeType() == DiffEntry.ChangeType.MODIFY ? entry.getNewPath() : "")
          .toList();
    }
  }
}
