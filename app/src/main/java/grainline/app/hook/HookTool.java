package grainline.app.hook;

import grainline.tools.check.CheckTool;
import grainline.tools.frame.Outcome;
import grainline.tools.frame.Parameter;
import grainline.tools.frame.Text;
import grainline.tools.frame.Tool;
import grainline.workspace.Caller;
import grainline.workspace.Context;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** {@code hook}: what the hooks of {@code setup} and the GitHub Action run. */
public final class HookTool implements Tool<HookTool.Request, HookTool.Result> {
  /** Who calls. */
  public enum Host {
    CLAUDE,
    CURSOR,
    VSCODE,
    CODEX,
    GIT,
    GITHUB
  }

  /** The caller, and what makes the answer no. */
  public record Request(
      @Parameter(help = "Who calls.", form = Parameter.Form.ARGUMENT, required = true) Host host,
      @Parameter(help = "As for check.") @Nullable String failOn,
      @Parameter(help = "As for check.") boolean allowUnknown,
      Caller caller) {
    /** Runs {@code check} with these further options. */
    Outcome check(Context context, Map<String, Object> more) {
      return check(new CheckTool(), context, more);
    }

    Outcome check(CheckTool tool, Context context, Map<String, Object> more) {
      Map<String, Object> options = new HashMap<>(more);
      if (failOn != null) {
        options.put("fail_on", failOn);
      }
      options.put("allow_unknown", allowUnknown);
      return Outcome.of(tool, options, caller, context);
    }
  }

  /** The last commit of every root as a base, which needs no main branch. */
  static String lastCommits(Context context) {
    return context.indexed().roots().present().stream()
        .filter(root -> !root.name().isEmpty() && root.repository().isPresent())
        .map(root -> "," + root.name() + "=HEAD")
        .collect(Collectors.joining("", "HEAD", ""));
  }

  /** What the caller is to read, and whether it should stop. */
  public record Result(String output, boolean failed) {}

  @Override
  public Offer offer() {
    return new Offer(
        "hook",
        null,
        "Run check for an agent's hook, git or GitHub Actions.",
        "For git it checks what is staged. For GitHub it checks a pull request, merge group or push, and keeps one comment on a pull request up to date. For a coding agent it reads the edit from standard input and answers in that agent's format. 'setup' installs the hooks.",
        "grainline hook git --fail-on error");
  }

  @Override
  public Result run(Request request, Context context) {
    return switch (request.host()) {
      case GIT -> BeforeCommit.run(request, context);
      case GITHUB -> new PullRequest(request, context).run();
      case CLAUDE, CURSOR, VSCODE, CODEX -> AfterEdit.run(request, context);
    };
  }

  @Override
  public void print(Result result, Text out) {
    out.add(result.output());
  }

  @Override
  public boolean isNegative(Result result) {
    return result.failed();
  }
}
