package grainline.sql.plan;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.BiPredicate;

/** Walks plans. */
public final class Plans {
  private Plans() {}

  /**
   * Whether two references are to one operator. Comparing them as records would compare all that
   * they read.
   */
  @SuppressWarnings("ReferenceEquality")
  public static boolean isSame(Plan one, Plan other) {
    return one == other;
  }

  /** The plans that an operator reads, those of its subqueries included. */
  public static List<Plan> below(Plan plan) {
    List<Plan> below = new ArrayList<>(plan.inputs());
    for (Scalar scalar : Scalars.of(plan)) {
      Scalars.each(
          scalar,
          part -> {
            if (part instanceof Scalar.Subquery subquery) {
              below.add(subquery.plan());
            }
          });
    }
    return below;
  }

  /**
   * An operator and all that it reads, without going down from a plan to an input that is {@code
   * cut} off.
   */
  public static Set<Plan> reachable(Plan root, BiPredicate<Plan, Plan> cut) {
    Set<Plan> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    Deque<Plan> waiting = new ArrayDeque<>(List.of(root));
    while (!waiting.isEmpty()) {
      Plan plan = waiting.pop();
      if (seen.add(plan)) {
        below(plan).stream().filter(input -> !cut.test(plan, input)).forEach(waiting::push);
      }
    }
    return seen;
  }

  /** An operator and all that it reads. */
  public static Set<Plan> reachable(Plan root) {
    return reachable(root, (plan, input) -> false);
  }

  /** The columns that an operator's rows may carry. */
  public static Set<Column> columns(Plan root) {
    Set<Column> columns = new HashSet<>();
    Deque<Plan> waiting = new ArrayDeque<>(List.of(root));
    while (!waiting.isEmpty()) {
      Plan plan = waiting.pop();
      Scalars.assignments(plan).forEach(assignment -> columns.add(assignment.column()));
      switch (plan) {
        case Plan.Scan scan -> columns.addAll(scan.columns());
        case Plan.Values values -> columns.addAll(values.columns());
        case Plan.Feedback feedback -> columns.addAll(feedback.columns());
        case Plan.Reference use -> columns.addAll(use.columns());
        case Plan.SetOperation set -> columns.addAll(set.columns());
        default -> waiting.addAll(plan.inputs());
      }
    }
    return columns;
  }
}
