package grainline.sql.plan;

import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.UnaryOperator;

/**
 * Rewrites a plan from its leaves up, subqueries included. A CTE that is used twice is rewritten
 * once, and an operator or expression in which nothing changes stays the same object.
 */
public final class PlanRewriter {
  private final BinaryOperator<Plan> rule;
  private final IdentityHashMap<Plan, Plan> done = new IdentityHashMap<>();

  private final UnaryOperator<Scalar> scalarRule;

  private PlanRewriter(BinaryOperator<Plan> rule, UnaryOperator<Scalar> scalarRule) {
    this.rule = rule;
    this.scalarRule = scalarRule;
  }

  /**
   * The query with each operator replaced. The rule is given the operator as it was, and the same
   * over its rewritten inputs.
   */
  public static BoundQuery rewrite(BoundQuery query, BinaryOperator<Plan> rule) {
    return rewrite(query, new PlanRewriter(rule, UnaryOperator.identity()));
  }

  /** The query with each expression replaced, inner ones first. */
  public static BoundQuery rewriteScalars(BoundQuery query, UnaryOperator<Scalar> rule) {
    return rewrite(query, new PlanRewriter((old, plan) -> plan, rule));
  }

  private static BoundQuery rewrite(BoundQuery query, PlanRewriter rewriter) {
    return new BoundQuery(
        rewriter.plan(query.plan()),
        query.outputs(),
        query.rests(),
        query.mentions(),
        query.scans(),
        query.ctes().stream().map(rewriter::plan).toList(),
        query.gaps(),
        query.dialect());
  }

  private Plan plan(Plan plan) {
    Plan rewritten = done.get(plan);
    if (rewritten == null) {
      boolean same =
          isSame(plan.inputs(), plan.inputs().stream().map(this::plan).toList())
              && isSame(Scalars.of(plan), Scalars.map(Scalars.of(plan), this::scalar));
      rewritten = rule.apply(plan, same ? plan : rebuilt(plan));
      done.put(plan, rewritten);
    }
    return rewritten;
  }

  @SuppressWarnings("ReferenceEquality") // A plan is a graph: it is compared by identity.
  private static <T> boolean isSame(List<T> old, List<T> now) {
    for (int i = 0; i < old.size(); i++) {
      if (old.get(i) != now.get(i)) {
        return false;
      }
    }
    return true;
  }

  private Plan rebuilt(Plan plan) {
    return switch (plan) {
      case Plan.Scan scan -> scan;
      case Plan.Feedback feedback -> feedback;
      case Plan.Values values ->
          new Plan.Values(values.columns(), values.rows().stream().map(this::scalars).toList());
      case Plan.Unnest unnest ->
          new Plan.Unnest(
              unnest.function(),
              scalars(unnest.arguments()),
              assignments(unnest.columns()),
              unnest.ordinals(),
              unnest.numbered(),
              unnest.span());
      case Plan.Project project ->
          new Plan.Project(plan(project.input()), assignments(project.assignments()));
      case Plan.Filter filter ->
          new Plan.Filter(
              plan(filter.input()), scalar(filter.condition()), filter.clause(), filter.span());
      case Plan.Join join ->
          new Plan.Join(
              join.kind(),
              plan(join.left()),
              plan(join.right()),
              scalar(join.condition()),
              scalar(join.match()),
              join.lateral(),
              join.label(),
              join.span());
      case Plan.Aggregate group ->
          new Plan.Aggregate(
              plan(group.input()),
              group.form(),
              group.keys(),
              group.sets(),
              assignments(group.aggregates()),
              SortKey.map(group.order(), this::scalar),
              group.span());
      case Plan.SetOperation set ->
          new Plan.SetOperation(
              set.kind(),
              set.all(),
              set.arms().stream()
                  .map(arm -> new Plan.Arm(plan(arm.plan()), scalars(arm.values())))
                  .toList(),
              set.columns(),
              set.span());
      case Plan.Limit limit ->
          new Plan.Limit(
              plan(limit.input()),
              SortKey.map(limit.order(), this::scalar),
              scalar(limit.count()),
              scalar(limit.offset()),
              limit.span());
      case Plan.Reference use ->
          new Plan.Reference(plan(use.target()), use.name(), use.sources(), use.columns());
      case Plan.Recursive recursive ->
          new Plan.Recursive(plan(recursive.body()), recursive.results(), recursive.feedback());
      case Plan.Opaque opaque ->
          new Plan.Opaque(
              opaque.sources().stream().map(this::plan).toList(),
              assignments(opaque.columns()),
              opaque.text());
    };
  }

  private List<Plan.Assignment> assignments(List<Plan.Assignment> assignments) {
    return assignments.stream()
        .map(each -> new Plan.Assignment(each.column(), scalar(each.value()), each.span()))
        .toList();
  }

  private List<Scalar> scalars(List<Scalar> scalars) {
    return Scalars.map(scalars, this::scalar);
  }

  private Scalar scalar(Scalar scalar) {
    return scalarRule.apply(withNewChildren(scalar));
  }

  private Scalar withNewChildren(Scalar scalar) {
    List<Scalar> children = Scalars.children(scalar);
    if (scalar instanceof Scalar.Subquery query) {
      Plan inner = plan(query.plan());
      List<Scalar> subject = scalars(children);
      return isSame(List.of(query.plan()), List.of(inner)) && isSame(children, subject)
          ? query
          : query.with(subject, inner);
    }
    List<Scalar> rewritten = scalars(children);
    Iterator<Scalar> each = rewritten.iterator();
    IdentityHashMap<Scalar, Scalar> replacements = new IdentityHashMap<>();
    children.forEach(child -> replacements.put(child, each.next()));
    return isSame(children, rewritten)
        ? scalar
        : Scalars.map(scalar, child -> replacements.getOrDefault(child, child));
  }
}
