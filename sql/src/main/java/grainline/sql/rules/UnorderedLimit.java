package grainline.sql.rules;

import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Direction;
import grainline.core.Severity;
import grainline.sql.plan.Column;
import grainline.sql.plan.Plan;
import grainline.sql.plan.Scalar;
import grainline.sql.plan.Scalars;
import grainline.sql.schema.Constraint;
import grainline.sql.step.StepText;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * LIMIT has no ORDER BY, so the engine keeps any rows, and may keep others in the next run.
 *
 * <pre>where day = (select day from loads limit 1)</pre>
 *
 * Add an ORDER BY, or remove a LIMIT that is left over from trying the query.
 */
final class UnorderedLimit {
  private UnorderedLimit() {}

  static void check(Inspection in, List<Diagnostic> found) {
    for (Plan.Limit limit : in.plans(Plan.Limit.class)) {
      if (!(limit.count() instanceof Scalar.Constant count)
          || count.isNull()
          || count.value().equals("0")
          || !limit.order().isEmpty()
          || isSorted(limit.input())
          || isOnlyTestedForRows(in, limit)
          || readsOnlyAnArray(limit)
          || rowsAreAlike(in, limit, count)) {
        continue;
      }
      // The outermost LIMIT of a statement asks for a sample. One of a model cuts its table.
      boolean outermost = in.readers.parents(limit).isEmpty();
      Code code = outermost ? Code.SAMPLED_RESULT : Code.UNORDERED_LIMIT;
      found.add(
          Diagnostic.finding(
                  Code.UNORDERED_LIMIT,
                  code,
                  (count.value().equals("1")
                          ? isLookUp(limit.input())
                          : !outermost && isBatch(limit.input()))
                      ? Severity.NOTE
                      : Severity.WARNING,
                  "LIMIT " + count.value() + " keeps arbitrary rows of " + StepText.subject(limit),
                  limit.span(),
                  "there is no ORDER BY",
                  List.of(),
                  "add an ORDER BY, or remove the LIMIT")
              .moving(Direction.FEWER));
    }
  }

  /** Engines give an array's elements in their order, so this takes the first of them. */
  private static boolean readsOnlyAnArray(Plan.Limit limit) {
    Plan plan = limit.input();
    while (plan instanceof Plan.Project || plan instanceof Plan.Filter) {
      plan = plan.inputs().getFirst();
    }
    return plan instanceof Plan.Unnest;
  }

  /** Engines keep the order of a sorted subquery that is only cut, though SQL does not say so. */
  private static boolean isSorted(Plan plan) {
    return switch (plan) {
      case Plan.Limit limit -> !limit.order().isEmpty();
      case Plan.Project project -> isSorted(project.input());
      case Plan.Filter filter -> isSorted(filter.input());
      case Plan.Reference use -> isSorted(use.target());
      default -> false;
    };
  }

  /** Whether rows are searched for and then capped, as for a batch of work. Any of them will do. */
  private static boolean isBatch(Plan plan) {
    return plan instanceof Plan.Project project
        ? isBatch(project.input())
        : plan instanceof Plan.Filter;
  }

  /** Whether rows are picked by a constant, which the author may know to be unique. */
  private static boolean isLookUp(Plan plan) {
    return switch (plan) {
      case Plan.Project project -> isLookUp(project.input());
      case Plan.Reference use -> isLookUp(use.target());
      case Plan.Filter filter ->
          Scalars.terms("and", filter.condition()).stream()
              .anyMatch(term -> Predicates.is(term, "=") && !Predicates.equatesColumns(term));
      default -> false;
    };
  }

  private static boolean isOnlyTestedForRows(Inspection in, Plan.Limit limit) {
    return in.readers.usedAfter(limit).isEmpty();
  }

  /** Whether there is one row at most, or one row is kept of rows with the same values. */
  private static boolean rowsAreAlike(Inspection in, Plan.Limit limit, Scalar.Constant count) {
    List<Column> used = in.readers.usedAfter(limit);
    Set<String> constant = new HashSet<>();
    for (Constraint known : in.constraints(limit.input(), used)) {
      if (known instanceof Constraint.Unique key && key.columns().isEmpty()) {
        return true;
      } else if (known instanceof Constraint.Determines fixed && fixed.columns().isEmpty()) {
        constant.addAll(fixed.dependents());
      }
    }
    return count.value().equals("1")
        && (constant.size() == used.size()
            || used.stream()
                .allMatch(
                    column ->
                        in.definitions.resolve(new Scalar.Ref(column)) instanceof Scalar.Constant));
  }
}
