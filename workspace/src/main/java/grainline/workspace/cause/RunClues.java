package grainline.workspace.cause;

import grainline.core.Phrases;
import grainline.graph.Labels;
import grainline.warehouse.history.Run;
import grainline.warehouse.profile.ColumnProfile;
import grainline.warehouse.profile.TableProfile;
import grainline.workspace.index.Outline;
import grainline.workspace.lookup.UpstreamClosure;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Tests that fail, loads that failed, are late or changed in size, for one node. */
final class RunClues {
  private static final double JUMP = 0.25;

  /** A job is late after this many of its usual intervals. */
  private static final double LATE = 2.5;

  private final UpstreamClosure.Member member;
  private final @Nullable Outline outline;
  private final @Nullable TableProfile profile;
  private final List<Clue> clues = new ArrayList<>();

  RunClues(
      UpstreamClosure.Member member, @Nullable Outline outline, @Nullable TableProfile profile) {
    this.member = member;
    this.outline = outline;
    this.profile = profile;
  }

  /**
   * Takes the node's runs, newest first, and the time of the newest run of anything in the closure.
   */
  List<Clue> of(List<Run> runs, Instant since, Instant present) {
    Map<List<Object>, List<Run>> byJob =
        runs.stream()
            .filter(run -> run.status() != Run.Status.RUNNING)
            .collect(
                Collectors.groupingBy(
                    run -> List.<Object>of(run.kind(), run.job(), run.name()),
                    LinkedHashMap::new,
                    Collectors.toList()));
    for (List<Run> history : byJob.values()) {
      Run last = history.getFirst();
      if (last.status() != Run.Status.SUCCEEDED && !last.time().isBefore(since)) {
        failing(history);
      } else if (last.kind() == Run.Kind.LOAD && last.status() == Run.Status.SUCCEEDED) {
        late(history, present);
        resized(history, since);
      }
    }
    return clues;
  }

  private void failing(List<Run> history) {
    List<Run> bad =
        history.stream().takeWhile(run -> run.status() != Run.Status.SUCCEEDED).toList();
    Run first = bad.getLast();
    Run last = bad.getFirst();
    Instant lastGood = bad.size() < history.size() ? history.get(bad.size()).time() : null;
    if (last.kind() == Run.Kind.TEST && last.status() == Run.Status.SKIPPED) {
      return;
    }
    String outcome =
        (last.status() == Run.Status.SKIPPED
                ? " was skipped"
                : last.status() == Run.Status.WARNED ? " warned" : " failed")
            + (bad.size() > 1 ? " " + bad.size() + " times in a row" : "")
            + (last.message().isBlank() ? "" : ": " + Phrases.brief(last.message(), 160));
    String name = Labels.label(member.node());
    if (last.kind() == Run.Kind.TEST) {
      boolean unique =
          last.name()
              .matches(
                  "(?!(source_)?(not_null|relationship|accepted_values|range|expression)).*unique.*");
      List<String> key =
          outline == null || !unique
              ? List.of()
              : Grains.intended(outline).stream()
                  .filter(columns -> columns.stream().allMatch(last.name()::contains))
                  .findFirst()
                  .orElse(List.of());
      Sign sign =
          unique ? Sign.REPEATED_ROWS : last.name().contains("not_null") ? Sign.NULLS : Sign.VALUES;
      clues.add(
          Clue.seen(
              member,
              "test",
              sign,
              "the test " + last.name() + " of " + name + outcome,
              last.time(),
              lastGood,
              first,
              outline == null || key.isEmpty() ? null : Proof.repeats(outline, key)));
    } else {
      boolean load = last.kind() == Run.Kind.LOAD;
      clues.add(
          Clue.seen(
              member,
              load ? "run" : "freshness",
              Sign.NOT_LOADED,
              (load
                      ? last.name() + ", which loads " + name + ","
                      : "the freshness check of " + name)
                  + outcome,
              last.time(),
              lastGood,
              first,
              unloaded(first.time())));
    }
  }

