package grainline.workspace.meaning;

import grainline.core.Address;
import grainline.sql.grain.JoinFact;
import grainline.sql.plan.BoundQuery;
import grainline.sql.plan.Column;
import grainline.sql.plan.Definitions;
import grainline.sql.plan.Plan;
import grainline.sql.plan.Plans;
import grainline.sql.plan.Scalar;
import grainline.sql.plan.Scalars;
import grainline.sql.syntax.SubqueryForm;
import grainline.workspace.meaning.ModelPlans.Model;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Which operators and columns of one model bear on its rows, and on some of its columns. */
final class Needs {
  final Model model;

  /** The columns whose values are wanted, and those that they are computed from. */
  final Set<Column> wanted = new HashSet<>();

  /** The same for the columns that a filter tests, here or downstream. */
  final Set<Column> tested = new HashSet<>();

  private final boolean forValues;
  private final IdentityHashMap<Plan, Set<Column>> carried = new IdentityHashMap<>();
  private final Set<Plan> followed = Collections.newSetFromMap(new IdentityHashMap<>());

  /** Unless {@code forValues}, only the rows matter, and not what is looked up for them. */
  Needs(Model model, boolean forValues) {
    this.model = model;
    this.forValues = forValues;
  }

  /** Adds outputs, and works out again all that follows. */
  void add(Set<String> wantedNames, Set<String> testedNames) {
    include(wanted, outputs(wantedNames));
    include(tested, outputs(testedNames));
    int before = -1;
    while (before < tested.size()) {
      before = tested.size();
      followed.clear();
      followed.addAll(
          Plans.reachable(model.query().plan(), (plan, input) -> !follows(plan, input)));
      for (Plan plan : followed) {
        if (plan instanceof Plan.Filter filter) {
          include(tested, List.of(filter.condition()));
        }
      }
    }
  }

  private List<Scalar> outputs(Set<String> names) {
    boolean all = names.contains(Address.ANY_COLUMN);
    Set<String> unlisted = new HashSet<>(names);
    List<Scalar> found = new ArrayList<>();
    for (BoundQuery.Output output : model.query().outputs()) {
      if (unlisted.remove(output.name()) || all) {
        found.add(new Scalar.Ref(output.column()));
      }
    }
    if (!unlisted.isEmpty()) {
      model.query().rests().forEach(rest -> found.add(new Scalar.Ref(rest.column())));
    }
    return found;
  }

  private void include(Set<Column> columns, List<Scalar> scalars) {
    Deque<Scalar> waiting = new ArrayDeque<>(scalars);
    while (!waiting.isEmpty()) {
      Scalar next = waiting.pop();
      if (next instanceof Scalar.Ref ref) {
        Definitions.Definition definition = model.definitions().of(ref.column());
        if (columns.add(ref.column()) && definition != null) {
          waiting.addAll(definition.values());
        }
      } else if (next instanceof Scalar.Aggregate call && !call.isWindow()) {
        waiting.addAll(Scalars.children(call));
      } else if (next instanceof Scalar.Aggregate window) {
        // How a window's keys are computed is no part of the formula.
        waiting.addAll(window.arguments());
      } else {
        waiting.addAll(Scalars.children(next));
        if (next instanceof Scalar.Subquery query && query.form() != SubqueryForm.EXISTS) {
          query.columns().forEach(column -> waiting.add(new Scalar.Ref(column)));
        }
      }
    }
  }

  /** The operators whose steps may bear on the result. */
  Set<Plan> followed() {
    return followed;
  }

  /** Whether the steps of an input, or of a subquery, bear on an operator's result. */
  boolean follows(Plan plan, Plan input) {
    if (plan instanceof Plan.Join join && Plans.isSame(optional(join), input)) {
      return isUsed(input);
    }
    if (plan.inputs().stream().anyMatch(each -> Plans.isSame(each, input))) {
      return true;
    }
    if (plan instanceof Plan.Filter || plan instanceof Plan.Join) {
      return true;
    }
    return forValues
        && Scalars.assignments(plan).stream()
            .filter(each -> wanted.contains(each.column()) || tested.contains(each.column()))
            .anyMatch(
                each ->
                    Scalars.any(
                        each.value(),
                        part ->
                            part instanceof Scalar.Subquery query
                                && Plans.isSame(query.plan(), input)));
  }

  /** The side of an outer join that may have no match, or else the join itself. */
  static Plan optional(Plan.Join join) {
    return switch (join.kind()) {
      case LEFT, ASOF_LEFT -> join.right();
      case RIGHT -> join.left();
      default -> join;
    };
  }

  /** Whether a wanted value or a filter uses a column of these rows. */
  boolean isUsed(Plan plan) {
    Set<Column> columns = carried.computeIfAbsent(plan, Plans::columns);
    return !Collections.disjoint(columns, wanted) || !Collections.disjoint(columns, tested);
  }

  /** Whether a join can change the result. */
  boolean matters(Plan.Join join) {
    Optional<JoinFact> fact =
        model.joins().stream().filter(each -> each.span().equals(join.span())).findFirst();
    boolean repeats = fact.filter(JoinFact::isLookUp).isEmpty();
    Plan optional = optional(join);
    if (!Plans.isSame(optional, join)) {
      return isUsed(optional) || (forValues && repeats);
    }
    return repeats || fact.get().left().mayBeDropped() || isUsed(join.right());
  }
}
