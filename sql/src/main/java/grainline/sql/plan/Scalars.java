package grainline.sql.plan;

import grainline.sql.plan.Scalar.Aggregate;
import grainline.sql.plan.Scalar.Apply;
import grainline.sql.plan.Scalar.Constant;
import grainline.sql.plan.Scalar.Ref;
import grainline.sql.plan.Scalar.Subquery;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** Walks and rewrites bound expressions. None of these goes inside a subquery's plan. */
public final class Scalars {
  private Scalars() {}

  public static List<Scalar> children(Scalar scalar) {
    return switch (scalar) {
      case Ref ref -> List.of();
      case Constant constant -> List.of();
      case Apply apply -> apply.arguments();
      case Subquery subquery -> subquery.subject();
      case Aggregate aggregate -> {
        List<Scalar> all = new ArrayList<>(aggregate.arguments());
        all.add(aggregate.filter());
        all.addAll(Objects.requireNonNullElse(aggregate.partition(), List.of()));
        all.addAll(aggregate.ordering());
        yield all;
      }
    };
  }

  /** The expression with each child replaced. */
  public static Scalar map(Scalar scalar, UnaryOperator<Scalar> change) {
    return switch (scalar) {
      case Ref ref -> ref;
      case Constant constant -> constant;
      case Apply apply -> apply.withArguments(map(apply.arguments(), change));
      case Subquery query -> query.with(map(query.subject(), change), query.plan());
      case Aggregate call -> {
        Window window = call.window();
        yield new Aggregate(
            call.name(),
            map(call.arguments(), change),
            call.distinct(),
            change.apply(call.filter()),
            SortKey.map(call.order(), change),
            window == null ? null : window.map(change),
            call.options(),
            call.span(),
            call.type());
      }
    };
  }

  public static List<Scalar> map(List<Scalar> scalars, UnaryOperator<Scalar> change) {
    List<Scalar> changed = new ArrayList<>(scalars.size());
    for (Scalar scalar : scalars) {
      changed.add(change.apply(scalar));
    }
    return changed;
  }

  /** Most nodes are leaves, which a walk need not ask for children. */
  private static boolean isLeaf(Scalar scalar) {
    return scalar instanceof Ref || scalar instanceof Constant;
  }

  public static boolean any(Scalar scalar, Predicate<Scalar> test) {
    if (test.test(scalar)) {
      return true;
    }
    if (isLeaf(scalar)) {
      return false;
    }
    for (Scalar child : children(scalar)) {
      if (any(child, test)) {
        return true;
      }
    }
    return false;
  }

  public static void each(Scalar scalar, Consumer<Scalar> visitor) {
    visitor.accept(scalar);
    if (isLeaf(scalar)) {
      return;
    }
    for (Scalar child : children(scalar)) {
      each(child, visitor);
    }
  }

  /** The columns that it reads, a subquery's outer columns included. */
  public static Set<Column> columns(Scalar scalar) {
    Set<Column> columns = new LinkedHashSet<>();
    each(
        scalar,
        part -> {
          if (part instanceof Ref ref) {
            columns.add(ref.column());
          } else if (part instanceof Subquery subquery) {
            columns.addAll(subquery.outer());
          }
        });
    return columns;
  }

  /** The terms of a chain of one operator, such as {@code and}. TRUE has no conjuncts. */
  public static List<Scalar> terms(String operator, Scalar scalar) {
    if (!(scalar instanceof Apply apply && apply.is(operator))) {
      return operator.equals("and") && scalar.equals(Scalar.TRUE) ? List.of() : List.of(scalar);
    }
    List<Scalar> terms = new ArrayList<>();
    for (Scalar argument : apply.arguments()) {
      terms.addAll(terms(operator, argument));
    }
    return terms;
  }

  public static Scalar and(List<Scalar> conditions) {
    return switch (conditions.size()) {
      case 0 -> Scalar.TRUE;
      case 1 -> conditions.getFirst();
      default -> new Apply("and", "", conditions);
    };
  }

  /** The expressions that an operator itself holds. */
  public static List<Scalar> of(Plan plan) {
    List<Scalar> all = new ArrayList<>();
    assignments(plan).forEach(assignment -> all.add(assignment.value()));
    switch (plan) {
      case Plan.Values values -> values.rows().forEach(all::addAll);
      case Plan.Unnest expand -> all.addAll(expand.arguments());
      case Plan.Filter filter -> all.add(filter.condition());
      case Plan.Join join -> all.addAll(List.of(join.condition(), join.match()));
      case Plan.Aggregate group -> {
        all.addAll(group.keys());
        all.addAll(SortKey.values(group.order()));
      }
      case Plan.SetOperation combine -> combine.arms().forEach(arm -> all.addAll(arm.values()));
      case Plan.Limit limit -> {
        all.addAll(SortKey.values(limit.order()));
        all.addAll(List.of(limit.count(), limit.offset()));
      }
      default -> {}
    }
    return all;
  }

  /** The columns that an operator computes. */
  public static List<Plan.Assignment> assignments(Plan plan) {
    return switch (plan) {
      case Plan.Project compute -> compute.assignments();
      case Plan.Aggregate group -> group.aggregates();
      case Plan.Unnest expand -> expand.columns();
      case Plan.Opaque opaque -> opaque.columns();
      default -> List.of();
    };
  }
}
