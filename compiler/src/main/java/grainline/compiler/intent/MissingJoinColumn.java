package grainline.compiler.intent;

import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Intent;
import grainline.core.Phrases;
import grainline.core.Severity;
import grainline.core.Strength;
import grainline.sql.grain.ColumnWords;
import grainline.sql.grain.Multiplier;
import grainline.sql.schema.Risk;
import java.util.List;
import java.util.Optional;

/**
 * A join lacks a column by which every other model, or every other join of the query, bounds the
 * same join, such as a date, a version or a validity window.
 *
 * <pre>from trips join daily_feeds using (feed_key)  -- the others add: and feeds.date = trips.date
 * </pre>
 *
 * Add the condition that the others have.
 */
final class MissingJoinColumn {
  private static final int MIN_PEERS = 2;

  private MissingJoinColumn() {}

  static Optional<Diagnostic> check(JoinCase found) {
    return found.join().form() != Multiplier.Form.EQUALITY || found.isSettled()
        ? Optional.empty()
        : inProject(found).or(() -> inQuery(found));
  }

  private static Optional<Diagnostic> inQuery(JoinCase found) {
    Multiplier join = found.join();
    return join.skipped().isEmpty()
        ? Optional.empty()
        : Optional.of(
            finding(
                    found,
                    join.skipped(),
                    Intent.inQuery(
                        join.span(),
                        Strength.ASSUMED,
                        "the other joins of this query match on " + Phrases.and(join.skipped())))
                .hinting(new Diagnostic.Hint(join.span(), "", join.skipped())));
  }

  private static Optional<Diagnostic> inProject(JoinCase found) {
    Multiplier join = found.join();
    List<Intents.Peer> peers =
        found.peers().stream().filter(peer -> !peer.join().reduced()).toList();
    long models = peers.stream().map(Intents.Peer::model).distinct().count();
    if (models < MIN_PEERS || join.used().stream().anyMatch(ColumnWords::isVersion)) {
      return Optional.empty();
    }
    List<String> lacking =
        peers.getFirst().join().bounded().stream()
            .filter(
                column ->
                    !join.used().contains(column)
                        && peers.stream().allMatch(peer -> peer.join().bounded().contains(column)))
            .filter(
                column ->
                    ColumnWords.isVersion(column)
                        || (peers.stream().allMatch(peer -> peer.join().matched().contains(column))
                            && (join.leftColumns().contains(column)
                                || (ColumnWords.isPeriod(column)
                                    && join.leftColumns().stream()
                                        .anyMatch(ColumnWords::isPeriod)))))
            .toList();
    if (lacking.isEmpty()) {
      return Optional.empty();
    }
    String columns = Phrases.and(lacking);
    Intent usual =
        Intent.at(
            peers.getFirst().location(),
            Intent.Source.USUAL_JOIN,
            Strength.ASSUMED,
            "all "
                + models
                + " other models that join it on "
                + Phrases.and(join.matched())
                + " also test "
                + columns);
    boolean equated = peers.stream().allMatch(peer -> peer.join().matched().containsAll(lacking));
    return Optional.of(
        finding(found, lacking, usual)
            .hinting(equated ? new Diagnostic.Hint(join.span(), "", lacking) : null));
  }

  private static Diagnostic finding(JoinCase found, List<String> lacking, Intent usual) {
    String columns = Phrases.and(lacking);
    boolean inKey =
        found.join().cause().risk() == Risk.BY_DESIGN
            && found.join().missing().stream().anyMatch(each -> lacking.contains(each.name()));
    // One query's joins are to different tables, so they show little about this one's key.
    boolean weak =
        usual.source() == Intent.Source.QUERY
            && found.join().missing().stream().noneMatch(each -> lacking.contains(each.name()));
    return found.finding(
        Code.MISSING_JOIN_COLUMN,
        inKey && found.isUnguarded() ? Severity.ERROR : weak ? Severity.NOTE : Severity.WARNING,
        "the join to "
            + found.join().label()
            + " has no condition on "
            + columns
            + ", so rows can repeat",
        List.of(usual),
        "add the condition on " + columns);
  }
}
