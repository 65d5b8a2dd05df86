package grainline.sql.bind;

import grainline.core.Span;
import grainline.sql.plan.Column;
import grainline.sql.plan.Plan;
import grainline.sql.plan.Plan.Assignment;
import grainline.sql.plan.Scalar;
import grainline.sql.plan.Scalar.Aggregate;
import grainline.sql.plan.Scalar.Ref;
import grainline.sql.plan.Scalars;
import grainline.sql.syntax.Expr;
import grainline.sql.syntax.Query;
import grainline.sql.text.SqlException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** The GROUP BY of one SELECT, and the rewriting of what is computed after it. */
final class Grouping {
  private static final int MAX_SETS = 4096;

  private final Binder binder;
  private final Query.Select select;
  private final List<Selected> items;
  private final Function<Expr, Scalar> bindKey;
  private final List<Scalar> keys = new ArrayList<>();
  private final List<Span> spans = new ArrayList<>();
  private final Map<Scalar, Column> columns = new HashMap<>();
  private final List<Assignment> aggregates = new ArrayList<>();
  private List<List<Integer>> sets = List.of(List.of());

  Grouping(
      Binder binder, Query.Select select, List<Selected> items, Function<Expr, Scalar> bindKey) {
    this.binder = binder;
    this.select = select;
    this.items = items;
    this.bindKey = bindKey;
    Query.Grouping grouping = select.grouping();
    if (grouping != null && grouping.all()) {
      for (Selected item : items) {
        if (!Scalars.any(item.value(), Aggregate.class::isInstance)
            && !Scalars.columns(item.value()).isEmpty()) {
          add(item.value(), item.span());
        }
      }
    } else if (grouping != null) {
      for (Expr key : grouping.keys()) {
        sets = product(sets, sets(key), key.span());
      }
    }
  }

  static boolean aggregates(Scalar scalar) {
    return Scalars.any(scalar, part -> part instanceof Aggregate call && !call.isWindow());
  }

  private int add(Scalar key, Span span) {
    int index = keys.indexOf(key);
    if (index < 0) {
      keys.add(key);
      spans.add(span);
    }
    return index < 0 ? keys.size() - 1 : index;
  }

  private List<List<Integer>> sets(Expr key) {
    String form = key instanceof Expr.Operator operator ? operator.name() : "";
    List<Expr> parts = key instanceof Expr.Operator operator ? operator.operands() : List.of();
    List<List<Integer>> result = new ArrayList<>(List.of(List.of()));
    switch (form) {
      case "row" -> {
        for (Expr part : parts) {
          result = product(result, sets(part), key.span());
        }
      }
      case "grouping sets" -> {
        result.clear();
        for (Expr part : parts) {
          result.addAll(sets(part));
        }
      }
      case "rollup" -> {
        for (Expr part : parts) {
          result.addAll(product(List.of(result.getLast()), sets(part), key.span()));
        }
      }
      case "cube" -> {
        for (Expr part : parts) {
          result.addAll(product(result, sets(part), key.span()));
        }
      }
      default -> result.set(0, List.of(add(bindKey.apply(key), key.span())));
    }
    return result;
  }

  private static List<List<Integer>> product(
      List<List<Integer>> left, List<List<Integer>> right, Span span) {
    if ((long) left.size() * right.size() > MAX_SETS) {
      throw new SqlException("more than " + MAX_SETS + " grouping sets", span);
    }
    List<List<Integer>> product = new ArrayList<>();
    for (List<Integer> first : left) {
      for (List<Integer> second : right) {
        List<Integer> both = new ArrayList<>(first);
        both.addAll(second);
        product.add(both);
      }
    }
    return product;
  }

  /** Groups the input if the SELECT does, and rewrites {@code values} to read the groups. */
  Plan apply(Plan input, List<Scalar> values, List<Field> fields) {
    Query.Grouping grouping = select.grouping();
    boolean aggregated = values.stream().anyMatch(Grouping::aggregates);
    if (grouping == null ? !aggregated : grouping.all() && keys.isEmpty() && !aggregated) {
      return input;
    }
    List<Assignment> computed = new ArrayList<>();
    List<Ref> refs = new ArrayList<>();
    for (int i = 0; i < keys.size(); i++) {
      Scalar key = keys.get(i);
      // Subtotal rows put NULL in a key, so there it is a column apart from the input's.
      Column column =
          key instanceof Ref ref && sets.size() == 1
              ? ref.column()
              : binder.assign(
                  computed,
                  key instanceof Ref ref ? ref.column().name() : "key",
                  key,
                  spans.get(i));
      columns.put(key, column);
      refs.add(new Ref(column, spans.get(i), key instanceof Ref ref ? ref.spelling() : ""));
    }
    Set<Column> own = new HashSet<>();
    fields.forEach(field -> own.add(field.column()));
    Ungrouped.report(binder, grouping, items, keys, own);
    values.replaceAll(value -> rewrite(value, own));
    return new Plan.Aggregate(
        Binder.compute(input, computed),
        Plan.Aggregate.Form.GROUP_BY,
        refs,
        sets.size() == 1 ? List.of() : sets,
        aggregates,
        List.of(),
        grouping == null ? select.span() : grouping.span());
  }

  private Scalar rewrite(Scalar scalar, Set<Column> own) {
    Column key = scalar instanceof Scalar.Constant && sets.size() == 1 ? null : columns.get(scalar);
    if (key != null) {
      return scalar instanceof Ref ref ? new Ref(key, ref.span(), ref.spelling()) : new Ref(key);
    }
    if (scalar instanceof Aggregate call && !call.isWindow()) {
      return aggregate(call, call);
    }
    if (scalar instanceof Ref ref && own.contains(ref.column())) {
      // The keys determine it, or it is the argument of an aggregate that is not known by name.
      return aggregate(scalar, Aggregate.anyValue(scalar));
    }
    return Scalars.map(scalar, child -> rewrite(child, own));
  }

  private Scalar aggregate(Scalar written, Aggregate call) {
    Column column =
        binder.assign(
            aggregates,
            written instanceof Ref ref ? ref.column().name() : call.name(),
            call,
            call.span());
    columns.put(written, column);
    return new Ref(column);
  }
}
