package grainline.tools.findings;

import grainline.core.Phrases;
import grainline.core.Severity;
import grainline.core.UsageException;
import grainline.io.json.Json;
import grainline.tools.answer.Print;
import grainline.tools.frame.Help;
import grainline.tools.frame.Parameter;
import grainline.tools.frame.Text;
import grainline.tools.frame.Tool;
import grainline.workspace.Caller;
import grainline.workspace.Context;
import grainline.workspace.findings.Draft;
import grainline.workspace.findings.Earlier;
import grainline.workspace.findings.FindingStore;
import grainline.workspace.findings.SavedFinding;
import grainline.workspace.index.Index;
import grainline.workspace.library.DocumentSession;
import grainline.workspace.lookup.Lookup;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Records a finding, or lists them. */
public final class FindingsTool implements Tool<FindingsTool.Request, FindingsTool.Result> {
  /** What to do. */
  public enum Action {
    ADD,
    LIST
  }

  /** A finding to record, or whose findings to list. */
  public record Request(
      @Parameter(help = "add, or list (the default).", form = Parameter.Form.ARGUMENT, mcp = false)
          @Nullable Action action,
      @Parameter(help = "What it is about. " + Help.NAME, form = Parameter.Form.ARGUMENT)
          @Nullable String name,
      @Parameter(help = "A short id of your choice. The same id updates that finding.")
          @Nullable String id,
      @Parameter(help = "The conclusion, in one line.") @Nullable String title,
      @Parameter(help = "How it was reached and what to do, in Markdown.") @Nullable String body,
      @Parameter(help = "A word for its kind, such as fan_out or caveat.") @Nullable String kind,
      @Parameter(help = "How grave it is.") @Nullable Severity severity,
      @Parameter(help = "Other models, columns or dashboards that it rests on.")
          List<String> evidence,
      @Parameter(help = "The ids of earlier findings that it builds on.") List<String> builtOn,
      @Parameter(help = "Who found it.") @Nullable String author,
      @Parameter(help = Help.LIMIT, fallback = "50", mcp = false) int limit,
      Caller caller) {}

  /** The finding that was saved, or the findings, newest first. */
  public record Result(List<SavedFinding> findings, int total, boolean saved, List<String> notes) {}

  @Override
  public Offer offer() {
    return new Offer(
        "findings",
        "record_finding",
        "Record what was found out, or list it.",
        "Call this when you have learned what the next person should not have to find out again: a cause, a caveat, a wrong join. It is saved as a file, shown by the other tools, and marked stale when its subject changes. With only a name, it lists the findings on that.",
        "grainline findings add fct_orders --id refunds --title 'Refunds count as revenue'");
  }

  @Override
  public boolean writes() {
    return true;
  }

  @Override
  public Result run(Request request, Context context) {
    boolean given = request.id() != null || request.title() != null || request.body() != null;
    boolean adds = request.action() == null ? given : request.action() == Action.ADD;
    return context.ask(
        index -> adds ? add(request, context, index) : list(request, context, index));
  }

  /** The id of a node, or the URI of a document or a section. */
  private static String id(String name, Context context, Index index) {
    if (!DocumentSession.isUri(name) && !index.names().resolve(name).isEmpty()) {
      return Lookup.node(index, name).id();
    }
    return DocumentSession.ask(
        context,
        index,
        false,
        session ->
            (DocumentSession.isUri(name) ? Optional.of(session.require(name)) : session.find(name))
                .filter(uri -> session.library().place(uri).isPresent())
                .orElseGet(() -> Lookup.node(index, name).id()));
  }

  private static Result list(Request request, Context context, Index index) {
    FindingStore store = new FindingStore(context, index);
    List<SavedFinding> found =
        request.name() != null
            ? store.on(List.of(id(request.name(), context, index)))
            : store.list(finding -> request.id() == null || request.id().equals(finding.id()));
    return new Result(
        Phrases.first(found, request.limit()), found.size(), false, store.unreadable());
  }

  private static Result add(Request request, Context context, Index index) {
    if (request.name() == null || request.id() == null || request.title() == null) {
      throw new UsageException(
          "A finding needs a name that it is about, an id and a title: findings add NAME --id ID --title TEXT");
    }
    FindingStore store = new FindingStore(context, index);
    for (String earlier : request.builtOn()) {
      if (store.list(finding -> finding.id().equals(earlier)).isEmpty()) {
        throw new UsageException(
            "There is no finding '"
                + Phrases.brief(earlier, 80)
                + "' to build on. See `findings list`.");
      }
    }
    SavedFinding saved =
        store.save(
            new Draft(
                request.id(),
                id(request.name(), context, index),
                request.kind(),
                request.severity() == null ? null : Json.label(request.severity()),
                request.title(),
                request.body(),
                request.evidence().stream().map(name -> id(name, context, index)).toList(),
                request.builtOn(),
                Objects.requireNonNullElse(request.author(), request.caller().author(context))));
    return new Result(
        List.of(saved),
        1,
        true,
        saved.title().equals(request.title())
            ? List.of()
            : List.of("A person has edited its title, which is kept. Edit the file to change it."));
  }

  @Override
  public void print(Result result, Text out) {
    out.add(result.saved() ? "Saved " : "");
    for (SavedFinding finding : result.findings()) {
      Print.earlier(Earlier.of(finding), out);
      if (!result.saved()) {
        out.add(Text.Style.DIM, "  on " + finding.subject()).line();
        finding
            .body()
            .lines()
            .limit(result.total() <= 3 ? 200 : 0)
            .forEach(line -> out.line("  " + line));
      }
    }
    if (result.total() == 0) {
      out.line(
          "No findings are recorded" + (result.notes().isEmpty() ? "." : " that can be read."));
    }
    Print.cut(result.findings().size(), result.total(), out);
    Print.notes(result.notes(), out);
  }
}
