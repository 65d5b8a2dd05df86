package grainline.diff;

import grainline.sql.Analysis;
import grainline.sql.diff.Difference;
import grainline.sql.diff.EditedFields;
import grainline.sql.diff.Fingerprint.Reliance;
import grainline.sql.lineage.ChangedFields;
import grainline.sql.lineage.ColumnUse;
import grainline.sql.lineage.Lineage;
import grainline.sql.plan.BoundQuery;
import grainline.sql.plan.Definitions;
import grainline.sql.plan.Plan;
import grainline.sql.plan.Scalars;
import grainline.sql.plan.SetFunctions;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Narrows a model's change from whole columns to single fields of structs and JSON objects. */
record FieldChanges(Comparison comparison, ChangeDraft change) {
  /** Sets {@link ChangeDraft#fields}, and takes out of the total what no changed field reaches. */
  void narrow(List<Change> parents) {
    Difference total = change.total;
    boolean inherits = parents.stream().anyMatch(parent -> !parent.fields.isEmpty());
    if (change.own.rows()
        || change.broken
        || (!total.rows() && total.changed().isEmpty())
        || change.queries.before.size() != change.queries.after.size()
        || parents.stream().anyMatch(parent -> parent.total.rows() || parent.reshaped)
        || !(inherits
            || change.queries.analyses.stream().anyMatch(FieldChanges::buildsFields)
            || !change.own.changed().isEmpty())) {
      return;
    }
    Map<String, Set<List<String>>> parts = inherited();
    if (parts == null
        || (total.rows()
            && !(inherits
                && change.own.isEmpty()
                && change.queries.after.stream().noneMatch(FieldChanges::mayReturnSets)))) {
      return;
    }
    for (int i = 0; i < change.queries.after.size() && !change.own.changed().isEmpty(); i++) {
      Map<String, Set<List<String>>> edited =
          edited(change.queries.before.get(i), change.queries.after.get(i));
      change
          .own
          .changed()
          .forEach(
              column ->
                  parts
                      .computeIfAbsent(column, key -> new LinkedHashSet<>())
                      .addAll(edited.getOrDefault(column, ChangedFields.WHOLE)));
    }
    if (readsOwn(parts.keySet())) {
      return;
    }
    if (inherits) {
      Set<String> changed = new LinkedHashSet<>(total.rows() ? parts.keySet() : total.changed());
      changed.removeIf(column -> isOutput(column) && !parts.containsKey(column));
      change.total =
          changed.isEmpty() && total.removed().isEmpty()
              ? Difference.NONE
              : new Difference(false, changed, total.removed(), total.renamed(), total.hash());
    }
    parts.forEach(
        (column, paths) -> {
          if (!paths.contains(List.<String>of()) && change.total.changed().contains(column)) {
            change.fields.put(column, paths);
          }
        });
  }

  private static boolean buildsFields(Analysis analysis) {
    return analysis.lineage().outputs().stream()
        .flatMap(output -> output.uses().stream())
        .flatMap(use -> use.flows().stream())
        .anyMatch(flow -> !flow.into().isEmpty());
  }

  /** Lineage does not show that the arguments of such a function decide rows. */
  private static boolean mayReturnSets(BoundQuery query) {
    return new Definitions(query)
        .plans().stream()
            .filter(plan -> !(plan instanceof Plan.Unnest))
            .flatMap(plan -> Scalars.assignments(plan).stream())
            .anyMatch(
                assignment ->
                    !SetFunctions.possibleIn(assignment.value(), query.dialect()).isEmpty());
  }

  private boolean isOutput(String column) {
    return change.queries.after.getFirst().outputs().stream()
        .anyMatch(output -> output.name().equals(column));
  }

  /** What the changes upstream reach, or null if that may be the rows. */
  private @Nullable Map<String, Set<List<String>>> inherited() {
    Map<String, Set<List<String>>> parts = new HashMap<>();
    for (Analysis analysis : change.queries.analyses) {
      Map<String, Set<List<String>>> reached = ChangedFields.of(analysis.lineage(), this::changed);
      if (reached == null) {
        return null;
      }
      reached.forEach(
          (column, paths) ->
              parts.computeIfAbsent(column, key -> new LinkedHashSet<>()).addAll(paths));
    }
    return parts;
  }

  private Set<List<String>> changed(String table, String column) {
    if (table.equals(change.id)) {
      return Set.of();
    }
    Change parent = comparison.change(table);
    boolean altered =
        parent.alters(column)
            || parent.total.changed().contains(ColumnUse.ALL_COLUMNS)
            || (column.equals(ColumnUse.ALL_COLUMNS) && parent.isAffected());
    return altered ? parent.fields.getOrDefault(column, ChangedFields.WHOLE) : Set.of();
  }

  private Map<String, Set<List<String>>> edited(BoundQuery before, BoundQuery after) {
    return EditedFields.between(
        before,
        after,
        change.own.changed(),
        (old, now) ->
            Difference.between(
                old,
                Tokens.ofBase(comparison, Set.of()),
                now,
                Tokens.ofHead(comparison, false, Set.of()),
                List.of(Reliance.KEYS, Reliance.NONE)));
  }

  /** Whether an incremental run reads one of these columns from the model's earlier rows. */
  private boolean readsOwn(Set<String> columns) {
    return change.queries.analyses.stream()
        .map(Analysis::lineage)
        .flatMap(FieldChanges::uses)
        .anyMatch(
            use ->
                use.table().equals(change.id)
                    && (columns.contains(use.column())
                        || use.column().equals(ColumnUse.ALL_COLUMNS)));
  }

  private static Stream<ColumnUse> uses(Lineage lineage) {
    return Stream.concat(
        lineage.influences().stream(),
        lineage.outputs().stream().flatMap(output -> output.uses().stream()));
  }
}
