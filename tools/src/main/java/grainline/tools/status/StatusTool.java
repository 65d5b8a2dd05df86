package grainline.tools.status;

import grainline.compiler.KeyNote;
import grainline.compiler.config.Roots;
import grainline.core.Address;
import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Phrases;
import grainline.graph.NodeType;
import grainline.graph.store.Graph;
import grainline.io.snapshot.Clones;
import grainline.io.snapshot.Root;
import grainline.tools.answer.LibraryStatus;
import grainline.tools.answer.Print;
import grainline.tools.answer.Totals;
import grainline.tools.answer.WarehouseStatus;
import grainline.tools.frame.Help;
import grainline.tools.frame.Parameter;
import grainline.tools.frame.Text;
import grainline.tools.frame.Tool;
import grainline.workspace.Context;
import grainline.workspace.code.CodeSummary;
import grainline.workspace.domains.Domains;
import grainline.workspace.findings.Earlier;
import grainline.workspace.index.Index;
import grainline.workspace.index.Overview;
import grainline.workspace.library.DocumentSession;
import grainline.workspace.lookup.DiagnosticView;
import grainline.workspace.lookup.Item;
import grainline.workspace.lookup.Lookup;
import grainline.workspace.lookup.Stamp;
import grainline.workspace.symbols.Codebase;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** An overview of the workspace, with each thing that was not understood, why, and the fix. */
public final class StatusTool implements Tool<StatusTool.Request, StatusTool.Result> {
  /**
   * The codes that other answers and the docs tell people to ask for, which may have no problem.
   */
  private static final Set<String> USUAL_CODES =
      Set.of(
          "broken_link",
          "broken_anchor",
          "unresolved_reference",
          "contradicted_grain",
          "unknown_selection",
          "guessed_adapter",
          "unreadable");

  private static final int EXPOSURES = 12;
  private static final List<NodeType> ENDS =
      List.of(NodeType.EXPOSURE, NodeType.DASHBOARD, NodeType.ML_MODEL);
  private static final int KEY_NOTES = 5;
  private static final int CAUSES = 3;

  /** Which problems to list. */
  public record Request(
      @Parameter(
              help = "List only the problems with this code, of this model or below this folder.",
              form = Parameter.Form.ARGUMENT)
          @Nullable String about,
      @Parameter(help = Help.LIMIT, fallback = "15") int limit,
      @Parameter(help = "Try to log in to the warehouse, or else to the dbt target.", mcp = false)
          boolean connect,
      @Parameter(help = Help.AT) @Nullable String at) {}

  /** A root other than the workspace's own folder. One with a URL says when it was fetched. */
  public record Place(String name, String path, @Nullable String url, @Nullable String fetchedAt) {
    static Place of(Roots.Listed listed) {
      Root root = listed.root();
      return new Place(
          root.name(),
          root.prefix(),
          Phrases.orNull(Clones.withoutSecrets(listed.url())),
          Clones.fetchedAt(root.folder()).orElse(null));
    }
  }

  /** A kind of problem, with how many models it leaves partial or failed, and its usual fix. */
  public record Cause(Code code, int models, String example, String help) {}

  /** A model that much else reads. */
  public record Hub(String id, String name, int readers) {}

  /**
   * The overview.
   *
   * @param causes why models are not understood in full, the cause of most first
   * @param problems a share of each kind, those of models first. Links in documents come last.
   * @param problemCounts how many problems there are with each code, listed or not
   */
  public record Result(
      String workspace,
      Overview.Models models,
      Overview.Models statements,
      List<Overview.Project> projects,
      Map<NodeType, Integer> counts,
      Overview.Keys keys,
      List<Place> roots,
      List<Hub> mostRead,
      ModelChoice choice,
      List<Item> exposures,
      List<Cause> causes,
      List<DiagnosticView> problems,
      int totalProblems,
      Map<String, Integer> problemCounts,
      @Nullable WarehouseStatus warehouse,
      List<String> notes,
      List<Earlier> recentFindings,
      @Nullable LibraryStatus library,
      @Nullable CodeSummary code,
      List<Domains.Brief> domains,
      Stamp revision) {}

