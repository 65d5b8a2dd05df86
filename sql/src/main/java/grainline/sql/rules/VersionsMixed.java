package grainline.sql.rules;

import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Direction;
import grainline.core.Severity;
import grainline.core.Span;
import grainline.sql.function.Functions;
import grainline.sql.function.SqlFunction;
import grainline.sql.plan.Column;
import grainline.sql.plan.Plan;
import grainline.sql.plan.Scalar;
import grainline.sql.plan.Scalars;
import grainline.sql.step.Step;
import grainline.sql.syntax.From;
import java.util.List;

/**
 * A table that keeps each version or each day's copy of a row is joined or added up, and nothing
 * reads the columns that tell the versions apart.
 *
 * <pre>from orders join customers_snapshot using (customer_id)</pre>
 *
 * Keep the current version, or the one that was valid at the row's time.
 */
final class VersionsMixed {
  private VersionsMixed() {}

  static void check(Inspection in, List<Diagnostic> found) {
    for (Plan.Scan scan : in.plans(Plan.Scan.class)) {
      Versioning versions = Versioning.of(scan);
      if (versions != null && !isPinned(in, scan, versions)) {
        follow(in, scan, scan, versions, found);
      }
    }
  }

  /** Whether the query reads a version's time, or matches rows by what names one version. */
  private static boolean isPinned(Inspection in, Plan.Scan scan, Versioning versions) {
    if (scan.columns().stream()
        .anyMatch(
            column ->
                (versions.times().contains(column.name()) || column.name().equals("*"))
                    && in.readers.isUsed(column))) {
      return true;
    }
    List<Column> deciding =
        in.steps.stream()
            .filter(step -> !(step instanceof Step.Value))
            .flatMap(step -> step.scalars().stream())
            .flatMap(value -> Scalars.columns(value).stream())
            .toList();
    return in.definitions.sources(deciding).stream()
        .anyMatch(column -> scan.columns().contains(column) && versions.namesOne(column.name()));
  }

  /** Follows the table's rows up to the first join or aggregate, unless a dedupe comes first. */
  @SuppressWarnings("ReferenceEquality") // A plan is a graph: it is compared by identity.
  private static void follow(
      Inspection in, Plan.Scan scan, Plan rows, Versioning versions, List<Diagnostic> found) {
    for (Plan parent : in.readers.parents(rows)) {
      if (parent.inputs().stream().noneMatch(input -> input == rows)
          || in.picks().stream().anyMatch(pick -> pick.plan() == parent)) {
        continue;
      }
      switch (parent) {
        case Plan.Join join -> {
          if (join.kind() != From.Join.Kind.SEMI
              && join.kind() != From.Join.Kind.ANTI
              && join.lateral().isEmpty()
              && repeatsOtherSide(in, join, join.right() == rows)) {
            found.add(of(scan, versions, join.span(), "joined", "each row matches every version"));
          }
        }
        case Plan.Aggregate group -> {
          if (countsRows(in, group)) {
            found.add(of(scan, versions, scan.span(), "added up", "each version is counted"));
          }
        }
        case Plan.Filter filter -> follow(in, scan, parent, versions, found);
        case Plan.Project project -> follow(in, scan, parent, versions, found);
        case Plan.Reference use -> follow(in, scan, parent, versions, found);
        default -> {}
      }
    }
  }

  /** A query that starts from the versions may well mean to list them all, unless it adds up. */
  private static boolean repeatsOtherSide(Inspection in, Plan.Join join, boolean joined) {
    return in.mayRepeat(join, joined)
        && (in.readers.above(join).stream().anyMatch(later -> countsRows(in, later))
            || (joined && !in.isGroupedLater(join)));
  }

  /** Whether an operator has an aggregate that is used, and that changes when a row is repeated. */
  static boolean countsRows(Inspection in, Plan plan) {
    return plan instanceof Plan.Aggregate group
        && group.aggregates().stream()
            .anyMatch(
                each ->
                    in.readers.isUsed(each.column())
                        && each.value() instanceof Scalar.Aggregate call
                        && !call.distinct()
                        && Functions.of(call.name(), in.query.dialect())
                            .is(SqlFunction.Trait.COUNTS_DUPLICATES));
  }

  private static Diagnostic of(
      Plan.Scan scan, Versioning versions, Span span, String use, String label) {
    return Diagnostic.finding(
            Code.VERSIONS_MIXED,
            Code.VERSIONS_MIXED,
            versions.certain() ? Severity.WARNING : Severity.NOTE,
            scan.label()
                + " keeps several versions of a row, and is "
                + use
                + " with no filter on time",
            span,
            label,
            List.of(
                new Diagnostic.Place(
                    scan.span(), "nothing reads its " + String.join(" or ", versions.times()))),
            "keep the current version, or the one that was valid at the time")
        .moving(Direction.MORE);
  }
}
