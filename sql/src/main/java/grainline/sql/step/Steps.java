package grainline.sql.step;

import grainline.core.Span;
import grainline.sql.plan.BoundQuery;
import grainline.sql.plan.Column;
import grainline.sql.plan.Definitions;
import grainline.sql.plan.Plan;
import grainline.sql.plan.Scalar;
import grainline.sql.plan.Scalars;
import grainline.sql.simplify.Simplifier;
import grainline.sql.step.Step.Grouping;
import grainline.sql.syntax.From;
import grainline.sql.syntax.Query;
import java.math.BigDecimal;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lists the steps of a query. */
public final class Steps {
  private static final Set<String> RANKINGS = Set.of("row_number", "rank", "dense_rank");

  private final Definitions definitions;
  private final Simplifier simplifier;
  private final List<Step> steps = new ArrayList<>();

  private Steps(BoundQuery query, Definitions definitions) {
    this.definitions = definitions;
    simplifier = new Simplifier(query.dialect());
  }

  /**
   * The steps that reach the result, inputs first. A CTE's are listed once, however often it is
   * used.
   */
  public static List<Step> of(BoundQuery query, Definitions definitions) {
    Steps found = new Steps(query, definitions);
    definitions.plans().forEach(found::add);
    return found.steps;
  }

  /**
   * The operators whose repeated rows would be repeated in the result, since no grouping or dedupe
   * lies between.
   */
  public static Set<Plan> ungrouped(BoundQuery query, Definitions definitions) {
    Set<Plan> groupings = Collections.newSetFromMap(new IdentityHashMap<>());
    Steps found = new Steps(query, definitions);
    for (Plan plan : definitions.plans()) {
      switch (plan) {
        case Plan.Filter filter -> found.rest(plan, filter.condition());
        case Plan.Join join -> found.rest(plan, join.condition());
        case Plan.Project project -> {}
        default -> found.add(plan);
      }
    }
    found.steps.stream()
        .filter(step -> step instanceof Grouping group && group.form() != Grouping.Form.FIRST_RANK)
        .forEach(step -> groupings.add(step.plan()));
    Set<Plan> reached = Collections.newSetFromMap(new IdentityHashMap<>());
    Deque<Plan> waiting = new ArrayDeque<>(List.of(query.plan()));
    while (!waiting.isEmpty()) {
      Plan plan = waiting.pop();
      if (!reached.add(plan)) {
        continue;
      }
      boolean grouped = groupings.contains(plan);
      if (plan instanceof Plan.Join join
          && (grouped
              || join.kind() == From.Join.Kind.SEMI
              || join.kind() == From.Join.Kind.ANTI)) {
        waiting.push(join.left());
      } else if (!grouped) {
        plan.inputs().forEach(waiting::push);
      }
    }
    return reached;
  }

  private void add(Plan plan) {
    switch (plan) {
      case Plan.Scan scan -> steps.add(new Step.Read(scan));
      case Plan.Filter filter ->
          conjuncts(filter, filter.condition())
              .forEach(
                  term -> steps.add(new Step.Filter(filter, term, place(term, filter.span()))));
      case Plan.Join join -> steps.add(new Step.Join(join, conjuncts(join, join.condition())));
      case Plan.Aggregate group -> steps.add(grouping(group));
      case Plan.SetOperation set -> arms(set);
      case Plan.Limit limit when limit.cuts() -> steps.add(new Step.Limit(limit));
      case Plan.Project project ->
          project.assignments().stream()
              .filter(each -> !definitions.isUnnamed(each.column()) && !isCopy(each))
              .forEach(
                  each ->
                      steps.add(new Step.Value(project, each.column(), each.value(), each.span())));
      default -> {}
    }
  }

  private static boolean isCopy(Plan.Assignment assignment) {
    return assignment.value() instanceof Scalar.Ref ref
        && ref.column().name().equals(assignment.column().name());
  }

  /** The conjuncts that test something. Those that keep a first row become steps of their own. */
  private List<Scalar> conjuncts(Plan plan, Scalar condition) {
    return rest(plan, condition).stream()
        .filter(term -> !simplifier.simplifyCondition(term).equals(Scalar.TRUE))
        .toList();
  }

