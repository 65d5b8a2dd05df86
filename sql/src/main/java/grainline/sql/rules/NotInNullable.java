package grainline.sql.rules;

import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Direction;
import grainline.core.Severity;
import grainline.sql.plan.Column;
import grainline.sql.plan.Definitions;
import grainline.sql.plan.Plan;
import grainline.sql.plan.Scalar;
import grainline.sql.plan.Scalars;
import grainline.sql.schema.Constraint;
import grainline.sql.step.StepText;
import grainline.sql.syntax.SubqueryForm;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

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
    String name =
        (padding == null ? StepText.subject(list.plan()) : padding.join().label())
            + "."
            + column.name();
    return Diagnostic.finding(
            Code.NOT_IN_NULLABLE,
            Code.NOT_IN_NULLABLE,
            padding == null && (isIdentifier(in, column) || !dropsRows)
                ? Severity.NOTE
                : Severity.WARNING,
            "NOT IN passes no row once " + name + " holds a NULL",
            site.place(list),
            padding == null
                ? "nothing says that " + name + " is never NULL"
                : name + " is NULL where there is no match",
            padding == null ? origins(in, column) : List.of(padding.place()),
            "write NOT EXISTS, or add `where " + column.name() + " is not null` to the subquery")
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
   * Whether it is a hash or a part of its table's key, which is seldom NULL though no test says so.
   */
  private static boolean isIdentifier(Inspection in, Column column) {
    if (!(in.definitions.resolve(new Scalar.Ref(column)) instanceof Scalar.Ref ref)) {
      return false;
    }
    Definitions.Definition definition = in.definitions.of(ref.column());
    if (definition == null || !(definition.plan() instanceof Plan.Scan scan)) {
      return false;
    }
    String name = ref.column().name();
    // As `id` in any table, or `license_id` in `dim_licenses`.
    String thing = name.replaceFirst("_?(id|key)$", "");
    return name.matches("(.*_)?(hash|pk|sk|uid|uuid)")
        || (!thing.equals(name)
            && (thing.isEmpty()
                || scan.label()
                    .matches("((stg|dim|fct|base)_|.*__)?" + Pattern.quote(thing) + "(s|es)?")))
        || scan.table().constraints().stream()
            .anyMatch(
                known -> known instanceof Constraint.Unique key && key.columns().contains(name));
  }
}
