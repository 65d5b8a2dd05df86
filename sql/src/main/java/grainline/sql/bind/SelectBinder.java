package grainline.sql.bind;

import grainline.core.Code;
import grainline.core.Span;
import grainline.sql.function.Functions;
import grainline.sql.plan.Column;
import grainline.sql.plan.Plan;
import grainline.sql.plan.Plan.Assignment;
import grainline.sql.plan.Scalar;
import grainline.sql.plan.Scalar.Aggregate;
import grainline.sql.plan.Scalar.Apply;
import grainline.sql.plan.Scalar.Ref;
import grainline.sql.plan.Scalars;
import grainline.sql.plan.SortKey;
import grainline.sql.syntax.Expr;
import grainline.sql.syntax.From;
import grainline.sql.syntax.Query;
import grainline.sql.text.Dialect;
import grainline.sql.text.Dialect.Behaviour;
import grainline.sql.text.SqlException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Binds one SELECT block, clause by clause in the order in which they are evaluated. */
final class SelectBinder {
  /** Aliases are bound by copying their expressions, which a chain of them can make huge. */
  private static final int MAX_ALIAS_SIZE = 200_000;

  private final Binder binder;
  private final Query.Select select;
  private final Scope.Rows rows;
  private final List<Selected> items = new ArrayList<>();
  private final Map<Integer, Selected> early = new HashMap<>();
  private final Set<Integer> underWay = new HashSet<>();
  private int current;
  private int copied;
  private Plan plan;

  SelectBinder(Binder binder, Query.Select select, Scope scope) {
    this.binder = binder;
    this.select = select;
    Relation input =
        select.from() == null
            ? new Relation(Plan.Values.oneRow(), List.of())
            : new FromBinder(binder, select.items()).bind(select.from(), scope);
    if (!select.hierarchy().isEmpty()) {
      Span span = select.hierarchy().getFirst().span();
      List<Scalar> conditions =
          new ExprBinder(binder, new Scope.Rows(scope, input.fields())).bind(select.hierarchy());
      Scalar gap =
          binder.gap(
              Code.UNSUPPORTED_SQL,
              "the rows that CONNECT BY gives are not understood",
              span,
              conditions.toArray(new Scalar[0]));
      input =
          input.over(
              new Plan.Join(
                  From.Join.Kind.INNER,
                  input.plan(),
                  binder.opaque(gap, null, span).plan(),
                  gap,
                  Scalar.TRUE,
                  List.copyOf(Scalars.columns(gap)),
                  "connect by",
                  span));
    }
    plan = input.plan();
    rows = new Scope.Rows(scope, input.fields());
  }

  private ExprBinder withAliases(boolean first) {
    return new ExprBinder(
        binder, new Scope.Aliases(rows, this::alias, this::origin, first), select.windows());
  }

  private ExprBinder lateral() {
    return binder.dialect.has(Behaviour.LATERAL_ALIASES)
        ? withAliases(false)
        : new ExprBinder(binder, rows, select.windows());
  }

  /** WHERE cannot use an aggregate, so there its alias means a column if one can have that name. */
  private ExprBinder where() {
    if (!binder.dialect.has(Behaviour.LATERAL_ALIASES)
        || rows.fields().stream().allMatch(Field::isNamed)) {
      return lateral();
    }
    return new ExprBinder(
        binder,
        new Scope.Aliases(
            rows,
            name -> {
              Scalar value = alias(name);
              return value == null || Scalars.any(value, Aggregate.class::isInstance)
                  ? null
                  : value;
            },
            this::origin,
            false),
        select.windows());
  }

  private @Nullable Scalar alias(String name) {
    for (Selected item : items) {
      if (item.name().equals(name) && !item.isRest() && !item.maybe()) {
        Scalars.each(item.value(), part -> copied++);
        if (copied > MAX_ALIAS_SIZE) {
          throw new SqlException(
              "its aliases expand to more than " + MAX_ALIAS_SIZE + " terms", item.span());
        }
        return item.value();
      }
    }
    return laterAlias(name);
  }

