package grainline.sql.plan;

import grainline.core.Span;
import grainline.sql.syntax.Query;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Every operator of a query, and the one that defines each column. */
public final class Definitions {
  /**
   * Where a column comes from.
   *
   * @param values what it equals: one value, one for each arm or row, or none for a table's column
   */
  public record Definition(Plan plan, List<Scalar> values, Span span) {}

  private final Map<Column, Definition> definitions = new HashMap<>();
  private final Set<Plan> seen = Collections.newSetFromMap(new IdentityHashMap<>());
  private final List<Plan> plans = new ArrayList<>();
  private final int used;

  public Definitions(BoundQuery query) {
    visit(query.plan());
    used = plans.size();
    query.ctes().forEach(this::visit);
  }

  /** The operators that the result depends on, inputs first, subqueries included. */
  public List<Plan> plans() {
    return plans.subList(0, used);
  }

  /** Null only for a column of a part that was bound and then left out of the plan. */
  public @Nullable Definition of(Column column) {
    return definitions.get(column);
  }

  /** The expression behind a column, followed through copies and CTEs. */
  public Scalar resolve(Scalar scalar) {
    Scalar value = scalar;
    while (value instanceof Scalar.Ref ref) {
      Definition definition = definitions.get(ref.column());
      if (definition == null
          || !(definition.plan() instanceof Plan.Project
              || definition.plan() instanceof Plan.Reference
              || definition.plan() instanceof Plan.Aggregate)) {
        break;
      }
      value = definition.values().getFirst();
    }
    return value;
  }

  /** These columns, and all that they are computed from. */
  public Set<Column> sources(Collection<Column> columns) {
    Set<Column> seen = new LinkedHashSet<>();
    Deque<Column> waiting = new ArrayDeque<>(columns);
    while (!waiting.isEmpty()) {
      Column next = waiting.pop();
      Definition definition = seen.add(next) ? definitions.get(next) : null;
      if (definition != null) {
        definition.values().forEach(value -> waiting.addAll(Scalars.columns(value)));
      }
    }
    return seen;
  }

  /**
   * An expression with its aggregates and windows in place of the columns that the binder made for
   * them.
   */
  public Scalar spelledOut(Scalar scalar) {
    return scalar instanceof Scalar.Ref ref && isUnnamed(ref.column())
        ? spelledOut(Objects.requireNonNull(of(ref.column())).values().getFirst())
        : Scalars.map(scalar, this::spelledOut);
  }

  /** Whether the binder made a column up, for an aggregate, a window or a key that has no name. */
  public boolean isUnnamed(Column column) {
    Definition definition = definitions.get(column);
    return definition != null
        && definition.values().size() == 1
        && switch (definition.values().getFirst()) {
          case Scalar.Aggregate call ->
              call.span().equals(Span.NONE) || call.name().equals(column.name());
          case Scalar.Apply apply -> column.name().equals("key");
          default -> false;
        };
  }

  private void visit(Plan plan) {
    if (!seen.add(plan)) {
      return;
    }
    for (Plan input : plan.inputs()) {
      visit(input);
    }
    for (Scalar scalar : Scalars.of(plan)) {
      visitSubqueries(scalar);
    }
    plans.add(plan);
    for (Plan.Assignment assignment : Scalars.assignments(plan)) {
      definitions.put(
          assignment.column(),
          new Definition(plan, List.of(assignment.value()), assignment.span()));
    }
    switch (plan) {
      case Plan.Scan scan -> define(plan, scan.columns(), List.of(), scan.span());
      case Plan.Values values -> define(plan, values.columns(), values.rows(), Span.NONE);
      case Plan.SetOperation combine -> {
        List<Plan.Arm> arms =
            combine.kind() == Query.Combine.Kind.EXCEPT
                ? combine.arms().subList(0, 1)
                : combine.arms();
        define(
            plan, combine.columns(), arms.stream().map(Plan.Arm::values).toList(), combine.span());
      }
      case Plan.Reference reference ->
          define(plan, reference.columns(), List.of(refs(reference.sources())), Span.NONE);
      case Plan.Recursive recursive ->
          define(plan, recursive.feedback(), List.of(refs(recursive.results())), Span.NONE);
      default -> {}
    }
  }

  private void visitSubqueries(Scalar scalar) {
    if (scalar instanceof Scalar.Subquery subquery) {
      visit(subquery.plan());
    }
    for (Scalar child : Scalars.children(scalar)) {
      visitSubqueries(child);
    }
  }

  private static List<Scalar> refs(List<Column> columns) {
    List<Scalar> refs = new ArrayList<>(columns.size());
    for (Column column : columns) {
      refs.add(new Scalar.Ref(column));
    }
    return refs;
  }

  private void define(Plan plan, List<Column> columns, List<List<Scalar>> rows, Span span) {
    for (int i = 0; i < columns.size(); i++) {
      List<Scalar> values = new ArrayList<>(rows.size());
      for (List<Scalar> row : rows) {
        values.add(row.get(i));
      }
      definitions.put(columns.get(i), new Definition(plan, values, span));
    }
  }
}
