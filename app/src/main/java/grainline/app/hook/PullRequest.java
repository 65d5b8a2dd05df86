package grainline.app.hook;

import grainline.core.Digest;
import grainline.core.UsageException;
import grainline.io.http.ServiceException;
import grainline.io.snapshot.Repositories;
import grainline.tools.check.CheckTool;
import grainline.tools.frame.Outcome;
import grainline.workspace.Context;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Checks the pull request, merge group or push that a GitHub Actions job runs for, and reports on
 * it.
 */
final class PullRequest {
  /** GitHub takes 65,536 characters. */
  private static final int LONGEST = 60_000;

  private final HookTool.Request request;
  private final Context context;
  private final GitHubEvent event;

  PullRequest(HookTool.Request request, Context context) {
    this.request = request;
    this.context = context;
    event = new GitHubEvent(context);
  }

  HookTool.Result run() {
    Comments comments = event.pullRequest() == 0 ? null : comments();
    Outcome outcome;
    try {
      outcome = request.check(context, Map.of("base", event.base(), "format", "markdown"));
    } catch (UsageException e) {
      // An earlier "all clear" must not stay up for a commit that was not checked.
      publish(
          comments,
          "## Grainline could not check this change\n\nThe job's log gives the cause.\n",
          false);
      throw e;
    }
    CheckTool.Result result = (CheckTool.Result) outcome.result();
    String report = outcome.text(false);
    if (report.length() > LONGEST) {
      report =
          report
                  .substring(0, report.lastIndexOf('\n', LONGEST) + 1)
                  .replaceFirst("(?s)```mermaid.*", "")
              + "\nThe rest is in the job's log.\n";
    }
    String trouble = publish(comments, report, result.total() > 0);
    append("GITHUB_STEP_SUMMARY", report);
    append(
        "GITHUB_OUTPUT",
        "select=" + String.join(" ", result.select()).replaceAll("\\p{Cntrl}", "") + "\n");
    // The runner obeys lines of the log that look like its commands, and the report quotes users'
    // SQL.
    String pause = UUID.randomUUID().toString();
    return new HookTool.Result(
        "::stop-commands::" + pause + "\n" + outcome.text(false) + "::" + pause + "::\n" + trouble,
        outcome.isNegative());
  }

  /**
   * A comment that cannot be written, as on a pull request from a fork, does not change the
   * verdict.
   */
  private static String publish(@Nullable Comments comments, String report, boolean create) {
    try {
      if (comments != null) {
        comments.put(report, create);
      }
      return "";
    } catch (ServiceException e) {
      return "::warning::The comment could not be written ("
          + String.valueOf(e.getMessage()).replaceAll("[\\p{Cntrl}%]", " ")
          + "). The job needs 'pull-requests: write'. The report is in the job's summary.\n";
    }
  }

  /** Each workspace of a repository has a comment of its own. */
  private Comments comments() {
    String folder = Repositories.prefix(context.workspace());
    return new Comments(
        Objects.requireNonNullElse(
            context.environment().apply("GITHUB_API_URL"), "https://api.github.com"),
        event.need("GITHUB_REPOSITORY"),
        event.pullRequest(),
        event.need("GITHUB_TOKEN"),
        "<!-- grainline " + Digest.of(folder).substring(0, 12) + " -->\n");
  }

  private void append(String variable, String text) {
    String file = context.environment().apply(variable);
    try {
      if (file != null) {
        Files.writeString(
            Path.of(file), text, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