  @Override
  public Offer offer() {
    return new Offer(
        "status",
        "overview",
        "Show what the workspace holds and what was not understood.",
        "Start here. Gives the projects, their most-read models and their dashboards, and each"
            + " thing that was not understood, with its file and line, its cause and its fix.",
        "grainline status unknown_column --limit 0");
  }

  @Override
  public Result run(Request request, Context context) {
    return context.ask(
        request.at(),
        index ->
            DocumentSession.ask(
                context, index, false, session -> answer(request, session, context)));
  }

  private static Result answer(Request request, DocumentSession session, Context context) {
    Index index = session.index();
    LibraryStatus library = LibraryStatus.of(session);
    Path workspace = context.workspace();
    Graph graph = index.graph();
    Overview overview = index.overview();
    CodeSummary symbols;
    try (Codebase codebase = new Codebase(context, index)) {
      symbols = codebase.summary();
    }
    List<Diagnostic> problems =
        select(session, symbols == null ? List.of() : symbols.problems(), request.about());
    ProblemGroups groups = new ProblemGroups(index, problems);
    return new Result(
        workspace.toString(),
        overview.models(),
        overview.statements(),
        overview.projects(),
        overview.counts(),
        overview.keys(),
        context.indexed().roots().listed().stream().map(Place::of).toList(),
        overview.mostRead().stream()
            .map(id -> new Hub(id, index.names().node(id).name(), graph.readerCount(id)))
            .toList(),
        context.ofFiles(index, "model choice", ModelChoice.class, () -> ModelChoice.of(graph)),
        ENDS.stream()
            .flatMap(type -> graph.nodes(type).stream())
            .limit(EXPOSURES)
            .map(Item::of)
            .toList(),
        groups.causes(),
        groups.listed(request.limit(), request.about() != null).stream()
            .map(p -> DiagnosticView.of(p, graph))
            .toList(),
        problems.size(),
        groups.counts(),
        shown(WarehouseStatus.check(context, index, request.connect()), context),
        library == null && symbols == null ? Totals.notes(overview, workspace) : List.of(),
        Earlier.recent(context, index),
        library,
        symbols,
        Domains.briefly(context, index),
        Stamp.of(index));
  }

  private static List<Diagnostic> select(
      DocumentSession session, List<Diagnostic> inCode, @Nullable String about) {
    Index index = session.index();
    List<Diagnostic> all = new ArrayList<>(index.graph().problems());
    all.addAll(LibraryStatus.problems(session.library()));
    all.addAll(inCode);
    if (about == null) {
      return all;
    }
    String folder = about.endsWith("/") ? about : about + "/";
    List<Diagnostic> chosen =
        all.stream()
            .filter(
                problem ->
                    problem.code().label().equalsIgnoreCase(about)
                        || (problem.location().file() + "/").startsWith(folder))
            .toList();
    return chosen.isEmpty() && !USUAL_CODES.contains(about)
        ? index.graph().problems(Address.of(Lookup.node(index, about).id()).node())
        : chosen;
  }

  /** Where the warehouse is comes from a profile or an option, so only the owner is told. */
  private static @Nullable WarehouseStatus shown(@Nullable WarehouseStatus known, Context context) {
    return known == null || !context.indexed().isPublished()
        ? known
        : new WarehouseStatus(
            known.engine(),
            "of the server",
            known.readAt(),
            known.tables(),
            known.linked(),
            known.profiled(),
            known.connected(),
            known.profiling(),
            known.notes());
  }

