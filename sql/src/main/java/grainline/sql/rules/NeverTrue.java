package grainline.sql.rules;

import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Direction;
import grainline.core.Intent;
import grainline.core.Severity;
import grainline.core.Span;
import grainline.core.Strength;
import grainline.sql.plan.Column;
import grainline.sql.plan.Plan;
import grainline.sql.plan.Plans;
import grainline.sql.plan.Scalar;
import grainline.sql.plan.Scalars;
import grainline.sql.step.Steps;
import grainline.sql.syntax.From;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * The conditions of a filter or a join contradict each other, or those that its rows have already
 * passed.
 *
 * <pre>left join loaded l on e.id = l.id and l.id is null</pre>
 *
 * Correct one of them. An anti join's IS NULL belongs in WHERE.
 */
final class NeverTrue {
  /** A condition that every row passes, and where it is written. */
  private record Test(Scalar condition, Span span) {}

  private NeverTrue() {}

  static void check(Inspection in, List<Diagnostic> found) {
    for (Inspection.Site site : in.sites) {
      if (!(site.plan() instanceof Plan.Filter || site.plan() instanceof Plan.Join)) {
        continue;
      }
      List<Test> own = tests(site.value(), site.span());
      // A term with no column is a switch, which EmptyResult judges.
      if (own.isEmpty()) {
        continue;
      }
      List<Test> earlier = new ArrayList<>();
      for (Column column : Scalars.columns(site.value())) {
        site.plan()
            .inputs()
            .forEach(input -> earlier.addAll(passed(in, input, column, Inspection.LOOK_BACK)));
      }
      List<Test> all = new ArrayList<>(earlier);
      all.addAll(own);
      if (mayContradict(all) && contradict(in, all) && !contradict(in, earlier)) {
        List<Test> least = least(in, all);
        // NullComparison and SelfComparison say more about a single comparison.
        if (least.size() > 1 || isEmptyRange(least.getFirst().condition())) {
          found.add(of(in, site, least));
        }
      }
    }
  }

  /** Tests of different columns cannot contradict each other, which spares most proofs. */
  private static boolean mayContradict(List<Test> tests) {
    Set<Column> seen = new HashSet<>();
    for (Test test : tests) {
      Set<Column> columns = Scalars.columns(test.condition());
      if (isEmptyRange(test.condition()) || !Collections.disjoint(seen, columns)) {
        return true;
      }
      seen.addAll(columns);
    }
    return false;
  }

  private static boolean isEmptyRange(Scalar test) {
    return Predicates.is(test, "between") && !Scalars.children(test).contains(Scalar.NULL);
  }

  private static List<Test> tests(Scalar condition, Span clause) {
    return Scalars.terms("and", condition).stream()
        .filter(term -> !Scalars.columns(term).isEmpty())
        .map(term -> new Test(term, Steps.place(term, clause)))
        .toList();
  }

  private static boolean contradict(Inspection in, List<Test> tests) {
    return !tests.isEmpty()
        && in.simplifier.isNeverTrue(Scalars.and(tests.stream().map(Test::condition).toList()));
  }

  private static List<Test> least(Inspection in, List<Test> tests) {
    List<Test> least = new ArrayList<>(tests);
    for (int i = least.size() - 1; i >= 0; i--) {
      Test test = least.remove(i);
      if (!contradict(in, least)) {
        least.add(i, test);
      }
    }
    return least;
  }

