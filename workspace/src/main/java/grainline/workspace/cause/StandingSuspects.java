package grainline.workspace.cause;

import grainline.compiler.Workers;
import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Direction;
import grainline.core.Location;
import grainline.core.Phrases;
import grainline.core.Severity;
import grainline.diff.GrainChange;
import grainline.sources.Rendering;
import grainline.sql.Analysis;
import grainline.sql.SqlAnalyzer;
import grainline.sql.function.Functions;
import grainline.sql.function.SqlFunction;
import grainline.sql.grain.JoinFact;
import grainline.sql.plan.BoundQuery;
import grainline.sql.plan.Column;
import grainline.sql.plan.Definitions;
import grainline.sql.plan.Plan;
import grainline.sql.plan.Plans;
import grainline.sql.plan.Scalar;
import grainline.sql.plan.Scalars;
import grainline.sql.schema.Risk;
import grainline.sql.step.Step;
import grainline.sql.step.Steps;
import grainline.sql.syntax.From.Join.Kind;
import grainline.workspace.index.Index;
import grainline.workspace.index.Outline;
import grainline.workspace.index.SeenJoin;
import grainline.workspace.index.StoredQuery;
import grainline.workspace.lookup.UpstreamClosure;
import grainline.workspace.lookup.UpstreamClosure.Member;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The places upstream where the SQL, as it stands, can repeat or lose rows. They need no history.
 * Each weighs more the more it contradicts what the project seems to mean.
 */
final class StandingSuspects {
  private static final double ERROR = 0.75;
  private static final double WARNING = 0.55;

  /** A suspect whose rows a dedupe removes on the way down keeps this share of its weight. */
  private static final double ABSORBED = 0.4;

  private static final int MAX_EVIDENCE = 2;

  private final Index index;
  private final UpstreamClosure closure;
  private final Map<String, Optional<Model>> models = new HashMap<>();
  private final Map<String, Boolean> surfaces = new HashMap<>();
  private final Map<String, List<SeenJoin>> joinsTo;

  /** A model's first query, bound. */
  private record Model(
      Member member,
      Outline outline,
      Rendering.Query sql,
      Analysis analysis,
      BoundQuery query,
      Definitions definitions) {}

  private record Mark(Sign sign, double weight, String text, Location at, @Nullable Proof proof) {}

  StandingSuspects(Index index, UpstreamClosure closure) {
    this.index = index;
    this.closure = closure;
    joinsTo = index.seenJoins().stream().collect(Collectors.groupingBy(SeenJoin::right));
  }

  /** For each model, what best explains the symptom, with the runners-up as its evidence. */
  List<Clue> find(Symptom symptom) {
    return symptom == Symptom.STALE
        ? List.of()
        : Workers.call(
            () ->
                closure.members().stream()
                    .flatMap(member -> model(member.node().id()).stream())
                    .flatMap(model -> best(model, symptom).stream())
                    .toList());
  }

  private Optional<Model> model(String id) {
    return models.computeIfAbsent(
        id,
        key -> {
          Member member = closure.member(id);
          Outline outline = index.outline(id).orElse(null);
          StoredQuery stored = index.queries(id).stream().findFirst().orElse(null);
          Analysis analysis = stored == null ? null : stored.analysis();
          if (member == null
              || outline == null
              || stored == null
              || analysis == null
              || member.node().isInstalled()) {
            return Optional.empty();
          }
          BoundQuery query =
              SqlAnalyzer.bind(stored.query().sql(), outline.dialect(), index.catalog(outline));
          return Optional.of(
              new Model(member, outline, stored.query(), analysis, query, new Definitions(query)));
        });
  }

  private Optional<Clue> best(Model model, Symptom symptom) {
    List<Mark> marks = new ArrayList<>(findings(model));
    Set<Plan> ungrouped = Steps.ungrouped(model.query(), model.definitions());
    for (Step step : Steps.of(model.query(), model.definitions())) {
      if (step instanceof Step.Join join) {
        model.analysis().joins().stream()
            .filter(fact -> fact.span().equals(join.span()))
            .findFirst()
            .ifPresent(
                fact -> {
                  repeating(model, join, fact, ungrouped.contains(join.plan()))
                      .ifPresent(marks::add);
                  losing(model, join, fact).ifPresent(marks::add);
                });
      }
    }
    unproved(model).ifPresent(marks::add);
    double carried = surfaces(model.member().node().id()) ? 1 : ABSORBED;
    ToDoubleFunction<Mark> weight =
        mark -> mark.weight() * (mark.sign() == Sign.REPEATED_ROWS ? carried : 1);
    marks.removeIf(mark -> mark.sign().opposes(symptom));
    marks.sort(
        Comparator.comparingDouble(
            mark ->
                -weight.applyAsDouble(mark) * mark.sign().confidence(symptom, 0, Duration.ZERO)));
    return marks.stream()
        .findFirst()
        .map(
            best ->
                new Clue(
                    model.member(),
                    Clue.STANDING,
                    best.sign(),
                    weight.applyAsDouble(best),
                    model.member().node().name() + best.text(),
                    best.at(),
                    Instant.now(),
                    null,
                    false,
                    null,
                    null,
                    marks.stream()
                        .skip(1)
                        .filter(other -> !other.at().equals(best.at()))
                        .limit(MAX_EVIDENCE)
                        .map(
                            other ->
                                new Diagnostic.Place(
                                    other.at().file(), other.at().line(), "it" + other.text()))
                        .toList(),
                    best.proof()));
  }

