package grainline.sql.rules;

import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Severity;
import grainline.core.Span;
import grainline.sql.grain.Grain;
import grainline.sql.grain.Observation;
import grainline.sql.plan.BoundQuery;
import grainline.sql.plan.Column;
import grainline.sql.plan.Definitions;
import grainline.sql.plan.Plan;
import grainline.sql.plan.Scalar;
import grainline.sql.plan.Scalars;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Runs every rule. */
public final class Rules {
  private Rules() {}

  public static List<Diagnostic> check(BoundQuery query, Definitions definitions, Grain grain) {
    List<@Nullable Diagnostic> found = new ArrayList<>();
    List<Observation.Repeated> repeats = new ArrayList<>();
    for (Observation observation : grain.observations()) {
      switch (observation) {
        case Observation.Repeated repeated -> repeats.add(repeated);
        case Observation.Undone undone -> found.add(LeftJoinUndone.of(undone));
        case Observation.OneRowEach ranking -> {}
        case Observation.Absent absent -> {}
        case Observation.NeverNull test -> found.add(AbsentValue.of(test));
        case Observation.Bucketed bucketed -> found.add(PartialPeriod.of(bucketed));
        case Observation.Abandoned abandoned ->
            found.add(
                Diagnostic.finding(
                    Code.NOT_CHECKED,
                    Code.NOT_CHECKED,
                    Severity.WARNING,
                    "this statement is too intricate for its keys and sums to be checked in full",
                    Span.NONE,
                    "",
                    List.of(),
                    "split it into smaller models"));
      }
    }
    found.addAll(repeated(repeats, definitions));
    found.addAll(Inspection.findings(query, definitions, grain));
    query.gaps().forEach(gap -> found.add(UnknownColumn.of(gap)));
    return found.stream()
        .filter(Objects::nonNull)
        .distinct()
        .sorted(Comparator.comparingInt(finding -> finding.span().start()))
        .toList();
  }

  /** One finding for each cause, however many aggregates it distorts. */
  private static List<Diagnostic> repeated(
      List<Observation.Repeated> repeats, Definitions definitions) {
    Set<Span> harmless = repeats.isEmpty() ? Set.of() : onlyComparedWithZero(definitions);
    Map<Span, Observation.Repeated> worst = new LinkedHashMap<>();
    for (Observation.Repeated repeated : repeats) {
      if (!harmless.contains(repeated.span())) {
        worst.merge(
            repeated.span(),
            repeated,
            (first, second) ->
                second.causes().getFirst().risk().worseThan(first.causes().getFirst().risk())
                    ? second
                    : first);
      }
    }
    Map<Observation.Cause, List<Observation.Repeated>> byCause = new LinkedHashMap<>();
    worst
        .values()
        .forEach(
            repeated ->
                byCause
                    .computeIfAbsent(repeated.causes().getFirst(), cause -> new ArrayList<>())
                    .add(repeated));
    List<Diagnostic> findings = new ArrayList<>();
    byCause.forEach(
        (cause, all) -> {
          Observation.Repeated first = all.getFirst();
          Diagnostic one =
              cause.inherited()
                  ? RepeatedMeasure.of(first)
                  : ChasmTrap.applies(first) ? ChasmTrap.of(first) : FanOut.of(first);
          String label =
              one.label()
                  + (all.size() == 1
                      ? ""
                      : ", as "
                          + (all.size() == 2
                              ? "does 1 more aggregate"
                              : "do " + (all.size() - 1) + " more aggregates"));
          findings.add(
              Diagnostic.finding(
                  one.kind(),
                  one.code(),
                  one.severity(),
                  one.message(),
                  one.span(),
                  label,
                  one.because(),
                  one.help()));
        });
    return findings;
  }

  /** Counts of which only "is there any?" is asked. Repeating rows does not change the answer. */
  private static Set<Span> onlyComparedWithZero(Definitions definitions) {
    Map<Column, Integer> otherUses = new HashMap<>();
    Set<Column> tested = new HashSet<>();
    for (Plan plan : definitions.plans()) {
      for (Scalar scalar : Scalars.of(plan)) {
        Scalars.each(
            scalar,
            part -> {
              if (part instanceof Scalar.Ref ref) {
                otherUses.merge(ref.column(), 1, Integer::sum);
              } else if (part instanceof Scalar.Apply test
                  && Set.of(">", "=", "<>").contains(test.name())
                  && test.argument(0) instanceof Scalar.Ref ref
                  && test.argument(1) instanceof Scalar.Constant zero
                  && zero.value().equals("0")) {
                otherUses.merge(ref.column(), -1, Integer::sum);
                tested.add(ref.column());
              }
            });
      }
    }
    Set<Span> spans = new HashSet<>();
    for (Column column : tested) {
      Definitions.Definition definition = definitions.of(column);
      if (otherUses.getOrDefault(column, 0) == 0
          && definition != null
          && definition.plan() instanceof Plan.Aggregate
          && definition.values().getFirst() instanceof Scalar.Aggregate call
          && call.name().startsWith("count")) {
        spans.add(call.span());
      }
    }
    return spans;
  }
}
