package grainline.sql.bind;

import grainline.core.Code;
import grainline.core.Span;
import grainline.sql.plan.Column;
import grainline.sql.plan.Plan;
import grainline.sql.plan.Scalar;
import grainline.sql.plan.Scalar.Apply;
import grainline.sql.plan.Scalars;
import grainline.sql.schema.Constraint;
import grainline.sql.schema.Table;
import grainline.sql.syntax.Expr;
import grainline.sql.syntax.From;
import grainline.sql.syntax.From.Join.Kind;
import grainline.sql.syntax.Name;
import grainline.sql.syntax.Verbatim;
import grainline.sql.text.Dialect;
import grainline.sql.text.Placeholder;
import grainline.sql.text.TableName;
import grainline.sql.type.DataTypes;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Binds a FROM clause: tables, uses of CTEs, aliases and joins. */
final class FromBinder {
  /** Each alias in a chain is bound anew wherever it is used. */
  private static final int MAX_ALIAS_DEPTH = 8;

  private final Binder binder;

  private final List<Expr.Item> items;
  private final Set<String> underWay = new HashSet<>();

  /** {@code items} is the select list of the query whose FROM clause it binds. */
  FromBinder(Binder binder, List<Expr.Item> items) {
    this.binder = binder;
    this.items = items;
  }

  /** Snowflake lets ON and a table function use a select alias that no column can be called by. */
  private Scope withAliases(Scope.Rows rows) {
    if (binder.dialect != Dialect.SNOWFLAKE || !rows.fields().stream().allMatch(Field::isNamed)) {
      return rows;
    }
    return new Scope.Aliases(
        rows,
        name -> alias(name, rows),
        name -> NameOrigin.ofAlias(name, items, binder.dialect),
        false);
  }

  private @Nullable Scalar alias(String name, Scope.Rows rows) {
    for (Expr.Item item : items) {
      if (item.alias() != null
          && item.alias().in(binder.dialect).equals(name)
          && underWay.size() < MAX_ALIAS_DEPTH
          && underWay.add(name)) {
        Scalar value = new ExprBinder(binder, withAliases(rows)).bind(item.value());
        underWay.remove(name);
        return value;
      }
    }
    return null;
  }

  private static boolean isFunction(From from) {
    return from instanceof From.Function
        || (from instanceof From.Aliased aliased && aliased.from() instanceof From.Function);
  }

  Relation bind(From from, Scope scope) {
    return switch (from) {
      case From.Named named -> named(named, null, List.of(), scope);
      case From.Path path -> file(path.path(), "", path.span());
      case From.Derived derived -> binder.queries.bind(derived.query(), scope);
      case From.Function function ->
          new TableFunctions(binder, scope).bind(function, null, List.of());
      case From.Aliased aliased -> aliased(aliased, scope);
      case From.Join join -> join(join, scope);
      case From.Pivot pivot ->
          new PivotBinder(binder, bind(pivot.from(), scope), scope).pivot(pivot);
      case From.Unpivot unpivot ->
          new PivotBinder(binder, bind(unpivot.from(), scope), scope).unpivot(unpivot);
      case From.Sampled sampled -> {
        Relation input = bind(sampled.from(), scope);
        yield input.over(
            new Plan.Filter(
                input.plan(),
                new Apply("<sample>", sampled.clause(), List.of()),
                Plan.Filter.Clause.SAMPLE,
                sampled.span()));
      }
      case Verbatim text -> throw text.unparsed();
      case From.Opaque opaque ->
          binder.opaque(
              binder.gap(
                  Code.UNSUPPORTED_SQL, opaque.construct() + " is not understood", opaque.span()),
              opaque.from() == null ? null : bind(opaque.from(), scope),
              opaque.span());
    };
  }

  private Relation aliased(From.Aliased aliased, Scope scope) {
    return switch (aliased.from()) {
      case From.Function function ->
          new TableFunctions(binder, scope).bind(function, aliased.alias(), aliased.columns());
      case From.Named named -> named(named, aliased.alias(), aliased.columns(), scope);
      default ->
          under(
              binder.queries.rename(bind(aliased.from(), scope), aliased.columns()),
              List.of(aliased.alias().lower()));
    };
  }

  static Relation under(Relation relation, List<String> qualifier) {
    List<Field> fields = new ArrayList<>(relation.fields().size());
    for (Field field : relation.fields()) {
      if (!field.merged()) {
        fields.add(field.under(qualifier));
      }
    }
    return new Relation(relation.plan(), fields);
  }

  private Relation named(From.Named named, @Nullable Name alias, List<Name> columns, Scope scope) {
    TableName name = Name.table(named.name());
    Relation relation = name.parts().size() == 1 ? cte(name.table(), scope) : null;
    if (relation == null
        && name.parts().size() > 1
        && readsAnArray(name.parts().getFirst(), scope)) {
      Expr array = new Expr.Ref(named.name(), named.span());
      From.Function unnest =
          new From.Function(
              Expr.Call.plain("unnest", List.of(array), named.span()), false, null, named.span());
      return new TableFunctions(binder, scope)
          .bind(unnest, alias == null ? named.name().getLast() : alias, columns);
    }
    if (relation == null && name.toString().contains(Placeholder.UNKNOWN)) {
      relation = binder.opaque(binder.placeholder(named.span()), null, named.span());
    } else if (relation == null && name.parts().equals(List.of("dual"))) {
      relation = new Relation(Plan.Values.oneRow(), List.of());
    } else if (relation == null) {
      relation = scan(binder.find(name), plain(name.table()), "", named.span());
    }
    return under(
        binder.queries.rename(relation, columns),
        alias == null ? name.parts() : List.of(alias.lower()));
  }

