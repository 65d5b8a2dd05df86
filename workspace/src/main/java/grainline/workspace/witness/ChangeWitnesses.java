package grainline.workspace.witness;

import grainline.compiler.Compiled;
import grainline.compiler.intent.Models;
import grainline.compiler.view.RevisionView;
import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Direction;
import grainline.core.Witness;
import grainline.diff.Change;
import grainline.diff.Comparison;
import grainline.sources.Definition;
import grainline.sql.plan.BoundQuery;
import grainline.sql.witness.Story;
import grainline.sql.witness.WitnessFinder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Chooses, for a finding of {@code check}, the nearest models on which both revisions can be run.
 */
public final class ChangeWitnesses {
  private static final int MAX_DEPTH = 8;

  private final Comparison comparison;
  private final Witnesses witnesses;

  /** What a node's findings in one direction were given. */
  private final Map<List<Object>, Diagnostic> known = new HashMap<>();

  public ChangeWitnesses(Comparison comparison, Witnesses witnesses) {
    this.comparison = comparison;
    this.witnesses = witnesses;
  }

  public Diagnostic of(Diagnostic finding) {
    Direction direction = Objects.requireNonNullElse(finding.direction(), Direction.EITHER);
    Diagnostic found =
        known.computeIfAbsent(
            List.of(finding.node(), direction, finding.kind() == Code.BROKEN_REFERENCE),
            key ->
                witnesses.tried(
                    finding, InputTables.of(comparison.head()), ways(finding, direction)));
    return finding.shown(found.witness(), found.noWitness());
  }

  /**
   * From the edits down to the finding's model; else each edit alone; else the new SQL by itself.
   */
  private List<Function<WitnessFinder, Witness>> ways(Diagnostic finding, Direction direction) {
    List<Function<WitnessFinder, Witness>> ways = new ArrayList<>();
    if (comparison.head().node(finding.node()) == null) {
      return ways;
    }
    Change own = comparison.change(finding.node());
    if (finding.kind() == Code.BROKEN_REFERENCE) {
      return own.roots().stream()
          .map(comparison::change)
          .filter(edit -> isRunnable(edit) && !edit.broken() && !edit.own().removed().isEmpty())
          .<Function<WitnessFinder, Witness>>map(edit -> finder -> lost(finder, edit))
          .toList();
    }
    if (isRunnable(own)) {
      ways.add(
          finder ->
              between(finder, own, !own.isEdit(), own.isEdit() ? direction : Direction.EITHER));
    }
    own.roots().stream()
        .filter(id -> !id.equals(own.id()))
        .map(comparison::change)
        .filter(ChangeWitnesses::isRunnable)
        .forEach(edit -> ways.add(finder -> between(finder, edit, false, edit.direction())));
    for (int i = 0; i < own.analyses().size(); i++) {
      BoundQuery query = own.after().get(i);
      comparison
          .head()
          .judge()
          .findings(
              Models.Model.of(Objects.requireNonNull(comparison.head().relation(own.id()))),
              own.analyses().get(i))
          .stream()
          .filter(standing -> standing.code() == finding.code())
          .findFirst()
          .ifPresent(
              standing -> ways.add(finder -> finder.of(standing, new Story(query, Map.of()))));
    }
    return ways;
  }

  private static boolean isRunnable(Change change) {
    return !change.before().isEmpty() && !change.after().isEmpty();
  }

  /** A reader that does not build has no rows to show, so the edit that it reads is run. */
  private Witness lost(WitnessFinder finder, Change edit) {
    return finder
        .without(
            new Story(edit.before().getFirst(), Map.of()),
            new Story(edit.after().getFirst(), Map.of()),
            List.copyOf(edit.own().removed()))
        .of(comparison.head().name(edit.id()));
  }

  /** With {@code upstream}, each model on the way from an edit is run too, in its two revisions. */
  private Witness between(
      WitnessFinder finder, Change change, boolean upstream, Direction direction) {
    int query = change.isEdit() ? change.editedQuery() : 0;
    Side before = new Side(change.id(), change.before().get(query), comparison.base());
    Side after = new Side(change.id(), change.after().get(query), comparison.head());
    for (int round = 0; round < MAX_DEPTH; round++) {
      Set<String> old = before.inputs();
      Set<String> now = after.inputs();
      // Two tables that stand for each other are no free inputs: both are made from something.
      boolean swapped = !old.containsAll(now) && !now.containsAll(old);
      Stream.concat(old.stream(), now.stream())
          .distinct()
          .filter(
              id ->
                  comparison.base().relation(id) == null
                      || comparison.head().relation(id) == null
                      || (upstream && comparison.change(id).isAffected())
                      || (swapped && old.contains(id) != now.contains(id)))
          .forEach(id -> List.of(before, after).forEach(side -> side.inline(id)));
    }
    Witness witness =
        finder
            .between(
                before.story(), after.story(), List.copyOf(change.total().changed()), direction)
            .of(comparison.head().name(change.id()));
    return query == 0 && before.inlined().isEmpty() && after.inlined().isEmpty()
        ? tests(change.id()).keep(witness, "as_before")
        : witness;
  }

  /** A test has rows for the inputs of both revisions, so that it runs on both. */
  private UnitTestWriter tests(String id) {
    return new UnitTestWriter(
        Objects.requireNonNull(comparison.head().node(id)),
        Stream.of(comparison.head(), comparison.base())
            .flatMap(
                revision ->
                    Objects.requireNonNull(revision.relation(id))
                        .definition()
                        .dependencies()
                        .stream())
            .map(Definition.Dependency::id)
            .distinct()
            .flatMap(input -> Stream.ofNullable(comparison.head().node(input)))
            .toList());
  }

  /** One revision of a model, with the models that are written into it. */
  private record Side(
      String id, BoundQuery query, RevisionView revision, Map<String, BoundQuery> inlined) {
    Side(String id, BoundQuery query, RevisionView revision) {
      this(id, query, revision, new LinkedHashMap<>());
    }

    Set<String> inputs() {
      return Stream.concat(Stream.of(query), inlined.values().stream())
          .flatMap(each -> each.scans().stream())
          .map(scan -> scan.table().id())
          .filter(table -> !inlined.containsKey(table) && !table.equals(id))
          .collect(Collectors.toCollection(LinkedHashSet::new));
    }

    void inline(String table) {
      Compiled model = revision.relation(table);
      if (model != null && inputs().contains(table)) {
        revision.bind(model, revision::table).stream()
            .findFirst()
            .ifPresent(bound -> inlined.put(table, bound));
      }
    }

    Story story() {
      return new Story(query, inlined);
    }
  }
}
