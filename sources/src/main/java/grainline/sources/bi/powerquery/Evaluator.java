package grainline.sources.bi.powerquery;

import grainline.sources.bi.powerquery.Value.Closure;
import grainline.sources.bi.powerquery.Value.Items;
import grainline.sources.bi.powerquery.Value.Scalar;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Evaluates M as lazily as Power Query does, so a step that nothing uses reads nothing. */
final class Evaluator {
  private static final int DEEPEST = 600;
  private static final int MAX_STEPS = 200_000;
  private static final int LONGEST_LIST = 10_000;

  private final Reads reads;
  private final Scope global;
  private int depth;
  private int steps;

  /** The names of a {@code let}, a record or a call, and those around them. */
  private static final class Scope {
    final @Nullable Scope outer;
    final Function<String, @Nullable Expression> definitions;
    final Map<String, Value> values = new HashMap<>();
    final Set<String> underWay = new HashSet<>();

    Scope(@Nullable Scope outer, Function<String, @Nullable Expression> definitions) {
      this.outer = outer;
      this.definitions = definitions;
    }
  }

  /** {@code shared} gives the model's queries, functions and parameters by name. */
  Evaluator(Reads reads, Function<String, @Nullable Expression> shared) {
    this.reads = reads;
    global = new Scope(null, shared);
  }

  Value evaluate(Expression query) {
    return evaluate(query, global);
  }

  private Value evaluate(Expression expression, Scope scope) {
    if (depth >= DEEPEST || ++steps > MAX_STEPS) {
      return reads.lost("its query is too long to follow, or calls itself");
    }
    depth++;
    Value value =
        switch (expression) {
          case Expression.Literal literal -> Scalar.of(literal.text());
          case Expression.Name name -> find(name.name(), scope);
          case Expression.Let let -> evaluate(let.result(), new Scope(scope, let.steps()::get));
          case Expression.Lambda lambda ->
              new Closure(lambda.written(), false, arguments -> invoke(lambda, arguments, scope));
          case Expression.Call call ->
              call(evaluate(call.function(), scope), all(call.arguments(), scope));
          case Expression.ListOf list -> new Items(all(list.items(), scope));
          case Expression.RecordOf record -> fields(record, new Scope(scope, record.fields()::get));
          case Expression.Field field -> field(evaluate(field.target(), scope), field.name());
          case Expression.Item item ->
              item(evaluate(item.target(), scope), evaluate(item.key(), scope));
          case Expression.Concatenation parts -> concatenate(all(parts.parts(), scope));
          case Expression.Equality equality ->
              equal(evaluate(equality.left(), scope), evaluate(equality.right(), scope));
          case Expression.If choice -> choose(choice, scope);
          case Expression.Operation operation -> computed(all(operation.operands(), scope));
        };
    depth--;
    return value;
  }

  private List<Value> all(List<Expression> expressions, Scope scope) {
    Value[] values = new Value[expressions.size()];
    // A loop, since a stream would take several frames of the stack for each step of a query.
    for (int i = 0; i < values.length; i++) {
      values[i] = evaluate(expressions.get(i), scope);
    }
    return List.of(values);
  }

  /** In its own definition, a name means that of the scope around it. */
  private Value find(String name, Scope innermost) {
    for (Scope scope = innermost; scope != null; scope = scope.outer) {
      if (scope.values.containsKey(name)) {
        return scope.values.get(name);
      }
      Expression definition = scope.definitions.apply(name);
      if (definition != null && scope.underWay.add(name)) {
        Value value = evaluate(definition, scope);
        scope.values.put(name, value);
        return value;
      }
    }
    if (name.matches("true|false")) {
      return Scalar.of(name);
    }
    if (name.matches("null|#nan|#infinity")) {
      return Scalar.UNKNOWN;
    }
    return name.matches("#[a-z]+|[A-Z]\\w*(\\.\\w+)+")
        ? new Closure(name, true, arguments -> Library.call(reads, name, arguments))
        : reads.lost("it uses " + name + ", which the model does not define");
  }

  private Value invoke(Expression.Lambda lambda, List<Value> arguments, Scope around) {
    Scope scope = new Scope(around, name -> null);
    for (int i = 0; i < lambda.parameters().size(); i++) {
      scope.values.put(
          lambda.parameters().get(i), i < arguments.size() ? arguments.get(i) : Scalar.UNKNOWN);
    }
    return evaluate(lambda.body(), scope);
  }

  private Value call(Value function, List<Value> arguments) {
    return function instanceof Closure closure
        ? closure.body().apply(arguments)
        : computed(List.of(function, new Items(arguments)));
  }

  private Value fields(Expression.RecordOf record, Scope scope) {
    Map<String, Value> fields = new LinkedHashMap<>();
    record.fields().keySet().forEach(name -> fields.put(name, find(name, scope)));
    return new Value.Fields(fields);
  }

  private Value field(Value target, String name) {
    return switch (target) {
      case Value.Fields record -> record.fields().getOrDefault(name, Scalar.UNKNOWN);
      case Folder folder when name.equals("Data") ->
          folder.left() == 0 ? reads.rows(folder) : folder;
      case Value.Row row -> reads.require(row.table(), name);
      case Rows rows -> reads.require(rows, name);
      default -> computed(List.of(target));
    };
  }

  private Value item(Value target, Value key) {
    if (target instanceof Folder folder) {
      return folder.enter(key);
    }
    if (!(target instanceof Rows rows)) {
      return computed(List.of(target, key));
    }
    if (key instanceof Value.Fields keys) {
      keys.fields()
          .keySet()
          .forEach(
              name -> reads.choosing.addAll(reads.sources(reads.require(rows, name), "a look-up")));
    }
    reads.choosing.addAll(reads.sources(key, "a look-up"));
    reads.choosing.addAll(reads.sorting);
    return new Value.Row(rows);
  }

  private Value concatenate(List<Value> parts) {
    if (parts.stream().anyMatch(Rows.class::isInstance)) {
      return Step.apply(reads, "Table.Combine", List.of(new Items(parts)));
    }
    if (parts.stream().allMatch(Items.class::isInstance)
        && parts.stream().mapToLong(part -> part.asList().size()).sum() <= LONGEST_LIST) {
      return new Items(parts.stream().flatMap(part -> part.asList().stream()).toList());
    }
    return Library.join(reads, parts, Scalar.of(""));
  }

  private Value equal(Value left, Value right) {
    return left.literal().isPresent() && right.literal().isPresent()
        ? Scalar.of(String.valueOf(left.literal().equals(right.literal())))
        : computed(List.of(left, right));
  }

  /** A condition on parameters is decided by their saved values. Otherwise both branches count. */
  private Value choose(Expression.If choice, Scope scope) {
    Value condition = evaluate(choice.condition(), scope);
    Optional<String> known = condition.literal().filter(text -> text.matches("true|false"));
    if (known.isPresent()) {
      return evaluate(known.get().equals("true") ? choice.then() : choice.otherwise(), scope);
    }
    Value then = evaluate(choice.then(), scope);
    Value otherwise = evaluate(choice.otherwise(), scope);
    if (then instanceof Rows || otherwise instanceof Rows) {
      reads.choosing.addAll(reads.sources(condition, "if"));
      return reads.rows(then).and(reads.rows(otherwise));
    }
    return computed(List.of(condition, then, otherwise));
  }

  private Value computed(List<Value> operands) {
    return Scalar.computed(
        reads.sources(new Items(operands), "an operation on a whole table"), "computed");
  }
}
