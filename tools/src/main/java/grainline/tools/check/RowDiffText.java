package grainline.tools.check;

import grainline.core.Phrases;
import grainline.io.json.Json;
import grainline.io.text.MarkdownText;
import grainline.tools.answer.Grid;
import grainline.tools.frame.Text;
import grainline.workspace.rowdiff.RowDiff;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes how the models' rows differ, as text and as Markdown. */
final class RowDiffText {
  private static final int MAX_NAMES = 6;

  /** It rounds down, so that only all rows read as 100%. */
  private static final MathContext SHOWN = new MathContext(3, RoundingMode.DOWN);

  private RowDiffText() {}

  /** What is said of one model, or of all that were left out for one reason. */
  private record Entry(String name, String summary, List<String> details, String samples) {}

  static void print(@Nullable List<RowDiff> diffs, Text out) {
    if (diffs == null || diffs.isEmpty()) {
      return;
    }
    out.add(Text.Style.STRONG, heading(diffs)).line();
    for (Entry entry : entries(diffs)) {
      out.add("  ").add(Text.Style.NAME, entry.name()).line(": " + entry.summary());
      Stream.concat(entry.details().stream(), entry.samples().lines())
          .forEach(line -> out.line("    " + line));
    }
    out.line();
  }

  static void printMarkdown(@Nullable List<RowDiff> diffs, Text out) {
    if (diffs == null || diffs.isEmpty()) {
      return;
    }
    out.line("### " + heading(diffs)).line();
    for (Entry entry : entries(diffs)) {
      out.line("- " + MarkdownText.escape(entry.name() + ": " + entry.summary()));
      entry.details().forEach(line -> out.line("  - " + MarkdownText.escape(line)));
      if (!entry.samples().isEmpty()) {
        out.line().line(MarkdownText.block(entry.samples(), "text")).line();
      }
    }
    out.line();
  }

  private static String heading(List<RowDiff> diffs) {
    return diffs.stream().anyMatch(RowDiffText::isPlan)
        ? "Rows that would be compared (a dry run, which read none)"
        : "Rows compared";
  }

  private static boolean isPlan(RowDiff diff) {
    return diff.by() != null && diff.reason() != null;
  }

  private static List<Entry> entries(List<RowDiff> diffs) {
    List<Entry> entries = new ArrayList<>();
    Map<String, List<String>> leftOut = new LinkedHashMap<>();
    for (RowDiff diff : diffs) {
      String reason = diff.reason();
      if (reason != null && !isPlan(diff)) {
        leftOut.computeIfAbsent(reason, key -> new ArrayList<>()).add(diff.name());
      } else {
        entries.add(new Entry(diff.name(), summary(diff), details(diff), grid(diff.samples())));
      }
    }
    leftOut.forEach(
        (reason, names) ->
            entries.add(
                new Entry(
                    Phrases.some(names, MAX_NAMES), "not compared. " + reason, List.of(), "")));
    return entries;
  }

  private static String summary(RowDiff diff) {
    boolean whole = diff.by() == RowDiff.Matching.WHOLE_ROWS;
    String by =
        whole
            ? "as whole rows"
            : diff.key().isEmpty() ? "as one row" : "by " + String.join(", ", diff.key());
    if (isPlan(diff)) {
      return by;
    }
    if (!diff.differs()) {
      return (diff.notCompared().isEmpty() ? "no row differs" : "the compared columns agree")
          + " ("
          + by
          + ")";
    }
    List<String> counts = new ArrayList<>();
    count(diff.added(), " added", counts);
    count(diff.repeated(), whole ? " of them copies of old rows" : " repeated", counts);
    count(diff.removed(), " removed", counts);
    count(diff.changed(), " changed", counts);
    return String.join(", ", counts) + " (" + by + ")";
  }

  private static void count(Optional<Long> rows, String what, List<String> counts) {
    rows.filter(count -> count > 0).ifPresent(count -> counts.add(Phrases.number(count) + what));
  }

  private static List<String> details(RowDiff diff) {
    List<String> lines = new ArrayList<>();
    List<String> changed =
        diff.columns().stream()
            .filter(column -> column.changed() > 0)
            .sorted(Comparator.comparingLong(RowDiff.Column::changed).reversed())
            .map(column -> column.name() + " " + percent(column.share()))
            .toList();
    if (!changed.isEmpty()) {
      lines.add("Changed, of the rows in both: " + Phrases.some(changed, MAX_NAMES));
    }
    if (!diff.notCompared().isEmpty()) {
      lines.add("Not compared: " + Phrases.some(diff.notCompared(), MAX_NAMES));
    }
    lines.addAll(diff.notes());
    diff.reads().forEach(read -> lines.add("Reads " + read.name() + ", " + size(read)));
    return lines;
  }

  private static String percent(double share) {
    return BigDecimal.valueOf(share)
            .movePointRight(2)
            .round(SHOWN)
            .stripTrailingZeros()
            .toPlainString()
        + "%";
  }

  private static String size(RowDiff.Read read) {
    return read.rows().map(rows -> "about " + Phrases.count(rows, "row")).orElse("rows unknown")
        + read.bytes()
            .map(bytes -> String.format(Locale.ROOT, ", %,.1f MB", bytes / 1e6))
            .orElse("");
  }

  private static String grid(RowDiff.@Nullable Samples samples) {
    if (samples == null || samples.rows().isEmpty()) {
      return "";
    }
    List<List<@Nullable Object>> rows = new ArrayList<>();
    for (RowDiff.Sample sample : samples.rows()) {
      List<@Nullable Object> row = new ArrayList<>(sample.values());
      row.addFirst(Json.label(sample.kind()));
      rows.add(row);
    }
    Text grid = new Text(false);
    Grid.print(Stream.concat(Stream.of(""), samples.columns().stream()).toList(), rows, grid);
    return grid.toString();
  }
}