  /** Whether this is {@code from orders o, o.items}, which unnests a column. */
  private boolean readsAnArray(String first, Scope start) {
    if (binder.dialect != Dialect.BIGQUERY && binder.dialect != Dialect.REDSHIFT) {
      return false;
    }
    for (Scope scope = start; scope != null; scope = scope.outer()) {
      if (scope instanceof Scope.Rows rows) {
        for (Field field : rows.fields()) {
          if (field.qualifier().equals(List.of(first))
              || (field.qualifier().isEmpty() && field.name().equals(first))
              || (binder.dialect == Dialect.BIGQUERY && field.answersTo(List.of(first)))) {
            return true;
          }
        }
      }
    }
    return false;
  }

  private @Nullable Relation cte(String name, Scope start) {
    for (Scope scope = start; scope != null; scope = scope.outer()) {
      if (scope instanceof Scope.Cte cte && cte.name().equals(name)) {
        Relation target = cte.relation().get();
        List<Field> fields = new ArrayList<>(target.fields().size());
        List<Column> columns = new ArrayList<>(target.fields().size());
        for (Field field : target.fields()) {
          columns.add(binder.column(field.name(), field.column().type()));
          fields.add(field.holding(columns.getLast()));
        }
        return new Relation(
            new Plan.Reference(target.plan(), name, target.columns(), columns), fields);
      }
    }
    return null;
  }

  Relation file(String path, String options, Span span) {
    return scan(binder.find(TableName.of(path)), path, options, span);
  }

  Relation delta(String path, String options, Span span) {
    TableName name = TableName.ofDelta(path);
    return scan(binder.find(name), name.table(), options, span);
  }

  private Relation scan(Table table, String label, String options, Span span) {
    List<Field> fields = new ArrayList<>();
    Set<String> listed = new HashSet<>();
    Set<Column> guessed = new HashSet<>();
    for (Table.Column column : table.columns()) {
      listed.add(column.name());
      fields.add(
          Field.given(
              column.name(),
              binder.column(column.name(), DataTypes.lowerCase(column.type(), binder.dialect)),
              false,
              new NameOrigin.Stored(table.id(), column.name())));
    }
    if (table.open()) {
      for (Constraint constraint : table.constraints()) {
        if (constraint instanceof Constraint.Unique key) {
          key.columns().forEach(name -> binder.open.note(table.id(), name, true));
        }
      }
      binder
          .open
          .of(table.id())
          .forEach(
              (name, certain) -> {
                if (!listed.contains(name)) {
                  Column column = binder.column(name, DataTypes.UNKNOWN);
                  fields.add(
                      Field.given(name, column, !certain, new NameOrigin.Stored(table.id(), name)));
                  if (!certain) {
                    guessed.add(column);
                  }
                }
              });
      fields.add(
          Field.rest(
              binder.column(Field.STAR, DataTypes.UNKNOWN),
              new Field.Rest(List.of(table.id()), true, Set.of(), false),
              Span.NONE));
    }
    Plan.Scan scan =
        new Plan.Scan(
            table, label, fields.stream().map(Field::column).toList(), guessed, options, span);
    binder.scans.add(scan);
    return new Relation(scan, fields);
  }

  private static boolean seesLeft(From from, Dialect dialect) {
    return switch (from) {
      case From.Derived derived ->
          derived.lateral() || dialect == Dialect.DUCKDB || dialect == Dialect.BIGQUERY;
      case From.Aliased aliased -> seesLeft(aliased.from(), dialect);
      default -> true;
    };
  }

  /** A table's name without the prefix that dbt gives an ephemeral model. */
  private static String plain(String table) {
    return table.replace("__dbt__cte__", "");
  }

  private static String label(From from, Plan plan) {
    String written = label(from);
    Plan read = plan;
    while (read instanceof Plan.Project || read instanceof Plan.Filter) {
      read = read.inputs().getFirst();
    }
    return read instanceof Plan.Scan scan && scan.written().equalsIgnoreCase(written)
        ? scan.label().toLowerCase(Locale.ROOT)
        : written;
  }

  private static String label(From from) {
    return switch (from) {
      case From.Named named -> plain(named.name().getLast().lower());
      case From.Aliased aliased ->
          aliased.from() instanceof From.Derived || aliased.from() instanceof From.Join
              ? aliased.alias().lower()
              : label(aliased.from());
      case From.Function function -> function.call().name();
      case From.Sampled sampled -> label(sampled.from());
      default -> "a subquery";
    };
  }

