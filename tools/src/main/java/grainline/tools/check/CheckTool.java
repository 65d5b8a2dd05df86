package grainline.tools.check;

import grainline.code.Languages;
import grainline.compiler.Workers;
import grainline.compiler.view.Exclusions;
import grainline.compiler.view.RevisionView;
import grainline.core.Diagnostic;
import grainline.core.JsonField;
import grainline.core.Severity;
import grainline.core.UsageException;
import grainline.diff.Comparison;
import grainline.diff.Unchecked;
import grainline.diff.edit.ChangedModel;
import grainline.diff.rules.TestAtRisk;
import grainline.graph.NodeType;
import grainline.io.snapshot.GitException;
import grainline.io.snapshot.Past;
import grainline.io.snapshot.RevisionRange;
import grainline.io.snapshot.Root;
import grainline.io.snapshot.Snapshot;
import grainline.tools.answer.UnitTestText;
import grainline.tools.frame.Help;
import grainline.tools.frame.Parameter;
import grainline.tools.frame.Text;
import grainline.tools.frame.Tool;
import grainline.workspace.Context;
import grainline.workspace.change.Accepted;
import grainline.workspace.edit.fix.Suggestion;
import grainline.workspace.findings.Earlier;
import grainline.workspace.rowdiff.RowDiff;
import grainline.workspace.symbols.SignatureChanges;
import grainline.workspace.warehouse.Survey;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/** Says which numbers a change will alter, before it is merged. */
public final class CheckTool implements Tool<CheckTool.Request, CheckTool.Result> {
  /** The forms of the answer, beside JSON. */
  public enum Format {
    TEXT,
    MARKDOWN,
    SARIF,
    SELECT,
    UNIT_TESTS
  }

  /** What to compare, and what makes the answer no. */
  public record Request(
      @Parameter(
              help = "A commit, or a range A..B or A...B, to check instead of the working tree.",
              form = Parameter.Form.ARGUMENT,
              mcp = false)
          @Nullable String commit,
      @Parameter(
              help =
                  "The commit to compare with, or A..B. By default, the merge base with main. For another root, name=REF.")
          @Nullable String base,
      @Parameter(help = "Files to take as edited without saving them, one for each of contents.")
          List<String> paths,
      @Parameter(help = "The proposed text of each of paths. An empty text deletes the file.")
          List<String> contents,
      @Parameter(
              help =
                  "select lists what to pass to dbt build --select. unit_tests writes the witnesses as dbt unit tests.",
              fallback = "text",
              mcp = false)
          Format format,
      @Parameter(
              help =
                  "The least severity that makes the answer no. By default that is an error, a change to a metric, and an edit that cannot be judged and reaches a metric or a pin.",
              mcp = false)
          @Nullable Severity failOn,
      @Parameter(help = "Do not fail on an edit that cannot be judged.", mcp = false)
          boolean allowUnknown,
      @Parameter(
              help =
                  "Record the change with this fingerprint as intended, in " + Accepted.FILE + ".",
              mcp = false)
          @Nullable String accept,
      @Parameter(help = "Why the accepted change is intended.", mcp = false)
          @Nullable String reason,
      @Parameter(
              help =
                  "Run the old and new SQL on the warehouse, read-only, and compare their figures and rows.",
              mcp = false)
          boolean measure,
      @Parameter(
              help =
                  "With --measure, compare the rows of only this model. Needed on a metered warehouse.",
              mcp = false)
          List<String> diff,
      @Parameter(help = "With --measure, say what would be scanned, but read no rows.", mcp = false)
          boolean dryRun,
      @Parameter(help = "With --measure, show no sample rows.", mcp = false) boolean noSamples,
      @Parameter(
              help = "The share of its size by which a float may differ and count as the same.",
              fallback = MeasureOptions.TOLERANCE,
              mcp = false)
          String tolerance,
      @Parameter(
              help = "Seconds that one query may take; 0 for no limit.",
              fallback = Survey.TIMEOUT,
              mcp = false)
          int timeout,
      @Parameter(
              help = "Seconds after which no further model is measured; 0 for no limit.",
              fallback = Survey.BUDGET,
              mcp = false)
          int budget,
      @Parameter(
              help =
                  "Do not compare the rows of a model that has or reads more than this; 0 for no limit.",
              fallback = Survey.MAX_ROWS,
              mcp = false)
          int maxRows,
      @Parameter(help = Help.WITNESS) boolean witness,
      @Parameter(help = Help.LIMIT, fallback = "30") int limit) {}

  /** A table that needs a full refresh, and what is amiss without one. */
  public record Refresh(String id, String name, String reason) {}

  /** An affected node, and the affected or edited nodes that it reads. */
  public record Affected(
      String id, String name, NodeType type, String file, int line, List<String> reads) {}

  /**
   * The findings, errors first, and all that may differ.
   *
   * @param head the commit that was checked, or null for the working tree
   * @param failing the fingerprints of the findings that make the answer no
   * @param ends the dashboards, metrics and final tables among the affected
   * @param rewritten how many models have different SQL, with or without effect
   * @param codeFiles how many files of code differ; only their signatures are compared
   * @param select the models to rebuild
   * @param fullRefresh the tables that keep something of the old revision until they are rebuilt
   * @param unchecked what the change holds that was not looked at
   * @param documents the places in documents that describe what changed
   * @param measured the figures before and after, if they were asked for
   * @param fixes for SARIF and a comment, the verified fixes of the listed findings
   * @param folder for SARIF, the way from the repository's root to the workspace
   * @param rowDiffs how the rows of each measured model differ
   */
  public record Result(
      String base,
      @Nullable String head,
      List<ChangedModel> models,
      int modelsTotal,
      List<Diagnostic> findings,
      int total,
      int errors,
      List<String> failing,
      List<TestAtRisk> testsAtRisk,
      int testsAtRiskTotal,
      List<String> ends,
      int endsTotal,
      List<Affected> affected,
      int affectedTotal,
      int rewritten,
      int codeFiles,
      List<String> select,
      List<Refresh> fullRefresh,
      List<Unchecked> unchecked,
      int uncheckedTotal,
      @Nullable List<Measurement> measured,
      @Nullable List<RowDiff> rowDiffs,
      List<Earlier> earlierFindings,
      List<Describing> documents,
      int documentsTotal,
      boolean failed,
      List<String> guesses,
      List<Suggestion> fixes,
      @JsonField(JsonField.NONE) String folder,
      Format format) {}

