package grainline.sql.diff;

import grainline.core.Span;
import grainline.sql.plan.Column;
import grainline.sql.plan.Plan;
import grainline.sql.plan.PlanRewriter;
import grainline.sql.plan.Scalar;
import grainline.sql.plan.Scalars;
import grainline.sql.plan.Window;
import grainline.sql.step.Step;
import grainline.sql.syntax.From;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Takes the changed steps out of one query. If what is left of both has the same rows, the changes
 * are the whole difference.
 */
final class Mask {
  private final StepIndex side;
  private final Set<Plan> dropped = Collections.newSetFromMap(new IdentityHashMap<>());
  private final Set<Plan> droppedArms = Collections.newSetFromMap(new IdentityHashMap<>());
  private final IdentityHashMap<Plan, List<Scalar>> hidden = new IdentityHashMap<>();
  private final IdentityHashMap<Plan, List<Scalar>> marks = new IdentityHashMap<>();
  private final Map<Scalar, Scalar> windows = new HashMap<>();
  private final IdentityHashMap<Plan, From.Join.Kind> kinds = new IdentityHashMap<>();

  Mask(StepIndex side) {
    this.side = side;
  }

  /** Takes out a whole step. */
  void drop(Step step) {
    switch (step) {
      case Step.Filter filter -> hide(filter.plan(), filter.scalars());
      case Step.Arm arm -> droppedArms.add(arm.arm().plan());
      case Step.Grouping group
          when group.plan() instanceof Plan.Filter || group.plan() instanceof Plan.Join ->
          hide(group.plan(), List.of(Objects.requireNonNull(group.pick()).condition()));
      default -> dropped.add(step.plan());
    }
  }

  /** Takes out some of an operator's conjuncts or keys. */
  void hide(Plan plan, List<Scalar> parts) {
    hidden.computeIfAbsent(plan, any -> new ArrayList<>()).addAll(parts);
  }

  /**
   * Leaves a test of some columns, to show that both queries had their conjuncts in one place, over
   * the same rows.
   */
  void mark(Plan plan, List<Column> columns) {
    marks
        .computeIfAbsent(plan, any -> new ArrayList<>())
        .add(
            new Scalar.Apply(
                "<changed>", "", columns.stream().<Scalar>map(Scalar.Ref::new).toList()));
  }

  /** Leaves a grouping only some of its keys, and no way to choose among its rows. */
  void keepKeys(Step.Grouping group, List<Scalar> kept) {
    Step.Pick pick = group.pick();
    if (group.plan() instanceof Plan.Aggregate) {
      hide(group.plan(), group.keys().stream().filter(key -> !kept.contains(key)).toList());
    } else if (pick == null) {
      drop(group);
    } else {
      windows.put(
          pick.window(),
          Scalar.Aggregate.of(
              "row_number", List.of(), new Window(kept, List.of(), null), Span.NONE));
    }
  }

  void setKind(Plan.Join join, From.Join.Kind kind) {
    kinds.put(join, kind);
  }

  /** The hash of the rows of what is left. */
  String rows() {
    return Fingerprint.of(
            PlanRewriter.rewrite(side.query, this::masked), side.inputs, Fingerprint.Reliance.NONE)
        .rows();
  }

  private Plan masked(Plan original, Plan plan) {
    boolean whole = dropped.contains(original);
    return switch (plan) {
      case Plan.Filter filter ->
          new Plan.Filter(
              filter.input(),
              condition(original, filter.condition()),
              filter.clause(),
              filter.span());
      case Plan.Join join ->
          whole
              ? join.left()
              : new Plan.Join(
                  kinds.getOrDefault(original, join.kind()),
                  join.left(),
                  join.right(),
                  condition(original, join.condition()),
                  join.match(),
                  join.lateral(),
                  join.label(),
                  join.span());
      case Plan.Aggregate group when whole -> group.input();
      case Plan.Aggregate group when hidden.containsKey(original) && group.sets().isEmpty() ->
          new Plan.Aggregate(
              group.input(),
              Plan.Aggregate.Form.GROUP_BY,
              group.keys().stream()
                  .filter(key -> !hidden.getOrDefault(original, List.of()).contains(key))
                  .toList(),
              List.of(),
              group.aggregates(),
              List.of(),
              group.span());
      case Plan.Project project when !windows.isEmpty() ->
          new Plan.Project(
              project.input(),
              project.assignments().stream()
                  .map(
                      each ->
                          new Plan.Assignment(
                              each.column(),
                              windows.getOrDefault(each.value(), each.value()),
                              each.span()))
                  .toList());
      case Plan.Limit limit when whole -> limit.input();
      case Plan.SetOperation set -> arms((Plan.SetOperation) original, set, whole);
      default -> plan;
    };
  }

  /** A conjunct is found by its position, since a subquery in it may have been rewritten. */
  private Scalar condition(Plan original, Scalar condition) {
    List<Scalar> was = Scalars.terms("and", Scalars.of(original).getFirst());
    List<Scalar> is = Scalars.terms("and", condition);
    List<Scalar> parts = hidden.getOrDefault(original, List.of());
    return Scalars.and(
        Stream.concat(
                IntStream.range(0, is.size())
                    .filter(i -> !parts.contains(was.get(i)))
                    .mapToObj(is::get),
                marks.getOrDefault(original, List.of()).stream())
            .toList());
  }

  private Plan arms(Plan.SetOperation original, Plan.SetOperation set, boolean keepsDuplicates) {
    List<Plan.Arm> kept =
        IntStream.range(0, set.arms().size())
            .filter(i -> !droppedArms.contains(original.arms().get(i).plan()))
            .mapToObj(set.arms()::get)
            .toList();
    boolean all = set.all() || keepsDuplicates;
    if (kept.size() != 1 || !all) {
      return new Plan.SetOperation(
          set.kind(), all, kept.isEmpty() ? set.arms() : kept, set.columns(), set.span());
    }
    Plan.Arm arm = kept.getFirst();
    return new Plan.Project(
        arm.plan(),
        IntStream.range(0, set.columns().size())
            .mapToObj(
                i -> new Plan.Assignment(set.columns().get(i), arm.values().get(i), Span.NONE))
            .toList());
  }
}
