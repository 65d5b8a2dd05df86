package grainline.app.hook;

import grainline.compiler.Compiler;
import grainline.compiler.Sources;
import grainline.core.UsageException;
import grainline.io.snapshot.Git;
import grainline.io.snapshot.Snapshot;
import grainline.sources.Source;
import grainline.tools.frame.Outcome;
import grainline.workspace.Context;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** Checks what is staged, which may differ from the working tree. */
final class BeforeCommit {
  private BeforeCommit() {}

  static HookTool.Result run(HookTool.Request request, Context context) {
    Path workspace = context.workspace();
    List<String> unstaged = paths(workspace, "diff-files", "--name-only", "--relative", "-z");
    if (Git.line(workspace, "rev-parse", "--verify", "HEAD").isEmpty()
        || paths(workspace, "diff-index", "--cached", "--name-only", "--relative", "-z", "HEAD")
            .isEmpty()) {
      return new HookTool.Result("", false);
    }
    // Git also lists files in folders that are never read, such as an agent's, which check refuses.
    Snapshot working = context.indexed().workingTree();
    Map<String, String> staged = new TreeMap<>();
    paths(workspace, "ls-files", "--others", "--exclude-standard", "-z").stream()
        .filter(path -> working.exists(path) && !path.matches("(.*/)?(dbt_packages|target)/.*"))
        .forEach(path -> staged.put(path, ""));
    unstaged.stream()
        .filter(path -> working.exists(path) || isDeletedInput(workspace, path))
        .forEach(path -> staged.put(path, Git.read(workspace, "show", ":./" + path).orElse("")));
    Outcome outcome =
        request.check(
            context,
            Map.of(
                "base",
                HookTool.lastCommits(context),
                "paths",
                List.copyOf(staged.keySet()),
                "contents",
                List.copyOf(staged.values())));
    String bypass =
        outcome.isNegative() ? "To commit it all the same: git commit --no-verify\n" : "";
    return new HookTool.Result(outcome.text(false) + bypass, outcome.isNegative());
  }

  private static boolean isDeletedInput(Path workspace, String path) {
    return !path.matches("\\.[^/]*/.*") && Files.notExists(workspace.resolve(path));
  }

  /** The files that git lists and Grainline reads. */
  private static List<String> paths(Path workspace, String... arguments) {
    String listed =
        Git.line(workspace, arguments)
            .orElseThrow(() -> new UsageException(workspace + " is not in a git repository."));
    List<Source> sources = Sources.all();
    return Pattern.compile("\0")
        .splitAsStream(listed)
        .filter(path -> !path.isEmpty() && Compiler.watches(sources, path))
        .toList();
  }
}
