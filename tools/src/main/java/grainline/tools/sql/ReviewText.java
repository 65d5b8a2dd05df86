package grainline.tools.sql;

import grainline.core.Phrases;
import grainline.tools.answer.Caveat;
import grainline.tools.answer.DiagnosticText;
import grainline.tools.answer.PatchText;
import grainline.tools.answer.Print;
import grainline.tools.frame.Text;
import java.util.List;

/** The text form of the {@code sql} tool's answer. */
final class ReviewText {
  private static final int COLUMNS = 25;

  private ReviewText() {}

  static void print(SqlTool.Result result, Text out) {
    result.findings().forEach(finding -> DiagnosticText.print(finding, out));
    Print.cut(result.findings().size(), result.total(), out);
    if (!result.columns().isEmpty()) {
      statement(result, out);
      Caveat.print(result.caveats(), out);
      out.line();
    }
    if (!result.unknown().isEmpty()) {
      out.add(Text.Style.STRONG, "Could not be checked").line();
      result.unknown().forEach(doubt -> Print.doubt(doubt, out));
      Print.cut(result.unknown().size(), result.unknownTotal(), out);
      out.line();
    }
    String found =
        result.total() == 0
            ? (result.accepted() > 0 ? "No new findings" : "No findings")
            : Phrases.count(result.total(), "finding");
    out.add(result.failed() ? Text.Style.ERROR : Text.Style.GOOD, found);
    out.add(result.columns().isEmpty() ? " in " + Phrases.count(result.checked(), "model") : "");
    out.add(
        result.unknownTotal() > 0
            ? ", with " + Phrases.count(result.unknownTotal(), "part") + " not checked"
            : "");
    out.add(result.accepted() > 0 ? "; " + result.accepted() + " in the baseline" : "");
    out.line(
        result.notesLeftOut() > 0
            ? "; --notes lists " + result.notesLeftOut() + " more that could not be told."
            : ".");
    if (result.patch() != null) {
      PatchText.print(
          result.patch(),
          "Apply the diff as it is, or run `grainline fix` with --apply.",
          out.line());
    }
    if (result.revision() != null) {
      Print.revision(result.revision(), out);
    }
  }

  private static void statement(SqlTool.Result result, Text out) {
    if (result.keys().isEmpty()) {
      out.add(Text.Style.STRONG, "No key is known").line(": rows may repeat.");
    }
    for (int i = 0; i < result.keys().size(); i++) {
      List<String> key = result.keys().get(i);
      out.add(
          Text.Style.STRONG, key.isEmpty() ? "At most one row" : "One row per " + Phrases.and(key));
      out.line(
          " ("
              + result.keyStrengths().get(i)
              + (result.keyReasons().get(i).isEmpty() ? "" : ": " + result.keyReasons().get(i))
              + ")");
    }
    for (SqlTool.Join join : result.joins()) {
      out.add("  line " + join.line() + ": " + join.kind() + " join ")
          .add(Text.Style.NAME, join.table())
          .line(", " + join.cardinality() + (join.mayDropRows() ? ", may drop rows" : ""));
    }
    Print.heading("Columns", out);
    for (SqlTool.Column column : Phrases.first(result.columns(), COLUMNS)) {
      out.add("  ")
          .add(Text.Style.NAME, column.name())
          .add(column.sources().isEmpty() ? "" : " ← " + Phrases.some(column.sources(), 5));
      out.line(column.uncertain() == null ? "" : " (uncertain)");
    }
    if (result.columns().size() > COLUMNS) {
      out.add(
              Text.Style.DIM,
              "  … and " + (result.columns().size() - COLUMNS) + " more; --json lists all")
          .line();
    }
    if (!result.influences().isEmpty()) {
      out.line("  rows and order depend on " + Phrases.some(result.influences(), 8));
    }
  }
}