  @Override
  public void print(Result result, Text out) {
    if ((result.library() == null && result.code() == null) || !result.counts().isEmpty()) {
      Totals.print(result.models(), result.statements(), result.counts(), out);
    }
    printCauses(result, out);
    if (result.code() != null) {
      Print.code(result.code(), out);
    }
    if (result.library() != null) {
      result.library().print(0, out);
    }
    if (result.warehouse() != null) {
      result.warehouse().print(out);
    }
    Print.notes(result.notes(), out);
    if (!result.roots().isEmpty()) {
      Print.heading("Roots", out);
    }
    for (Place root : result.roots()) {
      out.add(Text.Style.NAME, root.name())
          .add(": " + (root.url() == null ? root.path() : root.url()));
      out.line(root.fetchedAt() == null ? "" : ", fetched at " + root.fetchedAt());
    }
    if (!result.projects().isEmpty()) {
      Print.heading("Projects", out);
    }
    for (Overview.Project project : result.projects()) {
      Print.place(project.file(), 1, out).add(Text.Style.NAME, project.name());
      out.add(project.dialect().isEmpty() ? ", " : " (" + project.dialect() + "), ");
      Totals.print(project.models(), "model", out).line();
    }
    result.choice().print(out);
    if (!result.mostRead().isEmpty()) {
      Print.heading("Most read", out);
      out.line(
          result.mostRead().stream()
              .map(hub -> hub.name() + " (" + hub.readers() + ")")
              .collect(Collectors.joining(", ")));
    }
    if (!result.exposures().isEmpty()) {
      Print.heading("Exposures", out);
      List<String> names = result.exposures().stream().map(Item::name).toList();
      out.line(
          Phrases.some(
              names,
              EXPOSURES,
              ENDS.stream().mapToInt(type -> result.counts().getOrDefault(type, 0)).sum()));
    }
    if (!result.domains().isEmpty()) {
      Print.heading("Domains", out);
      out.line(
          Phrases.some(
              result.domains().stream().map(d -> d.name() + " (" + d.models() + ")").toList(),
              EXPOSURES));
    }
    printKeys(result, out);
    Print.earlier(result.recentFindings(), out);
    printProblems(result, out);
    Print.revision(result.revision(), out);
  }

  private static void printCauses(Result result, Text out) {
    for (Cause cause : Phrases.first(result.causes(), CAUSES)) {
      out.add("  ")
          .add(Text.Style.WARNING, cause.code().label())
          .line(
              " in "
                  + Phrases.count(cause.models(), "model")
                  + (cause.models() > 1 ? ", such as " : ", ")
                  + cause.example()
                  + ". "
                  + cause.help());
    }
  }

  private static void printKeys(Result result, Text out) {
    Overview.Keys keys = result.keys();
    if (result.models().total() == 0) {
      return;
    }
    Print.heading("Grain", out);
    out.add(
        "Known for "
            + Phrases.number(keys.known())
            + " of "
            + Phrases.count(result.models().total(), "model")
            + ".");
    out.line(
        keys.untested() == 0
            ? ""
            : " Proved but not tested for " + Phrases.number(keys.untested()) + ".");
    for (KeyNote note : Phrases.first(keys.unsupported(), KEY_NOTES)) {
      Print.place(note.location().file(), note.location().line(), out)
          .add(Text.Style.NAME, note.model())
          .line(": " + note.message());
    }
    if (keys.unsupported().size() > KEY_NOTES) {
      out.line("… " + KEY_NOTES + " of " + keys.unsupported().size() + " shown; --json lists all");
    }
  }

  private static void printProblems(Result result, Text out) {
    if (result.totalProblems() == 0) {
      out.line().add(Text.Style.GOOD, "No problems.").line();
      return;
    }
    result
        .problemCounts()
        .forEach(
            (code, count) -> {
              List<DiagnosticView> group =
                  result.problems().stream()
                      .filter(doubt -> doubt.code().label().equals(code))
                      .toList();
              out.line()
                  .add(Text.Style.WARNING, code)
                  .add(" (" + Phrases.number(count) + ")")
                  .line(group.isEmpty() ? ": `status " + code + "` lists them" : "");
              for (int i = 0; i < group.size(); i++) {
                String help = group.get(i).help();
                Print.doubt(group.get(i), out);
                if (i + 1 == group.size() || !group.get(i + 1).help().equals(help)) {
                  out.add(Text.Style.DIM, "  fix: ").line(help);
                }
              }
            });
    out.line();
    Print.cut(result.problems().size(), result.totalProblems(), out);
  }
}
