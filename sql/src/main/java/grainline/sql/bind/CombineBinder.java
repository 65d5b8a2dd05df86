package grainline.sql.bind;

import grainline.core.Code;
import grainline.core.Span;
import grainline.sql.plan.Column;
import grainline.sql.plan.Plan;
import grainline.sql.plan.Scalar;
import grainline.sql.plan.Types;
import grainline.sql.syntax.Query;
import grainline.sql.syntax.Query.Combine;
import grainline.sql.text.Dialect;
import grainline.sql.type.DataType;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Binds set operations, and the recursive CTEs that are written as one. */
final class CombineBinder {
  private final Binder binder;

  CombineBinder(Binder binder) {
    this.binder = binder;
  }

  /** The arms of a chain of one operation, so that a long chain is one operator. */
  private static List<Query> arms(Combine combine) {
    List<Query> arms = new ArrayList<>();
    Query left = combine;
    while (left instanceof Combine next
        && next.kind() == combine.kind()
        && next.all() == combine.all()
        && next.byName() == combine.byName()) {
      arms.add(next.right());
      left = next.left();
    }
    arms.add(left);
    return arms.reversed();
  }

  Relation bind(Combine combine, Scope scope) {
    List<Relation> arms = new ArrayList<>();
    for (Query arm : arms(combine)) {
      arms.add(binder.queries.bind(arm, scope));
    }
    return combine(combine, arms);
  }

  /** A CTE whose later arms may read the CTE itself. */
  Relation recursive(Query.Cte cte, Combine combine, Scope scope) {
    List<Query> queries = arms(combine);
    Relation anchor =
        binder.queries.rename(binder.queries.bind(queries.getFirst(), scope), cte.columns());
    List<Field> fields = new ArrayList<>();
    anchor
        .fields()
        .forEach(
            field -> fields.add(field.holding(binder.column(field.name(), field.column().type()))));
    List<Column> feedback = fields.stream().map(Field::column).toList();
    Relation self = new Relation(new Plan.Feedback(feedback), fields);
    boolean[] used = {false};
    Scope inner =
        new Scope.Cte(
            scope,
            cte.name().lower(),
            () -> {
              used[0] = true;
              return self;
            });
    List<Relation> arms = new ArrayList<>(List.of(anchor));
    for (Query arm : queries.subList(1, queries.size())) {
      arms.add(binder.queries.bind(arm, inner));
    }
    Relation body = combine(combine, arms);
    if (!used[0]) {
      return body;
    }
    List<Column> results = new ArrayList<>();
    for (Field field : fields) {
      results.add(
          body.fields().stream()
              .filter(result -> result.name().equals(field.name()))
              .map(Field::column)
              .findFirst()
              .orElse(field.column()));
    }
    return body.over(new Plan.Recursive(body.plan(), results, feedback));
  }

  private Relation combine(Combine combine, List<Relation> arms) {
    List<List<Scalar>> values = new ArrayList<>();
    arms.forEach(arm -> values.add(new ArrayList<>()));
    boolean open = arms.stream().anyMatch(Relation::isOpen);
    List<Field> fields =
        combine.byName() || open
            ? byName(combine, arms, values)
            : byPosition(combine, arms, values);
    binder.log.combine(arms);
    List<Plan.Arm> inputs = new ArrayList<>();
    for (int i = 0; i < arms.size(); i++) {
      inputs.add(new Plan.Arm(arms.get(i).plan(), values.get(i)));
    }
    List<Field> outputs = new ArrayList<>();
    for (Field field : fields) {
      List<Scalar> given = new ArrayList<>();
      for (int i = 0; i < arms.size(); i++) {
        given.add(literalOr(values.get(i).get(outputs.size()), arms.get(i).plan()));
      }
      if (!open) {
        binder.refuse(TypeErrors.ofArms(field.name(), given, binder.dialect), combine.span());
      }
      outputs.add(field.holding(binder.column(field.name(), Types.common(given, binder.dialect))));
    }
    List<Column> columns = outputs.stream().map(Field::column).toList();
    return new Relation(
        new Plan.SetOperation(combine.kind(), combine.all(), inputs, columns, combine.span()),
        outputs);
  }

  /** A literal in an arm's select list takes its type from the other arms. */
  private Scalar literalOr(Scalar value, Plan arm) {
    if (value instanceof Scalar.Ref ref
        && (!ref.type().isKnown()
            || (binder.dialect != Dialect.DUCKDB
                && (ref.type() instanceof DataType.Text
                    || ref.type() instanceof DataType.Floating)))) {
      Plan top = arm;
      while (top instanceof Plan.Limit || top instanceof Plan.Aggregate) {
        top = top.inputs().getFirst();
      }
      for (Plan.Assignment assignment :
          top instanceof Plan.Project project
              ? project.assignments()
              : List.<Plan.Assignment>of()) {
        if (assignment.column().equals(ref.column())
            && assignment.value() instanceof Scalar.Constant literal) {
          return literal;
        }
      }
    }
    return value;
  }

  private List<Field> byPosition(Combine combine, List<Relation> arms, List<List<Scalar>> values) {
    List<Field> fields = arms.getFirst().named();
    for (int i = 0; i < arms.size(); i++) {
      List<Field> named = arms.get(i).named();
      Scalar gap = Scalar.NULL;
      if (named.size() != fields.size()) {
        gap =
            binder.gap(
                Code.INVALID_SQL,
                "the first arm of "
                    + combine.kind()
                    + " has "
                    + fields.size()
                    + " columns, and this one has "
                    + named.size(),
                named.isEmpty() ? combine.span() : named.getLast().span());
      }
      for (int position = 0; position < fields.size(); position++) {
        values
            .get(i)
            .add(position < named.size() ? new Scalar.Ref(named.get(position).column()) : gap);
      }
    }
    return fields;
  }

