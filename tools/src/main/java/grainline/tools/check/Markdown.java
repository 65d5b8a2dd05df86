package grainline.tools.check;

import static grainline.io.text.MarkdownText.escape;

import grainline.core.Diagnostic;
import grainline.core.Phrases;
import grainline.core.Witness;
import grainline.io.json.Json;
import grainline.io.text.MarkdownText;
import grainline.tools.answer.DiagnosticText;
import grainline.tools.answer.WitnessText;
import grainline.tools.frame.Text;
import grainline.workspace.edit.fix.Suggestion;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The answer as a pull-request comment. Users' names and SQL are escaped, so they stay text. */
final class Markdown {
  private static final Pattern BACKTICKS = Pattern.compile("`+");

  private Markdown() {}

  static void print(CheckTool.Result result, Text out) {
    out.line("## Grainline: " + escape(ReportParts.verdict(result))).line();
    result.guesses().forEach(guess -> out.line("A guess: " + escape(guess) + ".").line());
    if (!result.models().isEmpty()) {
      out.line("| " + String.join(" | ", ReportParts.MODEL_HEADER) + " |").line("|---|---|---|");
      result
          .models()
          .forEach(
              model ->
                  out.line(
                      ReportParts.cells(model).stream()
                          .map(MarkdownText::escape)
                          .collect(Collectors.joining(" | ", "| ", " |"))));
      out.line(
          result.models().size() < result.modelsTotal()
              ? "\nAnd "
                  + Phrases.count(result.modelsTotal() - result.models().size(), "more model")
                  + ".\n"
              : "");
    }
    Set<Witness> shown = new HashSet<>();
    for (ReportParts.Group group : ReportParts.groups(result)) {
      Diagnostic.Change change = group.change();
      out.line("### " + escape(group.heading())).line();
      for (Diagnostic finding : group.findings()) {
        if (ReportParts.isShown(finding, result)) {
          out.line("- As above: " + escape(finding.message()));
        } else {
          finding(WitnessText.once(finding, shown), out);
          result.fixes().stream().filter(fix -> fix.fixes(finding)).forEach(fix -> fix(fix, out));
        }
      }
      List<String> owners = group.owners();
      if (!owners.isEmpty()) {
        out.line().line("Sign-off: " + escape(Phrases.some(owners, 10)));
      }
      if (change.accepted() != null) {
        out.line().line("Accepted: " + escape(change.accepted()));
      }
      for (String fingerprint : group.acceptable(result)) {
        out.line()
            .line(
                "If this is intended: `grainline check --accept " + fingerprint + " --reason '…'`");
      }
      out.line();
    }
    if (result.findings().size() < result.total()) {
      out.line(
              result.findings().size()
                  + " of "
                  + result.total()
                  + " findings are shown; `--limit 0` lists all.")
          .line();
    }
    list("Tests at risk", ReportParts.tests(result), out);
    list(
        "Reaches",
        result.ends().isEmpty()
            ? List.of()
            : List.of(Phrases.some(result.ends(), 0, result.endsTotal())),
        out);
    list("Needs a full refresh", ReportParts.refreshes(result), out);
    list("Not checked", ReportParts.unchecked(result), out);
    Measurement.printMarkdown(result.measured(), out);
    RowDiffText.printMarkdown(result.rowDiffs(), out);
    if (result.documentsTotal() > 0) {
      out.line("### Documents to review (" + result.documentsTotal() + ")").line();
      result
          .documents()
          .forEach(d -> out.line("- " + escape(d.file() + ":" + d.line() + ": " + d.sentence())));
      out.line();
    }
    if (result.affected().size() > 1) {
      graph(result, out);
    }
  }

  private static void list(String heading, List<String> lines, Text out) {
    if (!lines.isEmpty()) {
      out.line("### " + heading).line();
      lines.forEach(line -> out.line("- " + escape(line)));
      out.line();
    }
  }

  private static void finding(Diagnostic finding, Text out) {
    out.line(
        "- **"
            + Json.label(finding.severity())
            + "** `"
            + finding.code()
            + "` "
            + escape(finding.message() + DiagnosticText.direction(finding))
            + " ("
            + escape(finding.file())
            + ":"
            + finding.line()
            + ")");
    finding
        .because()
        .forEach(
            place ->
                out.line("  - " + escape(place.file() + ":" + place.line() + " " + place.text())));
    finding
        .intent()
        .forEach(
            intent ->
                out.line(
                    "  - Intent: "
                        + escape(intent.file() + ":" + intent.line() + " " + intent.text())));
    if (!finding.reaches().isEmpty()) {
      out.line("  - Reaches " + escape(Phrases.some(finding.reaches(), 10)));
    }
    if (!finding.help().isEmpty()) {
      out.line("  - Help: " + help(finding.help()));
    }
    Witness witness = finding.witness();
    if (witness != null) {
      out.line("  - Witness, on made-up rows: " + escape(witness.summary()));
      block("text", WitnessText.tables(witness), out);
    }
  }

  private static void fix(Suggestion fix, Text out) {
    out.line(
        "  - Suggested fix, which `grainline fix "
            + fix.rule()
            + "` makes: "
            + escape(fix.title()));
    block(
        "diff",
        fix.edits().stream()
            .flatMap(
                edit ->
                    Stream.concat(
                        edit.old().lines().map(line -> "-" + line),
                        edit.now().lines().map(line -> "+" + line)))
            .collect(Collectors.joining("\n")),
        out);
  }

  private static void block(String language, String text, Text out) {
    String fence = "``" + fence(text);
    Stream.of(fence + language, text, fence)
        .flatMap(String::lines)
        .forEach(line -> out.line("    " + line));
  }

  /** A query at its end becomes code, to be copied. */
  private static String help(String text) {
    int start = text.indexOf(": select ");
    if (start < 0) {
      return escape(text);
    }
    String query = text.substring(start + 2).replaceAll("\\p{Cntrl}", " ");
    return escape(text.substring(0, start))
        + ": "
        + fence(query)
        + " "
        + query
        + " "
        + fence(query);
  }

  /** Longer than any run of backticks in the text. */
  private static String fence(String text) {
    return "`"
        .repeat(
            1
                + BACKTICKS
                    .matcher(text)
                    .results()
                    .mapToInt(run -> run.group().length())
                    .max()
                    .orElse(0));
  }

  private static void graph(CheckTool.Result result, Text out) {
    List<String> ids = result.affected().stream().map(CheckTool.Affected::id).toList();
    out.line(
            "### "
                + Phrases.number(result.affectedTotal())
                + " affected"
                + (ids.size() < result.affectedTotal()
                    ? ", the first " + ids.size() + " shown"
                    : ""))
        .line();
    out.line("```mermaid").line("flowchart LR");
    for (CheckTool.Affected node : result.affected()) {
      StringBuilder label = new StringBuilder();
      node.name()
          .codePoints()
          .forEach(
              c ->
                  label.append(
                      Character.isLetterOrDigit(c) || c == '_' || c == ' '
                          ? Character.toString(c)
                          : "#" + c + ";"));
      out.line(
          "  n"
              + ids.indexOf(node.id())
              + (node.type().isRelation() ? "[\"" + label + "\"]" : "([\"" + label + "\"])"));
      node.reads().stream()
          .filter(ids::contains)
          .forEach(
              parent -> out.line("  n" + ids.indexOf(parent) + " --> n" + ids.indexOf(node.id())));
    }
    out.line("```");
  }
}
