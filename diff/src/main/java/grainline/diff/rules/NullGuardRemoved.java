package grainline.diff.rules;

import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Location;
import grainline.core.Phrases;
import grainline.core.Severity;
import grainline.core.Span;
import grainline.sql.diff.RowChange;
import grainline.sql.function.Functions;
import grainline.sql.plan.BoundQuery;
import grainline.sql.plan.Definitions;
import grainline.sql.plan.Plans;
import grainline.sql.plan.Scalar;
import grainline.sql.plan.Scalars;
import grainline.sql.simplify.Simplifier;
import grainline.sql.step.Step;
import grainline.sql.step.Steps;
import grainline.sql.syntax.SubqueryForm;
import grainline.sql.text.Dialect;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An edit takes away only the handling of NULL from a comparison, a sum or a NOT IN.
 *
 * <pre>- where status != 'void' or status is null
 * + where status != 'void'</pre>
 *
 * The comparison or the sum is then NULL, and the row or its value is lost without a trace.
 */
final class NullGuardRemoved {
  private NullGuardRemoved() {}

  private static final Set<String> COMPARISONS =
      Set.of("=", "<>", "<", "<=", ">", ">=", "in", "between", "like");

  static void check(EditedQuery query) {
    for (EditedQuery.Rewrite rewrite : query.rewrites()) {
      List<Scalar> lost = new ArrayList<>();
      List<Scalar> kept = new ArrayList<>();
      Scalar before = unguarded(rewrite.before(), lost, new Simplifier(query.before.dialect()));
      Scalar after = unguarded(rewrite.after(), kept, new Simplifier(query.after.dialect()));
      lost.removeIf(value -> kept.stream().anyMatch(other -> query.isSame(value, other)));
      if (!lost.isEmpty()
          && query.isSame(before, after)
          && !query.readsEdited(rewrite.newStep().plan())) {
        String value =
            Phrases.some(lost.stream().map(query.edit.oldPrinter()::print).distinct().toList(), 3);
        String effect =
            rewrite.row() == null && rewrite.newStep() instanceof Step.Value column
                ? column.column().name() + " is lost"
                : "its rows are chosen wrongly";
        report(
            query,
            rewrite.row(),
            query.edit.locate(rewrite.span()),
            "no longer handles a NULL in " + value + ", so " + effect + " wherever there is one",
            rewrite.oldStep().span(),
            value);
      }
    }
    for (RowChange.FilterRemoved filter : query.diff.rows(RowChange.FilterRemoved.class)) {
      Scalar value =
          negated(filter.before().condition())
              .flatMap(NullGuardRemoved::testedForNull)
              .orElse(null);
      if (value != null
          && feedsNotIn(query, filter.before(), value)
          && !query.readsEdited(query.after.plan())) {
        String name = query.edit.oldPrinter().print(value);
        report(
            query,
            filter,
            query.edit.locate(filter),
            "no longer keeps NULL out of a NOT IN, so one NULL in "
                + name
                + " leaves no rows at all",
            filter.before().span(),
            name);
      }
    }
  }

  private static void report(
      EditedQuery query,
      @Nullable RowChange row,
      Location at,
      String what,
      Span was,
      String value) {
    query.regression(
        row,
        Diagnostic.at(
                at,
                row == null ? Code.DEFINITION_CHANGE : Code.POPULATION_CHANGE,
                Code.NULL_GUARD_REMOVED,
                Severity.ERROR,
                query.edit.name() + " " + what,
                "restore the handling of NULL, or add a not_null test if there is none")
            .moving(row == null ? null : row.direction()),
        List.of(query.meant(was, "the base expected " + value + " to be NULL at times")));
  }

  private static Optional<Scalar> negated(Scalar scalar) {
    return scalar instanceof Scalar.Apply not && not.is("not")
        ? Optional.of(not.argument(0))
        : Optional.empty();
  }

  private static Optional<Scalar> testedForNull(Scalar scalar) {
    return scalar instanceof Scalar.Apply test && test.is("is null")
        ? Optional.of(test.argument(0))
        : Optional.empty();
  }

  private static boolean feedsNotIn(EditedQuery query, Step.Filter filter, Scalar value) {
    return notIns(query.before, query.old)
            .anyMatch(
                in ->
                    Plans.reachable(in.plan()).contains(filter.plan())
                        && query.old.sources(in.columns()).containsAll(Scalars.columns(value)))
        && notIns(query.after, query.now).count() >= notIns(query.before, query.old).count();
  }

  private static Stream<Scalar.Subquery> notIns(BoundQuery query, Definitions definitions) {
    return Steps.of(query, definitions).stream()
        .flatMap(step -> step.scalars().stream())
        .flatMap(term -> negated(term).stream())
        .filter(Scalar.Subquery.class::isInstance)
        .map(Scalar.Subquery.class::cast)
        .filter(in -> in.form() == SubqueryForm.IN);
  }

  /**
   * An expression without its handling of NULL. The values whose handling made a difference are
   * added to {@code guarded}.
   */
  private static Scalar unguarded(Scalar scalar, List<Scalar> guarded, Simplifier simplifier) {
    Scalar inner = Scalars.map(scalar, part -> unguarded(part, guarded, simplifier));
    if (!(inner instanceof Scalar.Apply call)) {
      return inner;
    }
    if (call.is("is distinct from")) {
      guarded.addAll(
          call.arguments().stream().filter(value -> !(value instanceof Scalar.Constant)).toList());
      return Scalar.Apply.of("<>", call.argument(0), call.argument(1));
    }
    if (call.is("or")) {
      List<Scalar> terms = new ArrayList<>(Scalars.terms("or", call));
      for (Scalar term : List.copyOf(terms)) {
        testedForNull(term)
            .filter(
                value ->
                    terms.stream()
                        .anyMatch(
                            other ->
                                !other.equals(term)
                                    && !lists(other)
                                    && Scalars.any(other, value::equals)))
            .ifPresent(
                value -> {
                  guarded.add(value);
                  terms.remove(term);
                });
      }
      return terms.size() == 1 ? terms.getFirst() : call.withArguments(terms);
    }
    boolean adds = call.is("+") || call.is("-");
    if (!adds && !COMPARISONS.contains(call.name())) {
      return call;
    }
    // In coalesce(x, 0) > 0 the default passes no row that NULL would not.
    boolean matters =
        adds
            || !simplifier.isNeverTrue(
                Scalars.map(
                    call,
                    part -> withDefault(part).map(choice -> choice.argument(1)).orElse(part)));
    return Scalars.map(
        call,
        part ->
            withDefault(part)
                .map(
                    choice -> {
                      guarded.addAll(matters ? List.of(choice.argument(0)) : List.of());
                      return choice.argument(0);
                    })
                .orElse(part));
  }

  /**
   * Beside a list of wanted values, a test for NULL is one more value, which an author may well
   * drop.
   */
  private static boolean lists(Scalar condition) {
    return condition instanceof Scalar.Apply test
        && (test.is("=") || test.is("in"))
        && test.arguments().stream().skip(1).allMatch(Scalar.Constant.class::isInstance);
  }

  private static Optional<Scalar.Apply> withDefault(Scalar scalar) {
    return scalar instanceof Scalar.Apply call
            && Functions.of(call.name(), Dialect.ANSI).canonical().equals("coalesce")
            && call.arguments().size() == 2
            && Scalars.columns(call.argument(1)).isEmpty()
        ? Optional.of(call)
        : Optional.empty();
  }
}
