package grainline.sql.diff;

import grainline.sql.plan.Column;
import grainline.sql.plan.Definitions;
import grainline.sql.plan.Plan;
import grainline.sql.plan.Scalars;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/**
 * What a star over open tables holds. Its column stands for all that the query does not name, so it
 * looks the same whichever of the named ones are left out beside it.
 */
record Stars(Definitions definitions) {
  static boolean isStar(Column column) {
    return column.name().equals("*");
  }

  /** The scans that a column passes values of. */
  List<Plan.Scan> scans(Column column) {
    List<Plan.Scan> scans = new ArrayList<>();
    Set<Column> seen = new HashSet<>();
    Deque<Column> waiting = new ArrayDeque<>(List.of(column));
    while (!waiting.isEmpty()) {
      Column next = waiting.pop();
      Definitions.Definition definition = seen.add(next) ? definitions.of(next) : null;
      if (definition != null && definition.plan() instanceof Plan.Scan scan) {
        scans.add(scan);
      } else if (definition != null) {
        definition.values().forEach(value -> waiting.addAll(Scalars.columns(value)));
      }
    }
    return scans;
  }

  /** Whether a table or a CTE is read twice, so that a table's name does not say which rows. */
  boolean readsTwice() {
    Set<String> tables = new HashSet<>();
    Set<Plan> ctes = Collections.newSetFromMap(new IdentityHashMap<>());
    return definitions.plans().stream()
        .anyMatch(
            plan ->
                (plan instanceof Plan.Scan scan && !tables.add(scan.table().id()))
                    || (plan instanceof Plan.Reference use && !ctes.add(use.target())));
  }

  /** The named columns of the stars' tables that are not among these columns. */
  Set<String> leftOut(Collection<Column> columns) {
    Set<String> names = new TreeSet<>();
    for (Column column : columns) {
      for (Plan.Scan scan : isStar(column) ? scans(column) : List.<Plan.Scan>of()) {
        scan.columns().forEach(own -> names.add(own.name()));
      }
    }
    columns.forEach(column -> names.remove(column.name()));
    return names;
  }
}