  /** What {@code sql} finds in it. A repetition that it only inherits is told where it starts. */
  private List<Mark> findings(Model model) {
    List<Mark> marks = new ArrayList<>();
    for (Diagnostic finding : model.analysis().findings()) {
      if (finding.severity() != Severity.NOTE
          && finding.kind() != Code.BROKEN_REFERENCE
          && finding.code() != Code.NOT_CHECKED) {
        Sign sign =
            finding.kind() == Code.FAN_OUT
                ? Sign.REPEATED_ROWS
                : finding.direction() == Direction.MORE
                    ? Sign.MORE_ROWS
                    : finding.direction() == Direction.FEWER ? Sign.FEWER_ROWS : Sign.OTHER_ROWS;
        double weight =
            finding.code() == Code.REPEATED_MEASURE
                ? WARNING / 2
                : finding.severity() == Severity.ERROR ? ERROR : WARNING;
        marks.add(
            new Mark(
                sign,
                weight,
                " has a finding: " + finding.message(),
                model.sql().locate(finding.span().start()),
                null));
      }
    }
    return marks;
  }

  /** The stated key of a model that does not follow from its SQL, if it has no other that does. */
  private static Optional<List<String>> doubtedKey(Model model) {
    List<List<String>> stated = Grains.intended(model.outline());
    return stated.stream().anyMatch(key -> GrainChange.hasKey(model.analysis().result(), key))
        ? Optional.empty()
        : stated.stream().findFirst();
  }

  private Optional<Mark> repeating(
      Model model, Step.Join join, JoinFact fact, boolean reachesResult) {
    boolean sums =
        Plans.reachable(model.query().plan()).stream()
            .anyMatch(
                plan ->
                    plan instanceof Plan.Aggregate group
                        && addsUp(group, model.query())
                        && Plans.reachable(group).contains(join.plan()));
    // A parent joined to its children has their grain, and repeats none of them.
    if (fact.isLookUp()
        || (fact.right().repeated() == Risk.NEVER && join.plan().kind() == Kind.INNER)
        || !(reachesResult || sums)) {
      return Optional.empty();
    }
    Optional<List<String>> key = reachesResult ? doubtedKey(model) : Optional.empty();
    boolean expands =
        fact.shape() != JoinFact.Shape.EQUALITY && fact.shape() != JoinFact.Shape.RANGE;
    double weight =
        switch (fact.left().repeated()) {
          case BY_DESIGN -> expands ? 0.1 : 0.35;
          case LIKELY -> 0.25;
          case UNKNOWN, NEVER -> 0.14;
        };
    return Optional.of(
        new Mark(
            Sign.REPEATED_ROWS,
            weight * (key.isPresent() ? 1.3 : 1) * (isNarrowerThanUsual(model, fact) ? 1.5 : 1),
            " can repeat its rows in the join to "
                + fact.label()
                + (fact.left().why().isEmpty() ? "" : ": " + fact.left().why())
                + key.map(columns -> ". It is meant to have one row per " + Phrases.and(columns))
                    .orElse(""),
            model.sql().locate(join.span().start()),
            key.map(columns -> Proof.repeats(model.outline(), columns)).orElse(null)));
  }

  private static boolean addsUp(Plan.Aggregate group, BoundQuery query) {
    return group.aggregates().stream()
        .anyMatch(
            each ->
                each.value() instanceof Scalar.Aggregate call
                    && !call.distinct()
                    && !Functions.of(call.name(), query.dialect())
                        .is(SqlFunction.Trait.IGNORES_DUPLICATES));
  }

  /** The joins that other models make to the table on a join's right. */
  private List<SeenJoin> others(Model model, JoinFact fact) {
    return fact.on().stream()
        .limit(1)
        .flatMap(pair -> joinsTo.getOrDefault(pair.rightTable(), List.of()).stream())
        .filter(seen -> !seen.reader().equals(model.member().node().id()))
        .toList();
  }

  private boolean isNarrowerThanUsual(Model model, JoinFact fact) {
    List<String> columns = fact.on().stream().map(JoinFact.Pair::rightColumn).toList();
    List<SeenJoin> alike =
        others(model, fact).stream()
            .filter(seen -> seen.rightColumns().containsAll(columns))
            .toList();
    return alike.stream().filter(seen -> seen.rightColumns().size() > columns.size()).count() * 2
        > alike.size();
  }

