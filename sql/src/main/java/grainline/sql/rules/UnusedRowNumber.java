package grainline.sql.rules;

import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Direction;
import grainline.core.Severity;
import grainline.sql.plan.Plan;
import grainline.sql.plan.Scalar;
import grainline.sql.plan.Window;
import grainline.sql.step.Step;
import java.util.List;
import java.util.Set;

/**
 * Rows are numbered within groups, as for a dedupe, and nothing reads the number. All of each
 * group's rows go on.
 *
 * <pre>
 * with latest as (select *, row_number() over (partition by shop_id order by sold_at desc) n …)
 * select … from shops left join latest using (shop_id)</pre>
 *
 * Filter on the number, or remove it.
 */
final class UnusedRowNumber {
  private static final Set<String> RANKINGS = Set.of("row_number", "rank", "dense_rank");

  private UnusedRowNumber() {}

  static void check(Inspection in, List<Diagnostic> found) {
    for (Plan.Project project : in.plans(Plan.Project.class)) {
      for (Plan.Assignment each : project.assignments()) {
        if (each.value() instanceof Scalar.Aggregate call
            && RANKINGS.contains(call.name())
            && call.window() != null
            && !in.readers.isUsed(each.column())) {
          Window window = call.window();
          // Where something else leaves one row of each group, the number is only left over.
          boolean harmless =
              window.partition().isEmpty() || in.hasOneRowEach(call) || isDeduped(in, project);
          found.add(
              Diagnostic.finding(
                      Code.UNUSED_ROW_NUMBER,
                      Code.UNUSED_ROW_NUMBER,
                      harmless ? Severity.NOTE : Severity.WARNING,
                      call.name()
                          + "() is computed and never used"
                          + (harmless
                              ? ""
                              : ", so every row of each "
                                  + in.printer.list(window.partition())
                                  + " is kept"),
                      call.span(),
                      "nothing filters on it or selects it",
                      List.of(),
                      "keep the rows where it is 1, or remove it")
                  .moving(Direction.MORE));
        }
      }
    }
  }

  private static boolean isDeduped(Inspection in, Plan plan) {
    Set<Plan> above = in.readers.above(plan);
    return in.steps.stream()
        .anyMatch(
            step ->
                step instanceof Step.Grouping group
                    && above.contains(group.plan())
                    && (group.dedupes() || !VersionsMixed.countsRows(in, group.plan())));
  }
}