  private List<Scalar> rest(Plan plan, Scalar condition) {
    List<Scalar> rest = new ArrayList<>();
    for (Scalar term : Scalars.terms("and", condition)) {
      Scalar.Aggregate window = rankedFirst(term);
      if (window != null) {
        steps.add(
            new Grouping(
                plan,
                window.name().equals("row_number")
                    ? Grouping.Form.FIRST_ROW
                    : Grouping.Form.FIRST_RANK,
                Objects.requireNonNull(window.partition()),
                new Step.Pick(window, term),
                window.span()));
      } else {
        rest.add(term);
      }
    }
    return rest;
  }

  /**
   * The ranking that a condition holds to 1, or null. Ranks start at 1, so {@code < 2} does too.
   */
  private Scalar.@Nullable Aggregate rankedFirst(Scalar condition) {
    Scalar test = definitions.resolve(condition);
    Set<Column> columns = Scalars.columns(test);
    if (columns.size() != 1) {
      return null;
    }
    Scalar rank = new Scalar.Ref(columns.iterator().next());
    if (!(definitions.resolve(rank) instanceof Scalar.Aggregate window
        && window.isWindow()
        && RANKINGS.contains(window.name()))) {
      return null;
    }
    if (test instanceof Scalar.Apply plain
        && plain.is("=")
        && plain.argument(0) instanceof Scalar.Ref
        && plain.argument(1) instanceof Scalar.Constant one
        && one.number() != null
        && one.value().equals("1")) {
      return window;
    }
    return simplifier.implies(Scalar.Apply.of("=", rank, Scalar.Constant.of(BigDecimal.ONE)), test)
            && simplifier.implies(
                test, Scalar.Apply.of("<", rank, Scalar.Constant.of(BigDecimal.TWO)))
        ? window
        : null;
  }

  private static Grouping grouping(Plan.Aggregate group) {
    List<Scalar> keys = List.copyOf(group.keys());
    return switch (group.form()) {
      case GROUP_BY ->
          new Grouping(
              group,
              group.sets().isEmpty() ? Grouping.Form.GROUP_BY : Grouping.Form.SUBTOTALS,
              keys,
              null,
              group.span());
      case DISTINCT -> new Grouping(group, Grouping.Form.DISTINCT, keys, null, group.span());
      case DISTINCT_ON -> {
        Scalar.Aggregate window = group.firstRow();
        yield new Grouping(
            group,
            Grouping.Form.DISTINCT_ON,
            keys,
            new Step.Pick(window, Scalar.TRUE),
            group.span());
      }
    };
  }

  private void arms(Plan.SetOperation set) {
    for (int i = 0; i < set.arms().size(); i++) {
      steps.add(new Step.Arm(set, i, start(set.arms().get(i).plan(), set.span())));
    }
    if (set.kind() == Query.Combine.Kind.UNION && !set.all()) {
      steps.add(
          new Grouping(
              set,
              Grouping.Form.UNION,
              set.columns().stream().<Scalar>map(Scalar.Ref::new).toList(),
              null,
              set.span()));
    }
  }

  /** The first place within a span that an operator or its first inputs name. */
  private static Span start(Plan plan, Span within) {
    Stream<Span> own =
        plan instanceof Plan.Scan scan
            ? Stream.of(scan.span())
            : Scalars.assignments(plan).stream().map(Plan.Assignment::span);
    return own.filter(span -> !span.equals(Span.NONE) && within.contains(span))
        .findFirst()
        .orElseGet(
            () ->
                plan.inputs().isEmpty() || plan instanceof Plan.Reference
                    ? within
                    : start(plan.inputs().getFirst(), within));
  }

  /** Where in a long clause a term is: from the first column that it names there to the last. */
  public static Span place(Scalar term, Span clause) {
    List<Span> spans = new ArrayList<>();
    Scalars.each(
        term,
        part -> {
          if (part instanceof Scalar.Ref ref
              && !ref.span().equals(Span.NONE)
              && clause.contains(ref.span())) {
            spans.add(ref.span());
          }
        });
    return spans.stream().reduce(Span::through).orElse(clause);
  }
}
