package grainline.tools.cause;

import static grainline.io.text.MarkdownText.escape;

import grainline.core.Digest;
import grainline.core.Phrases;
import grainline.core.UsageException;
import grainline.io.http.JsonClient;
import grainline.io.http.ServiceException;
import grainline.io.json.Json;
import grainline.io.text.MarkdownText;
import grainline.io.yaml.Yaml;
import grainline.workspace.cause.Diagnosis;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A diagnosis as Markdown addressed to the owner, and as an issue on GitHub. */
record Ticket(String title, String body) {
  private static final int PAGE = 100;

  static Ticket of(Diagnosis diagnosis) {
    String problem =
        diagnosis.subject().label()
            + switch (diagnosis.symptom()) {
              case WRONG -> " looks wrong";
              case DOUBLED, DROPPED -> " has " + Json.label(diagnosis.symptom());
              case HIGH, LOW -> " is too " + Json.label(diagnosis.symptom());
              case STALE -> " is stale";
              case NULLS -> " shows nulls";
            };
    StringBuilder body = new StringBuilder();
    Optional<Diagnosis.Candidate> best = diagnosis.candidates().stream().findFirst();
    best.ifPresent(
        first ->
            body.append("To: ")
                .append(
                    escape(
                        first.owners().isEmpty()
                            ? Objects.requireNonNullElse(
                                first.author(), "whoever looks after " + first.name())
                            : Phrases.and(first.owners().stream().map(Phrases::owner).toList())))
                .append("\n\n"));
    body.append(
            escape(
                problem
                    + ". Grainline looked at "
                    + DiagnosisText.searched(diagnosis)
                    + (best.isEmpty() ? ", and found no candidate." : ".")))
        .append('\n');
    best.ifPresent(first -> cause(first, body));
    List<Diagnosis.Candidate> others =
        diagnosis.candidates().stream()
            .skip(1)
            .filter(other -> !other.kind().equals("created"))
            .toList();
    body.append(others.isEmpty() ? "" : "\n## Less likely\n\n");
    others.forEach(
        other ->
            body.append("- ")
                .append(
                    escape(
                        other.summary()
                            + " ("
                            + DiagnosisText.percent(other)
                            + "; "
                            + DiagnosisText.facts(other).values().iterator().next()
                            + ")"))
                .append('\n'));
    body.append(diagnosis.notes().isEmpty() ? "" : "\n## Not known\n\n");
    diagnosis.notes().forEach(note -> body.append("- ").append(escape(note)).append('\n'));
    return new Ticket(
        Phrases.brief(problem + best.map(first -> ": " + first.summary()).orElse(""), 200),
        body.toString());
  }

  private static void cause(Diagnosis.Candidate cause, StringBuilder body) {
    body.append(
        cause.verdict() == Diagnosis.Verdict.CONFIRMED
            ? "\n## Cause\n\n"
            : "\n## Likely cause\n\n");
    body.append(
            escape(
                cause.summary()
                    + " ("
                    + cause.file()
                    + ":"
                    + cause.line()
                    + "; "
                    + DiagnosisText.percent(cause)
                    + ")."))
        .append("\n\n");
    DiagnosisText.facts(cause)
        .forEach(
            (label, value) ->
                body.append("- **").append(label).append("** ").append(escape(value)).append('\n'));
    cause
        .evidence()
        .forEach(
            place ->
                body.append("- ")
                    .append(escape(place.file() + ":" + place.line() + " " + place.text()))
                    .append('\n'));
    if (cause.query() != null) {
      body.append("\nThis query confirms it if ")
          .append(escape(String.valueOf(cause.confirmedIf())))
          .append(":\n\n")
          .append(MarkdownText.block(cause.query(), "sql"))
          .append('\n');
    }
  }

  String markdown() {
    return "# " + escape(title) + "\n\n" + body;
  }

  /** Opens an issue, unless an open one has this key already, and gives its address. */
  String file(String repository, String key, Function<String, @Nullable String> environment) {
    String token = environment.apply("GITHUB_TOKEN");
    if (!repository.matches("\\w[\\w.-]*/(?!\\.+$)[\\w.-]+") || token == null || token.isBlank()) {
      throw new UsageException(
          "To file an issue, give --file-issue as OWNER/REPOSITORY and set GITHUB_TOKEN.");
    }
    String marker = "<!-- grainline root-cause " + Digest.of(key) + " -->\n";
    String issues = "/repos/" + repository + "/issues";
    try {
      JsonClient github =
          new JsonClient(
              "GitHub",
              Objects.requireNonNullElse(
                  environment.apply("GITHUB_API_URL"), "https://api.github.com"),
              JsonClient.Patience.USUAL);
      github.authorize("Authorization", "Bearer ", token);
      List<Yaml> open;
      int page = 1;
      do {
        open = github.get(issues + "?state=open&per_page=" + PAGE + "&page=" + page++).items();
        for (Yaml issue : open) {
          if (issue.get("body").textOr("").startsWith(marker)) {
            return issue.get("html_url").textOr("");
          }
        }
      } while (open.size() == PAGE);
      return github
          .post(issues, Map.of("title", title, "body", marker + body))
          .get("html_url")
          .textOr("");
    } catch (ServiceException e) {
      throw new UsageException(
          e.getMessage() + "\nThe issue may not have been filed. --ticket prints its text.");
    }
  }
}
