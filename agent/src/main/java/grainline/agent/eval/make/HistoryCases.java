package grainline.agent.eval.make;

import grainline.agent.eval.retrieval.Sources;
import grainline.agent.eval.suite.Task;
import grainline.io.snapshot.Git;
import grainline.io.snapshot.Repositories;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Drafts tasks from commits that fixed one model: given the message and the commit before, find it.
 */
final class HistoryCases {
  private static final int COMMITS = 1000;
  private static final Pattern FIXES =
      Pattern.compile("(?i)\\b(fix|bug|correct|wrong|dedup|duplicat)");

  private HistoryCases() {}

  static List<Task> draft(Path folder, int count) {
    List<Task> tasks = new ArrayList<>();
    String prefix = Repositories.prefix(folder);
    String log =
        Git.read(
                folder,
                "-c",
                "core.quotePath=false",
                "log",
                "--no-merges",
                "--no-renames",
                "--no-relative",
                "--no-show-signature",
                "--name-status",
                "--max-count=" + COMMITS,
                "--format=%x01%P%n%s")
            .orElse("");
    for (String commit : log.split("\u0001", -1)) {
      List<String> lines = commit.lines().toList();
      if (lines.size() > 2 && !lines.getFirst().isEmpty() && tasks.size() < count) {
        String message = lines.get(1);
        // A file that the commit added or deleted stands as "".
        List<String> files =
            lines.stream()
                .skip(2)
                .filter(line -> line.contains(".sql"))
                .map(line -> line.startsWith("M\t") ? line.substring(2) : "")
                .toList();
        if (FIXES.matcher(message).find()
            && message.split("\\s+", -1).length > 3
            && files.size() == 1
            && Sources.isModel(files.getFirst())
            && files.getFirst().startsWith(prefix)
            && !Sources.word(Sources.name(files.getFirst())).matcher(message).find()) {
          tasks.add(
              new Task(
                  "",
                  Task.Kind.ORIGIN,
                  "A ticket says: \"" + message + "\". Which one model must be edited?",
                  lines.getFirst(),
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
    }
    return tasks;
  }
}