  /** A result, with the graph that a page draws. */
  public record Mapped(Result result, ChangeGraph graph) {}

  /** The commits that are compared. Without a head, that side is the working tree. */
  record Ends(String base, @Nullable String head) {}

  private final BinaryOperator<Snapshot> checked;

  public CheckTool() {
    this((working, base) -> working);
  }

  /** Checks other files than the working tree's, which are made from it and the base. */
  public CheckTool(BinaryOperator<Snapshot> checked) {
    this.checked = checked;
  }

  @Override
  public Offer offer() {
    return new Offer(
        "check",
        "check_change",
        "Say which numbers a change will alter or break.",
        "Call this after you edit a dbt model, macro, seed, YAML file or code, or before, with paths and contents. It compares meanings: a refactor is silent, and a change of grain, rows or values is followed to each model, metric and dashboard that it reaches. Nothing is run.",
        "grainline check --base origin/main");
  }

  @Override
  public Result run(Request request, Context context) {
    return run(request, context, (result, comparison) -> result);
  }

  public Mapped map(Request request, Context context) {
    return run(
        request, context, (result, comparison) -> new Mapped(result, ChangeGraph.of(comparison)));
  }

  private <T> T run(Request request, Context context, BiFunction<Result, Comparison, T> finish) {
    if ((request.accept() == null) != (request.reason() == null || request.reason().isBlank())) {
      throw new UsageException(
          "--accept and --reason go together: say why the change is intended.");
    }

    Snapshot working = context.indexed().workingTree();
    List<Root> roots = context.indexed().roots().present();
    RevisionRange range = range(request);
    try (Past head = range == null ? null : Past.at(roots, working, range.head());
        Past past =
            head == null || range == null
                ? Past.base(roots, working, request.base())
                : head.since(range)) {
      Snapshot tree = past.files();
      Snapshot proposed =
          ProposedEdits.over(head == null ? checked.apply(working, tree) : head.files(), request);
      Exclusions compiled = Exclusions.agreed(tree, proposed);
      return context
          .indexed()
          .compare(
              compiled.base(),
              compiled.head(),
              (old, now) ->
                  compare(
                      request,
                      context.seeing(working),
                      new RevisionView(old, tree),
                      new RevisionView(now, proposed),
                      new Ends(past.commit(), head == null ? null : head.commit()),
                      finish));
    } catch (GitException e) {
      throw new UsageException(String.valueOf(e.getMessage()));
    }
  }

  private static @Nullable RevisionRange range(Request request) {
    String commit = request.commit();
    String base = request.base();
    try {
      if (commit == null) {
        return base == null ? null : RevisionRange.parse(base).orElse(null);
      }
      if (base == null) {
        return RevisionRange.of(commit);
      }
      if (RevisionRange.parse(commit).isPresent() || RevisionRange.parse(base).isPresent()) {
        throw new UsageException("A range has its own base. Give a range, or a commit and a base.");
      }
      return new RevisionRange(base, commit);
    } catch (GitException e) {
      throw new UsageException(String.valueOf(e.getMessage()));
    }
  }

  private static <T> T compare(
      Request request,
      Context context,
      RevisionView base,
      RevisionView head,
      Ends commits,
      BiFunction<Result, Comparison, T> finish) {
    if (base.revision().relations().isEmpty()
        && head.revision().relations().isEmpty()
        && head.files().files().stream().allMatch(path -> Languages.of(path) == null)) {
      throw new UsageException(
          "There is no dbt project, SQL or code in "
              + context.workspace()
              + " to compare. Name the workspace with -C.");
    }
    refuseConflicts(head);
    return Workers.call(
        () -> {
          Comparison comparison = new Comparison(base, head);
          SignatureChanges.Outcome code = SignatureChanges.of(context, base.files(), head.files());
          return finish.apply(
              CheckAnswer.of(request, context, comparison, code, commits), comparison);
        });
  }

  private static void refuseConflicts(RevisionView head) {
    for (String file :
        head.revision().problems().stream()
            .map(problem -> problem.location().file())
            .distinct()
            .toList()) {
      String text = "\n" + head.text(file);
      if (text.contains("\n<<<<<<< ") && text.contains("\n>>>>>>> ")) {
        throw new UsageException(
            file + " has conflict markers. Finish the merge, then check again.");
      }
    }
  }

  @Override
  public void print(Result result, Text out) {
    switch (result.format()) {
      case TEXT -> CheckText.print(result, out);
      case MARKDOWN -> Markdown.print(result, out);
      case SARIF -> out.line(new Sarif(result).write());
      case SELECT -> result.select().forEach(out::line);
      case UNIT_TESTS -> UnitTestText.print(result.findings(), out);
    }
  }

  @Override
  public boolean isNegative(Result result) {
    return result.failed()
        && result.format() != Format.SELECT
        && result.format() != Format.UNIT_TESTS;
  }
}
