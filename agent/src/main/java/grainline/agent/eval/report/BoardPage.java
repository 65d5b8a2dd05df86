package grainline.agent.eval.report;

import grainline.agent.eval.run.Attempt;
import grainline.agent.eval.run.Exam;
import grainline.agent.eval.run.Run;
import grainline.agent.eval.score.Interval;
import grainline.agent.loop.Transcript;
import grainline.core.Phrases;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jsoup.nodes.Entities;
import org.jspecify.annotations.Nullable;

/** A run as one HTML file that needs no script and no network. Traces are read one at a time. */
public final class BoardPage {
  private static final String HEAD =
      """
      <!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
      <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
      <title>Grainline evaluation</title><style>
      :root { color-scheme: light dark; font: 15px/1.5 system-ui, sans-serif }
      body { max-width: 72rem; margin: 2rem auto; padding: 0 1rem }
      table { border-collapse: collapse; margin: 1rem 0 }
      th, td { text-align: left; padding: .25rem .7rem; border-bottom: 1px solid #8884 }
      pre { white-space: pre-wrap; overflow-wrap: anywhere; background: #8882; padding: .6rem; margin: .2rem 0 }
      figure { display: inline-block; margin: 0 2rem 1rem 0 } figcaption { font-weight: 600 }
      svg text { fill: currentColor; font-size: 13px } rect { fill: #3a86b8 } line { stroke: currentColor }
      td a { text-decoration: none; padding: .2rem } .pass { color: #2a9152 } .fail { color: #d6453d }
      section { display: none } section:target { display: block; min-height: 100vh }
      </style>
      """;
  private static final int BAR = 240;

  private final Board board;
  private final Run run;
  private final Writer out;

  private BoardPage(Board board, Run run, Writer out) {
    this.board = board;
    this.run = run;
    this.out = out;
  }

  public static void write(Board board, Run run) {
    try {
      Files.createDirectories(Objects.requireNonNull(run.folder().report().getParent()));
      try (Writer out = Files.newBufferedWriter(run.folder().report())) {
        new BoardPage(board, run, out).page();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String tag(String name, String text) {
    return "<" + name + ">" + Entities.escape(text) + "</" + name + ">\n";
  }

  private void page() throws IOException {
    out.write(HEAD + tag("h1", "Evaluation") + tag("p", board.title()) + "<table>");
    List<List<String>> columns = board.columns();
    for (int row = 0; row <= board.arms().size(); row++) {
      out.write("<tr>");
      for (List<String> column : columns) {
        out.write(tag(row == 0 ? "th" : "td", column.get(row)));
      }
    }
    out.write("</table>" + tag("p", String.join(" ", board.caveats())));
    chart("Passed", Board.Row::passed, 1);
    chart(
        "Tokens for each attempt",
        row -> point(row.tokens()),
        board.arms().stream()
                .map(Board.Row::tokens)
                .filter(Objects::nonNull)
                .max(Comparator.naturalOrder())
                .orElse(0.0)
            + 2);
    chart("Attempts that used Grainline", row -> point(row.adoption()), 1);
    cases();
    for (Run.Scored scored : board.attempts()) {
      trace(scored, run.folder().read(scored.slot()).orElseThrow());
    }
  }

  private static @Nullable Interval point(@Nullable Double value) {
    return value == null ? null : new Interval(value, value, value);
  }

  /** With {@code full} at 1, the values are shares. */
  private void chart(String title, Function<Board.Row, @Nullable Interval> value, double full)
      throws IOException {
    StringBuilder bars = new StringBuilder();
    int y = 0;
    for (Board.Row row : board.arms()) {
      Interval bar = value.apply(row);
      if (bar != null) {
        y += 26;
        bars.append(
            String.format(
                Locale.ROOT,
                "<text y='%d'>%s</text><rect x='85' y='%d' width='%.1f' height='16'/><line x1='%.1f' x2='%.1f' y1='%d' y2='%7$d'/><text x='%d' y='%1$d'>%s</text>",
                y - 6,
                row.arm(),
                y - 19,
                BAR * bar.value() / full,
                85 + BAR * bar.low() / full,
                85 + BAR * bar.high() / full,
                y - 11,
                95 + BAR,
                full == 1
                    ? Math.round(100 * bar.value()) + "%"
                    : Phrases.number(Math.round(bar.value()))));
      }
    }
    out.write(
        y == 0
            ? ""
            : "<figure>"
                + tag("figcaption", title)
                + "<svg role='img' aria-label='"
                + title
                + "' width='400' height='"
                + y
                + "'>"
                + bars
                + "</svg></figure>\n");
  }

  private void cases() throws IOException {
    out.write(
        "<h2 id='cases'>Cases</h2>"
            + tag("p", "Each mark leads to its trace. An asterisk means that the audit flagged it.")
            + "<table><tr><th>Case<th>Kind"
            + run.arms().stream().map(arm -> tag("th", arm)).collect(Collectors.joining()));
    Map<List<String>, List<Run.Scored>> cells =
        board.attempts().stream()
            .collect(Collectors.groupingBy(each -> List.of(each.slot().id(), each.slot().arm())));
    for (Exam.Entry entry : run.entries()) {
      out.write("<tr>" + tag("td", entry.id()) + tag("td", entry.kind()));
      for (String arm : run.arms()) {
        out.write("<td>");
        for (Run.Scored each : cells.getOrDefault(List.of(entry.id(), arm), List.of())) {
          out.write(
              "<a href='#"
                  + each.slot().name()
                  + (each.verdict().passed()
                      ? "' class='pass' aria-label='passed'>✓"
                      : "' class='fail' aria-label='failed'>✗")
                  + (each.flags().isEmpty() ? "" : "*")
                  + "</a>");
        }
      }
    }
    out.write("</table>\n");
  }

  private void trace(Run.Scored scored, Attempt attempt) throws IOException {
    out.write(
        "<section id='"
            + scored.slot().name()
            + "'>"
            + tag("h2", scored.slot().name())
            + "<a href='#cases'>All cases</a>"
            + tag(
                "p",
                scored.verdict().passed() ? "Passed." : "Failed: " + scored.verdict().reason()));
    for (String flag : scored.flags()) {
      out.write(tag("p", "Audit: " + flag));
    }
    out.write(tag("h3", "Prompt") + tag("pre", attempt.prompt()));
    for (Transcript.Step step : attempt.steps()) {
      out.write(
          tag("h3", step.tool())
              + Stream.of(step.arguments(), step.result())
                  .filter(text -> !text.isEmpty())
                  .map(text -> tag("pre", text))
                  .collect(Collectors.joining()));
    }
    for (Map.Entry<String, String> edit : attempt.edits().entrySet()) {
      out.write(tag("h3", "Edited " + edit.getKey()) + tag("pre", edit.getValue()));
    }
    out.write(
        tag("h3", "Answer")
            + tag("pre", attempt.answer())
            + tag("h3", "Expected")
            + tag("pre", run.entry(scored.slot()).expected())
            + "</section>\n");
  }
}
