package grainline.sql.rules;

import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Severity;
import grainline.sql.function.Functions;
import grainline.sql.grain.ColumnWords;
import grainline.sql.plan.Column;
import grainline.sql.plan.Definitions;
import grainline.sql.plan.Plan;
import grainline.sql.plan.Plans;
import grainline.sql.plan.Scalar;
import grainline.sql.plan.Scalars;
import grainline.sql.schema.Constraint;
import grainline.sql.step.Step;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A dedupe's order is the same for all rows of a group, so the engine keeps any of them, and may
 * keep another in the next run.
 *
 * <pre>qualify row_number() over (partition by shop_id order by shop_id) = 1</pre>
 *
 * Order by what makes one row the right one, such as the time of its last update.
 */
final class ArbitraryRow {
  private static final int MAX_REFERENCE_COLUMNS = 2;

  private ArbitraryRow() {}

  static void check(Inspection in, List<Diagnostic> found) {
    for (Step.Grouping group : in.picks()) {
      Step.Pick pick = Objects.requireNonNull(group.pick());
      List<Scalar> keys = group.keys().stream().map(in.definitions::resolve).toList();
      if (in.hasOneRowEach(pick.window())
          || !pick.order().stream().allMatch(value -> isFixed(in, value, group.keys()))
          || keys.stream().anyMatch(ArbitraryRow::isContentHash)) {
        continue;
      }
      Set<Column> fixed = in.definitions.sources(Scalars.columns(Scalars.and(group.keys())));
      List<Column> loose =
          in.readers.usedAfter(rows(in, group, pick)).stream()
              .filter(
                  column ->
                      !isFixed(in, new Scalar.Ref(column), group.keys()) && !fixed.contains(column))
              .filter(
                  column -> !in.definitions.resolve(new Scalar.Ref(column)).equals(pick.window()))
              .toList();
      if (!loose.isEmpty()) {
        found.add(of(in, group, pick));
      }
    }
  }

  /**
   * Whether the rows of a group are different things, and not copies of which any will do. DESC
   * asks for the latest, and RANK keeps them all. Otherwise the partition must be a reference to
   * another thing, as a shop is among sales: a table's own id, or three or more columns, name one
   * row.
   */
  private static boolean isMeantToChoose(Inspection in, Step.Grouping group, Step.Pick pick) {
    if (group.form() == Step.Grouping.Form.FIRST_RANK) {
      return true;
    }
    if (group.keys().stream()
        .map(key -> TableColumn.of(in, key))
        .anyMatch(key -> key != null && key.namesItsRows())) {
      return false;
    }
    if (pick.window().sortKeys().stream().anyMatch(key -> key.direction().descending())) {
      return true;
    }
    Plan rows = rows(in, group, pick).inputs().getFirst();
    return (group.keys().size() <= 1 && !pick.order().isEmpty())
        || (group.keys().size() <= MAX_REFERENCE_COLUMNS && isTableWithKey(rows));
  }

  private static boolean isTableWithKey(Plan rows) {
    List<Plan> below = List.copyOf(Plans.reachable(rows));
    return below.stream()
            .noneMatch(plan -> plan instanceof Plan.Join || plan instanceof Plan.SetOperation)
        && below.stream()
            .anyMatch(
                plan ->
                    plan instanceof Plan.Scan scan
                        && scan.table().constraints().stream()
                            .anyMatch(Constraint.Unique.class::isInstance));
  }

  /** The operator that numbers the rows. */
  private static Plan rows(Inspection in, Step.Grouping group, Step.Pick pick) {
    return in.sites.stream()
        .filter(site -> site.value().equals(pick.window()))
        .map(Inspection.Site::plan)
        .findFirst()
        .orElse(group.plan());
  }

  /** Whether all rows that agree on the keys agree on a value. */
  private static boolean isFixed(Inspection in, Scalar value, List<Scalar> keys) {
    if (keys.contains(value)) {
      return true;
    }
    return switch (value) {
      case Scalar.Constant constant -> true;
      case Scalar.Ref ref -> {
        Definitions.Definition definition = in.definitions.of(ref.column());
        yield definition != null
            && definition.plan() instanceof Plan.Project
            && isFixed(in, definition.values().getFirst(), keys);
      }
      case Scalar.Apply call ->
          !in.simplifier.isVolatile(call)
              && call.arguments().stream().allMatch(each -> isFixed(in, each, keys));
      case Scalar.Subquery query -> query.outer().isEmpty() && query.subject().isEmpty();
      case Scalar.Aggregate call ->
          call.window() != null
              && call.window().partition().stream().allMatch(each -> isFixed(in, each, keys))
              && (call.name().endsWith("_value")
                  || (call.frame() != null
                      ? call.frame().isWhole()
                      : call.window().order().isEmpty() && Functions.isAggregate(call.name())));
    };
  }

  /** Rows with one hash of their content are copies, of which any will do. */
  private static boolean isContentHash(Scalar key) {
    return key instanceof Scalar.Ref ref
        && ref.column().name().matches("_*(content|row|record)_?hash|hash_?diff");
  }

  private static Diagnostic of(Inspection in, Step.Grouping group, Step.Pick pick) {
    String each = group.keys().isEmpty() ? "" : " of each " + in.printer.list(group.keys());
    return Diagnostic.finding(
            Code.ARBITRARY_ROW,
            Code.ARBITRARY_ROW,
            isMeantToChoose(in, group, pick) ? Severity.WARNING : Severity.NOTE,
            group.form() == Step.Grouping.Form.FIRST_RANK
                ? "the dedupe keeps every row" + each + ", because they all tie"
                : "the dedupe keeps an arbitrary row" + each,
            group.span(),
            pick.order().isEmpty()
                ? "nothing orders the rows"
                : "the order is the same for all of these rows",
            List.of(),
            "order by what makes one row the right one, such as the time of its last update")
        .hinting(new Diagnostic.Hint(pick.window().span(), "", tieBreakers(in, group, pick)));
  }

  /** Where the rows are those of one table: the time of their last update, and then its key. */
  private static List<String> tieBreakers(Inspection in, Step.Grouping group, Step.Pick pick) {
    Collection<Plan> below = Plans.reachable(rows(in, group, pick).inputs().getFirst());
    List<Plan.Scan> scans =
        below.stream().filter(Plan.Scan.class::isInstance).map(Plan.Scan.class::cast).toList();
    if (scans.size() != 1
        || below.stream()
            .anyMatch(plan -> plan instanceof Plan.Join || plan instanceof Plan.Aggregate)) {
      return List.of();
    }
    Set<Column> fixed = in.definitions.sources(Scalars.columns(Scalars.and(group.keys())));
    return Stream.concat(
            scans.getFirst().columns().stream()
                .map(Column::name)
                .filter(ColumnWords::isUpdateTime)
                .limit(1),
            scans.getFirst().table().constraints().stream()
                .flatMap(
                    each ->
                        each instanceof Constraint.Unique key && !key.mayFail()
                            ? Stream.of(key)
                            : Stream.empty())
                .limit(1)
                .flatMap(key -> key.columns().stream()))
        .filter(name -> fixed.stream().noneMatch(column -> column.name().equals(name)))
        .distinct()
        .toList();
  }
}
