package grainline.sql.grain;

import grainline.core.Strength;
import grainline.sql.function.SqlFunction.Trait;
import grainline.sql.plan.Plan;
import grainline.sql.plan.Scalar;
import grainline.sql.schema.Constraint;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * GROUP BY and DISTINCT. Each group stands for one of its rows, so the input's facts still hold.
 */
final class Groups {

  private final Deriver deriver;
  private final Plan.Aggregate group;
  private final Facts input;
  private final List<Variable> keys;

  Groups(Deriver deriver, Plan.Aggregate group) {
    this.deriver = deriver;
    this.group = group;
    input = deriver.derive(group.input());
    keys = deriver.expressions.of(group.keys(), input);
  }

  Facts derive() {
    List<List<Variable>> arguments = new ArrayList<>();
    for (Plan.Assignment assignment : group.aggregates()) {
      Scalar.Aggregate call = (Scalar.Aggregate) assignment.value();
      arguments.add(deriver.expressions.of(call.arguments(), input));
      if (deriver.shortcuts != null && group.sets().isEmpty()) {
        deriver.shortcuts.add(call, arguments.getLast(), keys, input);
      }
      new AggregateCheck(deriver, call, group.sets().isEmpty() ? keys : alwaysGrouped(), input)
          .check(arguments.getLast());
    }
    if (group.aggregates().stream()
        .anyMatch(
            each ->
                each.value() instanceof Scalar.Aggregate call
                    && call.name().equals("count")
                    && call.arguments().isEmpty())) {
      deriver.multipliers.count(input, keys);
    }
    partialPeriods();
    if (!group.sets().isEmpty()) {
      return subtotals(arguments);
    }
    if (keys.isEmpty()) {
      Facts facts = deriver.unknown(List.of(), "");
      facts.determine(List.of(), facts.row, Basis.making("it aggregates with no GROUP BY"));
      facts.inhabited = true;
      group.aggregates().forEach(assignment -> aggregate(assignment, facts));
      return facts;
    }
    if (deriver.shortcuts != null) {
      deriver.shortcuts.add(group, keys, input);
    }
    Totals totals = new Totals(deriver, group, keys, arguments, input);
    Closure fixed = input.closure(keys);
    List<Additivity.@Nullable Mark> marks = new ArrayList<>();
    for (int i = 0; i < arguments.size(); i++) {
      marks.add(
          Additivity.of(
              deriver,
              (Scalar.Aggregate) group.aggregates().get(i).value(),
              arguments.get(i),
              keys,
              input));
    }
    String clause = group.form().name().replace('_', ' ');
    String listed =
        group.keys().stream()
            .limit(6)
            .map(key -> key.column().name().equals("key") ? "an expression" : key.column().name())
            .collect(Collectors.joining(", "));
    collapse(deriver, input, keys, clause + " " + listed + (keys.size() > 6 ? ", …" : ""));
    for (int i = 0; i < arguments.size(); i++) {
      Plan.Assignment assignment = group.aggregates().get(i);
      Scalar.Aggregate call = (Scalar.Aggregate) assignment.value();
      Variable first =
          arguments.get(i).size() == 1 && call.filter().equals(Scalar.TRUE)
              ? arguments.get(i).getFirst()
              : null;
      boolean picks = first != null && deriver.has(call, Trait.PICKS);
      if (first != null
          && picks
          && fixed.contains(first)
          && fixed.basis(List.of(first)).strength().atLeast(Strength.ENFORCED)) {
        deriver.bind(assignment.column(), first);
        continue;
      }
      Variable variable = aggregate(assignment, input);
      variable.notAdditive = marks.get(i);
      variable.grouping = picks ? List.of() : keys;
      variable.countsPeriods = variable.counts && first != null && first.isPeriod();
      if (first != null && picks) {
        picked(variable, first, fixed);
      }
    }
    totals.carry(input);
    if (group.form() == Plan.Aggregate.Form.DISTINCT_ON || !group.aggregates().isEmpty()) {
      input.whole.retainAll(keys);
    }
    return input;
  }

  /** MIN, MAX and ANY_VALUE give one of the group's own values. */
  private void picked(Variable variable, Variable argument, Closure fixed) {
    variable.period = argument.period;
    variable.values = argument.values;
    Basis notNull = input.notNull.get(argument);
    if (notNull != null) {
      input.notNull.put(variable, notNull);
    }
    for (Variable key : keys) {
      // The latest time of a day tells the day.
      if (!key.equals(argument) && isFunctionOf(key, argument)) {
        input.determine(List.of(variable), key);
      }
    }
    if (fixed.contains(argument)) {
      Basis basis = fixed.basis(List.of(argument));
      input.determine(List.of(variable), List.of(argument), basis);
      input.determine(List.of(argument), List.of(variable), basis);
      variable.origins = Measures.terms(argument).stream().map(Measures.Term::origins).toList();
    }
  }

