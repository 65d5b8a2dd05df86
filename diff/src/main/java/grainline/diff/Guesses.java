package grainline.diff;

import grainline.compiler.Compiled;
import grainline.compiler.view.RevisionView;
import grainline.sql.plan.BoundQuery;
import grainline.sql.plan.Column;
import grainline.sql.plan.Plan;
import grainline.sql.schema.Table;
import grainline.sql.type.DataTypes;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * A bare name that several open tables could hold. If the other revision says which, and both
 * build, it is that one in both.
 *
 * @param isSame whether the table with this id is the same in both revisions
 */
record Guesses(
    RevisionView side, Compiled model, Function<String, Table> tables, Predicate<String> isSame) {
  /** The model's plans, bound again if the other revision's settle a guess. */
  List<BoundQuery> settled(List<BoundQuery> own, List<BoundQuery> other) {
    Map<String, Set<String>> learnt = names(own, true);
    Map<String, Set<String>> certain = names(other, false);
    learnt.forEach((id, names) -> names.retainAll(certain.getOrDefault(id, Set.of())));
    learnt.entrySet().removeIf(entry -> entry.getValue().isEmpty() || !isSame.test(entry.getKey()));
    return learnt.isEmpty()
        ? own
        : side.bind(model, id -> with(tables.apply(id), learnt.getOrDefault(id, Set.of())));
  }

  private static Map<String, Set<String>> names(List<BoundQuery> plans, boolean guessed) {
    Map<String, Set<String>> names = new HashMap<>();
    for (Plan.Scan scan : plans.stream().flatMap(plan -> plan.scans().stream()).toList()) {
      for (Column column : scan.columns()) {
        if (scan.guessed().contains(column) == guessed) {
          names.computeIfAbsent(scan.table().id(), id -> new TreeSet<>()).add(column.name());
        }
      }
    }
    return names;
  }

  static Table with(Table table, Collection<String> names) {
    List<Table.Column> columns = new ArrayList<>(table.columns());
    names.forEach(name -> columns.add(new Table.Column(name, DataTypes.UNKNOWN)));
    return new Table(table.id(), columns, table.open(), table.constraints());
  }
}