  private void late(List<Run> history, Instant present) {
    long[] gaps =
        IntStream.range(1, Math.min(history.size(), 20))
            .mapToLong(
                i -> Duration.between(history.get(i).time(), history.get(i - 1).time()).toMinutes())
            .sorted()
            .toArray();
    Run last = history.getFirst();
    long waited = Duration.between(last.time(), present).toMinutes();
    if (gaps.length >= 2 && waited > 60 && waited > LATE * gaps[gaps.length / 2]) {
      clues.add(
          Clue.seen(
              member,
              "run",
              Sign.NOT_LOADED,
              last.name()
                  + ", which loads "
                  + Labels.label(member.node())
                  + " about every "
                  + span(gaps[gaps.length / 2])
                  + ", has not run for "
                  + span(waited),
              present,
              last.time(),
              last,
              unloaded(last.time().plus(Duration.ofDays(1)))));
    }
  }

  private static String span(long minutes) {
    return minutes < 120
        ? Phrases.count(minutes, "minute")
        : minutes < 48 * 60
            ? Phrases.count(minutes / 60, "hour")
            : Phrases.count(minutes / (24 * 60), "day");
  }

  private long written(Run run) {
    return run.outputs().stream()
        .filter(output -> output.node().equals(member.node().id()))
        .mapToLong(Run.Output::rows)
        .findFirst()
        .orElse(-1);
  }

  /**
   * The newest step in the rows written that stands out from steady ones before, and has lasted.
   */
  private void resized(List<Run> history, Instant since) {
    List<Run> counted =
        history.stream()
            .filter(run -> run.status() == Run.Status.SUCCEEDED && written(run) >= 0)
            .toList();
    for (int i = 0; i + 2 < counted.size() && !counted.get(i).time().isBefore(since); i++) {
      double before = Math.max(1, written(counted.get(i + 1)));
      double step = written(counted.get(i)) / before - 1;
      boolean steady = Math.abs(before / Math.max(1, written(counted.get(i + 2))) - 1) < JUMP / 2;
      if (steady
          && Math.abs(step) > JUMP
          && (written(counted.getFirst()) / before - 1) * Math.signum(step) > JUMP) {
        Run run = counted.get(i);
        List<List<String>> keys = outline == null ? List.of() : Grains.intended(outline);
        clues.add(
            Clue.seen(
                member,
                "run",
                step > 0 ? Sign.MORE_ROWS : Sign.FEWER_ROWS,
                String.format(
                    Locale.ROOT,
                    "%s wrote %s to %s, after %s (%+.0f%%)",
                    run.name(),
                    Phrases.count(written(run), "row"),
                    Labels.label(member.node()),
                    Phrases.number((long) before),
                    step * 100),
                run.time(),
                counted.get(i + 1).time(),
                run,
                outline == null || keys.isEmpty() || step < 0
                    ? null
                    : Proof.repeats(outline, keys.getFirst())));
        return;
      }
    }
  }

  /**
   * Asks for rows from that day on, by the date column that reached furthest without running ahead.
   */
  private @Nullable Proof unloaded(Instant from) {
    Outline table = outline;
    TableProfile known = profile;
    if (table == null || known == null) {
      return null;
    }
    return newestDates(known)
        .map(
            column ->
                Proof.nothingSince(
                    table,
                    column.name().toLowerCase(Locale.ROOT),
                    LocalDate.ofInstant(from, ZoneOffset.UTC)))
        .orElse(null);
  }

  static Optional<ColumnProfile> newestDates(TableProfile profile) {
    LocalDate taken = LocalDate.parse(profile.day());
    return profile.columns().stream()
        .filter(column -> column.coverage().filter(days -> !days.last().isAfter(taken)).isPresent())
        .max(Comparator.comparing(column -> column.coverage().orElseThrow().last()));
  }
}
