package grainline.workspace.rowdiff;

import grainline.compiler.AnalyzedQuery;
import grainline.compiler.Compiled;
import grainline.compiler.view.RevisionView;
import grainline.diff.Comparison;
import grainline.graph.Node;
import grainline.sql.Analysis;
import grainline.sql.lineage.ColumnUse;
import grainline.sql.lineage.Lineage;
import grainline.workspace.index.Index;
import grainline.workspace.index.PersonalColumns;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Tells which columns are personal in either revision. The index knows only the working tree, and a
 * change must not unmask a column by taking its tag away or by computing it from something else.
 */
final class PersonalInEither {
  private final List<RevisionView> sides;
  private final Set<String> changed;
  private final Index index;
  private final PersonalColumns indexed;
  private final Set<String> listed = new HashSet<>();
  private final Map<List<String>, Boolean> decided = new HashMap<>();
  private final Map<AnalyzedQuery, Optional<Lineage>> lineages = new HashMap<>();

  PersonalInEither(
      Comparison comparison, Set<String> changed, Index index, PersonalColumns indexed) {
    sides = List.of(comparison.base(), comparison.head());
    this.changed = changed;
    this.index = index;
    this.indexed = indexed;
    sides.forEach(side -> listed.addAll(PersonalColumns.listed(side.files())));
  }

  boolean has(String id, String column) {
    Boolean known = decided.putIfAbsent(List.of(id, column), false);
    if (known != null) {
      return known;
    }
    Optional<Node> node = index.graph().node(id);
    boolean personal =
        (node.isPresent() && indexed.has(node.get(), column))
            || sides.stream().anyMatch(side -> has(side, id, column));
    decided.put(List.of(id, column), personal);
    return personal;
  }

  private boolean has(RevisionView side, String id, String column) {
    Compiled relation = side.relation(id);
    if (relation == null) {
      return false;
    }
    String builder = side.revision().mirrors().get(id);
    return PersonalColumns.isMarked(relation.definition(), column, listed)
        || (builder != null && has(builder, column))
        || relation.queries().stream().anyMatch(query -> inherits(id, query, column));
  }

  /** What is not understood counts as personal, unless the index has judged the same SQL. */
  private boolean inherits(String id, AnalyzedQuery query, String column) {
    Lineage lineage =
        lineages.computeIfAbsent(query, key -> key.analysis().map(Analysis::lineage)).orElse(null);
    if (lineage == null) {
      return changed.contains(id);
    }
    boolean any = column.equals(ColumnUse.ALL_COLUMNS);
    List<Lineage.Output> outputs =
        lineage.outputs().stream()
            .filter(output -> any || output.name().equalsIgnoreCase(column))
            .toList();
    boolean unnamed = any || outputs.isEmpty();
    boolean opaque =
        outputs.stream().anyMatch(Lineage.Output::opaque)
            || (unnamed && lineage.opaqueColumns())
            || (outputs.isEmpty() && lineage.openStars().isEmpty());
    return (opaque && changed.contains(id))
        || (unnamed && lineage.openStars().stream().anyMatch(star -> has(star.table(), column)))
        || outputs.stream()
            .flatMap(output -> output.uses().stream())
            .anyMatch(use -> use.kind().isDirect() && has(use.table(), use.column()));
  }
}
