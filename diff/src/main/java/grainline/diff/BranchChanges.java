package grainline.diff;

import grainline.compiler.Compiled;
import grainline.compiler.Understanding;
import grainline.compiler.view.RevisionView;
import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Location;
import grainline.core.Phrases;
import grainline.sources.Branching;
import grainline.sources.Branching.Variant;
import grainline.sources.BuildConfig;
import grainline.sources.Rendering;
import grainline.sql.diff.Difference;
import grainline.sql.parse.ScriptStatement.Action;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a change does to one model in the branches of its templates that are not rendered here. */
final class BranchChanges {
  private static final String HELP =
      "check again with `grainline index --target NAME` or `--vars`, where this branch is rendered";

  private final Comparison comparison;
  private final ChangeDraft change;
  private final Compiled old;
  private final Compiled now;

  BranchChanges(Comparison comparison, ChangeDraft change, Compiled old, Compiled now) {
    this.comparison = comparison;
    this.change = change;
    this.old = old;
    this.now = now;
  }

  /** Whether another target, var or environment may run other SQL for a model in production. */
  static boolean hidesBranch(RevisionView side, Compiled model) {
    return model.definition().body() instanceof Branching templates
        && side.variant(templates, Map.of()).alternatives().stream()
            .anyMatch(way -> !way.outsideProduction());
  }

  /** {@code moved} has the changes of all that it may read, in any branch, that are affected. */
  void judge(List<Change> moved) {
    boolean edited =
        comparison.templates.reach(now) || !old.definitionHash().equals(now.definitionHash());
    if (edited && now.definition().body() == null) {
      hooksWithoutQuery();
    }
    if (!(old.definition().body() instanceof Branching was
            && now.definition().body() instanceof Branching is)
        || !change.faults.isEmpty()
        || !change.doubt.isEmpty()
        || !(edited
            || (!moved.isEmpty() && !change.total.rows() && hidesBranch(comparison.head, now)))) {
      return;
    }
    BranchWalk walk = BranchWalk.of(was, comparison.base, is, comparison.head);
    Difference known = change.own;
    Set<Code> told = new HashSet<>();
    for (BranchWalk.Way way : walk.ways()) {
      MaterializationChange found = compare(walk.usual(), way, known, moved);
      if (found != null && way.outsideProduction()) {
        change.unchecked.add(
            new Unchecked(
                now.definition().node().location().file(),
                "it also differs when " + way.when() + ", a branch that production does not take"));
      } else if (found != null) {
        change.widen(found.effect());
        // One edit shows again in every combination with the branches around it.
        if (told.add(found.code())) {
          change.buildings.add(found);
        }
      }
    }
    if (!walk.complete() && !change.total.rows()) {
      change.buildings.add(
          MaterializationChange.unknown(
              "has more than " + BranchWalk.MAX_WAYS + " branches that are not rendered here",
              HELP,
              Unrendered.written(comparison.head, now, true).toString()));
    }
  }

  /** The hooks of a seed or a Python model are rendered only as they run here. */
  private void hooksWithoutQuery() {
    List<String> was = old.definition().build().hookTemplates();
    List<String> is = now.definition().build().hookTemplates();
    boolean edited = !was.equals(is) || comparison.templates.names(is.toString());
    if (edited
        && change.buildings.isEmpty()
        && Stream.concat(was.stream(), is.stream())
            .anyMatch(hook -> hook.matches("(?s).*\\{[{%][^}]*(\\bif\\b|\\().*"))) {
      change.unchecked.add(
          new Unchecked(
              now.definition().node().location().file(),
              "its hooks were compared only as this target renders them"));
    }
  }

