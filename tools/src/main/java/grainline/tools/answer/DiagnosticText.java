package grainline.tools.answer;

import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Direction;
import grainline.core.Intent;
import grainline.core.Phrases;
import grainline.io.json.Json;
import grainline.tools.frame.Text;

/** Writes a diagnostic as a compiler does, with its line of source underlined. */
public final class DiagnosticText {
  private static final int WIDTH = 160;

  private DiagnosticText() {}

  public static void print(Diagnostic found, Text out) {
    Text.Style style =
        switch (found.severity()) {
          case ERROR -> Text.Style.ERROR;
          case WARNING -> Text.Style.WARNING;
          case NOTE -> Text.Style.NAME;
        };
    out.add(
            style,
            Json.label(found.severity())
                + "["
                + (found.change() != null
                        && (found.code() == Code.REPEATED_MEASURE
                            || found.code() == Code.CHASM_TRAP)
                    ? found.kind()
                    : found.code())
                + "]")
        .add(Text.Style.STRONG, ": " + found.message())
        .add(Text.Style.DIM, direction(found))
        .line();
    out.add("  --> ").add(Text.Style.PATH, found.file()).line(":" + found.line());
    if (found.source() != null) {
      excerpt(found, found.source(), style, out);
    }
    for (Diagnostic.Place place : found.because()) {
      out.add(Text.Style.DIM, "  because  ")
          .add(Text.Style.PATH, place.file())
          .line(":" + place.line() + "  " + place.text());
    }
    for (Intent intent : found.intent()) {
      out.add(Text.Style.DIM, "  intent   ")
          .add(Text.Style.PATH, intent.file())
          .line(":" + intent.line() + "  " + intent.text());
    }
    if (!found.reaches().isEmpty()) {
      out.add(Text.Style.DIM, "  reaches  ").line(Phrases.some(found.reaches(), 6));
    }
    WitnessText.print(found, out);
    if (!found.help().isEmpty()) {
      out.add(Text.Style.DIM, "  help     ").line(found.help());
    }
    out.line();
  }

  /** Which way a finding's rows move, to follow its message, or "" if that is not known. */
  public static String direction(Diagnostic found) {
    return found.direction() == Direction.MORE
        ? " [more rows]"
        : found.direction() == Direction.FEWER ? " [fewer rows]" : "";
  }

  private static void excerpt(Diagnostic found, String whole, Text.Style style, Text out) {
    String text = whole.replace('\t', ' ').strip();
    String part = found.marked() == null ? text : found.marked().replace('\t', ' ');
    int indent = whole.length() - whole.stripLeading().length();
    int start = Math.max(0, text.indexOf(part, found.span().start() - indent));
    int from = text.length() <= WIDTH ? 0 : Math.max(0, start - WIDTH / 4);
    String shown = text.substring(from, Math.min(text.length(), from + WIDTH));
    String gutter = " ".repeat(String.valueOf(found.line()).length() + 2) + "|";
    out.add(Text.Style.DIM, gutter).line();
    out.add(Text.Style.DIM, " " + found.line() + " | ").line(shown);
    if (found.marked() == null && found.label().isEmpty()) {
      return;
    }
    int length = Math.max(1, Math.min(part.length(), shown.length() - (start - from)));
    out.add(Text.Style.DIM, gutter)
        .add(" ".repeat(start - from + 1))
        .add(style, ("^".repeat(length) + " " + found.label()).strip())
        .line();
  }
}
