package grainline.tools.index;

import grainline.code.evidence.Compilers;
import grainline.compiler.config.Configuration;
import grainline.compiler.config.Remembered;
import grainline.core.Phrases;
import grainline.core.UsageException;
import grainline.graph.NodeType;
import grainline.io.yaml.Yaml;
import grainline.io.yaml.YamlException;
import grainline.sql.text.Dialect;
import grainline.tools.answer.LibraryStatus;
import grainline.tools.answer.Print;
import grainline.tools.answer.Totals;
import grainline.tools.answer.WarehouseStatus;
import grainline.tools.frame.Parameter;
import grainline.tools.frame.Text;
import grainline.tools.frame.Tool;
import grainline.workspace.Caller;
import grainline.workspace.Context;
import grainline.workspace.code.CodeSummary;
import grainline.workspace.coverage.Matching;
import grainline.workspace.index.Index;
import grainline.workspace.index.Overview;
import grainline.workspace.index.Workspace;
import grainline.workspace.library.DocumentSession;
import grainline.workspace.lookup.Stamp;
import grainline.workspace.sharing.LogImport;
import grainline.workspace.sharing.SharedIndex;
import grainline.workspace.symbols.Codebase;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Builds or refreshes the index, and remembers the options that it was given. */
public final class IndexTool implements Tool<IndexTool.Request, IndexTool.Result> {
  /** An option that is left out keeps its remembered value; an empty one forgets it. */
  public record Request(
      @Parameter(help = "The dbt target to render for; production by default. Remembered.")
          @Nullable String target,
      @Parameter(help = "dbt vars as YAML or JSON, such as '{region: eu}'. Remembered.")
          @Nullable String vars,
      @Parameter(help = "The SQL dialect to use where the files do not say. Remembered.")
          @Nullable String dialect,
      @Parameter(help = "Analyze everything again, without the cache.") boolean rebuild,
      @Parameter(
              help =
                  "A JDBC URL, a database file, a folder of data files, or dbt (dbt:TARGET) for profiles.yml. Remembered, without any password.")
          @Nullable String warehouse,
      @Parameter(help = "Read only the warehouse's catalog, and none of its rows.")
          boolean noProfile,
      @Parameter(help = "Import logged queries from a CSV or JSON export, or from 'warehouse'.")
          @Nullable String queryLog,
      @Parameter(
              help =
                  "First run cargo doc, scip-typescript and scip-python, whose output refines the code graph. They may run the code's build scripts.")
          boolean compilers,
      @Parameter(
              help =
                  "Start from a server's URL or a file of `export index`, and analyze only what differs. GRAINLINE_TOKEN holds a server's token.")
          @Nullable String from,
      Caller caller) {}

  /**
   * The index as it now stands.
   *
   * @param analyzedAnew how many models were not found in the cache
   * @param nodesWritten how many nodes had changed, columns aside
   */
  public record Result(
      Overview.Models models,
      Overview.Models statements,
      Map<NodeType, Integer> counts,
      int problems,
      int analyzedAnew,
      int nodesWritten,
      int nodesRemoved,
      long milliseconds,
      @Nullable WarehouseStatus warehouse,
      @Nullable LibraryStatus library,
      @Nullable CodeSummary code,
      List<String> notes,
      Stamp revision) {}

  @Override
  public Offer offer() {
    return new Offer(
        "index",
        null,
        "Build or refresh the graph of the workspace.",
        "Reads dbt projects, SQL files and documents into the graph. Every other command does this by itself"
            + " when files have changed, so run it only to choose options or to see the totals."
            + " An empty value, as in --target '', forgets a remembered option.",
        "grainline index --target prod --vars '{region: eu}'");
  }

