package grainline.tools.check;

import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Phrases;
import grainline.core.Severity;
import grainline.diff.Unchecked;
import grainline.tools.answer.DiagnosticText;
import grainline.tools.answer.Print;
import grainline.tools.frame.Text;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;

/** The text form of the {@code check} tool's answer. */
final class CheckText {
  private CheckText() {}

  static void print(CheckTool.Result result, Text out) {
    for (List<Diagnostic> group : byEdit(result.findings())) {
      Diagnostic.Change change = Objects.requireNonNull(group.getFirst().change());
      out.add(Text.Style.STRONG, "Edit to " + Phrases.some(change.edits(), 4)).line().line();
      findings(group, out);
      List<String> owners = owners(group);
      if (!owners.isEmpty()) {
        out.add(Text.Style.DIM, "  sign-off ").line(Phrases.some(owners, 6));
      }
      if (change.accepted() != null) {
        out.add(Text.Style.DIM, "  accepted ").line(change.accepted());
      }
      for (String fingerprint : acceptable(group)) {
        out.add(Text.Style.DIM, "  intended?")
            .line(" grainline check --accept " + fingerprint + " --reason '…'");
      }
      out.line();
    }
    Print.cut(result.findings().size(), result.total(), out);
    Measurement.print(result.measured(), out);
    Print.earlier(result.earlierFindings(), out);
    Describing.print(result.documents(), result.documentsTotal(), out);
    if (result.affectedTotal() > 0) {
      out.add(Text.Style.STRONG, "Affected: ")
          .line(
              Phrases.some(
                  result.affected().stream().map(CheckTool.Affected::name).toList(),
                  0,
                  result.affectedTotal()));
    }
    refreshes(result)
        .forEach(line -> out.add(Text.Style.STRONG, "Needs a full refresh: ").line(line));
    unchecked(result).forEach(line -> out.add(Text.Style.WARNING, "Not checked: ").line(line));
    out.add(result.failed() ? Text.Style.ERROR : Text.Style.GOOD, summary(result)).line();
  }

  /**
   * A macro's edit gives each model that calls it the same finding. Only the first is told in full.
   */
  private static void findings(List<Diagnostic> group, Text out) {
    Map<List<Object>, List<Diagnostic>> alike = new LinkedHashMap<>();
    for (Diagnostic finding : group) {
      List<String> reasons = finding.because().stream().map(Diagnostic.Place::text).toList();
      boolean stepwise = reasons.stream().anyMatch(text -> text.startsWith("now: "));
      alike
          .computeIfAbsent(
              stepwise ? List.of(finding.severity(), finding.code(), reasons) : List.of(finding),
              key -> new ArrayList<>())
          .add(finding);
    }
    for (List<Diagnostic> same : alike.values()) {
      Diagnostic first = same.getFirst();
      DiagnosticText.print(first, out);
      for (Diagnostic other : same.subList(1, same.size())) {
        List<String> further =
            other.reaches().stream().filter(name -> !first.reaches().contains(name)).toList();
        out.add(Text.Style.DIM, "  likewise ")
            .line(
                other.file()
                    + ":"
                    + other.line()
                    + "  "
                    + other.message()
                    + (further.isEmpty() ? "" : "; also reaches " + Phrases.some(further, 3)));
      }
      if (same.size() > 1) {
        out.line();
      }
    }
  }

  /** The fingerprints of a group's findings that could be accepted and are not. */
  static List<String> acceptable(List<Diagnostic> group) {
    return group.stream()
        .filter(finding -> finding.severity() == Severity.WARNING || finding.kind() == Code.FAN_OUT)
        .map(finding -> Objects.requireNonNull(finding.change()))
        .filter(change -> change.accepted() == null)
        .map(Diagnostic.Change::fingerprint)
        .distinct()
        .toList();
  }

  static List<String> refreshes(CheckTool.Result result) {
    return byReason(
        result.fullRefresh(), CheckTool.Refresh::reason, CheckTool.Refresh::name, "without one, ");
  }

  static List<String> unchecked(CheckTool.Result result) {
    List<String> lines =
        new ArrayList<>(byReason(result.unchecked(), Unchecked::reason, Unchecked::file, ""));
    int more = result.uncheckedTotal() - result.unchecked().size();
    if (more > 0) {
      lines.add(Phrases.number(more) + " more; `--limit 0` lists all");
    }
    return lines;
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

  static Collection<List<Diagnostic>> byEdit(List<Diagnostic> findings) {
    return findings.stream()
        .collect(
            Collectors.groupingBy(
                finding -> Objects.requireNonNull(finding.change()).edits(),
                LinkedHashMap::new,
                Collectors.toList()))
        .values();
  }

  static List<String> owners(List<Diagnostic> group) {
    return group.stream()
        .flatMap(finding -> Objects.requireNonNull(finding.change()).owners().stream())
        .distinct()
        .toList();
  }

  static String summary(CheckTool.Result result) {
    String base = " against " + result.base().substring(0, 8);
    String code =
        result.codeFiles() == 0
            ? ""
            : " In "
                + Phrases.count(result.codeFiles(), "edited code file")
                + ", only signatures were compared.";
    if (result.total() > 0) {
      return Phrases.count(result.total(), "finding") + base + "." + code;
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
