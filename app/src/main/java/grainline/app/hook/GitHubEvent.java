package grainline.app.hook;

import com.fasterxml.jackson.databind.JsonNode;
import grainline.core.UsageException;
import grainline.io.json.Json;
import grainline.io.snapshot.Repositories;
import grainline.workspace.Context;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Optional;

/** The event that started a GitHub Actions job, and the commit to compare its checkout with. */
final class GitHubEvent {
  private static final String FETCH = " Give actions/checkout 'fetch-depth: 0'.";

  private final Context context;
  private final JsonNode payload;
  private final boolean privileged;

  GitHubEvent(Context context) {
    this.context = context;
    try {
      payload = Json.mapper().readTree(Path.of(need("GITHUB_EVENT_PATH")).toFile());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    String name = context.environment().apply("GITHUB_EVENT_NAME");
    // Under every other event that carries a pull request, a fork's job may get a token that
    // writes.
    privileged = name != null && !name.equals("pull_request");
  }

  /** The number of the pull request, or 0 if the event is of none. */
  int pullRequest() {
    return payload.at("/pull_request/number").asInt();
  }

  /** Throws {@link UsageException} unless the checkout holds the event's change, and its base. */
  String base() {
    if (pullRequest() > 0) {
      return ofPullRequest();
    }
    if (payload.has("merge_group")) {
      requireCheckedOut(text("/merge_group/head_sha"), "merge_group.head_sha");
      return payload.path("merge_group").has("base_sha")
          ? fetched(text("/merge_group/base_sha"))
          : notHead(forkPoint(text("/merge_group/base_ref").replaceFirst("^refs/heads/", "")));
    }
    if (payload.has("before") && payload.has("after")) {
      return ofPush();
    }
    throw new UsageException(
        "This job's event names no change to check. Start it with pull_request, merge_group or push.");
  }

  private String ofPullRequest() {
    JsonNode source = payload.at("/pull_request/head/repo");
    if (privileged
        && !source.isMissingNode()
        && !source.path("full_name").asText().equalsIgnoreCase(need("GITHUB_REPOSITORY"))) {
      throw new UsageException(
          "A fork's templates are not rendered in a job that may hold secrets and a token that writes."
              + " Start the job with 'on: pull_request', which puts the report in the job's summary.");
    }
    String head = text("/pull_request/head/sha");
    if (head.isEmpty() && !privileged) {
      return forkPoint(need("GITHUB_BASE_REF"));
    }
    requireCheckedOut(head, "pull_request.head.sha");
    // GitHub's trial merge has the base as its first parent, even after the branch has moved on.
    return commit("HEAD^2").equals(Optional.of(head))
        ? commit("HEAD^1").orElseThrow()
        : notHead(forkPoint(need("GITHUB_BASE_REF")));
  }

  /** A branch is judged whole, so that a harmless second push does not clear the first. */
  private String ofPush() {
    requireCheckedOut(text("/after"), "after");
    String main = text("/repository/default_branch");
    String before = text("/before");
    boolean created = before.matches("0+");
    if (!main.isEmpty() && !text("/ref").equals("refs/heads/" + main)) {
      String base = forkPoint(main);
      if (created || !isHead(base)) {
        return base;
      }
    }
    if (created) {
      throw new UsageException(
          "This push made the branch, so there is no earlier commit to compare with.");
    }
    return fetched(before);
  }

  private void requireCheckedOut(String sha, String field) {
    if (!isHash(sha)
        || !Repositories.mergeBase(context.workspace(), sha).equals(Optional.of(sha))) {
      throw new UsageException(
          "The checkout does not hold the change that this job runs for. Give actions/checkout 'ref: ${{ github.event."
              + field
              + " }}' and 'fetch-depth: 0'.");
    }
  }

  private String fetched(String sha) {
    return notHead(
        Optional.of(sha)
            .filter(GitHubEvent::isHash)
            .flatMap(this::commit)
            .orElseThrow(
                () ->
                    new UsageException(
                        "The checkout lacks the commit before the change."
                            + FETCH
                            + " After a forced push that commit may be gone.")));
  }

  private String forkPoint(String branch) {
    return Repositories.mergeBase(context.workspace(), "refs/remotes/origin/" + branch)
        .orElseThrow(
            () ->
                new UsageException(
                    "The checkout has no history in common with origin/" + branch + "." + FETCH));
  }

  private String notHead(String base) {
    if (isHead(base)) {
      throw new UsageException(
          "The base already holds the commit that is checked out, so there is no change to compare. Run the check before the merge.");
    }
    return base;
  }

  private boolean isHead(String sha) {
    return commit("HEAD").equals(Optional.of(sha));
  }

  private static boolean isHash(String text) {
    return text.matches("[0-9a-f]{40,64}");
  }

  private Optional<String> commit(String revision) {
    return Repositories.commit(context.workspace(), revision);
  }

  private String text(String pointer) {
    return payload.at(pointer).asText();
  }

  /** The value of one of the variables that the runner sets. */
  String need(String variable) {
    String value = context.environment().apply(variable);
    if (value == null || value.isBlank()) {
      throw new UsageException(variable + " is not set. This command runs in GitHub Actions.");
    }
    return value.strip();
  }
}
