package grainline.sql.rules;

import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Direction;
import grainline.core.Severity;
import grainline.sql.plan.Column;
import grainline.sql.plan.Definitions;
import grainline.sql.plan.Plan;
import grainline.sql.plan.Plans;
import grainline.sql.plan.Scalar;
import grainline.sql.plan.Scalars;
import grainline.sql.schema.Constraint;
import grainline.sql.step.StepText;
import grainline.sql.syntax.SubqueryForm;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * NOT IN reads a subquery that can give NULL. One NULL there, and no row passes.
 *
 * <pre>where server_id not in (select server_id from exclusions)</pre>
 *
 * Write NOT EXISTS, leave NULLs out of the subquery, or test the column with {@code not_null}.
 */
final class NotInNullable {
  private NotInNullable() {}

  static void check(Inspection in, List<Diagnostic> found) {
    Set<String> reported = new HashSet<>();
    in.eachCall(
        (site, call) -> {
          if (call.is("not")
              && call.argument(0) instanceof Scalar.Subquery list
              && list.form() == SubqueryForm.IN
              && list.columns().size() == 1
              && !isListed(in, new Scalar.Ref(list.columns().getFirst()))
              && in.constraints(list.plan(), list.columns()).stream()
                  .noneMatch(Constraint.NotNull.class::isInstance)) {
            Diagnostic finding = of(in, site, list);
            if (reported.add(finding.message())) {
              found.add(finding);
            }
          }
        });
  }

  /** Whether all of its values are written out in the query, and none is NULL. */
  private static boolean isListed(Inspection in, Scalar.Ref value) {
    return in.definitions.sources(List.of(value.column())).stream()
        .map(in.definitions::of)
        .allMatch(
            definition ->
                definition != null
                    && !definition.values().isEmpty()
                    && definition.values().stream()
                        .noneMatch(
                            each ->
                                Scalars.any(
                                    each,
                                    part ->
                                        part.equals(Scalar.NULL)
                                            || part instanceof Scalar.Subquery)));
  }

  private static Diagnostic of(Inspection in, Inspection.Site site, Scalar.Subquery list) {
    Column column = list.columns().getFirst();
    Padding padding = Padding.of(in, list.plan(), column);
    boolean dropsRows = site.plan() instanceof Plan.Filter || site.plan() instanceof Plan.Join;
    Definitions.Definition item = in.definitions.of(column);
    boolean nameless = item != null && column.name().startsWith("_col_");
    String written = item != null && nameless ? in.brief(item.values().getFirst()) : column.name();
    String name =
        nameless
            ? written
            : (padding == null ? StepText.subject(list.plan()) : padding.join().label())
                + "."
                + written;
    return Diagnostic.finding(
            Code.NOT_IN_NULLABLE,
            Code.NOT_IN_NULLABLE,
            padding != null || (dropsRows && isLikelyNull(in, list))
                ? Severity.WARNING
                : Severity.NOTE,
            "NOT IN passes no row once " + name + " holds a NULL",
            site.place(list),
            padding == null
                ? "nothing says that " + name + " is never NULL"
                : name + " is NULL where there is no match",
            padding == null ? origins(in, column) : List.of(padding.place()),
            "write NOT EXISTS, or add `where " + written + " is not null` to the subquery")
        .moving(Direction.FEWER);
  }

  private static List<Diagnostic.Place> origins(Inspection in, Column column) {
    List<Diagnostic.Place> places = new ArrayList<>();
    for (Column source : in.definitions.sources(List.of(column))) {
      Definitions.Definition definition = in.definitions.of(source);
      if (definition != null && definition.plan() instanceof Plan.Scan scan) {
        places.add(
            new Diagnostic.Place(scan.span(), source.name() + " comes from " + scan.label()));
      }
    }
    return places;
  }

  /**
   * Whether something suggests NULLs in the list, beyond the lack of a test: it is a reference in
   * another role, such as a parent's id, its table tests other columns for NULL and not this one,
   * or it is taken from another table just as it stands. A table's own id and the parts of its key
   * are seldom NULL.
   */
  private static boolean isLikelyNull(Inspection in, Scalar.Subquery list) {
    TableColumn listed = TableColumn.of(in, new Scalar.Ref(list.columns().getFirst()));
    if (listed == null) {
      return false;
    }
    List<Constraint> known = listed.scan().table().constraints();
    if (known.stream()
        .anyMatch(
            each ->
                each instanceof Constraint.Unique key && key.columns().contains(listed.name()))) {
      return false;
    }
    TableColumn tested = TableColumn.of(in, list.subject().getFirst());
    boolean sameName = tested != null && tested.name().equals(listed.name());
    if (sameName
        && tested != null
        && tested.scan().table().id().equals(listed.scan().table().id())) {
      return false;
    }
    boolean own = listed.isOwnId();
    if (known.stream().anyMatch(Constraint.NotNull.class::isInstance)) {
      return !own || sameName;
    }
    return !own
        && (!sameName
            || Plans.reachable(list.plan()).stream().noneMatch(Plan.Reference.class::isInstance));
  }
}
