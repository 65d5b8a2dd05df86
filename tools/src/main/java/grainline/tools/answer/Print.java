package grainline.tools.answer;

import grainline.core.Phrases;
import grainline.tools.frame.Text;
import grainline.workspace.code.CodeSummary;
import grainline.workspace.findings.Earlier;
import grainline.workspace.lookup.DiagnosticView;
import grainline.workspace.lookup.Item;
import grainline.workspace.lookup.Stamp;
import java.util.List;

/** Writes the lines that many answers have. */
public final class Print {
  private Print() {}

  /** Writes {@code path:line: }, as ripgrep does. */
  public static Text place(String file, int line, Text out) {
    return out.add(Text.Style.PATH, file).add(":").add(Text.Style.GOOD, "" + line).add(": ");
  }

  /** Writes a blank line and a heading. */
  public static void heading(String title, Text out) {
    out.line().add(Text.Style.STRONG, title).line();
  }

  /** Says how to get the rest of a list, if it was cut. */
  public static void cut(int shown, int total, Text out) {
    if (shown < total) {
      String line =
          "… "
              + Phrases.number(shown)
              + " of "
              + Phrases.number(total)
              + " shown; --limit 0 lists all";
      out.add(Text.Style.DIM, line).line();
    }
  }

  /** Writes each note on a line of its own. */
  public static void notes(List<String> notes, Text out) {
    notes.forEach(note -> out.add(Text.Style.WARNING, "note: ").line(note));
  }

  /** Writes {@code path:line: type name}, without ending the line. */
  public static Text item(Item item, Text out) {
    return place(item.file(), item.line(), out)
        .add(item.type().label() + " ")
        .add(Text.Style.NAME, item.name().equals(item.id()) ? item.id() : item.label());
  }

  /** Writes {@code path:line: name: message} as a whole line. */
  public static void doubt(DiagnosticView doubt, Text out) {
    place(doubt.file(), doubt.line(), out);
    if (doubt.name() != null) {
      out.add(Text.Style.NAME, doubt.name()).add(": ");
    }
    out.line(Phrases.brief(doubt.message(), 300));
  }

  /** Puts the guesses that an answer rests on before the rest of it. */
  public static void guesses(List<String> guesses, Text out) {
    if (!guesses.isEmpty()) {
      out.lead(
          Text.Style.WARNING,
          "guess: ",
          Phrases.some(guesses, 3) + "; `index --dialect` settles it.");
    }
  }

  /** Ends an answer with its revision, and opens it with any guess that the revision rests on. */
  public static void revision(Stamp stamp, Text out) {
    guesses(stamp.guesses(), out);
    if (stamp.stale()) {
      out.add(Text.Style.WARNING, "Files have changed and are still being indexed.");
      out.line(" This answer is from before the change; ask again shortly.");
    }
    out.add(
            Text.Style.DIM,
            "revision "
                + stamp.id()
                + (stamp.past()
                    ? " of commit " + stamp.head()
                    : " of the working tree" + (stamp.head() == null ? "" : " on " + stamp.head()))
                + (stamp.target() == null ? "" : ", target " + stamp.target())
                + (stamp.documents() == null ? "" : ", documents " + stamp.documents()))
        .line();
  }

  public static void earlier(List<Earlier> findings, Text out) {
    if (!findings.isEmpty()) {
      heading(
          findings.size() < Earlier.MAX
              ? "Earlier findings"
              : "Earlier findings (`findings list` has all)",
          out);
      findings.forEach(finding -> earlier(finding, out));
    }
  }

  public static void earlier(Earlier finding, Text out) {
    place(finding.file(), 1, out).add(Text.Style.NAME, finding.id()).add(": ");
    out.add(Text.Style.WARNING, finding.stale() ? "[stale] " : "")
        .add(Phrases.brief(finding.title(), 200));
    out.add(
            Text.Style.DIM,
            "  ("
                + (finding.severity()
                        + " "
                        + finding.author()
                        + " "
                        + finding.time().replaceFirst("T.*", ""))
                    .strip()
                + ")")
        .line();
  }

  /** Writes the line of {@code index} and {@code status}. */
  public static void code(CodeSummary summary, Text out) {
    List<String> languages =
        summary.files().entrySet().stream()
            .map(entry -> Phrases.count(entry.getValue(), entry.getKey() + " file"))
            .toList();
    out.add(Text.Style.STRONG, Phrases.count(summary.symbols(), "symbol"))
        .add(languages.isEmpty() ? "" : " in " + Phrases.and(languages));
    List<String> skipped =
        summary.skipped().entrySet().stream()
            .map(entry -> entry.getValue() + " " + entry.getKey())
            .toList();
    out.add(skipped.isEmpty() ? "" : "; skipped " + Phrases.and(skipped));
    out.line(
        summary.compilerFiles().isEmpty()
            ? ""
            : "; refined by " + Phrases.some(summary.compilerFiles(), 3));
  }
}
