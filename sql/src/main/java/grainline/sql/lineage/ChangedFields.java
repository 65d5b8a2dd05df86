package grainline.sql.lineage;

import grainline.core.FieldFlow;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Carries changes to single fields of a query's inputs forward to its result. */
public final class ChangedFields {
  /** All of a column. */
  public static final Set<List<String>> WHOLE = Set.of(List.of());

  private ChangedFields() {}

  /**
   * The parts of each output that may change, or null if the rows may or it cannot be told.
   *
   * @param changed gives the parts that change of a table's column
   */
  public static @Nullable Map<String, Set<List<String>>> of(
      Lineage lineage, BiFunction<String, String, Set<List<String>>> changed) {
    if (lineage.opaqueRows()
        || lineage.opaqueColumns()
        || lineage.outputs().stream().anyMatch(Lineage.Output::opaque)
        || !reached(lineage.influences(), changed).isEmpty()
        || lineage.openStars().stream()
            .anyMatch(star -> !changed.apply(star.table(), ColumnUse.ALL_COLUMNS).isEmpty())) {
      return null;
    }
    Map<String, Set<List<String>>> outputs = new HashMap<>();
    for (Lineage.Output output : lineage.outputs()) {
      Set<List<String>> parts = reached(output.uses(), changed);
      if (!parts.isEmpty()) {
        outputs.computeIfAbsent(output.name(), name -> new LinkedHashSet<>()).addAll(parts);
      }
    }
    return outputs;
  }

  private static Set<List<String>> reached(
      List<ColumnUse> uses, BiFunction<String, String, Set<List<String>>> changed) {
    Set<List<String>> reached = new LinkedHashSet<>();
    for (ColumnUse use : uses) {
      for (List<String> part : changed.apply(use.table(), use.column())) {
        for (FieldFlow flow : use.flows()) {
          List<String> target = flow.target(part);
          if (target != null) {
            reached.add(target);
          }
        }
      }
    }
    return reached;
  }
}