  private NameOrigin origin(String alias) {
    for (Selected item : items) {
      if (item.name().equals(alias) && !item.isRest() && !item.maybe()) {
        return item.origin();
      }
    }
    return NameOrigin.ofAlias(alias, select.items(), binder.dialect);
  }

  /** Snowflake lets an item use an alias that comes after it, if no column can have that name. */
  private @Nullable Scalar laterAlias(String name) {
    if (binder.dialect != Dialect.SNOWFLAKE
        || rows.fields().stream().anyMatch(field -> field.rest() != null)) {
      return null;
    }
    for (int i = current + 1; i < select.items().size(); i++) {
      Expr.Item item = select.items().get(i);
      if (item.alias() != null && item.alias().in(binder.dialect).equals(name)) {
        if (underWay.add(i)) {
          early.put(i, new Selected(name, lateral().bind(item.value()), item.span(), null));
        }
        return early.containsKey(i) ? early.get(i).value() : null;
      }
    }
    return null;
  }

  /** Binds the block, with the ORDER BY and LIMIT that follow it, if any. */
  Relation bind(Query.@Nullable Ordered ordered) {
    SelectList list = new SelectList(lateral());
    for (current = 0; current < select.items().size(); current++) {
      list.add(select.items().get(current), items);
    }
    binder.log.select(items);
    if (select.where() != null) {
      Scalar condition = where().bind(select.where());
      Misplaced.beforeGrouping(binder, "WHERE", condition, select.where().span(), rows.fields());
      List<Scalar> terms = new ArrayList<>(Scalars.terms("and", condition));
      plan = CommaJoins.takeConditions(plan, terms);
      plan =
          terms.isEmpty()
              ? plan
              : new Plan.Filter(
                  plan, Scalars.and(terms), Plan.Filter.Clause.WHERE, select.where().span());
    }
    boolean aliasFirst = binder.dialect.has(Behaviour.GROUP_PREFERS_ALIAS);
    Grouping grouping = new Grouping(binder, select, items, key -> groupKey(key, aliasFirst));
    Scalar having = select.having() == null ? Scalar.TRUE : late(select.having(), aliasFirst);
    if (select.having() != null) {
      Misplaced.inHaving(binder, having, select.having().span(), rows.fields());
    }
    Scalar qualify = select.qualify() == null ? Scalar.TRUE : late(select.qualify(), aliasFirst);
    List<SortKey> order = new ArrayList<>();
    for (Expr.Order key : ordered == null ? List.<Expr.Order>of() : ordered.order()) {
      if (key.value() instanceof Expr.Ref ref
          && ref.parts().getLast().lower().equals("all")
          && !ref.parts().getLast().quoted()) {
        items.forEach(item -> order.add(new SortKey(item.value(), key.direction())));
      } else {
        order.add(new SortKey(key(key.value(), true), key.direction()));
      }
    }
    List<Scalar> distinctOn = new ArrayList<>();
    select.distinctOn().forEach(key -> distinctOn.add(key(key, true)));

    List<Scalar> values = new ArrayList<>(List.of(having, qualify));
    items.forEach(item -> values.add(item.value()));
    values.addAll(SortKey.values(order));
    values.addAll(distinctOn);
    plan = grouping.apply(plan, values, rows.fields());
    if (select.having() != null) {
      plan =
          new Plan.Filter(
              plan, values.getFirst(), Plan.Filter.Clause.HAVING, select.having().span());
    }
    windows(values);
    if (select.qualify() != null) {
      plan =
          new Plan.Filter(plan, values.get(1), Plan.Filter.Clause.QUALIFY, select.qualify().span());
    }
    int end = 2 + items.size();
    setReturning(values.subList(2, values.size()), items.size());
    Iterator<Scalar> sorted = values.listIterator(end);
    List<SortKey> sortKeys = SortKey.map(order, unused -> sorted.next());
    Relation result =
        output(values.subList(2, end), values.subList(end + order.size(), values.size()), sortKeys);
    return ordered == null
        ? result
        : binder.queries.limit(result, ordered, sortKeys, rows.parent());
  }

