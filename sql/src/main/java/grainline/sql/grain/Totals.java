package grainline.sql.grain;

import grainline.core.Strength;
import grainline.sql.plan.Column;
import grainline.sql.plan.Plan;
import grainline.sql.plan.Scalar;
import grainline.sql.schema.Constraint;
import grainline.sql.schema.Risk;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * Sums that are safe only because of what they are grouped by. A subscription's ARR, summed for
 * each customer and month, is still counted once for every month.
 */
final class Totals {
  private final Deriver deriver;
  private final Plan.Aggregate group;
  private final List<Variable> keys;

  /** The sums whose values recur, by the keys that they recur across. */
  private final Map<Recurrence, List<Column>> recurring = new LinkedHashMap<>();

  private record Recurrence(List<Variable> across, Risk risk, Strength strength) {}

  /** Looks at the rows before they are grouped. */
  Totals(
      Deriver deriver,
      Plan.Aggregate group,
      List<Variable> keys,
      List<List<Variable>> arguments,
      Facts input) {
    this.deriver = deriver;
    this.group = group;
    this.keys = keys;
    if (input.repetitions.stream()
        .noneMatch(repetition -> repetition.cause().lastingRisk().worseThan(Risk.UNKNOWN))) {
      return;
    }
    Map<BitSet, Optional<Recurrence>> known = new HashMap<>();
    for (int i = 0; i < arguments.size(); i++) {
      Plan.Assignment assignment = group.aggregates().get(i);
      Scalar.Aggregate call = (Scalar.Aggregate) assignment.value();
      if (call.name().equals("sum")
          && !call.distinct()
          && call.filter().equals(Scalar.TRUE)
          && arguments.get(i).size() == 1) {
        Measures.terms(arguments.get(i).getFirst()).stream()
            .filter(Measures.Term::isPlain)
            .map(term -> known.computeIfAbsent(term.origins(), origins -> across(origins, input)))
            .flatMap(Optional::stream)
            .findFirst()
            .ifPresent(
                across ->
                    recurring
                        .computeIfAbsent(across, key -> new ArrayList<>())
                        .add(assignment.column()));
      }
    }
  }

  /** The keys without which the value would be met several times in a group. */
  private Optional<Recurrence> across(BitSet origins, Facts input) {
    List<Observation.Cause> causes = Measures.causes(deriver, origins, List.of(), input);
    if (causes.isEmpty() || !causes.getFirst().lastingRisk().worseThan(Risk.UNKNOWN)) {
      return Optional.empty();
    }
    List<Variable> ids = deriver.members(origins);
    return Optional.ofNullable(
            new KeyFinder(input, input.assumingNotNull(ids), input.row).one(ids, keys))
        .filter(across -> !across.isEmpty())
        .map(
            across ->
                new Recurrence(
                    across, causes.getFirst().lastingRisk(), causes.getFirst().lastingStrength()));
  }

  /** Marks those sums as repeated among the groups. */
  void carry(Facts grouped) {
    Map<String, Variable> byName = new HashMap<>();
    Function<List<Variable>, List<String>> named =
        variables ->
            variables.stream()
                .map(
                    variable -> {
                      byName.put(String.valueOf(variable.id), variable);
                      return String.valueOf(variable.id);
                    })
                .toList();
    recurring.forEach(
        (recurrence, sums) -> {
          List<Variable> across = recurrence.across();
          Constraint.Repeats repeats =
              new Constraint.Repeats(
                  named.apply(sums.stream().map(column -> deriver.of(column, grouped)).toList()),
                  named.apply(keys.stream().filter(key -> !across.contains(key)).toList()),
                  named.apply(across),
                  recurrence.risk(),
                  recurrence.strength(),
                  "group");
          Scans.repeats(
              deriver, grouped, repeats, byName, new HashSet<>(), "the grouping", group.span());
        });
  }
}
