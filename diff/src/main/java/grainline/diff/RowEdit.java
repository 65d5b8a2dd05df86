package grainline.diff;

import grainline.compiler.Compiled;
import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Location;
import grainline.core.Phrases;
import grainline.core.Span;
import grainline.core.Strength;
import grainline.sql.diff.Fingerprint;
import grainline.sql.diff.Steps;
import grainline.sql.diff.Steps.Deduplication;
import grainline.sql.diff.Steps.Step;
import grainline.sql.grain.JoinFact;
import grainline.sql.plan.BoundQuery;
import grainline.sql.schema.Risk;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Puts in words an edit that changes which rows a model has.
 *
 * @param body which of the model's queries differs
 * @param all every step that differs
 * @param shown those of them that explain the change
 */
record RowEdit(Change change, Comparison comparison, int body, RowChoice all, RowChoice shown) {
  private static final String DECLARE_KEY =
      "join on a whole key, or declare the columns that it joins on unique with a test";

  /** {@code run} says on which runs it holds, or is "". */
  Edit describe(String name, Location at, List<Diagnostic.Place> details, String run) {
    Optional<Edit> grainChanged = grainChanged(name, at, details);
    return joined(name, at, details, grainChanged.isPresent())
        .or(() -> grainChanged)
        .or(() -> filtered(name, at, details, run))
        .or(() -> deduplicated(name, details))
        .orElseGet(
            () -> {
              String how = all.summary(reads(change.before), reads(change.after));
              return new Edit(
                  Code.POPULATION_CHANGE,
                  name
                      + " may hold a different set of rows"
                      + run
                      + ": "
                      + (how.isEmpty()
                          ? "its steps read alike, and could not be proved to mean the same"
                          : how)
                      + unkeyedJoins()
                      + rewrittenColumns(),
                  how.isEmpty() ? "its rows are chosen differently" : how,
                  at,
                  details,
                  "compare row counts and sums before and after with --measure");
            });
  }

  private Set<String> reads(List<BoundQuery> queries) {
    return Set.copyOf(RowChoice.tables(Steps.of(queries.get(body)), Steps.Kind.READ));
  }

  private boolean mayDropRows() {
    return Stream.of("where ", "inner join ")
        .anyMatch(start -> count(all.added(), start) > count(all.gone(), start));
  }

  private static long count(List<Step> steps, String start) {
    return steps.stream().filter(step -> step.text().startsWith(start)).count();
  }

  /** The columns that it had and whose expressions are new, as a sentence to append, or "". */
  private String rewrittenColumns() {
    List<String> names =
        all.added().stream()
            .filter(step -> step.kind() == Steps.Kind.VALUE)
            .map(Edit::column)
            .filter(
                name ->
                    Stream.of(change.before, change.after)
                        .allMatch(
                            side ->
                                side.get(body).outputs().stream()
                                    .anyMatch(output -> output.name().equals(name))))
            .distinct()
            .toList();
    return names.isEmpty() ? "" : ". It also rewrites " + Phrases.some(names, 5);
  }

  /** The new and edited joins that may repeat rows, as a sentence to append, or "". */
  private String unkeyedJoins() {
    List<String> labels =
        change.analyses.get(body).joins().stream()
            .filter(join -> Set.of("inner", "left").contains(join.kind()))
            .filter(join -> !join.isLookUp() && join.right().repeated() != Risk.NEVER)
            .filter(join -> all.added().stream().anyMatch(step -> step.span().equals(join.span())))
            .map(JoinFact::label)
            .distinct()
            .toList();
    return labels.isEmpty()
        ? ""
        : ". No key keeps the join to " + Phrases.some(labels, 3) + " from repeating rows";
  }

  private Optional<Edit> grainChanged(String name, Location at, List<Diagnostic.Place> details) {
    String grain =
        GrainChange.describe(
            change, Stream.concat(shown.gone().stream(), shown.added().stream()).toList());
    if (grain.isEmpty()) {
      return Optional.empty();
    }
    double factor = GrainChange.factor(change);
    String size =
        factor == 0
            ? ""
            : String.format(
                Locale.ROOT,
                " (about %.1f× %s rows)",
                Math.max(factor, 1 / factor),
                factor > 1 ? "as many" : "fewer");
    return Optional.of(
        new Edit(
            Code.GRAIN_CHANGE,
            name
                + (grain.endsWith(GrainChange.UNSURE) || grain.equals(GrainChange.REGROUPED)
                    ? " may change"
                    : " changes")
                + " grain: "
                + grain
                + size
                + (mayDropRows() ? ". A new filter or inner join may also drop rows" : ""),
            grain,
            at,
            details,
            "keep this model at its grain and add a new one, or update every reader that counts or sums its rows"));
  }

  private Optional<Edit> filtered(
      String name, Location at, List<Diagnostic.Place> details, String run) {
    String summary = shown.loneFilter(Edit.STEP_LENGTH);
    if (summary.isEmpty() || all.differs(Steps.Kind.READ)) {
      return Optional.empty();
    }
    return Optional.of(
        new Edit(
            Code.POPULATION_CHANGE,
            name + " " + summary + run,
            summary,
            at,
            details,
            shown.gone().isEmpty()
                ? "rows that fail the new test leave every number downstream; filter in the reader if only it needs this"
                : "rows that failed the test now enter every number downstream; restore it if that is not meant"));
  }