  private boolean isFunctionOf(Variable variable, Variable source) {
    return (!variable.arguments.isEmpty()
        && Objects.equals(
            variable,
            input.expressions.get(
                new Facts.Shape(variable.operator, variable.detail, variable.arguments)))
        && variable.marker == null
        && variable.arguments.stream()
            .allMatch(
                argument ->
                    argument.equals(source)
                        || (argument.constant != null && argument.marker == null)));
  }

  /** Leaves one row for each value of the keys. */
  static void collapse(Deriver deriver, Facts facts, List<Variable> keys, String reason) {
    Variable id = deriver.rowId("", facts);
    id.tables = Variable.tables(facts.row);
    facts.determine(keys, List.of(id), Basis.making(reason));
    facts.determine(List.of(id), facts.row, Basis.PROVED);
    facts.determine(facts.row, id);
    facts.row = List.of(id);
  }

  private Variable aggregate(Plan.Assignment assignment, Facts facts) {
    Variable variable = deriver.define(List.of(assignment.column()), facts).getFirst();
    variable.counts = ((Scalar.Aggregate) assignment.value()).name().equals("count");
    if (variable.counts) {
      variable.tables = Variable.tables(input.row);
      facts.markNotNull(variable, Basis.PROVED);
    }
    return variable;
  }

  private List<Variable> alwaysGrouped() {
    List<Variable> always = new ArrayList<>();
    for (int i = 0; i < keys.size(); i++) {
      int position = i;
      if (group.sets().stream().allMatch(set -> set.contains(position))) {
        always.add(keys.get(i));
      }
    }
    return always;
  }

  /** A subtotal row and a group whose key is NULL look alike, unless GROUPING tells them apart. */
  private Facts subtotals(List<List<Variable>> arguments) {
    Facts facts = deriver.unknown(List.of(), "");
    List<Variable> key =
        new ArrayList<>(
            deriver.define(group.keys().stream().map(Scalar.Ref::column).toList(), facts));
    Set<Variable> told = new HashSet<>(alwaysGrouped());
    List<Variable> levels =
        new ArrayList<>(
            IntStream.range(0, keys.size())
                .filter(i -> !told.contains(keys.get(i)))
                .mapToObj(key::get)
                .toList());
    Additivity.Mark mixed =
        new Additivity.Mark(Constraint.NotAdditive.Kind.SUBTOTAL, levels, true, group.span());
    for (int i = 0; i < arguments.size(); i++) {
      Variable variable = aggregate(group.aggregates().get(i), facts);
      if (((Scalar.Aggregate) group.aggregates().get(i).value()).name().startsWith("grouping")) {
        levels.add(variable);
      } else if (group.sets().size() > 1) {
        variable.notAdditive = mixed;
      }
      if (((Scalar.Aggregate) group.aggregates().get(i).value()).name().startsWith("grouping")
          && !input.notNull.keySet().containsAll(arguments.get(i))) {
        key.add(variable);
        told.addAll(arguments.get(i));
      }
    }
    Basis basis =
        input.allNotNull(keys.stream().filter(variable -> !told.contains(variable)).toList());
    if (basis != null
        && group.sets().stream().map(HashSet::new).distinct().count() == group.sets().size()
        && new HashSet<>(keys).size() == keys.size()) {
      facts.determine(
          key, facts.row, basis.and(Basis.making("its grouping sets, which mix several grains")));
    }
    return facts;
  }

  private void partialPeriods() {
    for (int i = 0; i < keys.size() && !group.aggregates().isEmpty(); i++) {
      Variable key = keys.get(i);
      for (Facts.Truncation truncation : input.truncations) {
        Variable source = truncation.source();
        if (truncation.result().equals(key)
            && source.covers != null
            && key.period != null
            && !input.filtered.contains(source)
            && !input.filtered.contains(key)
            && (source.period == null || source.period.unit() != key.period.unit())) {
          deriver.observe(
              new Observation.Bucketed(
                  source.label(), key.period.unit(), source.covers, group.keys().get(i).span()));
        }
      }
    }
  }
}
