package grainline.app.hook;

import grainline.compiler.Compiler;
import grainline.compiler.Sources;
import grainline.core.UsageException;
import grainline.io.snapshot.Git;
import grainline.io.snapshot.Overlay;
import grainline.io.snapshot.Snapshot;
import grainline.sources.Source;
import grainline.tools.check.CheckTool;
import grainline.tools.frame.Outcome;
import grainline.workspace.Context;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** Checks what is staged, which may differ from the working tree. */
final class BeforeCommit {
  private BeforeCommit() {}

  static HookTool.Result run(HookTool.Request request, Context context) {
    Path workspace = context.workspace();
    List<String> unstaged = paths(workspace, "diff-files", "--name-only", "--relative", "-z");
    if (Git.line(workspace, "rev-parse", "--verify", "HEAD").isEmpty()
        || changed(workspace, "--diff-filter=ACDMRTU").isEmpty()) {
      return new HookTool.Result("", false);
    }
    Outcome outcome =
        request.check(
            new CheckTool((working, base) -> staged(workspace, unstaged, working, base)),
            context,
            Map.of("base", HookTool.lastCommits(context)));
    String bypass =
        outcome.isNegative() ? "To commit it all the same: git commit --no-verify\n" : "";
    return new HookTool.Result(outcome.text(false) + bypass, outcome.isNegative());
  }

  /** The working tree without its untracked files and its unstaged edits. */
  private static Snapshot staged(
      Path workspace, List<String> unstaged, Snapshot working, Snapshot base) {
    Set<String> deleted = new HashSet<>();
    paths(workspace, "ls-files", "--others", "--exclude-standard", "-z").stream()
        .filter(path -> working.exists(path) && !path.matches("(.*/)?(dbt_packages|target)/.*"))
        .forEach(deleted::add);
    Set<String> added = Set.copyOf(changed(workspace, "--diff-filter=A"));
    Map<String, String> written = new HashMap<>();
    for (String path : unstaged) {
      // Git also lists files in folders that are never read, such as an agent's.
      if (working.exists(path)
          || (Files.notExists(workspace.resolve(path))
              && (base.exists(path) || (added.contains(path) && !path.matches("\\.[^/]*/.*"))))) {
        Git.read(workspace, "show", ":./" + path)
            .filter(text -> !text.isEmpty())
            .ifPresentOrElse(text -> written.put(path, text), () -> deleted.add(path));
      }
    }
    return written.isEmpty() && deleted.isEmpty()
        ? working
        : new Overlay(working, written, deleted);
  }

  /** The files whose staged text differs from the last commit's in one of some ways. */
  private static List<String> changed(Path workspace, String filter) {
    return paths(
        workspace, "diff-index", "--cached", filter, "--name-only", "--relative", "-z", "HEAD");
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