  /**
   * Left joins that are all that could change the rows, for want of a key. What is sure to change
   * is then the values, so those are told first.
   */
  private Optional<Edit> joined(
      String name, Location at, List<Diagnostic.Place> details, boolean changesGrain) {
    List<JoinFact> unsure =
        change.analyses.get(body).joins().stream()
            .filter(join -> join.kind().equals("left"))
            .filter(join -> !join.isLookUp() || !join.left().strength().atLeast(Strength.DECLARED))
            .sorted(Comparator.comparingInt(join -> join.span().start()))
            .toList();
    List<JoinFact> edited =
        unsure.stream()
            .filter(join -> all.added().stream().anyMatch(step -> step.span().equals(join.span())))
            .toList();
    if ((edited.isEmpty() && (changesGrain || unsure.isEmpty() || all.differs(Steps.Kind.JOIN)))
        || (changesGrain
            && edited.stream().anyMatch(join -> join.left().repeated() == Risk.BY_DESIGN))) {
      return Optional.empty();
    }
    Fingerprint old =
        Fingerprint.supposingLookUps(change.before.get(body), Tokens.ofBase(comparison, Set.of()));
    Fingerprint now =
        Fingerprint.supposingLookUps(
            change.after.get(body), Tokens.ofHead(comparison, false, Set.of()));
    if (!old.rows().equals(now.rows())) {
      return Optional.empty();
    }
    List<String> changed =
        now.columns().entrySet().stream()
            .filter(
                is -> !is.getValue().equals(old.columns().getOrDefault(is.getKey(), is.getValue())))
            .map(Map.Entry::getKey)
            .toList();
    if (edited.isEmpty()) {
      String summary = "its rows may differ: a left join without a proven key may match other rows";
      return changed.isEmpty()
          ? Optional.empty()
          : Optional.of(
              new Edit(
                  Code.POPULATION_CHANGE,
                  Edit.recomputed(name, changed) + ", and " + summary,
                  summary,
                  at,
                  details,
                  DECLARE_KEY));
    }
    boolean rewritten = all.gone().stream().anyMatch(step -> step.kind() == Steps.Kind.JOIN);
    String join =
        (rewritten ? "edited" : "new")
            + " left join to "
            + Phrases.some(edited.stream().map(JoinFact::label).distinct().toList(), 3);
    if (!changesGrain
        && edited.stream().allMatch(each -> each.isLookUp() && !readsIncremental(each))) {
      return Optional.of(assumed(name, changed, join, edited.getFirst(), details));
    }
    String summary =
        "may repeat its rows: no key proves that the " + join + " finds one row at most";
    return Optional.of(
        new Edit(
            changesGrain ? Code.GRAIN_CHANGE : Code.POPULATION_CHANGE,
            (changed.isEmpty() ? name : Edit.recomputed(name, changed) + ", and it")
                + " "
                + summary,
            "it " + summary,
            locate(edited.getFirst().span()),
            details,
            DECLARE_KEY));
  }

  /** Such a model's key holds for one run's rows, and often not for all. */
  private boolean readsIncremental(JoinFact join) {
    return join.on().stream()
        .map(pair -> comparison.head.node(pair.rightTable()))
        .anyMatch(node -> node != null && node.attribute("materialized").startsWith("incremental"));
  }

  /** A join on a key that is only assumed, as one that hashes a proved key is. */
  private Edit assumed(
      String name,
      List<String> changed,
      String join,
      JoinFact first,
      List<Diagnostic.Place> details) {
    String summary =
        "its "
            + join
            + " repeats no row, on this assumption: "
            + Phrases.brief(first.left().why(), 300);
    return new Edit(
        changed.isEmpty() ? Code.POPULATION_CHANGE : Code.DEFINITION_CHANGE,
        changed.isEmpty()
            ? name + " should keep its rows: " + summary
            : Edit.recomputed(name, changed) + "; " + summary,
        changed.isEmpty()
            ? "its " + join + " rests on an assumed key"
            : Edit.recomputed(name, changed),
        locate(first.span()),
        details,
        "a unique test on the columns that it joins on would settle it",
        changed.isEmpty());
  }

  /** Columns that come or go under a UNION decide which rows count as duplicates. */
  private Optional<Edit> deduplicated(String name, List<Diagnostic.Place> details) {
    List<Deduplication> old = Steps.deduplications(change.before.get(body));
    List<Deduplication> now = Steps.deduplications(change.after.get(body));
    if (old.size() != now.size()
        || Stream.concat(all.gone().stream(), all.added().stream())
            .anyMatch(step -> step.kind() != Steps.Kind.VALUE)) {
      return Optional.empty();
    }
    for (int i = 0; i < now.size(); i++) {
      List<String> more = without(now.get(i).columns(), old.get(i).columns());
      List<String> fewer = without(old.get(i).columns(), now.get(i).columns());
      if (!more.isEmpty() || !fewer.isEmpty()) {
        String summary =
            "its "
                + now.get(i).operation()
                + (more.isEmpty() ? " no longer compares " : " now compares ")
                + Phrases.some(more.isEmpty() ? fewer : more, 4)
                + (more.isEmpty()
                    ? ""
                    : fewer.isEmpty() ? " as well" : " in place of " + Phrases.some(fewer, 4));
        return Optional.of(
            new Edit(
                Code.POPULATION_CHANGE,
                name + " may hold a different set of rows: " + summary,
                summary,
                locate(now.get(i).span()),
                details,
                "these columns decide which rows count as the same; UNION ALL does not compare them"));
      }
    }
    return Optional.empty();
  }

  private static List<String> without(List<String> names, List<String> others) {
    Set<String> left = Set.copyOf(others);
    return names.stream().filter(name -> !left.contains(name)).toList();
  }

  private Location locate(Span span) {
    Compiled now = Objects.requireNonNull(comparison.head.relation(change.id));
    return now.queries().get(body).query().locate(span.start());
  }
}