  @Override
  public Result run(Request request, Context given) {
    long start = System.nanoTime();
    check(request);

    Workspace workspace = given.indexed();
    List<String> notes = new ArrayList<>(workspace.fetchRoots());
    // These options write files that are then read.
    boolean writes =
        request.warehouse() != null || request.queryLog() != null || request.compilers();
    Context context = writes ? given : given.seeing(workspace.workingTree());
    if (request.from() != null) {
      notes.add(SharedIndex.read(context, request.from(), request.caller()));
    }
    Workspace.Refresh refresh =
        context.withStore(
            () -> {
              Remembered before = workspace.options();
              Remembered after =
                  before
                      .with(Remembered.TARGET, request.target())
                      .with(Remembered.VARS, request.vars())
                      .with(Remembered.DIALECT, request.dialect());
              if (!after.values().equals(before.values())) {
                workspace.remember(after);
              }
              return workspace.refresh(context.workingTree(), request.rebuild());
            });
    WarehouseStatus warehouse =
        WarehouseStatus.refresh(
            context, request.warehouse(), !request.noProfile(), request.caller());
    if (request.queryLog() != null) {
      notes.add(LogImport.run(request.queryLog(), context, request.caller()));
    }
    if (request.rebuild()) {
      DocumentSession.store(context).delete();
    }
    LibraryStatus library =
        DocumentSession.ask(
                context,
                session -> {
                  if (warehouse != null && !request.noProfile()) {
                    Matching.linkKeys(session, context).ifPresent(notes::add);
                  }
                  return Optional.ofNullable(LibraryStatus.of(session));
                })
            .orElse(null);
    if (request.compilers()) {
      notes.addAll(
          Compilers.run(
              context.workspace(),
              workspace.workingTree(),
              step -> context.progress().report(step, 0, 0)));
    }
    return context.ask(
        index -> {
          CodeSummary code = code(request.rebuild(), context, index);
          return new Result(
              index.overview().models(),
              index.overview().statements(),
              index.overview().counts(),
              index.graph().problems().size() + (code == null ? 0 : code.problems().size()),
              refresh.analyzed(),
              refresh.written(),
              refresh.removed(),
              (System.nanoTime() - start) / 1_000_000,
              warehouse,
              library,
              code,
              library != null || code != null
                  ? notes
                  : Stream.concat(
                          notes.stream(),
                          Totals.notes(index.overview(), context.workspace()).stream())
                      .toList(),
              Stamp.of(index));
        });
  }

  private static @Nullable CodeSummary code(boolean rebuild, Context context, Index index) {
    try (Codebase code = new Codebase(context, index)) {
      if (rebuild && code.exists()) {
        code.discard();
      }
      return code.summary();
    }
  }

  private static void check(Request request) {
    String dialect = request.dialect();
    if (dialect != null && !dialect.isEmpty() && Dialect.named(dialect).isEmpty()) {
      throw new UsageException(
          "There is no dialect '" + dialect + "'. Use " + Configuration.dialects() + ".");
    }
    String vars = request.vars();
    String help = " Write it as in --vars '{region: eu}'.";
    try {
      if (vars != null && !vars.isBlank() && !Yaml.parse(vars).isMap()) {
        throw new UsageException("--vars is not a mapping." + help);
      }
    } catch (YamlException e) {
      throw new UsageException("--vars is not valid YAML: " + e.reason() + "." + help);
    }
  }

  @Override
  public void print(Result result, Text out) {
    if ((result.library() == null && result.code() == null) || !result.counts().isEmpty()) {
      Totals.print(result.models(), result.statements(), result.counts(), out);
    }
    if (result.code() != null) {
      Print.code(result.code(), out);
    }
    if (result.library() != null) {
      result.library().print(5, out);
    }
    if (result.warehouse() != null) {
      result.warehouse().print(out);
    }
    if (result.problems() > 0) {
      out.add(Text.Style.WARNING, Phrases.count(result.problems(), "problem"));
      out.line("; `grainline status` gives each one's place, cause and fix.");
    }
    Print.notes(result.notes(), out);
    String work =
        result.nodesWritten() + result.nodesRemoved() == 0
            ? (result.warehouse() == null
                    && result.notes().isEmpty()
                    && (result.library() == null || result.library().filesRead() == 0)
                ? "Nothing had changed"
                : "Done")
            : "Analyzed "
                + Phrases.number(result.analyzedAnew())
                + " anew, wrote "
                + Phrases.count(result.nodesWritten(), "node")
                + (result.nodesRemoved() == 0 ? "" : ", removed " + result.nodesRemoved());
    long tenths = (result.milliseconds() + 50) / 100;
    out.add(Text.Style.DIM, work + " (" + tenths / 10 + "." + tenths % 10 + " s).").line();
    Print.revision(result.revision(), out);
  }
}
