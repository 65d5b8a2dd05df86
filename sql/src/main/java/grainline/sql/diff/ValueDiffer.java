package grainline.sql.diff;

import grainline.core.Span;
import grainline.sql.diff.Matching.Pair;
import grainline.sql.plan.Column;
import grainline.sql.plan.Definitions;
import grainline.sql.plan.Plan;
import grainline.sql.plan.Plans;
import grainline.sql.plan.Scalar;
import grainline.sql.step.Step;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Follows two expressions that read alike down to the definitions that are written differently. */
final class ValueDiffer {
  private final StepIndex old;
  private final StepIndex now;

  /** The arms that both queries have, by the old arm's rows. */
  private final IdentityHashMap<Plan, Step.Arm> arms = new IdentityHashMap<>();

  /** A column of a table that replaces another is a part of that change. */
  private final Set<Plan> replaced = Collections.newSetFromMap(new IdentityHashMap<>());

  private final Map<List<Column>, List<Pair<Step.Value>>> known = new HashMap<>();

  ValueDiffer(Alignment alignment) {
    old = alignment.old;
    now = alignment.now;
    alignment.arms.pairs.forEach(pair -> arms.put(pair.before().arm().plan(), pair.after()));
    Stream.concat(alignment.reads.gone.stream(), alignment.reads.added.stream())
        .forEach(read -> replaced.add(read.plan()));
  }

  /** What differs in the columns of one name that both expressions read. */
  List<Pair<Step.Value>> inOperands(Scalar before, Scalar after) {
    Matching<Column> operands = new Matching<>(old, old.operands(before), now, now.operands(after));
    operands.by((side, column) -> side.meaning(new Scalar.Ref(column)));
    operands.by((side, column) -> column.name());
    return distinct(
        operands.pairs.stream().flatMap(pair -> between(pair.before(), pair.after()).stream()));
  }

  List<Pair<Step.Value>> between(Column before, Column after) {
    List<Column> key = List.of(before, after);
    List<Pair<Step.Value>> found = known.get(key);
    if (found == null) {
      known.put(key, List.of());
      found =
          old.meaning(new Scalar.Ref(before)).equals(now.meaning(new Scalar.Ref(after)))
              ? List.of()
              : between(value(old, before), value(now, after));
      known.put(key, found);
    }
    return found;
  }

  private List<Pair<Step.Value>> between(Step.@Nullable Value before, Step.@Nullable Value after) {
    if (before == null
        || after == null
        || replaced.contains(before.plan())
        || replaced.contains(after.plan())) {
      return List.of();
    }
    if (before.plan() instanceof Plan.SetOperation || after.plan() instanceof Plan.SetOperation) {
      return before.plan() instanceof Plan.SetOperation was
              && after.plan() instanceof Plan.SetOperation is
          ? inArms(was, before.column(), is, after.column())
          : List.of();
    }
    boolean stored = before.plan() instanceof Plan.Scan || after.plan() instanceof Plan.Scan;
    return !stored && old.wording(before.value()).equals(now.wording(after.value()))
        ? inOperands(before.value(), after.value())
        : List.of(new Pair<>(before, after));
  }

  private List<Pair<Step.Value>> inArms(
      Plan.SetOperation was, Column before, Plan.SetOperation is, Column after) {
    List<Pair<Step.Value>> found = new ArrayList<>();
    int position = is.columns().indexOf(after);
    for (Plan.Arm arm : was.arms()) {
      Step.Arm other = arms.get(arm.plan());
      if (other != null
          && Plans.isSame(other.plan(), is)
          && arm.values().get(was.columns().indexOf(before)) instanceof Scalar.Ref first
          && other.arm().values().get(position) instanceof Scalar.Ref second) {
        List<Pair<Step.Value>> pairs = between(first.column(), second.column());
        if (pairs.isEmpty() || first.column().name().equals(second.column().name())) {
          found.addAll(pairs);
          continue;
        }
        // An arm that is as it was feeds other columns once the first, which names them, is
        // reordered.
        boolean unmoved =
            position < arm.values().size()
                && position != was.columns().indexOf(before)
                && old.meaning(arm.values().get(position)).equals(now.meaning(second));
        for (Pair<Step.Value> pair : pairs) {
          found.add(
              new Pair<>(
                  feeding(pair.before(), before, unmoved ? naming(old, was, before) : Span.NONE),
                  feeding(pair.after(), after, unmoved ? naming(now, is, after) : Span.NONE)));
        }
      }
    }
    return distinct(found.stream());
  }

  /** An arm's value under the name of the column that it feeds, and at another place if given. */
  private static Step.Value feeding(Step.Value value, Column fed, Span place) {
    return new Step.Value(
        value.plan(),
        new Column(value.column().id(), fed.name(), value.column().type()),
        value.value(),
        place.equals(Span.NONE) ? value.span() : place);
  }

  /** The select item of the first arm that gives a column its name. */
  private static Span naming(StepIndex side, Plan.SetOperation union, Column column) {
    Definitions.Definition item =
        union.arms().getFirst().values().get(union.columns().indexOf(column))
                instanceof Scalar.Ref ref
            ? side.definitions.of(ref.column())
            : null;
    return item == null ? Span.NONE : item.span();
  }

  /** Where a column last got a value or a name: in a table, a set operation, or a select item. */
  private static Step.@Nullable Value value(StepIndex side, Column start) {
    Column column = start;
    Span copied = Span.NONE;
    for (Definitions.Definition definition = side.definitions.of(column);
        definition != null;
        definition = side.definitions.of(column)) {
      Plan plan = definition.plan();
      if (plan instanceof Plan.Scan
          || plan instanceof Plan.SetOperation
          || plan instanceof Plan.Recursive) {
        return new Step.Value(
            plan,
            column,
            new Scalar.Ref(column),
            copied.equals(Span.NONE) ? definition.span() : copied);
      }
      if (definition.values().isEmpty()) {
        return null;
      }
      Scalar value = definition.values().getFirst();
      copied = definition.span().equals(Span.NONE) ? copied : definition.span();
      if (!(value instanceof Scalar.Ref ref
          && (plan instanceof Plan.Reference || ref.column().name().equals(column.name())))) {
        return new Step.Value(
            plan,
            column,
            definition.values().size() == 1
                ? value
                : new Scalar.Apply("values", "", definition.values()),
            copied);
      }
      column = ref.column();
    }
    return null;
  }

  private static List<Pair<Step.Value>> distinct(Stream<Pair<Step.Value>> pairs) {
    Set<Column> seen = new HashSet<>();
    return pairs.filter(pair -> seen.add(pair.after().column())).toList();
  }
}
