package grainline.sql.rules;

import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Severity;
import grainline.core.Span;
import grainline.sql.grain.Grain;
import grainline.sql.grain.Observation;
import grainline.sql.plan.BoundQuery;
import grainline.sql.plan.Definitions;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Runs every rule. */
public final class Rules {
  private Rules() {}

  public static List<Diagnostic> check(BoundQuery query, Definitions definitions, Grain grain) {
    List<@Nullable Diagnostic> found = new ArrayList<>();

    for (Observation observation : grain.observations()) {
      switch (observation) {
        case Observation.Repeated repeated -> {}
        case Observation.NotAdditive sum -> {}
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
    found.addAll(RepeatedValues.check(grain.observations(), definitions));
    found.addAll(Inspection.findings(query, definitions, grain));
    query.gaps().forEach(gap -> found.add(UnknownColumn.of(gap)));
    return found.stream()
        .filter(Objects::nonNull)
        .distinct()
        .sorted(Comparator.comparingInt(finding -> finding.span().start()))
        .toList();
  }
}