  /** HAVING and QUALIFY. Inside an aggregate a name is a column, since aggregates do not nest. */
  private Scalar late(Expr condition, boolean aliasFirst) {
    boolean aggregated = select.grouping() != null;
    int errors = binder.gapCount();
    Scalar bound = withAliases(aliasFirst).bind(condition);
    if (aliasFirst && nestsAggregates(bound)) {
      binder.forgetRefusals(errors);
      return withAliases(false).bind(condition);
    }
    if (aliasFirst || !aggregated) {
      return bound;
    }
    // A column that is not grouped cannot be meant, so an aggregate's alias of that name is.

    Scalar meant = preferAggregates(bound);
    if (!meant.equals(bound)) {
      binder.forgetRefusals(errors);
    }
    return meant;
  }

  private Scalar groupKey(Expr key, boolean aliasFirst) {
    Scalar value = key(key, aliasFirst);

    Misplaced.beforeGrouping(
        binder,
        "GROUP BY",
        value,
        key instanceof Expr.Literal ? select.span() : key.span(),
        rows.fields());
    return value;
  }

  private Scalar preferAggregates(Scalar scalar) {
    if (scalar instanceof Ref ref) {
      for (Selected item : items) {
        if (item.name().equals(ref.column().name())
            && Grouping.aggregates(item.value())
            && !ref.span().equals(Span.NONE)
            && ref.span().start() > items.getLast().span().end()) {
          binder.log.use(ref.span(), item.name(), List.of(), item.origin());
          return item.value();
        }
      }
    }
    return scalar instanceof Aggregate call && !call.isWindow()
        ? scalar
        : Scalars.map(scalar, this::preferAggregates);
  }

  private static boolean nestsAggregates(Scalar scalar) {
    return Scalars.any(
        scalar,
        part ->
            part instanceof Aggregate call
                && call.arguments().stream()
                    .anyMatch(
                        argument ->
                            Scalars.any(
                                argument,
                                inner ->
                                    inner instanceof Aggregate nested
                                        && (nested.isWindow() || !call.isWindow()))));
  }

  /** A key of GROUP BY or ORDER BY: a position, an alias or an expression. */
  private Scalar key(Expr key, boolean aliasFirst) {
    if (key instanceof Expr.Literal literal
        && literal.kind() == Expr.Literal.Kind.NUMBER
        && literal.value().matches("\\d{1,6}")) {
      int position = Integer.parseInt(literal.value());
      List<Selected> listed = items.stream().filter(item -> !item.maybe()).toList();
      int firstRest = 0;
      while (firstRest < listed.size()
          && !(listed.get(firstRest).isRest()
              && !Objects.requireNonNull(
                      Objects.requireNonNull(listed.get(firstRest).passed()).rest())
                  .unlikely())) {
        firstRest++;
      }
      int star = firstRest < listed.size() ? openFrom(listed, firstRest) : listed.size();
      if (position >= 1 && position <= star) {
        return listed.get(position - 1).value();
      }
      if (firstRest < listed.size()) {
        return new Apply(
            Apply.GUESS,
            literal.value(),
            listed.subList(star, listed.size()).stream().map(Selected::value).toList());
      }
      return binder.gap(
          Code.INVALID_SQL, "position " + position + " is not in the select list", key.span());
    }
    boolean bare = key instanceof Expr.Ref ref && ref.parts().size() == 1;

    return withAliases(aliasFirst && bare).bind(key);
  }

  /** Where an open star starts. The order of its known columns is not known either. */
  private static int openFrom(List<Selected> listed, int rest) {
    int start = rest;
    while (start > 0 && listed.get(start - 1).passed() != null) {
      start--;
    }
    return start;
  }

