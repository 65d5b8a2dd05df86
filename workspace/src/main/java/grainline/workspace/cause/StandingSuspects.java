package grainline.workspace.cause;

import grainline.compiler.Workers;
import grainline.compiler.intent.Judge;
import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Direction;
import grainline.core.Severity;
import grainline.sql.Analysis;
import grainline.sql.SqlAnalyzer;
import grainline.sql.function.Functions;
import grainline.sql.function.SqlFunction;
import grainline.sql.plan.BoundQuery;
import grainline.sql.plan.Definitions;
import grainline.sql.plan.Plan;
import grainline.sql.plan.Plans;
import grainline.sql.plan.Scalar;
import grainline.sql.step.Steps;
import grainline.workspace.index.Index;
import grainline.workspace.index.IndexedModels;
import grainline.workspace.index.Outline;
import grainline.workspace.index.StoredQuery;
import grainline.workspace.lookup.UpstreamClosure;
import grainline.workspace.lookup.UpstreamClosure.Member;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The places upstream where the SQL, as it stands, can repeat or lose rows. They need no history.
 * Each weighs more the more it contradicts what the project seems to mean.
 */
final class StandingSuspects {
  private static final double ERROR = 0.75;
  private static final double WARNING = 0.6;
  private static final double NOTE = 0.25;

  /** A suspect whose rows a dedupe removes on the way down keeps this share of its weight. */
  private static final double ABSORBED = 0.8;

  private static final int MAX_EVIDENCE = 2;

  private final Index index;
  private final UpstreamClosure closure;
  private final IndexedModels stated;
  private final Judge judge;
  private final Map<String, List<BoundModel>> models = new HashMap<>();
  private final Map<String, Boolean> surfaces = new HashMap<>();
  private final ProjectJoins joins;

  StandingSuspects(Index index, UpstreamClosure closure) {
    this.index = index;
    this.closure = closure;
    stated = new IndexedModels(index);
    judge = new Judge(stated);
    joins = new ProjectJoins(index);
  }

  /** For each model, what best explains the symptom, with the runners-up as its evidence. */
  List<Clue> find(Symptom symptom) {
    if (symptom == Symptom.STALE) {
      return List.of();
    }
    return Workers.call(
        () -> {
          List<BoundModel> upstream =
              closure.members().stream()
                  .flatMap(member -> model(member.node().id()).stream())
                  .toList();
          List<List<Mark>> marks = upstream.stream().map(this::marksOfRuns).toList();
          Map<Object, Long> spread =
              marks.stream()
                  .flatMap(each -> each.stream().map(Mark::sort).distinct())
                  .collect(Collectors.groupingBy(sort -> sort, Collectors.counting()));
          return IntStream.range(0, upstream.size())
              .mapToObj(i -> best(upstream.get(i), marks.get(i), spread, symptom))
              .flatMap(Optional::stream)
              .toList();
        });
  }

  private Optional<BoundModel> model(String id) {
    return runs(id).stream().findFirst();
  }

  /** A model's first build and, if it is incremental, its later runs. */
  private List<BoundModel> runs(String id) {
    return models.computeIfAbsent(
        id,
        key -> {
          Member member = closure.member(id);
          Outline outline = index.outline(id).orElse(null);
          List<BoundModel> runs = new ArrayList<>();
          if (member == null || outline == null || member.node().isInstalled()) {
            return runs;
          }
          for (StoredQuery stored : index.queries(id)) {
            Analysis analysis = stored.analysis();
            if (analysis != null) {
              BoundQuery query =
                  SqlAnalyzer.bind(stored.query().sql(), outline.dialect(), index.catalog(outline));
              runs.add(
                  new BoundModel(
                      member, outline, stored.query(), analysis, query, new Definitions(query)));
            }
          }
          return runs;
        });
  }

  /** The runs share most of their lines, so each suspect is kept once. */
  private List<Mark> marksOfRuns(BoundModel model) {
    Map<List<Object>, Mark> marks = new LinkedHashMap<>();
    runs(model.member().node().id()).stream()
        .flatMap(run -> marks(run).stream())
        .forEach(mark -> marks.putIfAbsent(List.of(mark.at(), mark.text()), mark));
    return new ArrayList<>(marks.values());
  }

  private List<Mark> marks(BoundModel model) {
    List<Mark> marks = new ArrayList<>(findings(model));
    marks.addAll(new RepeatMarks(index, joins).in(model));
    marks.addAll(new DedupeMarks(index).in(model));
    marks.addAll(new LossMarks(joins).in(model));
    return marks;
  }

  /**
   * {@code spread} counts the models with each sort of suspect. What many do is more likely a habit
   * than a fault.
   */
  private Optional<Clue> best(
      BoundModel model, List<Mark> marks, Map<Object, Long> spread, Symptom symptom) {
    double carried = surfaces(model.member().node().id()) ? 1 : ABSORBED;
    ToDoubleFunction<Mark> weight =
        mark ->
            mark.weight()
                * Math.pow(spread.getOrDefault(mark.sort(), 1L), -0.25)
                * (mark.sign() == Sign.REPEATED_ROWS ? carried : 1);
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
  private List<Mark> findings(BoundModel model) {
    List<Mark> marks = new ArrayList<>();
    for (Diagnostic finding :
        judge.findings(stated.model(model.member().node().id()).orElseThrow(), model.analysis())) {
      if ((finding.severity() != Severity.NOTE
              || (finding.direction() != null && finding.kind() != Code.FAN_OUT))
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
                : finding.severity() == Severity.ERROR
                    ? ERROR
                    : finding.severity() == Severity.WARNING
                        ? WARNING
                        : finding.code() == Code.UNUSED_ROW_NUMBER ? 2 * NOTE : NOTE;
        marks.add(
            new Mark(
                List.of(finding.code(), finding.severity()),
                sign,
                weight,
                " has a finding: " + finding.message(),
                model.sql().locate(finding.span().start()),
                null));
      }
    }
    return marks;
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

  private static boolean passesOn(BoundModel reader, String id) {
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
