package grainline.agent.eval.report;

import grainline.agent.eval.run.Run;
import grainline.agent.eval.score.Interval;
import grainline.core.Phrases;
import grainline.tools.Tools;
import grainline.tools.answer.Print;
import grainline.tools.frame.Text;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The scores of a run. An arm that lacks any attempt has none.
 *
 * @param report the HTML file with the charts and traces
 */
public record Board(
    String model,
    int cases,
    int tries,
    List<Board.Row> arms,
    List<Board.Gap> leftOut,
    List<Run.Scored> attempts,
    String report) {
  /**
   * One arm.
   *
   * @param once how many cases passed at least once
   * @param always how many passed every time
   * @param against the arm that {@code difference} is from, case by case
   * @param tokens the mean of an attempt, or null if some are not known
   * @param adoption the share of attempts that called one of Grainline's tools
   * @param judged the share that a model called right
   */
  public record Row(
      String arm,
      Interval passed,
      int once,
      int always,
      @Nullable String against,
      @Nullable Interval difference,
      double correctness,
      double completeness,
      @Nullable Double tokens,
      double seconds,
      @Nullable Double adoption,
      int timedOut,
      int flagged,
      @Nullable Double judged) {}

  /** An arm that is not scored, and how many attempts it lacks. */
  public record Gap(String arm, int missing) {}

  /** On a ladder each arm is compared with the one before, and otherwise with the first. */
  public static Board of(Run run, List<Run.Scored> scored, boolean ladder) {
    int cases = run.entries().size();
    Set<String> ours =
        Tools.all().stream()
            .map(tool -> tool.offer().mcpName())
            .filter(Objects::nonNull)
            .collect(Collectors.toSet());
    List<Row> rows = new ArrayList<>();
    List<Gap> gaps = new ArrayList<>();
    List<Double> base = List.of();
    for (String arm : run.arms()) {
      List<Run.Scored> own = scored.stream().filter(each -> each.slot().arm().equals(arm)).toList();
      if (own.size() < cases * run.tries()) {
        gaps.add(new Gap(arm, cases * run.tries() - own.size()));
        continue;
      }
      List<Double> rates =
          List.copyOf(
              own.stream()
                  .collect(
                      Collectors.groupingBy(
                          each -> each.slot().id(),
                          TreeMap::new,
                          Collectors.averagingDouble(each -> each.verdict().passed() ? 1 : 0)))
                  .values());
      List<Double> before = base;
      rows.add(
          new Row(
              arm,
              Interval.ofRates(rates),
              (int) rates.stream().filter(rate -> rate > 0).count(),
              (int) rates.stream().filter(rate -> rate == 1).count(),
              rows.isEmpty() ? null : (ladder ? rows.getLast() : rows.getFirst()).arm(),
              rows.isEmpty()
                  ? null
                  : Interval.ofDifferences(
                      IntStream.range(0, cases)
                          .mapToObj(i -> rates.get(i) - before.get(i))
                          .toList()),
              mean(own, each -> each.verdict().correctness()),
              mean(own, each -> each.verdict().completeness()),
              own.stream().anyMatch(each -> each.tokens() == null)
                  ? null
                  : mean(own, each -> Objects.requireNonNull(each.tokens())),
              mean(own, Run.Scored::seconds),
              ladder ? null : mean(own, each -> Collections.disjoint(each.tools(), ours) ? 0 : 1),
              (int) own.stream().filter(Run.Scored::timedOut).count(),
              (int) own.stream().filter(each -> !each.flags().isEmpty()).count(),
              own.stream().anyMatch(each -> each.judged() == null)
                  ? null
                  : mean(own, each -> Objects.equals(each.judged(), true) ? 1 : 0)));
      base = ladder || base.isEmpty() ? rates : base;
    }
    return new Board(
        scored.stream().map(Run.Scored::model).distinct().collect(Collectors.joining(", ")),
        cases,
        run.tries(),
        rows,
        gaps,
        scored,
        run.folder().report().toString());
  }

  private static double mean(List<Run.Scored> attempts, ToDoubleFunction<Run.Scored> value) {
    return attempts.stream().mapToDouble(value).average().orElse(0);
  }

  String title() {
    return Phrases.count(cases, "case")
        + ", "
        + Phrases.count(tries, "try")
        + " each"
        + (model.isEmpty() ? "" : ", with " + model);
  }

  /** The heading and then the cells of each column that has anything to say. */
  List<List<String>> columns() {
    Function<@Nullable Double, String> percent =
        share -> share == null ? "" : Math.round(100 * share) + "%";
    boolean partial =
        arms.stream()
            .anyMatch(
                row ->
                    Math.abs(row.correctness() - row.passed().value())
                            + Math.abs(row.completeness() - row.passed().value())
                        > 1e-9);
    return Stream.of(
            column("Arm", Row::arm),
            column("Passed", row -> row.passed().text(false)),
            column("At least once", row -> tries == 1 ? "" : String.valueOf(row.once())),
            column("Every time", row -> tries == 1 ? "" : String.valueOf(row.always())),
            column(
                "Paired difference",
                row ->
                    row.difference() == null
                        ? ""
                        : row.difference().text(true) + " on " + row.against()),
            column("Correct", row -> partial ? percent.apply(row.correctness()) : ""),
            column("Complete", row -> partial ? percent.apply(row.completeness()) : ""),
            column(
                "Tokens",
                row -> row.tokens() == null ? "" : Phrases.number(Math.round(row.tokens()))),
            column(
                "Seconds",
                row -> row.seconds() == 0 ? "" : String.format(Locale.ROOT, "%.1f", row.seconds())),
            column("Used Grainline", row -> percent.apply(row.adoption())),
            column("Timed out", row -> row.timedOut() == 0 ? "" : String.valueOf(row.timedOut())),
            column("Flagged", row -> row.flagged() == 0 ? "" : String.valueOf(row.flagged())),
            column("Model-judged", row -> percent.apply(row.judged())))
        .filter(column -> column.stream().skip(1).anyMatch(cell -> !cell.isEmpty()))
        .toList();
  }

  private List<String> column(String heading, Function<Row, String> cell) {
    return Stream.concat(Stream.of(heading), arms.stream().map(cell)).toList();
  }

  List<String> caveats() {
    return Stream.concat(
            leftOut.stream()
                .map(
                    gap ->
                        gap.arm()
                            + " is left out: "
                            + Phrases.count(gap.missing(), "attempt")
                            + " missing."),
            arms.isEmpty()
                ? Stream.empty()
                : Stream.of(
                    "In brackets are 95% intervals over cases. A difference whose interval holds 0 is not shown to be one."))
        .toList();
  }

  public void print(int limit, Text out) {
    out.add(Text.Style.STRONG, title()).line().line();
    List<List<String>> columns = columns();
    for (int row = 0; !columns.isEmpty() && row <= arms.size(); row++) {
      StringBuilder line = new StringBuilder();
      for (List<String> column : columns) {
        line.append(column.get(row))
            .append(
                " "
                    .repeat(
                        2
                            + column.stream().mapToInt(String::length).max().orElse(0)
                            - column.get(row).length()));
      }
      out.line(line.toString().stripTrailing());
    }
    caveats().forEach(caveat -> out.add(Text.Style.DIM, caveat).line());
    List<Run.Scored> failed =
        attempts.reversed().stream().filter(each -> !each.verdict().passed()).toList();
    if (!failed.isEmpty()) {
      Print.heading("Failures, last arm first", out);
      Phrases.first(failed, limit)
          .forEach(
              each ->
                  out.add(Text.Style.NAME, each.slot().name())
                      .line("  " + each.verdict().reason()));
      Print.cut(Phrases.first(failed, limit).size(), failed.size(), out);
    }
    out.line().line("Charts and traces: " + report);
  }
}
