package grainline.sql.grain;

import grainline.core.Span;
import grainline.core.Strength;
import grainline.sql.function.SqlFunction.Trait;
import grainline.sql.plan.Plan;
import grainline.sql.plan.Scalar;
import grainline.sql.schema.Constraint;
import grainline.sql.schema.Constraint.NotAdditive.Kind;
import grainline.sql.schema.Table;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Values that do not add up: subtotals, distinct counts, averages, ratios and balances. */
final class Additivity {
  /**
   * Says that a value must not be added up over rows that differ in {@code across}.
   *
   * @param evident more than the kind of value shows that the sum would be wrong
   * @param span where the value is made or read
   */
  record Mark(Kind kind, List<Variable> across, boolean evident, Span span) {}

  private static final Set<String> KEEP_VALUE =
      Set.of("coalesce", "cast", "try_cast", "round", "nullif");

  /** A wider grouping is mostly attributes, and may leave one row in each group. */
  private static final int MAX_KEYS = 3;

  private Additivity() {}

  /** The mark of one aggregate of a plain grouping, from the rows before they are grouped. */
  static @Nullable Mark of(
      Deriver deriver,
      Scalar.Aggregate call,
      List<Variable> arguments,
      List<Variable> keys,
      Facts input) {
    if (arguments.isEmpty()) {
      return null;
    }
    Variable argument = arguments.getFirst();
    if ((call.name().equals("count") && call.distinct())
        || call.name().equals("approx_count_distinct")
        || call.name().equals("approx_distinct")) {
      Closure fixed =
          new Closure(input, arguments, input.assumingNotNull(arguments), Strength.ASSUMED);
      List<Variable> across = keys.stream().filter(key -> !fixed.contains(key)).toList();
      List<Variable> periods = across.stream().filter(Variable::isPeriod).toList();
      if (across.isEmpty() || argument.isPeriod() || input.probablyDetermines(arguments, across)) {
        return null;
      }
      if (ColumnWords.isPerson(argument.name) && !periods.isEmpty()) {
        return new Mark(Kind.DISTINCT_COUNT, periods, true, call.span());
      }
      return new Mark(
          Kind.DISTINCT_COUNT,
          across,
          argument.references != null || isChildColumn(argument, across),
          call.span());
    }
    if (deriver.has(call, Trait.AVERAGES) && !input.closure(keys).contains(argument)) {
      // The average days of several shops do add up to the average day of them all.
      boolean overTime =
          mark(argument) != null
              || ColumnWords.isPerPeriod(argument.name)
              || ColumnWords.isBalance(argument.name)
              || argument.grouping.stream().anyMatch(Variable::isPeriod)
              || !periodsOfKey(argument).isEmpty();
      List<Variable> periods = keys.stream().filter(Variable::isPeriod).toList();
      return new Mark(
          Kind.AVERAGE,
          periods.isEmpty() ? keys : periods,
          !overTime && keys.size() <= MAX_KEYS,
          call.span());
    }
    Mark summed = call.name().equals("sum") ? mark(argument) : null;
    return summed != null
            && summed.kind() != Kind.SUBTOTAL
            && input.closure(keys).containsAll(summed.across())
        ? summed
        : null;
  }

  /** The counted column and the groups are both attributes of a table with an enforced key. */
  private static boolean isChildColumn(Variable counted, List<Variable> across) {
    return counted.scan != null
        && across.stream().allMatch(key -> Objects.equals(key.origins, counted.origins))
        && counted.scan.table().constraints().stream()
            .anyMatch(
                each ->
                    each instanceof Constraint.Unique key && key.strength() == Strength.ENFORCED);
  }

  /** The date in a key of several columns of the column's table. */
  private static List<String> periodsOfKey(Variable column) {
    return column.scan == null ? List.of() : periodsOfKey(column.scan.table());
  }

  private static List<String> periodsOfKey(Table table) {
    return table.constraints().stream()
        .flatMap(
            each ->
                each instanceof Constraint.Unique key && key.columns().size() <= MAX_KEYS + 1
                    ? key.columns().stream()
                    : Stream.empty())
        .filter(ColumnWords::isPeriod)
        .distinct()
        .toList();
  }

  /** Marks the columns that are named as balances, in a table with a row for each period. */
  static void balances(Plan.Scan scan, List<Variable> columns) {
    List<Variable> balances =
        columns.stream()
            .filter(each -> each.notAdditive == null && ColumnWords.isBalance(each.name))
            .toList();
    List<String> periods = balances.isEmpty() ? List.of() : periodsOfKey(scan.table());
    List<Variable> across = columns.stream().filter(each -> periods.contains(each.name)).toList();
    if (across.size() == 1) {
      balances.forEach(
          each -> each.notAdditive = new Mark(Kind.BALANCE, across, true, scan.span()));
    }
  }