  private Relation join(From.Join join, Scope scope) {
    Relation left = bind(join.left(), scope);
    Set<Column> crossed = new LinkedHashSet<>();
    Scope.Rows before = new Scope.Rows(scope, left.fields());
    Scope rightScope =
        seesLeft(join.right(), binder.dialect)
            ? new Scope.Boundary(isFunction(join.right()) ? withAliases(before) : before, crossed)
            : scope;
    Relation right = bind(join.right(), rightScope);
    binder.log.join(join.span(), left.fields(), right.fields());
    List<Field> fields = new ArrayList<>(left.fields());
    fields.addAll(right.fields());
    ExprBinder expressions =
        new ExprBinder(binder, withAliases(new Scope.Rows(scope, List.copyOf(fields))));
    List<Scalar> conditions =
        new ArrayList<>(Scalars.terms("and", expressions.bind(join.on(), Scalar.TRUE)));
    conditions.forEach(
        condition -> Misplaced.beforeGrouping(binder, "ON", condition, join.span(), fields));
    List<Plan.Assignment> assignments = new ArrayList<>();
    List<Field> merged = new ArrayList<>();
    List<Name> using = join.natural() ? shared(left, right, join, conditions) : join.using();
    for (Name written : using) {
      String name = written.in(binder.dialect);
      Scalar first = side(left, name, written.span());
      NameUses.Use ofLeft = binder.log.takeUse(written.span(), name);
      Scalar second = side(right, name, written.span());
      NameOrigin.Merged origin =
          new NameOrigin.Merged(
              join.span(), join.kind(), ofLeft, binder.log.takeUse(written.span(), name));
      binder.log.merge(origin);
      boolean latest =
          (join.kind() == Kind.ASOF_INNER || join.kind() == Kind.ASOF_LEFT)
              && join.match() == null
              && merged.size() == using.size() - 1;
      conditions.add(Apply.of(latest ? ">=" : "=", first, second));
      binder.refuse(TypeErrors.of("=", "", List.of(first, second), binder.dialect), written.span());
      Scalar value =
          join.kind() == Kind.FULL
              ? Apply.of("coalesce", first, second)
              : join.kind() == Kind.RIGHT ? second : first;
      merged.add(
          Field.given(
              name,
              value instanceof Scalar.Ref ref
                  ? ref.column()
                  : binder.assign(assignments, name, value, written.span()),
              false,
              origin));
    }
    Kind kind = keepsEmpty(join, right) ? Kind.LEFT : join.kind();
    Plan plan =
        new Plan.Join(
            kind,
            left.plan(),
            right.plan(),
            Scalars.and(conditions),
            expressions.bind(join.match(), Scalar.TRUE),
            List.copyOf(crossed),
            label(join.right(), right.plan()),
            join.span());
    if (kind == Kind.SEMI || kind == Kind.ANTI) {
      return left.over(plan);
    }
    return new Relation(Binder.compute(plan, assignments), merge(fields, merged));
  }

  /** Whether a table function gives a row of NULLs for an empty input. */
  private static boolean keepsEmpty(From.Join join, Relation right) {
    return join.kind() == Kind.INNER
        && join.on() == null
        && right.plan() instanceof Plan.Unnest expand
        && (expand.function().endsWith("_outer")
            || expand.arguments().contains(new Apply("=>", "outer", List.of(Scalar.TRUE))));
  }

  /** Merged columns come first, except in DuckDB, which leaves each where the left side has it. */
  private List<Field> merge(List<Field> fields, List<Field> merged) {
    if (merged.isEmpty()) {
      return fields;
    }
    Map<String, Field> waiting = new LinkedHashMap<>();
    merged.forEach(field -> waiting.put(field.name(), field));
    Set<String> names = Set.copyOf(waiting.keySet());
    List<Field> result = new ArrayList<>();
    for (Field field : fields) {
      boolean shared = !field.merged() && names.contains(field.name());
      if (shared && binder.dialect == Dialect.DUCKDB && waiting.containsKey(field.name())) {
        result.add(Objects.requireNonNull(waiting.remove(field.name())));
      }
      result.add(shared ? field.asMerged() : field);
    }
    result.addAll(0, waiting.values());
    return result;
  }

  private Scalar side(Relation side, String name, Span span) {
    Scalar value = binder.names.lookup(side.fields(), List.of(), name, span);
    return value != null ? value : binder.names.missing(name, name, side.fields(), span);
  }

  private List<Name> shared(
      Relation left, Relation right, From.Join join, List<Scalar> conditions) {
    if (left.isOpen() || right.isOpen()) {
      conditions.add(
          binder.gap(
              Code.UNSUPPORTED_SQL,
              "a NATURAL join needs every column of both sides to be known",
              join.span(),
              binder.names.row(left.fields(), List.of(), join.span()),
              binder.names.row(right.fields(), List.of(), join.span())));
    }
    List<Name> names = new ArrayList<>();
    for (Field field : left.named()) {
      if (!field.merged()
          && right.named().stream()
              .anyMatch(other -> !other.merged() && other.name().equals(field.name()))) {
        names.add(new Name(field.name(), true, join.span()));
      }
    }
    return names;
  }
}