  /** Gives each window function a column of its own. */
  private void windows(List<Scalar> values) {
    List<Assignment> assignments = new ArrayList<>();
    Map<Scalar, Column> columns = new HashMap<>();
    values.replaceAll(
        value ->
            Scalars.any(value, Aggregate.class::isInstance)
                ? window(value, assignments, columns)
                : value);
    plan = Binder.compute(plan, assignments);
  }

  private Scalar window(Scalar scalar, List<Assignment> assignments, Map<Scalar, Column> columns) {
    Scalar inner = Scalars.map(scalar, child -> window(child, assignments, columns));
    return inner instanceof Aggregate call
        ? new Ref(
            columns.computeIfAbsent(
                call, key -> binder.assign(assignments, call.name(), call, call.span())))
        : inner;
  }

  /**
   * Functions that give rows act as one lateral join, and are read side by side. The values after
   * the {@code selected} ones are sort keys, which may only repeat a select item's call.
   */
  private void setReturning(List<Scalar> values, int selected) {
    List<Assignment> assignments = new ArrayList<>();
    for (int i = 0; i < values.size(); i++) {
      if (Scalars.any(values.get(i), this::returnsRows)) {
        values.set(i, lift(values.get(i), assignments, i >= selected));
      }
    }
    if (!assignments.isEmpty()) {
      List<Scalar> arguments = assignments.stream().map(Assignment::value).toList();
      Plan expand =
          new Plan.Unnest("unnest", arguments, assignments, List.of(), false, select.span());
      List<Column> lateral = List.copyOf(Scalars.columns(new Apply("row", "", arguments)));
      plan =
          new Plan.Join(
              From.Join.Kind.INNER,
              plan,
              expand,
              Scalar.TRUE,
              Scalar.TRUE,
              lateral,
              "unnest",
              select.span());
    }
  }

  private boolean returnsRows(Scalar scalar) {
    return scalar instanceof Apply apply
        && Functions.returnsRows(apply.name(), binder.dialect)
        && binder.dialect != Dialect.BIGQUERY;
  }

  private Scalar lift(Scalar scalar, List<Assignment> assignments, boolean mayRepeat) {
    if (!returnsRows(scalar)) {
      return Scalars.map(scalar, child -> lift(child, assignments, mayRepeat));
    }
    for (Assignment earlier : assignments) {
      if (mayRepeat && earlier.value().equals(scalar)) {
        return new Ref(earlier.column());
      }
    }
    return new Ref(binder.assign(assignments, "element", scalar, select.span()));
  }

  private Relation output(List<Scalar> values, List<Scalar> distinctOn, List<SortKey> order) {
    List<Assignment> assignments = new ArrayList<>();
    List<Field> fields = new ArrayList<>(items.size());
    for (int i = 0; i < items.size(); i++) {
      Selected item = items.get(i);
      Field passed = item.passed();
      Column column =
          passed != null && values.get(i) instanceof Ref ref && ref.span().equals(Span.NONE)
              ? ref.column()
              : binder.assign(assignments, item.name(), values.get(i), item.span());
      fields.add(
          passed == null
              ? Field.of(item.name(), column, item.span()).spelled(item.spelling())
              : passed.holding(column));
    }
    List<Ref> keys = new ArrayList<>();
    distinctOn.forEach(
        key ->
            keys.add(
                key instanceof Ref ref
                    ? ref
                    : new Ref(binder.assign(assignments, "key", key, select.span()))));
    plan = Binder.compute(plan, assignments);
    if (select.distinct()) {
      fields.forEach(field -> keys.add(new Ref(field.column())));
      plan =
          new Plan.Aggregate(
              plan,
              Plan.Aggregate.Form.DISTINCT,
              keys,
              List.of(),
              List.of(),
              List.of(),
              select.span());
    } else if (!keys.isEmpty()) {
      plan =
          new Plan.Aggregate(
              plan,
              Plan.Aggregate.Form.DISTINCT_ON,
              keys,
              List.of(),
              List.of(),
              List.copyOf(order),
              select.span());
    }

    return new Relation(plan, fields);
  }
}
