package grainline.sql.rules;

import grainline.core.Diagnostic;
import grainline.core.Span;
import grainline.sql.grain.Observation;
import grainline.sql.plan.Column;
import grainline.sql.plan.Definitions;
import grainline.sql.plan.Plan;
import grainline.sql.plan.Scalar;
import grainline.sql.plan.Scalars;
import grainline.sql.schema.Constraint;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** Makes one finding of each cause of wrong aggregates, however many aggregates it distorts. */
final class RepeatedValues {
  private RepeatedValues() {}

  static List<Diagnostic> check(List<Observation> observations, Definitions definitions) {
    if (observations.stream()
        .noneMatch(
            each ->
                each instanceof Observation.Repeated || each instanceof Observation.NotAdditive)) {
      return List.of();
    }
    Set<Span> tested = usedOnlyIn(definitions, RepeatedValues::isComparedWithZero);
    Set<Span> divided =
        usedOnlyIn(definitions, call -> Set.of("/", "div0", "safe_divide").contains(call.name()));
    Map<Span, Caused> worst = new LinkedHashMap<>();
    for (Observation observation : observations) {
      Caused next = null;
      if (observation instanceof Observation.Repeated repeated) {
        Observation.Cause cause = repeated.causes().getFirst();
        next =
            new Caused(
                cause,
                cause.inherited()
                    ? RepeatedMeasure.of(repeated)
                    : ChasmTrap.applies(repeated) ? ChasmTrap.of(repeated) : FanOut.of(repeated));
      } else if (observation instanceof Observation.NotAdditive sum
          && (sum.kind() == Constraint.NotAdditive.Kind.SUBTOTAL
              || !divided.contains(sum.span()))) {
        // A sum that is then divided is an average, as of daily users or daily balances.
        next = new Caused(List.of(sum.kind(), sum.across()), NotAdditive.of(sum));
      }
      if (next != null && !tested.contains(next.finding().span())) {
        worst.merge(next.finding().span(), next, Caused::worse);
      }
    }
    Map<Object, List<Caused>> byCause = new LinkedHashMap<>();
    worst
        .values()
        .forEach(
            each -> byCause.computeIfAbsent(each.cause(), cause -> new ArrayList<>()).add(each));
    return byCause.values().stream().map(RepeatedValues::once).toList();
  }

  private record Caused(Object cause, Diagnostic finding) {
    Caused worse(Caused other) {
      return finding.reaches(other.finding.severity()) ? this : other;
    }
  }

  private static Diagnostic once(List<Caused> all) {
    Diagnostic one = all.stream().reduce(Caused::worse).orElseThrow().finding();
    return all.size() == 1
        ? one
        : one.marking(
            null,
            one.label()
                + ", as "
                + (all.size() == 2
                    ? "does 1 more aggregate"
                    : "do " + (all.size() - 1) + " more aggregates"));
  }

  /** Repeating rows does not change the answer to "is there any?". */
  private static boolean isComparedWithZero(Scalar.Apply test) {
    return Set.of(">", "=", "<>").contains(test.name())
        && test.argument(1) instanceof Scalar.Constant zero
        && zero.value().equals("0");
  }

  /** The aggregates that are used only as the first argument of some calls. */
  private static Set<Span> usedOnlyIn(Definitions definitions, Predicate<Scalar.Apply> wanted) {
    Map<Column, Integer> otherUses = new HashMap<>();
    Set<Column> used = new HashSet<>();
    for (Plan plan : definitions.plans()) {
      for (Scalar scalar : Scalars.of(plan)) {
        Scalars.each(
            scalar,
            part -> {
              if (part instanceof Scalar.Ref ref) {
                otherUses.merge(ref.column(), 1, Integer::sum);
              } else if (part instanceof Scalar.Apply call
                  && call.arguments().size() == 2
                  && wanted.test(call)
                  && call.argument(0) instanceof Scalar.Ref ref) {
                otherUses.merge(ref.column(), -1, Integer::sum);
                used.add(ref.column());
              }
            });
      }
    }
    Set<Span> spans = new HashSet<>();
    for (Column column : used) {
      Definitions.Definition definition = definitions.of(column);
      if (otherUses.getOrDefault(column, 0) == 0
          && definition != null
          && definition.plan() instanceof Plan.Aggregate
          && definition.values().getFirst() instanceof Scalar.Aggregate call) {
        spans.add(call.span());
      }
    }
    return spans;
  }
}
