package grainline.tools.check;

import grainline.core.Diagnostic;
import grainline.core.Direction;
import grainline.core.Phrases;
import grainline.core.Severity;
import grainline.diff.Unchecked;
import grainline.diff.edit.ChangedModel;
import grainline.diff.rules.TestAtRisk;
import grainline.io.json.Json;
import grainline.workspace.change.Accepted;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The parts of a report that its text and its Markdown share. */
final class ReportParts {
  static final List<String> MODEL_HEADER = List.of("model", "rows", "columns");
  private static final int NAMED = 4;

  private ReportParts() {}

  /** The findings of one edit, among the errors or among the rest. */
  record Group(Diagnostic.Change change, List<Diagnostic> findings, boolean errors) {
    String heading() {
      return (errors ? "Errors from the edit to " : "Edit to ") + Phrases.some(change.edits(), 4);
    }

    List<String> owners() {
      return findings.stream()
          .flatMap(finding -> Objects.requireNonNull(finding.change()).owners().stream())
          .distinct()
          .toList();
    }

    /** The fingerprints that fail the check, and that can be accepted. */
    List<String> acceptable(CheckTool.Result result) {
      return findings.stream()
          .filter(Accepted::isAcceptable)
          .map(finding -> Objects.requireNonNull(finding.change()))
          .filter(each -> each.accepted() == null)
          .map(Diagnostic.Change::fingerprint)
          .filter(result.failing()::contains)
          .distinct()
          .toList();
    }
  }

  static List<Group> groups(CheckTool.Result result) {
    Map<List<Object>, Group> groups = new LinkedHashMap<>();
    for (Diagnostic finding : result.findings()) {
      Diagnostic.Change change = Objects.requireNonNull(finding.change());
      boolean error = finding.severity() == Severity.ERROR;
      groups
          .computeIfAbsent(
              List.of(error, change.edits()), key -> new Group(change, new ArrayList<>(), error))
          .findings()
          .add(finding);
    }
    return List.copyOf(groups.values());
  }

  /** Whether a finding only describes an edit that an error has shown already. */
  static boolean isShown(Diagnostic finding, CheckTool.Result result) {
    return finding.severity() != Severity.ERROR
        && finding.code() == finding.kind()
        && result.findings().stream()
            .anyMatch(
                error ->
                    error.severity() == Severity.ERROR
                        && error.node().equals(finding.node())
                        && !error.because().isEmpty()
                        && error.because().containsAll(finding.because().stream().limit(2).toList())
                        && !finding.because().isEmpty());
  }

  /** A model's row of the table. */
  static List<String> cells(ChangedModel model) {
    String rows =
        switch (model.status()) {
          case NEW -> "new";
          case DELETED -> "deleted";
          case BROKEN -> "will not build";
          case UNKNOWN -> "could not tell";
          case SAME, CHANGED ->
              model.direction() == null
                  ? "same"
                  : model.direction() == Direction.EITHER ? "other" : Json.label(model.direction());
        };
    List<String> columns = new ArrayList<>();
    for (Map.Entry<String, List<String>> part :
        List.of(
            Map.entry("added ", model.added()),
            Map.entry("dropped ", model.dropped()),
            Map.entry("retyped ", model.retyped()),
            Map.entry("recomputed ", model.recomputed()))) {
      if (!part.getValue().isEmpty()) {
        columns.add(part.getKey() + Phrases.some(part.getValue(), NAMED));
      }
    }
    return List.of(model.name(), rows, String.join("; ", columns));
  }

  static List<String> tests(CheckTool.Result result) {
    return withRest(
        byReason(result.testsAtRisk(), TestAtRisk::reason, TestAtRisk::test, ""),
        result.testsAtRiskTotal() - result.testsAtRisk().size());
  }

  static List<String> refreshes(CheckTool.Result result) {
    return byReason(
        result.fullRefresh(), CheckTool.Refresh::reason, CheckTool.Refresh::name, "without one, ");
  }

  static List<String> unchecked(CheckTool.Result result) {
    return withRest(
        byReason(result.unchecked(), Unchecked::reason, Unchecked::file, ""),
        result.uncheckedTotal() - result.unchecked().size());
  }

  private static List<String> withRest(List<String> lines, int more) {
    return more == 0
        ? lines
        : Stream.concat(
                lines.stream(), Stream.of(Phrases.number(more) + " more; `--limit 0` lists all"))
            .toList();
  }

  private static <T> List<String> byReason(
      List<T> entries, Function<T, String> reason, Function<T, String> name, String lead) {
    return entries.stream()
        .collect(
            Collectors.groupingBy(
                reason, LinkedHashMap::new, Collectors.mapping(name, Collectors.toList())))
        .entrySet()
        .stream()
        .map(entry -> Phrases.some(entry.getValue(), 6) + " (" + lead + entry.getKey() + ")")
        .toList();
  }

  /** The first line. */
  static String verdict(CheckTool.Result result) {
    String head = result.head();
    String base =
        (head == null ? "" : " at " + head.substring(0, 8))
            + " against "
            + result.base().substring(0, 8);
    String code =
        result.codeFiles() == 0
            ? ""
            : " In "
                + Phrases.count(result.codeFiles(), "edited code file")
                + ", only signatures were compared.";
    if (result.total() > 0) {
      int others = result.total() - result.errors();
      String counts =
          result.errors() == 0
              ? "no errors, "
                  + Phrases.count(others, "finding")
                  + " to review"
                  + (result.failed()
                      ? ", and " + Phrases.count(result.failing().size(), "change") + " to accept"
                      : "")
              : Phrases.count(result.errors(), "error")
                  + (others == 0 ? "" : " and " + Phrases.count(others, "other finding"));
      return (result.failed() ? "Failed" : "Passed") + base + ": " + counts + "." + code;
    }
    // Nothing is claimed for the whole of a change that was not wholly looked at.
    if ((result.codeFiles() > 0 && result.rewritten() == 0)
        || result.uncheckedTotal() > 0
        || !result.fullRefresh().isEmpty()) {
      return "No findings"
          + base
          + (result.uncheckedTotal() > 0 ? ", in what was checked." : ".")
          + code;
    }
    return "No existing row or value changes"
        + base
        + (result.rewritten() == 0
            ? "."
            : ", in " + Phrases.count(result.rewritten(), "edited or new model") + ".")
        + code;
  }
}
