package grainline.sql.rules;

import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Direction;
import grainline.core.Intent;
import grainline.core.Severity;
import grainline.core.Strength;
import grainline.sql.plan.Column;
import grainline.sql.plan.Plan;
import grainline.sql.plan.Plans;
import grainline.sql.plan.Scalar;
import grainline.sql.plan.Scalars;
import grainline.sql.step.Step;
import grainline.sql.syntax.From;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * An OR lets rows match without the join's key. AND binds first, so a branch that was meant as a
 * further filter pairs its rows with the whole table. Branches that each match on a key of their
 * own can each find another row.
 *
 * <pre>left join shops h on h.shop_id = s.shop_id and s.state = 'a' or s.state = 'b'</pre>
 *
 * Put the OR in parentheses, or join once for each key and coalesce.
 */
final class OrInJoin {
  private OrInJoin() {}

  static void check(Inspection in, List<Diagnostic> found) {
    for (Plan.Join join : in.plans(Plan.Join.class)) {
      Inspection.Site site = condition(in, join);
      if (!Scalars.any(site.value(), part -> Predicates.is(part, "or"))
          || !join.lateral().isEmpty()
          || Predicates.isUncertain(site.value())
          || !in.mayRepeat(join, true)) {
        continue;
      }
      Set<Column> right = Plans.columns(join.right());
      List<Scalar> ties =
          Scalars.terms("and", site.value()).stream()
              .filter(term -> Predicates.ties(term, right))
              .toList();
      if (ties.size() == 1 && Predicates.is(ties.getFirst(), "or")) {
        branches(in, join, site, Scalars.terms("or", ties.getFirst()), right).ifPresent(found::add);
      }
    }
  }

  /** The ON clause, or the WHERE of a join that is written with a comma. */
  private static Inspection.Site condition(Inspection in, Plan.Join join) {
    return join.condition().equals(Scalar.TRUE)
            && in.readers.parents(join).size() == 1
            && in.readers.parents(join).getFirst() instanceof Plan.Filter filter
        ? new Inspection.Site(filter, filter.condition(), filter.span())
        : new Inspection.Site(join, join.condition(), join.span());
  }

  private static Optional<Diagnostic> branches(
      Inspection in,
      Plan.Join join,
      Inspection.Site site,
      List<Scalar> branches,
      Set<Column> right) {
    List<Scalar> keys =
        branches.stream().flatMap(branch -> equalities(branch, right).stream()).toList();
    if (keys.isEmpty()) {
      return Optional.empty();
    }
    Set<Column> keyColumns = Scalars.columns(Scalars.and(keys));
    for (Scalar branch : branches) {
      // A branch that tests the key itself is a wildcard, as in `or rates.region = 'all'`.
      if (!Predicates.reads(branch, keyColumns)
          && !Scalars.columns(branch).isEmpty()
          && Scalars.terms("and", branch).stream()
              .noneMatch(term -> Predicates.ties(term, right))) {
        boolean slip =
            branches.stream()
                .anyMatch(
                    other -> Predicates.is(other, "and") && !equalities(other, right).isEmpty());
        return Optional.of(escape(in, join, site, branch, keys.getFirst(), slip));
      }
    }
    boolean eachHasKey = branches.stream().noneMatch(branch -> equalities(branch, right).isEmpty());
    boolean shareKey =
        keys.stream()
            .anyMatch(
                key -> branches.stream().allMatch(branch -> Scalars.any(branch, key::equals)));
    boolean exclusive = in.simplifier.isNeverTrue(Scalars.and(branches));
    // Rows that match one column of the joined table in either of two ways are meant to be several.
    // One value that is looked for in two columns is mostly in just one of them.
    boolean severalKeys =
        keyColumns.stream().filter(right::contains).count() > 1
            && keyColumns.stream().filter(column -> !right.contains(column)).count() > 1;
    return eachHasKey
            && severalKeys
            && !shareKey
            && !exclusive
            && !in.isGroupedLater(join)
            && !isAntiJoin(in, right)
            && join.kind() == From.Join.Kind.LEFT
        ? Optional.of(alternatives(join, site, branches.get(1)))
        : Optional.empty();
  }

  private static boolean isAntiJoin(Inspection in, Set<Column> right) {
    return in.steps.stream()
        .anyMatch(
            step ->
                step instanceof Step.Filter filter
                    && Predicates.is(filter.condition(), "is null")
                    && Predicates.reads(filter.condition(), right));
  }

  private static List<Scalar> equalities(Scalar branch, Set<Column> right) {
    return Scalars.terms("and", branch).stream()
        .filter(term -> Predicates.equatesColumns(term) && Predicates.ties(term, right))
        .toList();
  }

  private static Diagnostic escape(
      Inspection in,
      Plan.Join join,
      Inspection.Site site,
      Scalar branch,
      Scalar key,
      boolean slip) {
    return Diagnostic.finding(
            Code.OR_IN_JOIN,
            Code.OR_IN_JOIN,
            slip ? Severity.ERROR : Severity.WARNING,
            "a branch of the OR joins " + join.label() + " without its key",
            site.place(branch),
            "where this holds, every row matches",
            List.of(),
            "AND binds before OR: put the alternatives in parentheses, beside the key")
        .against(
            List.of(
                Intent.inQuery(
                    site.place(key),
                    Strength.PROVED,
                    "another branch matches rows by " + in.brief(key))))
        .moving(Direction.MORE);
  }

  private static Diagnostic alternatives(Plan.Join join, Inspection.Site site, Scalar branch) {
    return Diagnostic.finding(
            Code.OR_IN_JOIN,
            Code.OR_IN_JOIN,
            Severity.WARNING,
            "each branch of the OR can match another row of "
                + join.label()
                + ", and nothing picks one",
            site.place(branch),
            "a row is repeated when the branches disagree",
            List.of(),
            "join once for each key and coalesce the results, or keep the best match with row_number()")
        .moving(Direction.MORE);
  }
}