  /**
   * Matches columns by name. Arms that are matched by position come here too if one is open: the
   * order of an open table's columns is not known, and authors line up like names.
   */
  private List<Field> byName(Combine combine, List<Relation> arms, List<List<Scalar>> values) {
    Relation closed =
        combine.byName()
            ? null
            : arms.stream().filter(arm -> !arm.isOpen()).findFirst().orElse(null);
    Map<String, Field> fields = new LinkedHashMap<>();
    for (Relation arm : closed != null ? List.of(closed) : arms) {
      for (Field field : arm.fields()) {
        if (field.rest() == null) {
          fields.merge(field.name(), field, (first, second) -> first.maybe() ? second : first);
        }
      }
    }
    List<Field> first = arms.getFirst().fields();
    for (int i = 0; i < arms.size(); i++) {
      Relation arm = arms.get(i);
      int position = 0;
      for (Field field : fields.values()) {
        boolean positional = closed != null && !arm.isOpen() && position < arm.named().size();
        Scalar value =
            positional
                ? new Scalar.Ref(arm.named().get(position).column())
                : combine.byName() ? null : placed(first, field, arm.fields());
        value = value != null ? value : named(arm, field, combine.byName() || field.maybe());
        if (value == null && !combine.byName() && i > 0) {
          value = counterpart(first, field, arm);
        }
        values.get(i).add(value == null ? Scalar.NULL : value);
        position++;
      }
    }
    List<Field> result = new ArrayList<>(fields.values());
    if (closed == null) {
      rests(combine, arms, values, result);
    }
    return result;
  }

  /** An arm's column of this name. Where the arm need not have it, it is only a guess. */
  private @Nullable Scalar named(Relation arm, Field wanted, boolean optional) {
    for (Field field : arm.fields()) {
      if (field.rest() == null
          && field.name().equals(wanted.name())
          && (field.isNamed() || optional)) {
        return new Scalar.Ref(field.column());
      }
    }
    if (!optional) {
      return binder.names.lookup(arm.fields(), List.of(), wanted.name(), Span.NONE);
    }
    for (Field field : arm.fields()) {
      Field.Rest rest = field.rest();
      if (rest != null && !rest.unlikely() && !rest.except().contains(wanted.name())) {
        rest.tables().forEach(table -> binder.open.note(table, wanted.name(), false));
        return Scalar.Apply.field(new Scalar.Ref(field.column()), wanted.name());
      }
    }
    return null;
  }

  /** The column in the same place, if both are written before every open star, or after. */
  private static @Nullable Scalar placed(List<Field> first, Field field, List<Field> arm) {
    int index = first.indexOf(field);
    int fromEnd = first.size() - index;
    if (index >= 0 && index < Math.min(leading(first), leading(arm))) {
      return new Scalar.Ref(arm.get(index).column());
    }
    return index >= 0 && fromEnd <= Math.min(trailing(first), trailing(arm))
        ? new Scalar.Ref(arm.get(arm.size() - fromEnd).column())
        : null;
  }

  private static int leading(List<Field> fields) {
    List<Span> stars =
        fields.stream().filter(field -> field.rest() != null).map(Field::span).toList();
    return (int)
        fields.stream()
            .takeWhile(
                field ->
                    field.isNamed()
                        && stars.stream()
                            .noneMatch(star -> star.through(field.span()).equals(star)))
            .count();
  }

  private static int trailing(List<Field> fields) {
    return (int) fields.reversed().stream().takeWhile(Field::isNamed).count();
  }

  /** The column as far from the end as this one is, for items written after an open star. */
  private static @Nullable Scalar counterpart(List<Field> first, Field field, Relation arm) {
    int index = arm.fields().size() - (first.size() - first.indexOf(field));
    return first.contains(field) && index >= 0 && arm.fields().get(index).isNamed()
        ? new Scalar.Ref(arm.fields().get(index).column())
        : null;
  }

  /** Adds one column for the unknown columns of tables, and one for any others. */
  private static void rests(
      Combine combine, List<Relation> arms, List<List<Scalar>> values, List<Field> result) {
    for (boolean ofTables : List.of(true, false)) {
      List<Field> all = new ArrayList<>();
      List<Scalar> carried = new ArrayList<>();
      boolean certain = !combine.byName();
      Set<String> tables = new LinkedHashSet<>();
      Set<String> except = null;
      for (Relation arm : arms) {
        List<Scalar> own = new ArrayList<>();
        for (Field field : arm.fields()) {
          Field.Rest rest = field.rest();
          if (rest != null && !rest.unlikely() && rest.tables().isEmpty() != ofTables) {
            all.add(field);
            own.add(new Scalar.Ref(field.column()));
            tables.addAll(rest.tables());
            certain &= rest.certain() && own.size() == 1;
            except = except == null ? new TreeSet<>(rest.except()) : except;
            except.retainAll(rest.except());
          }
        }
        // By position it is the first arm that names the columns, which an edit may change.
        boolean names = carried.isEmpty() && !combine.byName();
        carried.add(
            own.isEmpty()
                ? Scalar.NULL
                : own.size() == 1 && !names
                    ? own.getFirst()
                    : new Scalar.Apply(Scalar.Apply.EACH, names ? "first" : "", own));
      }
      if (except != null) {
        result.add(
            Field.rest(
                all.getFirst().column(),
                new Field.Rest(List.copyOf(tables), certain, except, false),
                all.getFirst().span()));
        for (int i = 0; i < arms.size(); i++) {
          values.get(i).add(carried.get(i));
        }
      }
    }
  }
}
