package grainline.compiler.intent;

import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Phrases;
import grainline.core.Severity;
import grainline.sql.Analysis;
import grainline.sql.grain.ColumnWords;
import grainline.sql.lineage.Lineage;
import grainline.sql.schema.Constraint;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/**
 * A model groups its rows by a date that its declared key lacks, so the key repeats as soon as that
 * date has two values.
 *
 * <pre>
 * {{ config(materialized='incremental', unique_key=['user_id', 'event_date']) }}
 * select user_id, event_date, received_date from events group by 1, 2, 3
 * </pre>
 *
 * Aggregate the date, or add it to the key.
 */
final class FinerThanKey {
  private FinerThanKey() {}

  static Optional<Diagnostic> check(List<DeclaredKey> declared, Analysis analysis) {
    List<Constraint.Unique> derived =
        analysis.result().constraints().stream()
            .filter(Constraint.Unique.class::isInstance)
            .map(Constraint.Unique.class::cast)
            .toList();
    for (DeclaredKey key : declared) {
      if (declared.stream()
              .anyMatch(
                  other ->
                      (other.isChecked() || other.isWatched())
                          && key.columns().containsAll(other.columns()))
          || derived.stream().anyMatch(each -> key.columns().containsAll(each.columns()))) {
        continue;
      }
      for (Constraint.Unique made : derived) {
        List<String> extra =
            made.columns().stream().filter(column -> !key.columns().contains(column)).toList();
        if (made.derivation().made()
            && made.columns().containsAll(key.columns())
            && extra.size() == 1
            && ColumnWords.isPeriod(extra.getFirst())
            && key.columns().stream()
                .noneMatch(each -> ColumnWords.isPeriodOf(extra.getFirst(), each))) {
          return analysis.lineage().outputs().stream()
              .filter(output -> output.name().equals(extra.getFirst()))
              .findFirst()
              .filter(
                  output ->
                      Collections.disjoint(
                          sources(analysis, extra), sources(analysis, key.columns())))
              .map(output -> finding(key, output));
        }
      }
    }
    return Optional.empty();
  }

  /** A key that is made from the same column may well hold the date, in another spelling. */
  private static List<List<String>> sources(Analysis analysis, List<String> columns) {
    return analysis.lineage().outputs().stream()
        .filter(output -> columns.contains(output.name()))
        .flatMap(output -> output.uses().stream())
        .filter(use -> use.kind().isDirect())
        .map(use -> List.of(use.table(), use.column()))
        .toList();
  }

  private static Diagnostic finding(DeclaredKey key, Lineage.Output extra) {
    return Diagnostic.finding(
            Code.FAN_OUT,
            Code.FINER_THAN_KEY,
            Severity.WARNING,
            "the key " + Phrases.and(key.columns()) + " can repeat, once for each " + extra.name(),
            extra.span(),
            "the rows are grouped by this too",
            List.of(),
            "aggregate " + extra.name() + ", or add it to the key")
        .against(List.of(key.intent()));
  }
}
