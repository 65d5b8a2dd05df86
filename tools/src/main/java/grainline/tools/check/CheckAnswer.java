package grainline.tools.check;

import grainline.code.Languages;
import grainline.compiler.view.RevisionView;
import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Phrases;
import grainline.core.Severity;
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
import grainline.io.snapshot.Repositories;
import grainline.tools.check.CheckTool.Affected;
import grainline.tools.check.CheckTool.Ends;
import grainline.tools.check.CheckTool.Format;
import grainline.tools.check.CheckTool.Refresh;
import grainline.tools.check.CheckTool.Request;
import grainline.tools.check.CheckTool.Result;
import grainline.workspace.Context;
import grainline.workspace.change.Accepted;
import grainline.workspace.edit.fix.Fixer;
import grainline.workspace.findings.Earlier;
import grainline.workspace.findings.FindingStore;
import grainline.workspace.symbols.SignatureChanges;
import grainline.workspace.witness.ChangeWitnesses;
import grainline.workspace.witness.Witnesses;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Makes the answer of {@code check} from a comparison. */
final class CheckAnswer {
  private CheckAnswer() {}

  static Result of(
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
}
