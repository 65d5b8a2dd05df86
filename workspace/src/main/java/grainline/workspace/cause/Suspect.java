package grainline.workspace.cause;

import grainline.compiler.view.RevisionView;
import grainline.core.Diagnostic;
import grainline.core.Owner;
import grainline.io.snapshot.GitLog;
import grainline.warehouse.history.Run;
import grainline.workspace.change.Effects;
import grainline.workspace.index.Index;
import grainline.workspace.lookup.UpstreamClosure;
import grainline.workspace.sql.Ephemerals;
import grainline.workspace.warehouse.Trial;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A clue on its way to being a candidate. */
final class Suspect {
  final Clue clue;
  final List<Clue> explains = new ArrayList<>();
  private final double ceiling;
  double confidence;
  Diagnosis.@Nullable Verdict verdict;
  @Nullable String measured;

  Suspect(Clue clue, Symptom symptom, Duration age) {
    this.clue = clue;
    // How far upstream a fault stands says less than how far an edit does: it had all the time to
    // spread.
    confidence =
        clue.weight()
            * clue.sign()
                .confidence(
                    symptom,
                    clue.isStanding() ? clue.member().hops() / 4 : clue.member().hops(),
                    age);
    ceiling = clue.sign().opposes(symptom) ? 0.5 : 1;
  }

  /** Halves the doubt. That something happened says little if it points the other way. */
  void support() {
    confidence = (ceiling + confidence) / 2;
  }

  void test(RevisionView side, Trial trial) {
    Proof proof = clue.proof();
    if (proof == null) {
      return;
    }
    try {
      List<Optional<BigDecimal>> row = Effects.numbers(proof.sql(), side, trial);
      measured = proof.words(row);
      if (proof
          .confirms()
          .test(
              row.stream().map(number -> number.orElse(BigDecimal.ZERO).doubleValue()).toList())) {
        verdict = Diagnosis.Verdict.CONFIRMED;
        support();
      } else {
        verdict = Diagnosis.Verdict.RULED_OUT;
        confidence /= 20;
      }
    } catch (Trial.Failure failure) {
      verdict = Diagnosis.Verdict.COULD_NOT_RUN;
      measured = failure.getMessage();
    }
  }

  /** Takes the node's runs, newest first. */
  Diagnosis.Candidate candidate(Index index, List<Run> runs) {
    UpstreamClosure.Member owned = clue.member();
    while (owned.node().owners().isEmpty() && owned.towards() != null) {
      owned = owned.towards();
    }
    boolean borrowed = !owned.equals(clue.member()) && !owned.node().owners().isEmpty();
    String of = borrowed ? " of " + owned.node().name() + ", downstream" : "";
    GitLog.Commit commit = clue.commit();
    Instant from = clue.isEdit() || clue.lastGood() == null ? clue.time() : clue.lastGood();
    Run run =
        clue.run() != null || clue.isStanding()
            ? clue.run()
            : runs.reversed().stream()
                .filter(
                    each ->
                        each.kind() == Run.Kind.LOAD
                            && each.status() != Run.Status.SKIPPED
                            && each.time().isAfter(from))
                .findFirst()
                .orElse(null);
    List<Diagnostic.Place> evidence = new ArrayList<>(clue.details());
    explains.stream()
        .limit(4)
        .forEach(
            seen ->
                evidence.add(
                    new Diagnostic.Place(seen.at().file(), seen.at().line(), seen.summary())));
    Proof proof = clue.proof();
    UpstreamClosure.Member member = clue.member();
    return new Diagnosis.Candidate(
        member.node().id(),
        member.node().name(),
        clue.kind(),
        Math.round(confidence * 1000) / 1000.0,
        clue.summary(),
        clue.at().file(),
        clue.at().line(),
        commit == null ? null : commit.hash(),
        commit == null ? null : commit.author(),
        commit == null ? null : commit.subject(),
        clue.time().truncatedTo(ChronoUnit.SECONDS).toString(),
        member.hops(),
        member.path(),
        evidence,
        run == null
            ? null
            : new Diagnosis.Load(
                run.name(), run.system(), run.status(), run.time().toString(), run.key()),
        owned.node().owners().stream()
            .map(owner -> new Owner(owner.name(), owner.contact(), owner.source() + of))
            .toList(),
        borrowed ? owned.node().name() : null,
        proof == null ? null : Ephemerals.inline(index, clue.member().node().id(), proof.sql()),
        proof == null ? null : proof.condition(),
        verdict,
        measured);
  }
}