  /** What the model's own edit does along one way, beyond what it does along the usual one. */
  private @Nullable MaterializationChange compare(
      BranchWalk.Way usual, BranchWalk.Way way, Difference known, List<Change> moved) {
    String when = " when " + Phrases.brief(way.when(), 160);
    Set<String> beside = edit(beside(way.old()), beside(way.now())).keySet();
    if (!edit(beside(usual.old()), beside(usual.now())).keySet().containsAll(beside)) {
      return MaterializationChange.unknown(
          "has other settings or hooks" + when, HELP, beside.toString());
    }
    List<String> before = tokens(way.old());
    List<String> after = tokens(way.now());
    boolean asUsual = before.equals(tokens(usual.old())) && after.equals(tokens(usual.now()));
    boolean edited =
        !before.equals(after)
            || !way.old().rendering().unknownInputs().equals(way.now().rendering().unknownInputs());
    if (asUsual || (!edited && moved.isEmpty())) {
      return null;
    }
    Compiled was = comparison.base.compile(old, way.old());
    Compiled is = comparison.head.compile(now, way.now());
    Optional<Diagnostic> fault =
        is.problems().stream().filter(problem -> stops(problem, is, was)).findFirst();
    if (fault.isPresent()) {
      return MaterializationChange.of(
              Code.BROKEN_REFERENCE,
              "will not build" + when + ": " + Phrases.brief(fault.get().message(), 200),
              HELP)
          .identified("")
          .under(Code.BROKEN_BRANCH)
          .from(fault.get().location(), "");
    }
    QueryComparison queries = new QueryComparison(comparison, was, is, false);
    if (!queries.isBound()) {
      boolean more = !edit(before, after).equals(edit(tokens(usual.old()), tokens(usual.now())));
      return edited && more && !known.rows()
          ? MaterializationChange.unknown(
              "has an edit in SQL that is not understood" + when, HELP, after.toString())
          : null;
    }
    if (!moved.isEmpty() && !way.outsideProduction() && !change.total.rows()) {
      change.inherit(
          beyond(queries.difference(true), edited ? queries.difference(false) : Difference.NONE),
          moved);
    }
    Difference own =
        edited && !known.rows() ? beyond(queries.difference(false), known) : Difference.NONE;
    return own.isEmpty() ? null : describe(own, when).from(firstDifference(was, is), "");
  }

  private boolean stops(Diagnostic problem, Compiled is, Compiled was) {
    boolean fatal =
        Comparison.FATAL.contains(problem.code())
            || (is.understanding() == Understanding.FAILED && !Unrendered.hasPlaceholder(is));
    return fatal
        && was.understanding() != Understanding.FAILED
        && Stream.concat(was.problems().stream(), now.problems().stream())
            .noneMatch(known -> known.message().equals(problem.message()));
  }

  private static MaterializationChange describe(Difference own, String when) {
    String what =
        own.rows()
            ? "has other rows"
            : own.changed().isEmpty()
                ? "no longer has " + Phrases.some(List.copyOf(own.removed()), 5)
                : "computes " + Phrases.some(List.copyOf(own.changed()), 5) + " differently";
    Set<String> columns = new LinkedHashSet<>(own.changed());
    columns.addAll(own.removed());
    // A column that only one branch lacks is not gone for the readers as they are rendered here.
    return MaterializationChange.of(
            own.rows() ? Code.POPULATION_CHANGE : Code.DEFINITION_CHANGE,
            what + when + ", a branch that is not rendered here",
            HELP)
        .identified(own.hash())
        .under(Code.BRANCH_CHANGE)
        .limitedTo(new Difference(own.rows(), columns, Set.of(), Map.of(), ""));
  }

  private static Difference beyond(Difference found, Difference known) {
    if (known.rows()) {
      return Difference.NONE;
    }
    Set<String> changed = new LinkedHashSet<>(found.changed());
    changed.removeAll(known.changed());
    Set<String> removed = new LinkedHashSet<>(found.removed());
    removed.removeAll(known.removed());
    return new Difference(found.rows(), changed, removed, Map.of(), found.hash());
  }

  private static Location firstDifference(Compiled was, Compiled is) {
    Rendering.Query query = is.queries().getFirst().query();
    int at =
        Arrays.mismatch(
            was.queries().getFirst().query().sql().toCharArray(), query.sql().toCharArray());
    return query.locate(Math.max(0, at));
  }

  private List<String> tokens(Variant variant) {
    return variant.rendering().queries().stream()
        .flatMap(query -> query.tokens(now.definition().dialect()).stream())
        .toList();
  }

  /** All that a variant does beside its query. */
  private static List<String> beside(Variant variant) {
    List<String> parts = new ArrayList<>();
    BuildConfig.Storage storage = variant.build().storage();
    parts.add(
        storage == BuildConfig.Storage.EPHEMERAL
            ? BuildConfig.Storage.REBUILT.name()
            : storage.name());
    variant.build().settings().forEach((key, setting) -> parts.add(key + " " + setting.meaning()));
    Stream.concat(variant.build().scripts().stream(), variant.rendering().scripts().stream())
        .filter(script -> script.statement().action() != Action.NONE)
        .forEach(script -> parts.add(script.meaning()));
    return parts;
  }

  /** How many more times each part occurs after than before, where that is not zero. */
  private static Map<String, Integer> edit(List<String> before, List<String> after) {
    Map<String, Integer> gained = new TreeMap<>();
    before.forEach(part -> gained.merge(part, -1, Integer::sum));
    after.forEach(part -> gained.merge(part, 1, Integer::sum));
    gained.values().removeIf(count -> count == 0);
    return gained;
  }
}
