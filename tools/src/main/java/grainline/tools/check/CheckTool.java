package grainline.tools.check;

import grainline.code.Languages;
import grainline.compiler.Workers;
import grainline.compiler.view.Exclusions;
import grainline.compiler.view.RevisionView;
import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.JsonField;
import grainline.core.Phrases;
import grainline.core.Severity;
import grainline.core.UsageException;
import grainline.diff.Comparison;
import grainline.diff.Prominence;
import grainline.diff.Unchecked;
import grainline.diff.edit.ChangedModel;
import grainline.diff.rules.Findings;
import grainline.diff.rules.TestAtRisk;
import grainline.diff.rules.UncheckedFiles;
import grainline.diff.rules.Verdict;
import grainline.graph.Node;
import grainline.graph.NodeType;
import grainline.io.snapshot.GitException;
import grainline.io.snapshot.Overlay;
import grainline.io.snapshot.Past;
import grainline.io.snapshot.Repositories;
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
import grainline.workspace.edit.fix.Fixer;
import grainline.workspace.edit.fix.Suggestion;
import grainline.workspace.findings.Earlier;
import grainline.workspace.findings.FindingStore;
import grainline.workspace.rowdiff.RowDiff;
import grainline.workspace.symbols.SignatureChanges;
import grainline.workspace.warehouse.Survey;
import grainline.workspace.witness.ChangeWitnesses;
import grainline.workspace.witness.Witnesses;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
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
  private record Ends(String base, @Nullable String head) {}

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

  private static <T> T run(
      Request request, Context context, BiFunction<Result, Comparison, T> finish) {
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
      Snapshot proposed = proposed(request, head == null ? working : head.files());
      Snapshot tree = past.files();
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
          return finish.apply(answer(request, context, comparison, code, commits), comparison);
        });
  }

  private static Snapshot proposed(Request request, Snapshot working) {
    if (request.paths().size() != request.contents().size()) {
      throw new UsageException("Give as many contents as paths.");
    }
    Map<String, String> written = new HashMap<>();
    Set<String> deleted = new HashSet<>();
    for (int i = 0; i < request.paths().size(); i++) {
      String path = request.paths().get(i).replace('\\', '/').replaceFirst("^\\./", "");
      if (path.startsWith("/")
          || ("/" + path.replaceFirst("^(\\.\\./)+", "")).contains("/../")
          || !(working.exists(path)
              || path.matches("(macros|models|seeds|snapshots|tests|analyses)/.+")
              || !working
                  .filesUnder(
                      path.contains("/") ? path.replaceFirst("^((\\.\\./)*[^/]*).*", "$1") : "")
                  .isEmpty())) {
        throw new UsageException(
            "'"
                + Phrases.brief(path, 200)
                + "' is not in the workspace. Give paths from its root, as `search` shows them.");
      }
      if (request.contents().get(i).isEmpty()) {
        deleted.add(path);
      } else {
        written.put(path, request.contents().get(i));
      }
    }
    return request.paths().isEmpty() ? working : new Overlay(working, written, deleted);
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

  private static Result answer(
      Request request,
      Context context,
      Comparison comparison,
      SignatureChanges.Outcome code,
      Ends commits) {
    MeasureOptions measuring = MeasureOptions.of(request);
    List<Diagnostic> found =
        Stream.concat(Findings.of(comparison).stream(), code.findings().stream()).toList();
    Accepted accepted = new Accepted(context, commits.base(), found);
    if (request.accept() != null && request.reason() != null) {
      accepted.add(request.accept(), request.reason(), commits.base(), found);
    }
    List<Diagnostic> findings =
        witnessed(grouped(found.stream().map(accepted::apply).toList()), request, comparison);
    Severity threshold = request.failOn();
    Predicate<Diagnostic> fails =
        threshold == null ? new Verdict(comparison)::fails : finding -> finding.reaches(threshold);
    List<String> failing =
        findings.stream()
            .filter(
                finding ->
                    fails.test(finding)
                        && !(request.allowUnknown() && finding.code() == Code.CANNOT_TELL))
            .map(finding -> Objects.requireNonNull(finding.change()).fingerprint())
            .distinct()
            .toList();
    // A package that several projects use is compiled once for each.
    Set<List<Object>> seen = new HashSet<>();
    List<Node> nodes = comparison.affected();
    List<Node> listed =
        ownFirst(nodes, comparison.head).stream()
            .filter(node -> seen.add(List.of(node.type(), node.name(), node.location())))
            .toList();
    List<ChangedModel> models = ChangedModel.of(comparison);
    List<TestAtRisk> tests = TestAtRisk.of(comparison);
    List<String> ends = ends(listed, comparison);
    Set<String> ids = nodes.stream().map(Node::id).collect(Collectors.toSet());
    List<Affected> affected =
        listed.stream()
            .map(
                node ->
                    new Affected(
                        node.id(),
                        node.name(),
                        node.type(),
                        node.location().file(),
                        node.location().line(),
                        comparison.head.parents(node.id()).stream().filter(ids::contains).toList()))
            .toList();
    List<Node> rewritten = comparison.rewritten();
    List<String> select =
        Stream.concat(rewritten.stream(), nodes.stream())
            .filter(
                node ->
                    Set.of(NodeType.MODEL, NodeType.SEED, NodeType.SNAPSHOT).contains(node.type()))
            .map(Node::name)
            .distinct()
            .toList();
    int limit = request.format() == Format.SARIF ? 0 : request.limit();
    List<Describing> documents =
        Describing.of(
            comparison,
            findings.stream().map(Diagnostic::node).collect(Collectors.toSet()),
            context);
    List<Unchecked> unchecked = UncheckedFiles.of(comparison, file -> Languages.of(file) != null);
    Measurer.Outcome measured =
        request.measure() ? Measurer.measure(comparison, context, measuring) : null;
    return new Result(
        commits.base(),
        commits.head(),
        Phrases.first(models, limit),
        models.size(),
        Phrases.first(findings, limit),
        findings.size(),
        (int) findings.stream().filter(finding -> finding.severity() == Severity.ERROR).count(),
        failing,
        Phrases.first(tests, limit),
        tests.size(),
        Phrases.first(ends, limit),
        ends.size(),
        Phrases.first(affected, limit),
        affected.size(),
        rewritten.size(),
        code.files(),
        select,
        refreshes(comparison),
        Phrases.first(unchecked, limit),
        unchecked.size(),
        measured == null ? null : measured.figures(),
        measured == null ? null : measured.diffs(),
        FindingStore.exists(context)
            ? context.ask(index -> Earlier.on(context, index, ids))
            : List.of(),
        Phrases.first(documents, limit),
        documents.size(),
        !failing.isEmpty(),
        comparison.head.revision().guesses(),
        Set.of(Format.SARIF, Format.MARKDOWN).contains(request.format())
            ? Fixer.suggestions(context, comparison, Phrases.first(findings, limit))
            : List.of(),
        request.format() == Format.SARIF ? Repositories.prefix(context.workspace()) : "",
        request.format());
  }

  private static List<Refresh> refreshes(Comparison comparison) {
    return comparison.changes().stream()
        .filter(change -> !change.refresh().isEmpty())
        .map(
            change -> new Refresh(change.id(), comparison.head.name(change.id()), change.refresh()))
        .toList();
  }

  /**
   * Only findings that are listed get a witness. A comment's errors get theirs unasked, but for a
   * broken reference, which needs no rows to be believed.
   */
  private static List<Diagnostic> witnessed(
      List<Diagnostic> findings, Request request, Comparison comparison) {
    boolean asked = request.witness() || request.format() == Format.UNIT_TESTS;
    if (!asked && request.format() != Format.MARKDOWN) {
      return findings;
    }
    try (Witnesses witnesses = asked ? Witnesses.asked() : Witnesses.unasked()) {
      ChangeWitnesses finder = new ChangeWitnesses(comparison, witnesses);
      List<Diagnostic> listed = Phrases.first(findings, request.limit());
      return Stream.concat(
              listed.stream()
                  .map(
                      finding ->
                          asked
                                  || (finding.reaches(Severity.ERROR)
                                      && finding.kind() != Code.BROKEN_REFERENCE)
                              ? finder.of(finding)
                              : finding),
              findings.stream().skip(listed.size()))
          .toList();
    }
  }

  /**
   * A package that reports on the project has dozens of models that nothing of the team's reads.
   */
  private static List<Node> ownFirst(List<Node> parentsFirst, RevisionView head) {
    Set<String> leading = new HashSet<>();
    for (Node node : parentsFirst.reversed()) {
      if (!node.isInstalled() || leading.contains(node.id())) {
        leading.add(node.id());
        leading.addAll(head.parents(node.id()));
      }
    }
    return parentsFirst.stream()
        .sorted(Comparator.comparing(node -> !leading.contains(node.id())))
        .toList();
  }

  /** What people look at: dashboards and metrics, then the tables that no other table reads. */
  private static List<String> ends(List<Node> affected, Comparison comparison) {
    Set<String> read =
        affected.stream()
            .filter(node -> node.type().isRelation())
            .flatMap(node -> comparison.head.parents(node.id()).stream())
            .collect(Collectors.toSet());
    return affected.stream()
        .filter(
            node ->
                !node.isInstalled()
                    && node.type() != NodeType.SEMANTIC_MODEL
                    && Prominence.of(node).compareTo(Prominence.TABLE) <= 0
                    && !read.contains(node.id()))
        .sorted(Comparator.comparing(node -> Prominence.of(node)))
        .map(
            node ->
                node.name() + (node.type().isRelation() ? "" : " (" + node.type().label() + ")"))
        .toList();
  }

  /** The errors and then the rest, with those of one edit together. */
  private static List<Diagnostic> grouped(List<Diagnostic> findings) {
    Map<List<String>, List<Diagnostic>> byEdit = new LinkedHashMap<>();
    findings.stream()
        .sorted(Comparator.comparing(Diagnostic::severity))
        .forEach(
            finding ->
                byEdit
                    .computeIfAbsent(
                        Objects.requireNonNull(finding.change()).edits(), edit -> new ArrayList<>())
                    .add(finding));
    return byEdit.values().stream()
        .flatMap(List::stream)
        .sorted(Comparator.comparing(finding -> finding.severity() != Severity.ERROR))
        .toList();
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
