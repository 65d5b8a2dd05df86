package grainline.workspace.cause;

import grainline.core.Phrases;
import grainline.graph.Labels;
import grainline.warehouse.profile.ColumnKind;
import grainline.warehouse.profile.ColumnProfile;
import grainline.warehouse.profile.TableProfile;
import grainline.workspace.index.Outline;
import grainline.workspace.lookup.UpstreamClosure;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What changed in a table from one profile to a later one, and has stayed so. */
final class ProfileClues {
  /** A change of this share in rows, or of this many points in nulls, is out of the ordinary. */
  private static final double JUMP = 0.15;

  private static final double MORE_NULLS = 0.1;

  private final UpstreamClosure.Member member;
  private final Outline outline;
  private final List<Clue> clues = new ArrayList<>();

  private ProfileClues(UpstreamClosure.Member member, Outline outline) {
    this.member = member;
    this.outline = outline;
  }

  /** Takes the table's whole profiles, newest first. */
  static List<Clue> of(
      UpstreamClosure.Member member, Outline outline, List<TableProfile> profiles, Instant since) {
    ProfileClues found = new ProfileClues(member, outline);
    TableProfile latest = profiles.getFirst();
    for (int i = 0; i + 1 < profiles.size() && !time(profiles.get(i)).isBefore(since); i++) {
      TableProfile before = profiles.get(i + 1);
      found.rows(
          before, profiles.get(i), latest, i + 2 < profiles.size() ? profiles.get(i + 2) : null);
      found.columns(before, profiles.get(i), latest);
    }
    if (found.clues.stream().noneMatch(clue -> clue.sign() == Sign.REPEATED_ROWS)
        && !time(latest).isBefore(since)) {
      found.brokenConstraint(latest);
    }
    return found.clues;
  }

  private static Instant time(TableProfile profile) {
    return Instant.parse(profile.takenAt());
  }

  private void add(
      Sign sign,
      String what,
      @Nullable TableProfile before,
      TableProfile after,
      @Nullable Proof proof) {
    clues.add(
        Clue.seen(
            member,
            "profile",
            sign,
            Labels.label(member.node()) + what,
            time(after),
            before == null ? null : time(before),
            null,
            proof));
  }

  private void brokenConstraint(TableProfile latest) {
    Grains.intended(outline).stream()
        .filter(key -> repeats(latest, key) > 0)
        .findFirst()
        .ifPresent(
            key ->
                add(
                    Sign.REPEATED_ROWS,
                    " is meant to have one row per "
                        + Phrases.and(key)
                        + ", and has "
                        + Phrases.count(repeats(latest, key), "repeated row"),
                    null,
                    latest,
                    Proof.repeats(outline, key)));
  }

  /** How many rows repeat the key, or -1 if the profile does not say. */
  private static long repeats(TableProfile profile, List<String> key) {
    Optional<ColumnProfile> column =
        key.size() == 1 ? profile.column(key.getFirst()) : Optional.empty();
    return profile
        .check(key)
        .map(TableProfile.KeyCheck::repeats)
        .or(
            () ->
                column
                    .filter(each -> each.distinct() >= 0)
                    .map(each -> profile.rows() - each.nulls() - each.distinct())
                    .filter(extra -> !column.get().estimated() || extra > profile.rows() * JUMP))
        .orElse(-1L);
  }

  private void rows(
      TableProfile before,
      TableProfile after,
      TableProfile latest,
      @Nullable TableProfile earlier) {
    List<List<String>> keys = new ArrayList<>(Grains.intended(outline));
    if (keys.isEmpty()) {
      // With no declared grain, what was unique by name and in the data stands for it.
      before.keys().stream()
          .map(TableProfile.KeyCheck::columns)
          .filter(before::isUnique)
          .map(key -> key.stream().map(column -> column.toLowerCase(Locale.ROOT)).toList())
          .filter(key -> key.size() > 1 || key.getFirst().matches("(.*_)?(id|key|sk|uuid)"))
          .forEach(keys::add);
    }
    double growth = (double) after.rows() / Math.max(1, before.rows()) - 1;
    String moved =
        String.format(
            Locale.ROOT,
            " went from %s to %s (%+.0f%%)",
            Phrases.number(before.rows()),
            Phrases.count(after.rows(), "row"),
            growth * 100);
    for (List<String> key : keys) {
      if (repeats(before, key) == 0 && repeats(after, key) > 0 && repeats(latest, key) != 0) {
        add(
            Sign.REPEATED_ROWS,
            moved
                + ". "
                + Phrases.number(repeats(after, key))
                + " are repeats and not new: it is meant to have one row per "
                + Phrases.and(key),
            before,
            after,
            Proof.repeats(outline, key));
        return;
      }
    }
    double usual =
        earlier == null ? 0 : Math.abs((double) before.rows() / Math.max(1, earlier.rows()) - 1);
    if (growth > Math.max(JUMP, 2 * usual) && latest.rows() > before.rows() * (1 + JUMP)) {
      String nature =
          keys.stream()
              .filter(key -> repeats(after, key) == 0)
              .findFirst()
              .map(key -> ". They are new rows: there is still one per " + Phrases.and(key))
              .orElse(". No key is known to tell new rows from repeated ones");
      add(Sign.MORE_ROWS, moved + nature, before, after, Proof.rows(outline, before.rows(), true));
    } else if (growth < -JUMP && latest.rows() < before.rows() * (1 - JUMP)) {
      add(Sign.FEWER_ROWS, moved, before, after, Proof.rows(outline, before.rows(), false));
    }
  }

  private static double nullShare(TableProfile profile, String column) {
    return profile
        .column(column)
        .map(each -> (double) each.nulls() / Math.max(1, profile.rows()))
        .orElse(0.0);
  }

  private void columns(TableProfile before, TableProfile after, TableProfile latest) {
    for (ColumnProfile old : before.columns()) {
      String name = old.name().toLowerCase(Locale.ROOT);
      ColumnProfile now = after.column(old.name()).orElse(null);
      if (!member.needsAny(List.of(name))) {
        continue;
      }
      double was = nullShare(before, name);
      if (now == null && latest.column(name).isEmpty()) {
        add(Sign.NULLS, " lost its column " + name, before, after, null);
      } else if (Math.min(nullShare(after, name), nullShare(latest, name)) > was + MORE_NULLS) {
        add(
            Sign.NULLS,
            String.format(
                Locale.ROOT,
                ".%s went from %.0f%% to %.0f%% null",
                name,
                was * 100,
                nullShare(after, name) * 100),
            before,
            after,
            Proof.nulls(outline, name, was + MORE_NULLS / 2));
      } else if (now != null && old.kind() == ColumnKind.TEXT) {
        newValues(old, now, before, after);
      }
    }
  }

  /**
   * A value that was not there before and now takes a share of the rows escapes every old filter.
   */
  private void newValues(
      ColumnProfile old, ColumnProfile now, TableProfile before, TableProfile after) {
    List<ColumnProfile.Value> was = old.values();
    List<ColumnProfile.Value> is = now.values();
    if (was == null || is == null || was.size() * 4L > before.rows()) {
      return;
    }
    List<String> fresh =
        is.stream()
            .filter(
                value ->
                    value.rows() > after.rows() / 50
                        && was.stream().noneMatch(other -> other.value().equals(value.value())))
            .map(value -> "'" + Phrases.brief(value.value(), 40) + "'")
            .toList();
    if (!fresh.isEmpty()) {
      add(
          Sign.VALUES,
          "." + old.name().toLowerCase(Locale.ROOT) + " began to hold " + Phrases.some(fresh, 4),
          before,
          after,
          null);
    }
  }
}
