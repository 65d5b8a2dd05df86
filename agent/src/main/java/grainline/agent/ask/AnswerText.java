package grainline.agent.ask;

import grainline.agent.model.Prompt;
import grainline.core.Phrases;
import grainline.tools.answer.DiagnosticText;
import grainline.tools.answer.Grid;
import grainline.tools.answer.Print;
import grainline.tools.frame.Text;
import java.math.BigDecimal;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Writes an answer for a person. */
final class AnswerText {
  private AnswerText() {}

  static void print(Answer answer, Text out) {
    List<Prompt.Part> prompt = answer.prompt();
    if (prompt != null) {
      prompt.forEach(part -> part.print(out));
      out.add(
              Text.Style.DIM,
              "--- "
                  + Phrases.count(answer.promptTokens(), "token")
                  + ", "
                  + Phrases.count(answer.tables().size(), "table")
                  + "; nothing was sent")
          .line();
      Print.notes(answer.notes(), out);
      return;
    }
    switch (answer.status()) {
      case ANSWERED -> {
        if (!isCsv(answer)) {
          Grid.print(answer.columns(), answer.rows(), out);
        }
        out.add(Text.Style.DIM, Phrases.count(answer.rows().size(), "row")).line();
      }
      case DECLINED -> out.add(Text.Style.WARNING, "declined").line(": " + answer.reason());
      case NOT_RUN -> out.add(Text.Style.WARNING, "not run").line(": " + answer.reason());
      case FAILED, NEEDS_REPLY ->
          out.add(Text.Style.ERROR, "no answer").line(": " + answer.reason());
    }
    rest(answer, out);
  }

  static boolean isCsv(Answer answer) {
    return answer.format() == Answer.Format.CSV && answer.prompt() == null;
  }

  static void csv(Answer answer, Text out) {
    out.line(answer.columns().stream().map(AnswerText::cell).collect(Collectors.joining(",")));
    answer
        .rows()
        .forEach(
            row -> out.line(row.stream().map(AnswerText::cell).collect(Collectors.joining(","))));
  }

  /** Null is an empty cell. Text that a spreadsheet would run as a formula gets an apostrophe. */
  private static String cell(@Nullable Object value) {
    return switch (value) {
      case null -> "";
      case BigDecimal number -> number.toPlainString();
      case Number number -> number.toString();
      default -> {
        String text =
            value.toString().replace("\r\n", "\n").replaceFirst("^(?=\\s*[=+@-]|\\t)", "'");
        yield text.matches("[^\",;\\n]+") ? text : '"' + text.replace("\"", "\"\"") + '"';
      }
    };
  }

  private static void rest(Answer answer, Text out) {
    if (answer.cut() != null) {
      out.add(Text.Style.WARNING, "There are more rows.")
          .line(" --limit 0 gives all that fit in 50 MB.");
    }
    if (answer.sql() != null) {
      Print.heading("SQL", out);
      answer.sql().lines().forEach(line -> out.line("  " + line));
    }
    list("Assumptions", answer.assumptions(), out);
    list("Caveats", answer.caveats(), out);
    out.line();
    answer.findings().forEach(finding -> DiagnosticText.print(finding, out));
    Print.notes(answer.notes(), out);
    long repairs =
        answer.states().stream().filter(step -> step.state() == Answer.State.REPAIR).count();
    out.add(
            Text.Style.DIM,
            (answer.cached() ? "from the cache, " : "")
                + answer.usage().sentence()
                + (repairs == 0 ? "" : ", " + Phrases.count(repairs, "repair")))
        .line();
    Print.revision(answer.revision(), out);
  }

  private static void list(String title, List<String> items, Text out) {
    if (!items.isEmpty()) {
      Print.heading(title, out);
      items.forEach(item -> out.line("  - " + item));
    }
  }
}
