package grainline.sql.grain;

import grainline.core.Span;
import grainline.core.Strength;
import grainline.sql.function.Functions;
import grainline.sql.function.SqlFunction.Trait;
import grainline.sql.grain.Measures.Term;
import grainline.sql.plan.Plan;
import grainline.sql.plan.Scalar;
import grainline.sql.schema.Constraint;
import grainline.sql.schema.Risk;
import java.util.HashMap;
import java.util.List;
import java.util.Set;

/** Observes what is wrong with one aggregate or window function over its input. */
record AggregateCheck(Deriver deriver, Scalar.Aggregate call, List<Variable> keys, Facts facts) {
  void check(List<Variable> arguments) {
    Variable filter = deriver.expressions.of(call.filter(), facts);
    if (call.distinct()
        || !Functions.isAggregate(call.name())
        || deriver.has(call, Trait.IGNORES_DUPLICATES)
        || deriver.has(call, Trait.TOLERATES_DUPLICATES)) {
      return;
    }
    Additivity.check(deriver, call, arguments, keys, facts);
    if (facts.repetitions.isEmpty()) {
      return;
    }
    if (arguments.isEmpty()) {
      if (filter.constant == null) {
        observe(Measures.counted(filter, new HashMap<>()).where(List.of(filter)), true);
      }
      return;
    }
    Variable argument =
        call.name().startsWith("percentile") ? arguments.getLast() : arguments.getFirst();
    if (deriver.has(call, Trait.AVERAGES) && facts.closure(keys).contains(argument)) {
      // The average of one value is that value, however often it is met.
      return;
    }
    boolean tallies = call.name().startsWith("count") || Measures.isTally(argument);
    if (call.name().startsWith("count") && !call.name().equals("count")) {
      observe(Measures.counted(argument, new HashMap<>()).where(List.of(filter, argument)), true);
    } else if (deriver.has(call, Trait.COUNTS_DUPLICATES)) {
      Measures.terms(argument).forEach(term -> observe(term.where(List.of(filter)), tallies));
      manyToMany(argument, filter);
    } else {
      arguments.stream()
          .map(Measures::terms)
          .reduce(List.of(), Measures::product)
          .forEach(term -> observe(term.where(List.of(filter)), true));
    }
  }

  /** With {@code ofRows} it is about a table's own rows, wherever their columns came from. */
  private void observe(Term term, boolean ofRows) {
    List<Observation.Cause> causes = Measures.causes(deriver, term, keys, facts);
    if (causes.isEmpty() || (causes.getFirst().inherited() && ofRows)) {
      return;
    }
    if (isMeantForEachRow(term, causes.getFirst(), ofRows)
        || causes.stream().allMatch(cause -> isPickedByValue(cause) || isGroupedByElement(cause))
        // A count over a join is often meant to count its pairs, unless a stated key is in the way.
        || (ofRows && causes.getFirst().ground() == Ground.MADE_KEY)) {
      causes = causes.stream().map(cause -> cause.on(Ground.INCIDENTAL)).toList();
    }
    if (isExpandedUpstream(term, causes.getFirst())) {
      causes = causes.stream().map(cause -> cause.on(Ground.STATED_KEY)).toList();
    }
    Span joined = causes.getFirst().span();
    boolean crossed =
        facts.repetitions.stream()
            .anyMatch(
                repetition ->
                    !repetition.cause().inherited()
                        && repetition.cause().risk() == Risk.BY_DESIGN
                        && !repetition.cause().span().equals(joined)
                        && term.origins().equals(Variable.set(repetition.other())));
    Plan.Scan scan = term.value().scan;
    if (causes.getFirst().inherited()
        && causes.getFirst().ground() != Ground.INCIDENTAL
        && scan != null
        && call.name().contains("sum")) {
      deriver.inherited.add(
          new Repetitions.Inherited(scan.table().id(), term.value().name, call.span()));
    }
    deriver.observe(
        new Observation.Repeated(
            call.name(),
            term.value().label(),
            causes,
            crossed,
            deriver.has(call, Trait.COUNTS_DUPLICATES),
            call.span()));
  }

