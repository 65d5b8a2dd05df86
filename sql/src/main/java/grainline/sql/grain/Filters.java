package grainline.sql.grain;

import grainline.core.Span;
import grainline.sql.plan.Plan;
import grainline.sql.plan.Scalar;
import grainline.sql.plan.Scalars;
import grainline.sql.syntax.From;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** WHERE, HAVING and QUALIFY. */
final class Filters {
  private Filters() {}

  static Facts apply(Deriver deriver, Plan.Filter filter) {
    Facts facts = deriver.derive(filter.input());
    Variable condition = deriver.expressions.of(filter.condition(), facts);
    if (deriver.shortcuts != null) {
      deriver.shortcuts.add(deriver, filter, facts);
    }
    if (filter.clause() == Plan.Filter.Clause.WHERE) {
      undoneJoins(deriver, filter, facts);
    }
    OpenEnds.reportNullTests(deriver, filter.condition(), facts);
    new Consequences(deriver, condition).applyTo(facts);
    Scalars.columns(filter.condition())
        .forEach(column -> facts.filtered.add(deriver.of(column, facts)));
    for (Scalar term : Scalars.terms("and", filter.condition())) {
      if (!(term instanceof Scalar.Apply test
          && Set.of("<", "<=", ">", ">=", "between").contains(test.name()))) {
        Scalars.columns(term).forEach(column -> deriver.of(column, facts).picked = true);
      }
    }
    Scalars.each(
        filter.condition(),
        part -> {
          if (part instanceof Scalar.Apply test
              && (test.is("=") || test.is("in"))
              && Scalars.columns(test).size() == 1) {
            Scalars.columns(test).forEach(column -> deriver.of(column, facts).listed = true);
          }
        });
    facts.someRowsMayGo();
    return facts;
  }

  /**
   * Outer joins of this FROM clause whose unmatched rows all fail. IS NOT NULL says so on purpose.
   */
  private static void undoneJoins(Deriver deriver, Plan.Filter filter, Facts facts) {
    Set<Span> joins = new HashSet<>();
    for (Plan plan = filter.input();
        plan instanceof Plan.Join || plan instanceof Plan.Project;
        plan = plan.inputs().getFirst()) {
      if (plan instanceof Plan.Join join
          && join.kind() == From.Join.Kind.LEFT
          && join.lateral().isEmpty()) {
        joins.add(join.span());
      }
    }
    if (joins.isEmpty()) {
      return;
    }
    Map<Variable, Observation.Undone> undone = new LinkedHashMap<>();
    Set<Variable> meant = new HashSet<>();
    for (Scalar term : Scalars.terms("and", filter.condition())) {
      Variable test = deriver.expressions.of(term, facts);
      Consequences conditions = new Consequences(deriver, test);
      Scalars.each(
          term,
          part -> {
            Variable marker =
                part instanceof Scalar.Ref ref ? deriver.of(ref.column(), facts).marker : null;
            while (marker != null
                && marker.match != null
                && !joins.contains(marker.match.join().span())) {
              marker = marker.marker;
            }
            if (part instanceof Scalar.Ref ref
                && marker != null
                && marker.match != null
                && !marker.match.idle()
                && conditions.rejectsNull(marker)
                && !facts.notNull.containsKey(marker)) {
              Plan.Join join = marker.match.join();
              undone.merge(
                  marker,
                  new Observation.Undone(
                      join.label(),
                      ref.column().name(),
                      join.span(),
                      ref.span().equals(Span.NONE) ? filter.span() : ref.span(),
                      List.of(term)),
                  (first, next) ->
                      new Observation.Undone(
                          first.table(),
                          first.column(),
                          first.join(),
                          first.span(),
                          Stream.concat(first.tests().stream(), next.tests().stream()).toList()));
              if (test.is("not") && test.argument(0).is("is null")) {
                meant.add(marker);
              }
            }
          });
    }
    undone.keySet().removeAll(meant);
    undone.values().forEach(deriver::observe);
  }
}
