package grainline.workspace.cause;

import grainline.graph.Labels;
import grainline.warehouse.history.Run;
import grainline.warehouse.profile.Coverage;
import grainline.warehouse.profile.TableProfile;
import grainline.workspace.index.Outline;
import grainline.workspace.lookup.UpstreamClosure;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Signs that data has stopped arriving although no run failed, for a subject that is stale. */
final class Standstill {
  /** A table that gets rows at least this often, in days, is expected to keep up. */
  private static final double OFTEN = 2;

  private static final int BEHIND_DAYS = 3;
  private static final int BEHIND_STEPS = 5;

  /** The date column of a table that reaches furthest without running ahead of its profile. */
  private record Front(
      UpstreamClosure.Member member, Outline outline, String column, Coverage days, Instant seen) {}

  private final List<Front> fronts = new ArrayList<>();
  private final List<Clue> overdue = new ArrayList<>();

  /** Takes a node's profiles and runs, newest first. */
  void add(
      UpstreamClosure.Member member,
      @Nullable Outline outline,
      List<TableProfile> profiles,
      List<Run> runs) {
    new RunClues(member, outline, profiles.isEmpty() ? null : profiles.getFirst())
        .of(runs, Instant.MAX, Instant.now())
        .forEach(overdue::add);
    if (outline != null && !profiles.isEmpty()) {
      TableProfile latest = profiles.getFirst();
      RunClues.newestDates(latest)
          .ifPresent(
              column ->
                  fronts.add(
                      new Front(
                          member,
                          outline,
                          column.name().toLowerCase(Locale.ROOT),
                          column.coverage().orElseThrow(),
                          Instant.parse(latest.takenAt()))));
    }
  }

  /**
   * The tables whose dates end well before those of another table that the subject is made from.
   */
  List<Clue> behind() {
    Front ahead =
        fronts.stream().max(Comparator.comparing(front -> front.days().last())).orElse(null);
    List<Clue> clues = new ArrayList<>();
    for (Front front : fronts) {
      LocalDate last = front.days().last();
      if (ahead != null
          && front.days().step() <= OFTEN
          && ChronoUnit.DAYS.between(last, ahead.days().last())
              > Math.max(BEHIND_DAYS, BEHIND_STEPS * front.days().step())
          && !front.seen().isBefore(ahead.seen().minus(Duration.ofDays(1)))) {
        clues.add(
            Clue.seen(
                front.member(),
                "profile",
                Sign.NOT_LOADED,
                Labels.label(front.member().node())
                    + " has no "
                    + front.column()
                    + " after "
                    + last
                    + ", while "
                    + Labels.label(ahead.member().node())
                    + " goes on to "
                    + ahead.days().last(),
                front.seen(),
                null,
                null,
                Proof.nothingSince(front.outline(), front.column(), last.plusDays(1))));
      }
    }
    return clues;
  }

  /**
   * The load furthest upstream that is late by the clock. When all are, the pipeline has stopped or
   * its runs are no longer saved, and the files cannot tell which.
   */
  Optional<Clue> stopped(Instant newestRun) {
    return overdue.stream()
        .max(Comparator.comparingInt(clue -> clue.member().hops()))
        .map(
            late ->
                Clue.seen(
                    late.member(),
                    late.kind(),
                    Sign.UNJUDGED,
                    late.summary() + ", unless later runs were not saved",
                    newestRun,
                    late.lastGood(),
                    late.run(),
                    late.proof()));
  }
}
