package grainline.tools.cause;

import grainline.core.Phrases;
import grainline.core.UsageException;
import grainline.io.snapshot.GitLog;
import grainline.tools.frame.Help;
import grainline.tools.frame.Parameter;
import grainline.tools.frame.Text;
import grainline.tools.frame.Tool;
import grainline.workspace.Caller;
import grainline.workspace.Context;
import grainline.workspace.cause.Diagnosis;
import grainline.workspace.cause.Inquiry;
import grainline.workspace.cause.Symptom;
import grainline.workspace.findings.Draft;
import grainline.workspace.findings.Earlier;
import grainline.workspace.findings.FindingStore;
import grainline.workspace.lookup.Lookup;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Says why a dashboard, metric or column is likely to be wrong, and who to ask. */
public final class RootCauseTool implements Tool<RootCauseTool.Request, Diagnosis> {
  private static final Pattern AGO =
      Pattern.compile("(\\d{1,5}) ?(h|hours?|d|days?|w|weeks?)( ago)?");

  /** What looks wrong, and what to do with the answer. */
  public record Request(
      @Parameter(
              help = "The dashboard, metric, model or column that looks wrong.",
              form = Parameter.Form.ARGUMENT,
              required = true)
          String name,
      @Parameter(help = "What is wrong with it.", fallback = "wrong") Symptom symptom,
      @Parameter(
              help = "When it was last right: a date, a span such as 3d or 2w, or a git revision.")
          @Nullable String since,
      @Parameter(help = "The most commits to compare; 0 compares all.", fallback = "100")
          int commits,
      @Parameter(
              help = "Run each listed candidate's query on the warehouse, read-only.",
              mcp = false)
          boolean confirm,
      @Parameter(help = "Write the diagnosis as Markdown addressed to the owner.") boolean ticket,
      @Parameter(
              help =
                  "File the ticket as an issue in this GitHub repository, given as OWNER/REPOSITORY.",
              mcp = false)
          @Nullable String fileIssue,
      @Parameter(help = "Keep the diagnosis as a finding.", mcp = false) boolean save,
      @Parameter(help = Help.LIMIT, fallback = "5") int limit) {}

  @Override
  public Offer offer() {
    return new Offer(
        "root-cause",
        "root_cause",
        "Find why a number looks wrong, and who to ask.",
        "Call this when a dashboard, metric or column is said to be wrong, doubled, low or stale. It walks upstream and ranks what changed there:"
            + " the meaning of each commit, profiles over time, failed tests and failed or late runs. Each candidate has its line, commit, run,"
            + " owner and the query that would confirm it.",
        "grainline root-cause board_deck --symptom doubled --since 2w");
  }

  @Override
  public Diagnosis run(Request request, Context context) {
    GitLog.Bounds bounds = bounds(request, context);
    return context.ask(
        index -> {
          Inquiry inquiry = new Inquiry(context, index, Lookup.node(index, request.name()));
          Diagnosis diagnosis =
              inquiry.answer(request.symptom(), bounds, request.confirm(), request.limit());
          Ticket ticket = Ticket.of(diagnosis);
          if (request.save()) {
            FindingStore store = new FindingStore(context, index);
            store.save(
                draft(store.idFor("cause-", diagnosis.subject().id()), diagnosis, ticket, context));
          }
          String key =
              diagnosis.subject().id()
                  + diagnosis.candidates().stream()
                      .limit(1)
                      .map(first -> first.id() + first.commit())
                      .toList();
          String issue =
              request.fileIssue() == null
                  ? null
                  : ticket.file(request.fileIssue(), key, context.environment());
          return diagnosis.delivered(
              request.ticket() ? ticket.markdown() : null,
              issue,
              request.save() ? inquiry.earlier() : diagnosis.earlierFindings());
        });
  }

  private static Draft draft(String id, Diagnosis diagnosis, Ticket ticket, Context context) {
    Optional<Diagnosis.Candidate> best = diagnosis.candidates().stream().findFirst();
    return new Draft(
        id,
        diagnosis.subject().id(),
        best.map(Diagnosis.Candidate::kind).orElse("undiagnosed"),
        best.filter(first -> first.verdict() == Diagnosis.Verdict.CONFIRMED).isPresent()
            ? "error"
            : "warning",
        ticket.title(),
        ticket.body(),
        best.map(Diagnosis.Candidate::id).stream().toList(),
        diagnosis.earlierFindings().stream()
            .filter(earlier -> !earlier.stale() && !earlier.id().equals(id))
            .map(Earlier::id)
            .toList(),
        Caller.PERSON.author(context));
  }

  private static GitLog.Bounds bounds(Request request, Context context) {
    int most = request.commits() == 0 ? Integer.MAX_VALUE : request.commits();
    if (request.since() == null) {
      return new GitLog.Bounds(Instant.EPOCH, null, most);
    }
    String since = request.since().strip();
    Optional<Instant> time = time(since);
    if (time.isPresent()) {
      return new GitLog.Bounds(time.get(), null, most);
    }
    return context.indexed().roots().present().stream()
        .flatMap(root -> GitLog.timeOf(root, since).stream())
        .findFirst()
        .map(then -> new GitLog.Bounds(then, since, most))
        .orElseThrow(
            () ->
                new UsageException(
                    "'"
                        + Phrases.brief(since, 80)
                        + "' is no date, span or revision. Write 2026-03-01, 3d, 2w or a commit."));
  }

  private static Optional<Instant> time(String since) {
    Matcher ago = AGO.matcher(since.equals("yesterday") ? "2d" : since.toLowerCase(Locale.ROOT));
    if (ago.matches()) {
      long hours = ago.group(2).startsWith("h") ? 1 : ago.group(2).startsWith("d") ? 24 : 7 * 24;
      return Optional.of(
          Instant.now().minus(Duration.ofHours(hours * Long.parseLong(ago.group(1)))));
    }
    try {
      String stamp = since.length() == 10 ? since + "T00:00" : since.replace(' ', 'T');
      return Optional.of(
          OffsetDateTime.parse(stamp.matches(".*T.*[Z+-].*") ? stamp : stamp + "Z").toInstant());
    } catch (DateTimeParseException e) {
      return Optional.empty();
    }
  }

  @Override
  public void print(Diagnosis result, Text out) {
    if (result.ticket() != null) {
      out.add(result.ticket());
    } else {
      DiagnosisText.print(result, out);
    }
    if (result.issue() != null) {
      out.line().line("Filed as " + result.issue());
    }
  }
}