  private static Variable unwrapped(Variable value) {
    List<Variable> inputs = value.arguments.stream().filter(each -> each.constant == null).toList();
    return inputs.size() == 1 && (KEEP_VALUE.contains(value.operator) || value.is("*"))
        ? unwrapped(inputs.getFirst())
        : value;
  }

  private static @Nullable Mark mark(Variable variable) {
    Variable value = unwrapped(variable);
    if (Measures.isDivision(value)) {
      Variable above = unwrapped(value.argument(0));
      Variable below = unwrapped(value.argument(1));
      if (!above.grouping.isEmpty()
          && above.grouping.equals(below.grouping)
          && Objects.equals(above.origins, below.origins)) {
        return new Mark(
            Kind.RATIO,
            above.grouping,
            !below.countsPeriods && !ColumnWords.isPerPeriod(value.name),
            Span.NONE);
      }
    }
    return value.notAdditive;
  }

  /** Observes a sum that adds such values up. */
  static void check(
      Deriver deriver,
      Scalar.Aggregate call,
      List<Variable> arguments,
      List<Variable> keys,
      Facts facts) {
    Mark mark =
        call.name().equals("sum") && arguments.size() == 1 && call.filter().equals(Scalar.TRUE)
            ? mark(arguments.getFirst())
            : null;
    if (mark == null || isPicked(mark, facts)) {
      return;
    }
    Closure fixed = new Closure(facts, keys, facts.assumingNotNull(keys), Strength.ASSUMED);
    List<Variable> across =
        mark.across().stream()
            .filter(
                each ->
                    !fixed.contains(each)
                        && !(mark.kind() == Kind.SUBTOTAL
                            && keys.stream().anyMatch(key -> reads(key, List.of(each)))))
            .toList();
    if (!across.isEmpty()) {
      // A sum over a window is mostly a step towards a share or a moving average.
      deriver.observe(
          new Observation.NotAdditive(
              mark.kind(),
              unwrapped(arguments.getFirst()).label(),
              across.stream().map(each -> each.name).toList(),
              mark.evident() && !call.isWindow(),
              mark.span(),
              call.span()));
    }
  }

  /** A filter or a join may have left one level of subtotals, or one day of each period. */
  private static boolean isPicked(Mark mark, Facts facts) {
    return switch (mark.kind()) {
      case SUBTOTAL ->
          facts.filtered.stream().anyMatch(each -> reads(each, mark.across()))
              || mark.across().stream().anyMatch(each -> each.joined);
      case BALANCE ->
          mark.across().stream().anyMatch(each -> each.joined || each.picked)
              || facts.filtered.stream()
                  .anyMatch(each -> each.ranks || each.name.startsWith("is_"));
      case DISTINCT_COUNT, AVERAGE, RATIO -> false;
    };
  }

  /** Whether a value is computed from any of the columns. */
  static boolean reads(Variable value, List<Variable> columns) {
    Set<Variable> seen = new HashSet<>();
    Deque<Variable> waiting = new ArrayDeque<>(List.of(value));
    while (!waiting.isEmpty()) {
      Variable next = waiting.pop();
      if (seen.add(next)) {
        waiting.addAll(next.arguments);
      }
    }
    return !Collections.disjoint(seen, columns);
  }

  /** The evident marks of a result's columns, for the queries that read it. */
  static List<Constraint> constraints(Facts facts, List<String> names, List<Variable> outputs) {
    List<Constraint> constraints = new ArrayList<>();
    for (int i = 0; i < outputs.size(); i++) {
      Mark mark = mark(outputs.get(i));
      if (mark == null
          || !mark.evident()
          || isPicked(mark, facts)
          || (mark.kind() == Kind.AVERAGE && ColumnWords.isPerPeriod(names.get(i)))) {
        continue;
      }
      List<String> across =
          IntStream.range(0, outputs.size())
              .filter(
                  at ->
                      mark.kind() == Kind.SUBTOTAL
                          ? reads(outputs.get(at), mark.across())
                          : mark.across().contains(outputs.get(at)))
              .mapToObj(names::get)
              .toList();
      if (!across.isEmpty()) {
        constraints.add(new Constraint.NotAdditive(names.get(i), mark.kind(), across));
      }
    }
    return constraints;
  }
}
