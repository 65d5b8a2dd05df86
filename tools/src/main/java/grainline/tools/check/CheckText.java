package grainline.tools.check;

import grainline.core.Diagnostic;
import grainline.core.Phrases;
import grainline.core.Witness;
import grainline.tools.answer.DiagnosticText;
import grainline.tools.answer.Print;
import grainline.tools.answer.WitnessText;
import grainline.tools.frame.Text;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** The text form of the {@code check} tool's answer. */
final class CheckText {
  private CheckText() {}

  static void print(CheckTool.Result result, Text out) {
    Print.guesses(result.guesses(), out);
    out.add(result.failed() ? Text.Style.ERROR : Text.Style.GOOD, ReportParts.verdict(result))
        .line();
    models(result, out);
    Set<Witness> shown = new HashSet<>();
    for (ReportParts.Group group : ReportParts.groups(result)) {
      Diagnostic.Change change = group.change();
      out.add(Text.Style.STRONG, group.heading()).line().line();
      findings(
          group.findings().stream()
              .filter(finding -> !ReportParts.isShown(finding, result))
              .toList(),
          shown,
          out);
      group.findings().stream()
          .filter(finding -> ReportParts.isShown(finding, result))
          .forEach(finding -> out.add(Text.Style.DIM, "  as above ").line(finding.message()));
      List<String> owners = group.owners();
      if (!owners.isEmpty()) {
        out.add(Text.Style.DIM, "  sign-off ").line(Phrases.some(owners, 6));
      }
      if (change.accepted() != null) {
        out.add(Text.Style.DIM, "  accepted ").line(change.accepted());
      }
      for (String fingerprint : group.acceptable(result)) {
        out.add(Text.Style.DIM, "  intended?")
            .line(" grainline check --accept " + fingerprint + " --reason '…'");
      }
      out.line();
    }
    Print.cut(result.findings().size(), result.total(), out);
    Measurement.print(result.measured(), out);
    RowDiffText.print(result.rowDiffs(), out);
    Print.earlier(result.earlierFindings(), out);

    ReportParts.tests(result)
        .forEach(line -> out.add(Text.Style.STRONG, "Tests at risk: ").line(line));
    if (result.endsTotal() > 0 && result.endsTotal() < result.affectedTotal()) {
      out.add(Text.Style.STRONG, "Reaches: ")
          .line(Phrases.some(result.ends(), 0, result.endsTotal()));
    }
    if (result.affectedTotal() > 0) {
      out.add(Text.Style.STRONG, "Affected: ")
          .line(
              Phrases.some(
                  result.affected().stream().map(CheckTool.Affected::name).toList(),
                  0,
                  result.affectedTotal()));
    }
    ReportParts.refreshes(result)
        .forEach(line -> out.add(Text.Style.STRONG, "Needs a full refresh: ").line(line));
    ReportParts.unchecked(result)
        .forEach(line -> out.add(Text.Style.WARNING, "Not checked: ").line(line));
    Describing.print(result.documents(), result.documentsTotal(), out);
  }

  private static void models(CheckTool.Result result, Text out) {
    List<List<String>> rows =
        Stream.concat(
                Stream.of(ReportParts.MODEL_HEADER),
                result.models().stream().map(ReportParts::cells))
            .toList();
    if (rows.size() > 1) {
      out.line();
      String layout = "  %-" + width(rows, 0) + "s  %-" + width(rows, 1) + "s  %s";
      for (List<String> row : rows) {
        out.add(
                row.equals(ReportParts.MODEL_HEADER) ? Text.Style.DIM : Text.Style.NAME,
                String.format(Locale.ROOT, layout, row.toArray()).stripTrailing())
            .line();
      }
      Print.cut(result.models().size(), result.modelsTotal(), out);
    }
    if (rows.size() > 1 || result.total() > 0) {
      out.line();
    }
  }

  private static int width(List<List<String>> rows, int column) {
    return rows.stream().mapToInt(row -> row.get(column).length()).max().orElse(1);
  }

  /**
   * A macro's edit gives each model that calls it the same finding. Only the first is told in full.
   */
  private static void findings(List<Diagnostic> group, Set<Witness> shown, Text out) {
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
      DiagnosticText.print(WitnessText.once(first, shown), out);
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
}
