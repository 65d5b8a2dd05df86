package grainline.diff.rules;

import grainline.compiler.Compiled;
import grainline.core.Direction;
import grainline.diff.Change;
import grainline.diff.Comparison;
import grainline.diff.GrainChange;
import grainline.diff.edit.Attribution;
import grainline.sources.Definition;
import grainline.sql.schema.Constraint;
import grainline.sql.schema.Table;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * A test or a contract that the change may break, and that is worth running first.
 *
 * @param test what it is, such as "unique test on orders.order_id"
 */
public record TestAtRisk(String model, String test, String reason, String file, int line) {
  /** Parents first. */
  public static List<TestAtRisk> of(Comparison comparison) {
    KeyDoubts keys = new KeyDoubts(comparison, new Attribution(comparison));
    List<TestAtRisk> tests = new ArrayList<>();
    for (Change change : comparison.changes()) {
      Compiled now = comparison.head.relation(change.id());
      if (now == null
          || !change.isAffected()
          || change.broken()
          || now.definition().node().isInstalled()) {
        continue;
      }
      boolean repeats =
          (change.own().rows() && change.direction() != Direction.FEWER)
              || keys.carriesRepeats(change);
      Set<Constraint> doubted =
          keys.doubted(change).stream()
              .filter(key -> repeats || key.wasProved())
              .map(KeyDoubts.Doubted::key)
              .collect(Collectors.toSet());
      for (Definition.Stated stated : now.definition().constraints()) {
        String reason =
            doubted.contains(stated.constraint())
                ? "its rows may repeat"
                : valuesAtRisk(change, stated.constraint());
        if (!reason.isEmpty()) {
          tests.add(
              new TestAtRisk(
                  now.definition().node().name(),
                  stated.constraint().reason(),
                  reason,
                  stated.location().file(),
                  stated.location().line()));
        }
      }
    }
    return tests.stream().distinct().toList();
  }

  private static String valuesAtRisk(Change change, Constraint constraint) {
    Table result =
        change.analyses().isEmpty() ? Table.unknown("") : change.analyses().getFirst().result();
    if (constraint instanceof Constraint.NotNull filled && !change.before().isEmpty()) {
      if (isFilled(result, filled)) {
        return "";
      }
      if (isFilled(change.grainBefore().result(), filled)) {
        return "its column may now be NULL";
      }
    }
    boolean proved =
        constraint instanceof Constraint.Unique key && GrainChange.hasKey(result, key.columns());
    return proved || Collections.disjoint(GrainChange.about(constraint), change.total().changed())
        ? ""
        : "its column is computed differently";
  }

  private static boolean isFilled(Table table, Constraint.NotNull wanted) {
    return table.constraints().stream()
        .anyMatch(
            known ->
                known instanceof Constraint.NotNull filled
                    && filled.column().equals(wanted.column()));
  }
}
