package grainline.compiler.intent;

import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Intent;
import grainline.core.Phrases;
import grainline.core.Severity;
import grainline.core.Span;
import grainline.core.Strength;
import grainline.sql.grain.ColumnWords;
import grainline.sql.grain.Ground;
import grainline.sql.grain.Multiplier;
import grainline.sql.grain.Observation;
import grainline.sql.schema.Risk;
import java.util.List;
import java.util.Optional;

/**
 * A join can repeat rows in a model that is meant to have each only once: it declares a key on
 * which the copies agree, or no column of the result tells them apart. A key that a test checks
 * settles the doubt.
 *
 * <pre>
 * {{ config(materialized='incremental', unique_key='trial_id') }}
 * select trial_id, lead_id from trials left join leads using (email)
 * </pre>
 *
 * Reduce the right side to one row for each match, or add what tells the rows apart to the key.
 */
final class JoinBreaksKey {
  private JoinBreaksKey() {}

  static Optional<Diagnostic> check(JoinCase found) {
    Multiplier join = found.join();
    if (join.counted() || found.isSettled()) {
      return Optional.empty();
    }
    Observation.Cause cause = join.cause();
    boolean builtIn =
        join.form() == Multiplier.Form.ARRAY
            || join.form() == Multiplier.Form.REPEATED_INPUT
            || (join.form() == Multiplier.Form.EQUALITY
                && cause.risk() == Risk.BY_DESIGN
                && cause.ground() != Ground.INCIDENTAL);
    String fix =
        join.form() == Multiplier.Form.ARRAY
            ? "take one element, or add the element's position to the key"
            : "reduce " + join.label() + " to one row for each match before the join";
    if (found.keys().isEmpty()) {
      return join.varying().isEmpty() && join.form() == Multiplier.Form.REPEATED_INPUT
          ? Optional.of(
              found.finding(
                  Code.JOIN_BREAKS_KEY,
                  Severity.WARNING,
                  "the join to "
                      + join.label()
                      + " can repeat rows, and no column tells the copies apart",
                  List.of(),
                  fix))
          : Optional.empty();
    }
    List<Intent> deduped =
        found.peers().stream()
            .filter(
                peer -> peer.join().reduced() && join.matched().containsAll(peer.join().matched()))
            .limit(1)
            .map(
                peer ->
                    Intent.at(
                        peer.location(),
                        Intent.Source.USUAL_JOIN,
                        Strength.ASSUMED,
                        peer.model()
                            + " reduces it to one row per "
                            + Phrases.and(join.matched())
                            + " before the same join"))
            .toList();
    boolean byText =
        join.form() == Multiplier.Form.EQUALITY
            && join.matched().stream().anyMatch(ColumnWords::isDescriptive)
            && join.matched().stream().noneMatch(ColumnWords::isIdentifier)
            && join.madeAt().equals(Span.NONE);
    if (!builtIn && !byText && (deduped.isEmpty() || join.form() != Multiplier.Form.EQUALITY)) {
      return Optional.empty();
    }
    // A foreign key alone is no certainty: many a child table has one row for each parent.
    boolean certain =
        join.form() == Multiplier.Form.ARRAY
            || (builtIn
                && cause.ground() == Ground.STRUCTURE
                && join.missing().stream().anyMatch(Multiplier.Missing::period));
    boolean builtForIt =
        builtIn && join.distinct() && join.missing().size() == 1 && found.keys().getFirst().own();
    Severity severity =
        found.isUnguarded()
            ? (certain ? Severity.ERROR : Severity.WARNING)
            : certain || builtForIt ? Severity.WARNING : Severity.NOTE;
    return Optional.of(
        found.finding(
            Code.JOIN_BREAKS_KEY,
            severity,
            "the key "
                + Phrases.and(found.keys().getFirst().columns())
                + " can repeat, once for each "
                + cause.each(),
            deduped,
            fix));
  }
}
