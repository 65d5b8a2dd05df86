package grainline.tools.answer;

import grainline.core.Phrases;
import grainline.io.json.Json;
import grainline.tools.frame.Text;
import grainline.workspace.warehouse.SurveyReport;
import grainline.workspace.warehouse.SurveyReport.State;
import grainline.workspace.warehouse.SurveyReport.Table;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Writes what a run of profiling did. */
public final class SurveyText {
  private SurveyText() {}

  /** Writes the totals and whatever went wrong. */
  public static void print(SurveyReport report, Text out) {
    Map<State, Long> counts =
        report.tables().stream()
            .collect(Collectors.groupingBy(Table::state, TreeMap::new, Collectors.counting()));
    long measured = report.joins().stream().filter(join -> join.reason() == null).count();
    List<String> totals = new ArrayList<>();
    counts.forEach((state, count) -> totals.add(Phrases.number(count) + " " + Json.label(state)));
    if (!report.tables().isEmpty()) {
      out.line(
          "Tables: "
              + String.join(", ", totals)
              + (report.joins().isEmpty()
                  ? ""
                  : "; "
                      + measured
                      + " of "
                      + Phrases.count(report.joins().size(), "join")
                      + " measured"));
    }
    Map<String, List<String>> byReason = new LinkedHashMap<>();
    for (Table table : report.tables()) {
      if (table.reason() != null && table.state() != State.PLANNED) {
        String kept =
            table.profiledAt() == null
                ? ""
                : " (profile of " + table.profiledAt().substring(0, 10) + " kept)";
        byReason
            .computeIfAbsent(table.reason(), reason -> new ArrayList<>())
            .add(table.name() + kept);
      }
    }
    List<String> troubles = new ArrayList<>();
    byReason.forEach((reason, names) -> troubles.add(Phrases.some(names, 4) + ": " + reason));
    print("not read", troubles, out);
    print("contradiction", report.contradictions(), out);
  }

  private static void print(String label, List<String> lines, Text out) {
    List<String> shown = Phrases.first(lines, 20);
    shown.forEach(line -> out.add(Text.Style.WARNING, label).line(": " + line));
    if (shown.size() < lines.size()) {
      out.line("… and " + (lines.size() - shown.size()) + " more; --json lists all.");
    }
  }
}