  /** A total for each element's value counts a row twice only if its array holds a value twice. */
  private boolean isGroupedByElement(Observation.Cause cause) {
    Closure fixed = facts.closure(keys);
    return facts.repetitions.stream()
        .filter(each -> each.unnests() && each.cause().equals(cause))
        .anyMatch(
            each ->
                facts.variables.stream()
                    .filter(fixed::contains)
                    .anyMatch(
                        part ->
                            part.arguments.isEmpty()
                                && !Set.of("seq", "this").contains(part.name)
                                && List.of(Variable.set(each.other())).equals(part.origins)));
  }

  /** An array's element that must equal a constant is mostly there once. */
  private boolean isPickedByValue(Observation.Cause cause) {
    return facts.repetitions.stream()
        .filter(each -> each.unnests() && each.cause().equals(cause))
        .anyMatch(
            each ->
                facts.filtered.stream()
                    .anyMatch(
                        element ->
                            element.listed
                                && List.of(Variable.set(each.other())).equals(element.origins)
                                && facts.variables.stream()
                                    .filter(facts.closure(List.of())::contains)
                                    .anyMatch(value -> Additivity.reads(value, List.of(element)))));
  }

  /**
   * Orders are counted by their customer's country, and items are added up at their product's
   * price.
   */
  private boolean isMeantForEachRow(Term term, Observation.Cause cause, boolean ofRows) {
    boolean lookedUp =
        facts.repetitions.stream().anyMatch(each -> each.lookedUp() && each.cause().equals(cause));
    return ofRows
        ? lookedUp
            && !(call.name().equals("count")
                && term.conditions().stream().allMatch(each -> each.constant != null))
        : (lookedUp || cause.inherited()) && ColumnWords.isPerUse(term.value().name);
  }

  /**
   * A model may repeat a value on purpose, as a timetable gives a trip's stops on each day that it
   * runs. Only the name of a balance, or a declaration, says that it must not be added up.
   */
  private static boolean isExpandedUpstream(Term term, Observation.Cause cause) {
    Variable value = term.value();
    return cause.inherited()
        && cause.ground() == Ground.STRUCTURE
        && !ColumnWords.isBalance(value.name)
        && value.scan != null
        && cause.span().equals(value.scan.span())
        && value.scan.table().constraints().stream()
            .noneMatch(
                each ->
                    each instanceof Constraint.Repeats repeats
                        && repeats.strength() == Strength.DECLARED
                        && repeats.columns().contains(value.name));
  }

  /** A product is safe only if one factor is met once, which no side of a many-to-many join is. */
  private void manyToMany(Variable product, Variable filter) {
    List<Term> factors =
        !product.is("*") || !call.name().contains("sum")
            ? List.of()
            : product.arguments.stream()
                .map(Measures::terms)
                .filter(terms -> terms.size() == 1)
                .map(List::getFirst)
                .toList();
    if (factors.size() != 2
        || factors.getFirst().origins().intersects(factors.getLast().origins())) {
      return;
    }
    List<Observation.Cause> second =
        Measures.causes(deriver, factors.getLast().where(List.of(filter)), keys, facts);
    for (Observation.Cause cause :
        Measures.causes(deriver, factors.getFirst().where(List.of(filter)), keys, facts)) {
      if (!cause.inherited()
          && cause.risk() != Risk.UNKNOWN
          && second.stream()
              .anyMatch(
                  other -> other.span().equals(cause.span()) && other.risk() != Risk.UNKNOWN)) {
        // The weights of a bridge table are multiplied in this way on purpose.
        Observation.Cause doubt =
            new Observation.Cause(
                Risk.LIKELY,
                cause.ground(),
                cause.each(),
                cause.detail(),
                false,
                cause.test(),
                cause.span());
        deriver.observe(
            new Observation.Repeated(
                call.name(),
                factors.getFirst().value().label(),
                List.of(doubt),
                false,
                true,
                call.span()));
        return;
      }
    }
  }
}
