package grainline.workspace.cause;

import grainline.compiler.Understanding;
import grainline.compiler.view.RevisionView;
import grainline.core.Phrases;
import grainline.graph.Node;
import grainline.graph.Property;
import grainline.io.snapshot.GitLog;
import grainline.io.snapshot.Snapshot;
import grainline.warehouse.history.Run;
import grainline.warehouse.profile.TableProfile;
import grainline.workspace.Context;
import grainline.workspace.findings.Earlier;
import grainline.workspace.index.Index;
import grainline.workspace.index.Outline;
import grainline.workspace.index.Runs;
import grainline.workspace.lookup.Item;
import grainline.workspace.lookup.Lookup;
import grainline.workspace.lookup.Stamp;
import grainline.workspace.lookup.UpstreamClosure;
import grainline.workspace.warehouse.Probe;
import grainline.workspace.warehouse.Trial;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Gathers the evidence upstream of one subject, and ranks it. */
public final class Inquiry {
  /**
   * A commit may be this much older than the last good sight of the data, as it is deployed later.
   */
  private static final Duration DEPLOYMENT = Duration.ofDays(3);

  private static final Comparator<Suspect> BEST_FIRST =
      Comparator.comparingDouble(suspect -> -suspect.confidence);

  private final Context context;
  private final Index index;
  private final Node subject;
  private final UpstreamClosure closure;
  private final Map<String, List<Run>> runs = new HashMap<>();
  private final List<String> notes = new ArrayList<>();
  private int profiled;

  public Inquiry(Context context, Index index, Node subject) {
    this.context = context;
    this.index = index;
    this.subject = subject;
    closure = new UpstreamClosure(index, subject);
  }

  public Diagnosis answer(Symptom symptom, GitLog.Bounds bounds, boolean confirm, int limit) {
    Edits edits = new Edits(context, index, closure);
    List<Clue> clues = new ArrayList<>(edits.find(bounds));
    clues.addAll(seen(symptom, bounds.since()));
    List<Suspect> suspects = rank(clues, symptom);
    for (Clue standing : new StandingSuspects(index, closure).find(symptom)) {
      // The commit that brought it says more.
      if (clues.stream()
          .noneMatch(
              clue ->
                  clue.isEdit()
                      && clue.sign() != Sign.CREATED
                      && clue.at().equals(standing.at()))) {
        suspects.add(new Suspect(standing, symptom, Duration.ZERO));
      }
    }
    suspects.sort(BEST_FIRST);
    if (confirm) {
      // One that is ruled out stays listed, with its verdict.
      List<Suspect> listed = Phrases.first(suspects, limit);
      confirm(listed);
      listed.sort(BEST_FIRST);
    }
    notes.addAll(Lookup.caveats(index, subject));
    notes.addAll(edits.notes);
    gaps(edits.hasHistory, bounds);
    List<Diagnosis.Candidate> candidates =
        Phrases.first(suspects, limit).stream()
            .map(
                suspect ->
                    suspect.candidate(
                        index, runs.getOrDefault(suspect.clue.member().node().id(), List.of())))
            .toList();
    return new Diagnosis(
        Item.of(subject),
        symptom,
        candidates,
        suspects.size(),
        closure.members().size() - 1,
        edits.commits,
        profiled,
        (int) runs.values().stream().flatMap(List::stream).map(Run::key).distinct().count(),
        earlier(),
        notes,
        null,
        null,
        Stamp.of(index));
  }

  public List<Earlier> earlier() {
    return Earlier.on(
        context, index, closure.members().stream().map(member -> member.node().id()).toList());
  }

  private List<Clue> seen(Symptom symptom, Instant since) {
    closure
        .members()
        .forEach(
            member ->
                runs.put(
                    member.node().id(),
                    member.node().type().isRelation() || member.hops() == 0
                        ? Runs.of(context.indexed(), index, member.node().id())
                        : List.of()));
    Instant present =
        runs.values().stream()
            .flatMap(List::stream)
            .map(Run::time)
            .max(Comparator.naturalOrder())
            .orElse(Instant.EPOCH);
    List<Clue> clues = new ArrayList<>();
    Standstill standstill = new Standstill();
    try (Probe probe = Probe.open(context)) {
      for (UpstreamClosure.Member member : closure.members()) {
        Outline outline = index.outline(member.node().id()).orElse(null);
        List<TableProfile> profiles =
            member.node().get(Property.STORED_AS).isEmpty()
                ? List.of()
                : probe.profiles(member.node()).stream()
                    .filter(profile -> !profile.sampled())
                    .toList();
        if (symptom == Symptom.STALE) {
          standstill.add(
              member, outline, profiles, runs.getOrDefault(member.node().id(), List.of()));
        }
        if (outline != null && !profiles.isEmpty()) {
          profiled += profiles.size() > 1 ? 1 : 0;
          clues.addAll(ProfileClues.of(member, outline, profiles, since));
        }
        clues.addAll(
            new RunClues(member, outline, profiles.isEmpty() ? null : profiles.getFirst())
                .of(runs.getOrDefault(member.node().id(), List.of()), since, present));
      }
      notes.addAll(probe.notes());
    }
    if (clues.stream().noneMatch(clue -> clue.sign() == Sign.NOT_LOADED)) {
      clues.addAll(standstill.behind());
      standstill.stopped(present).ifPresent(clues::add);
    }
    return clues;
  }