  /** The tests of one column alone that all of an operator's rows have passed. */
  private static List<Test> passed(Inspection in, Plan plan, Column column, int depth) {
    List<Test> tests = new ArrayList<>();
    if (depth == 0) {
      return tests;
    }
    switch (plan) {
      case Plan.Filter filter -> {
        tests.addAll(passed(in, filter.input(), column, depth - 1));
        tests.addAll(about(in, filter.condition(), filter.span(), column));
      }
      case Plan.Project project -> {
        Column source = column;
        for (Plan.Assignment each : project.assignments().reversed()) {
          if (each.column().equals(source) && each.value() instanceof Scalar.Ref ref) {
            source = ref.column();
          }
        }
        tests.addAll(renamed(passed(in, project.input(), source, depth - 1), column));
      }
      case Plan.Reference use when use.columns().contains(column) ->
          tests.addAll(
              renamed(
                  passed(
                      in,
                      use.target(),
                      use.sources().get(use.columns().indexOf(column)),
                      depth - 1),
                  column));
      case Plan.Join join when join.kind() == From.Join.Kind.INNER -> {
        join.inputs().forEach(input -> tests.addAll(passed(in, input, column, depth - 1)));
        tests.addAll(about(in, join.condition(), join.span(), column));
      }
      case Plan.Join join when join.kind() == From.Join.Kind.LEFT ->
          tests.addAll(passed(in, join.left(), column, depth - 1));
      default -> {}
    }
    return tests;
  }

  private static List<Test> about(Inspection in, Scalar condition, Span clause, Column column) {
    List<Test> tests = new ArrayList<>();
    for (Scalar term : Scalars.terms("and", condition)) {
      Set<Column> columns = Scalars.columns(term);
      if (!columns.contains(column)) {
        continue;
      }
      if (columns.size() == 1 && !Scalars.any(term, Scalar.Subquery.class::isInstance)) {
        tests.add(new Test(term, Steps.place(term, clause)));
      } else if (in.notNullWhere(term).contains(column)) {
        Scalar present = Scalar.Apply.of("not", Scalar.Apply.of("is null", new Scalar.Ref(column)));
        tests.add(new Test(present, Steps.place(term, clause)));
      }
    }
    return tests;
  }

  private static List<Test> renamed(List<Test> tests, Column column) {
    return tests.stream().map(test -> new Test(on(test.condition(), column), test.span())).toList();
  }

  private static Scalar on(Scalar test, Column column) {
    return test instanceof Scalar.Ref
        ? new Scalar.Ref(column)
        : Scalars.map(test, part -> on(part, column));
  }

  private static Diagnostic of(Inspection in, Inspection.Site site, List<Test> tests) {
    Test last = tests.getLast();
    Test first = tests.getFirst();
    Test missing =
        tests.stream()
            .filter(test -> Predicates.is(test.condition(), "is null"))
            .findFirst()
            .orElse(null);
    boolean antiJoin =
        missing != null
            && site.span().contains(missing.span())
            && site.plan() instanceof Plan.Join join
            && join.kind() == From.Join.Kind.LEFT
            && Predicates.reads(missing.condition(), Plans.columns(join.right()));
    Test cause = antiJoin && missing != null ? missing : last;
    Test other = cause.equals(first) ? last : first;
    // A CTE that serves several readers may well hold nothing for one of them.
    boolean sure = site.span().contains(first.span()) || EmptyResult.empties(in, site.plan());
    boolean byValues =
        tests.stream()
            .noneMatch(
                test -> Scalars.any(test.condition(), part -> Predicates.is(part, "is null")));
    return Diagnostic.finding(
            Code.NEVER_TRUE,
            byValues ? Code.CONFLICTING_VALUES : Code.NEVER_TRUE,
            sure ? Severity.ERROR : Severity.WARNING,
            (site.plan() instanceof Plan.Join join
                    ? "no row of " + join.label() + " can match: "
                    : "no row can pass: ")
                + in.brief(Scalars.and(tests.stream().map(Test::condition).toList()))
                + " is never true",
            cause.span(),
            antiJoin ? "in ON it removes no row, and stops every match" : "never true here",
            List.of(),
            antiJoin
                ? "move IS NULL to WHERE to keep only the rows without a match"
                : "correct the condition, or join alternatives with OR")
        .against(
            List.of(
                Intent.inQuery(
                    other.span(),
                    Strength.PROVED,
                    "the query asks for rows where " + in.brief(other.condition()))))
        .moving(antiJoin ? Direction.MORE : Direction.FEWER);
  }
}