  /** An inner join that adds columns, to rows that need not have a match. */
  private Optional<Mark> losing(Model model, Step.Join join, JoinFact fact) {
    if (join.plan().kind() != Kind.INNER
        || !fact.left().mayBeDropped()
        || join.conditions().isEmpty()) {
      return Optional.empty();
    }
    Set<Column> right = Plans.columns(join.plan().right());
    List<SeenJoin> others = others(model, fact);
    long outer = others.stream().filter(SeenJoin::outer).count();
    Optional<String> expected = expectedNull(model, right);
    boolean afterOuter =
        join.plan().left() instanceof Plan.Join before && before.kind() == Kind.LEFT;
    boolean beforeOuter =
        model.definitions().plans().stream()
            .anyMatch(
                plan ->
                    plan instanceof Plan.Join next
                        && next.kind() == Kind.LEFT
                        && Plans.isSame(next.left(), join.plan()));
    double weight =
        0.12
            + (expected.isPresent() ? 0.25 : 0)
            + (afterOuter ? 0.15 : beforeOuter ? 0.05 : 0)
            + 0.15 * outer / (others.size() + 1.0)
            + (fact.isLookUp() ? 0.03 : 0);
    return Optional.of(
        new Mark(
            Sign.FEWER_ROWS,
            Math.min(weight, WARNING),
            " loses the rows that have no match in "
                + fact.label()
                + expected.map(column -> ", and yet handles a NULL in " + column).orElse("")
                + (outer * 2 > others.size() ? ". Elsewhere that table is left-joined" : ""),
            model.sql().locate(join.span().start()),
            null));
  }

  /**
   * A column of a join's right side that the query gives a default or tests for NULL, as one does
   * after a left join.
   */
  private static Optional<String> expectedNull(Model model, Set<Column> right) {
    List<Scalar> handled = new ArrayList<>();
    model.definitions().plans().stream()
        .flatMap(plan -> Scalars.of(plan).stream())
        .forEach(
            scalar ->
                Scalars.each(
                    scalar,
                    part -> {
                      if (part instanceof Scalar.Apply call
                          && (call.is("is null")
                              || Functions.of(call.name(), model.query().dialect())
                                  .canonical()
                                  .equals("coalesce"))
                          && !call.arguments().isEmpty()) {
                        handled.add(call.argument(0));
                      }
                    }));
    return handled.stream()
        .flatMap(
            value ->
                value instanceof Scalar.Ref ref && right.contains(ref.column())
                    ? Stream.of(ref.column().name())
                    : Stream.empty())
        .findFirst();
  }

  /**
   * Where a key first stops holding: it is stated, no join explains its loss, and nothing that the
   * model reads has it.
   */
  private Optional<Mark> unproved(Model model) {
    boolean promised =
        Pattern.compile("dedup|unique|latest|distinct")
            .matcher(
                model.member().node().name()
                    + " "
                    + model.definitions().plans().stream()
                        .filter(Plan.Reference.class::isInstance)
                        .map(use -> ((Plan.Reference) use).name())
                        .toList())
            .find();
    boolean keyless =
        GrainChange.keys(model.analysis().result()).isEmpty()
            && Steps.of(model.query(), model.definitions()).stream()
                .noneMatch(Step.Grouping.class::isInstance);
    Optional<List<String>> key = doubtedKey(model);
    if (!keyless || (key.isEmpty() && !promised)) {
      return Optional.empty();
    }
    boolean raw =
        model.query().scans().stream().allMatch(scan -> index.queries(scan.table().id()).isEmpty());
    return Optional.of(
        new Mark(
            Sign.REPEATED_ROWS,
            promised ? 0.45 : raw ? 0.08 : 0.16,
            key.map(columns -> " is meant to have one row per " + Phrases.and(columns))
                    .orElse(" is named as if it removed duplicates")
                + ", and nothing in its SQL makes sure of that",
            model.member().node().location(),
            key.map(columns -> Proof.repeats(model.outline(), columns)).orElse(null)));
  }

  /**
   * Whether a model's repeated rows can reach the subject, as rows or in a sum, past every dedupe
   * on the way.
   */
  private boolean surfaces(String id) {
    Boolean known = surfaces.get(id);
    if (known == null) {
      surfaces.put(id, false);
      known =
          closure.readers(id).isEmpty()
              || closure.readers(id).stream()
                  .anyMatch(
                      reader ->
                          model(reader).map(model -> passesOn(model, id)).orElse(true)
                              && surfaces(reader));
      surfaces.put(id, known);
    }
    return known;
  }

  private static boolean passesOn(Model reader, String id) {
    Predicate<Plan> reads = plan -> plan instanceof Plan.Scan scan && scan.table().id().equals(id);
    return Steps.ungrouped(reader.query(), reader.definitions()).stream().anyMatch(reads)
        || reader.definitions().plans().stream()
            .anyMatch(
                plan ->
                    plan instanceof Plan.Aggregate group
                        && addsUp(group, reader.query())
                        && Plans.reachable(group).stream().anyMatch(reads));
  }
}