  /**
   * What was seen in the data counts for the edit that would explain it, or else for where it
   * began.
   */
  private List<Suspect> rank(List<Clue> clues, Symptom symptom) {
    Instant present =
        clues.stream().map(Clue::time).max(Comparator.naturalOrder()).orElse(Instant.EPOCH);
    List<Suspect> suspects = new ArrayList<>();
    for (Clue clue : clues) {
      suspects.add(new Suspect(clue, symptom, Duration.between(clue.time(), present)));
    }
    suspects.sort(BEST_FIRST);
    List<Suspect> echoes = new ArrayList<>();
    for (Suspect seen :
        suspects.stream()
            .filter(suspect -> !suspect.clue.isEdit())
            .sorted(Comparator.comparingInt(suspect -> -suspect.clue.member().hops()))
            .toList()) {
      suspects.stream()
          .filter(
              other ->
                  !other.equals(seen)
                      && !echoes.contains(other)
                      && (other.clue.isEdit() || seen.explains.isEmpty())
                      && explains(other.clue, seen.clue))
          .min(Comparator.comparing(other -> !other.clue.isEdit()))
          .ifPresent(
              cause -> {
                cause.explains.add(seen.clue);
                cause.explains.addAll(seen.explains);
                echoes.add(seen);
              });
    }
    suspects.removeAll(echoes);
    suspects.stream()
        .filter(suspect -> suspect.clue.isEdit() && !suspect.explains.isEmpty())
        .forEach(Suspect::support);
    suspects.sort(BEST_FIRST);
    return suspects;
  }

  private boolean explains(Clue cause, Clue seen) {
    Instant lastGood = seen.lastGood();
    boolean inTime =
        (lastGood == null || !cause.time().isBefore(lastGood.minus(DEPLOYMENT)))
            && (cause.commit() == null || !cause.time().isAfter(seen.time().plusSeconds(1)));
    boolean alike =
        cause.isEdit()
            ? cause.sign().mayCause(seen.sign())
            : cause.sign() == seen.sign()
                || (cause.sign() == Sign.REPEATED_ROWS && seen.sign() == Sign.MORE_ROWS);
    return inTime
        && alike
        && closure.below(cause.member().node().id()).contains(seen.member().node().id());
  }

  private void confirm(List<Suspect> suspects) {
    Snapshot files = context.indexed().workingTree();
    RevisionView side =
        new RevisionView(
            context.indexed().withCompiler(compiler -> compiler.compile(files)), files);
    Trial.with(
        context,
        trial -> {
          for (Suspect suspect : suspects) {
            context.progress().report("Confirming", suspects.indexOf(suspect), suspects.size());
            suspect.test(side, trial);
          }
          return suspects;
        });
  }

  private void gaps(boolean commits, GitLog.Bounds bounds) {
    List<String> missing = new ArrayList<>();
    if (!commits) {
      missing.add(
          bounds.since().equals(Instant.EPOCH)
              ? "commits to compare"
              : "commits to compare in that time");
    }
    if (profiled == 0) {
      missing.add("two profiles of one table (run `grainline profile` after each load)");
    }
    if (runs.values().stream().allMatch(List::isEmpty)) {
      missing.add("runs or test results");
    }
    if (!missing.isEmpty()) {
      notes.add(
          (missing.size() == 3 ? "There is no history to go on. " : "")
              + "Missing as evidence: "
              + String.join("; ", missing)
              + ".");
    }
    List<String> unclear =
        closure.members().stream()
            .filter(
                member ->
                    index
                        .outline(member.node().id())
                        .filter(
                            outline ->
                                outline.counted()
                                    && outline.understanding() != Understanding.ANALYZED)
                        .isPresent())
            .map(member -> member.node().name())
            .toList();
    if (!unclear.isEmpty()) {
      notes.add(
          "Only partly understood, so a cause there may be missed: "
              + Phrases.some(unclear, 4)
              + ".");
    }
  }
}
