package grainline.sql.rules;

import grainline.sql.plan.BoundQuery;
import grainline.sql.plan.Column;
import grainline.sql.plan.Definitions;
import grainline.sql.plan.Plan;
import grainline.sql.plan.Plans;
import grainline.sql.plan.Scalar;
import grainline.sql.plan.Scalars;
import grainline.sql.plan.SortKey;
import grainline.sql.syntax.Query;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Which columns of a query decide its rows or reach its result, and which operators read them. */
final class Readers {
  private final Map<Column, List<Plan>> readers = new HashMap<>();
  private final Set<Column> outputs = new HashSet<>();
  private final IdentityHashMap<Plan, List<Plan>> parents = new IdentityHashMap<>();
  private final Deque<Column> waiting = new ArrayDeque<>();

  Readers(BoundQuery query, Definitions definitions) {
    query.outputs().forEach(output -> outputs.add(output.column()));
    query.rests().forEach(rest -> outputs.add(rest.column()));
    outputs.forEach(this::readersOf);
    for (Plan plan : definitions.plans()) {
      for (Plan input : Plans.below(plan)) {
        parents.computeIfAbsent(input, unused -> new ArrayList<>()).add(plan);
      }
      deciding(plan).forEach(value -> read(plan, value));
    }
    while (!waiting.isEmpty()) {
      Definitions.Definition definition = definitions.of(waiting.pop());
      if (definition != null) {
        definition.values().forEach(value -> read(definition.plan(), value));
      }
    }
  }

  /** The expressions that decide an operator's rows, whichever of its columns are read. */
  private static List<Scalar> deciding(Plan plan) {
    return switch (plan) {
      case Plan.Project project -> List.of();
      case Plan.SetOperation set when set.all() && set.kind() == Query.Combine.Kind.UNION ->
          List.of();
      case Plan.Aggregate group ->
          Stream.concat(group.keys().stream(), SortKey.values(group.order()).stream()).toList();
      default -> Scalars.of(plan);
    };
  }

  private void read(Plan plan, Scalar value) {
    if (value instanceof Scalar.Ref ref) {
      readersOf(ref.column()).add(plan);
      return;
    }
    if (value instanceof Scalar.Subquery subquery) {
      subquery.columns().forEach(column -> readersOf(column).add(plan));
    }
    for (Scalar child : Scalars.children(value)) {
      read(plan, child);
    }
  }

  private List<Plan> readersOf(Column column) {
    List<Plan> known = readers.get(column);
    if (known == null) {
      known = new ArrayList<>(2);
      readers.put(column, known);
      waiting.add(column);
    }
    return known;
  }

  boolean isUsed(Column column) {
    return readers.containsKey(column);
  }

  /** The columns of an operator's rows that are used after it. */
  List<Column> usedAfter(Plan plan) {
    Set<Plan> above = above(plan);
    return Plans.columns(plan).stream()
        .filter(
            column ->
                outputs.contains(column)
                    || readers.getOrDefault(column, List.of()).stream().anyMatch(above::contains))
        .sorted(Comparator.comparingInt(Column::id))
        .toList();
  }

  /** The operators that read an operator's rows directly. */
  List<Plan> parents(Plan plan) {
    return parents.getOrDefault(plan, List.of());
  }

  /** The operators between one and the result. */
  Set<Plan> above(Plan plan) {
    Set<Plan> above = Collections.newSetFromMap(new IdentityHashMap<>());
    Deque<Plan> next = new ArrayDeque<>(parents(plan));
    while (!next.isEmpty()) {
      Plan parent = next.pop();
      if (above.add(parent)) {
        next.addAll(parents(parent));
      }
    }
    return above;
  }
}
