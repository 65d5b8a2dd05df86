package grainline.diff;

import grainline.compiler.AnalyzedQuery;
import grainline.compiler.Compiled;
import grainline.compiler.view.RevisionView;
import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.sql.Analysis;
import grainline.sql.diff.Difference;
import grainline.sql.lineage.Lineage;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Columns that are gone from a table whose columns are not all known. Such a table takes any name,
 * so binding its readers finds nothing wrong. Nor does it for a source that stands for a table
 * which the workspace builds, whose columns are those that the warehouse last had.
 */
final class Removals {
  private final RevisionView head;
  private final Map<String, Set<String>> gone = new HashMap<>();

  Removals(RevisionView head, List<Change> parents) {
    this.head = head;
    for (Change parent : parents) {
      if (!parent.total.removed().isEmpty()
          && head.relation(parent.id) != null
          && (head.table(parent.id).open() || head.revision().mirrors().containsKey(parent.id))) {
        gone.put(parent.id, parent.total.removed());
      }
    }
  }

  private Stream<AnalyzedQuery> queries(String id) {
    Compiled reader = head.relation(id);
    return reader == null || gone.isEmpty() ? Stream.empty() : reader.queries().stream();
  }

  /** The places where a reader still names one. */
  List<Diagnostic> faults(String id) {
    return queries(id)
        .flatMap(
            query ->
                query.analysis().stream()
                    .flatMap(analysis -> analysis.lineage().mentions().stream())
                    .filter(
                        use ->
                            !use.guessed()
                                && gone.getOrDefault(use.table(), Set.of()).contains(use.column()))
                    .map(
                        use ->
                            Diagnostic.problem(
                                id,
                                Code.UNKNOWN_COLUMN,
                                query.query().locate(use.span().start()),
                                "there is no column " + use.column(),
                                "stop reading it, or keep the column")))
        .toList();
  }

  /** The difference, with those that a reader's star no longer passes on. */
  Difference passedOn(String id, Difference known) {
    Set<String> removed = new LinkedHashSet<>(known.removed());
    queries(id)
        .limit(1)
        .flatMap(query -> query.analysis().stream())
        .map(Analysis::lineage)
        .forEach(
            lineage -> {
              for (Lineage.OpenStar star : lineage.openStars()) {
                gone.getOrDefault(star.table(), Set.of()).stream()
                    .filter(
                        column ->
                            !star.except().contains(column)
                                && lineage.outputs().stream()
                                    .noneMatch(output -> output.name().equals(column)))
                    .forEach(removed::add);
              }
            });
    return new Difference(known.rows(), known.changed(), removed, known.renamed(), known.hash());
  }
}
