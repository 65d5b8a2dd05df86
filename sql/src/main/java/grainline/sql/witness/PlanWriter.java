package grainline.sql.witness;

import static grainline.sql.write.SqlBuilder.number;
import static grainline.sql.write.SqlBuilder.select;

import grainline.core.Span;
import grainline.sql.plan.BoundQuery;
import grainline.sql.plan.Column;
import grainline.sql.plan.Plan;
import grainline.sql.plan.Plans;
import grainline.sql.plan.Scalar;
import grainline.sql.plan.Scalars;
import grainline.sql.plan.SortKey;
import grainline.sql.syntax.From;
import grainline.sql.syntax.Query;
import grainline.sql.write.SelectBuilder;
import grainline.sql.write.SqlBuilder;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * Writes one query's plan for DuckDB, with a subquery for each operator and only the columns that
 * are needed. A column is called by its id, so no name of the user's reaches the SQL.
 */
final class PlanWriter {
  private static final int MAX_OPERATORS = 1500;

  /** What all the writers of one story share. */
  static final class Shared {
    final Story story;
    final Inputs inputs;
    final LocalDateTime now;
    final Set<String> assumes;

    /** Whether a division by zero is written to fail, and not to give NULL. */
    boolean failsOnZero;

    boolean divides;
    private int operators;

    Shared(Story story, Inputs inputs, LocalDateTime now, Set<String> assumes) {
      this.story = story;
      this.inputs = inputs;
      this.now = now;
      this.assumes = assumes;
    }
  }

  final Shared shared;
  final BoundQuery query;
  final Map<Column, Kind> kinds = new HashMap<>();
  final ValueWriter values;

  PlanWriter(Shared shared, BoundQuery query) {
    this.shared = shared;
    this.query = query;
    values = new ValueWriter(this);
  }

  static String name(Column column) {
    return (Shadows.isShadow(column) ? "s" : "c") + Shadows.original(column).id();
  }

  static String name(Inputs.Input input, Slot slot) {
    return "v" + List.copyOf(input.slots.keySet()).indexOf(slot.name);
  }

  /** The query's result, with these of its columns. */
  SelectBuilder result(List<String> names) {
    List<Column> columns =
        names.stream().map(name -> Story.output(query, name).orElseThrow()).toList();
    From rows = rows(query.plan(), columns);
    return select(
            columns.isEmpty()
                ? List.of(number(1))
                : columns.stream().map(column -> SqlBuilder.column(name(column))).toList())
        .from(rows);
  }

  /** An operator's rows as a subquery, with those of {@code wanted} that it has. */
  From rows(Plan written, Collection<Column> wanted) {
    if (shared.operators++ > MAX_OPERATORS) {
      throw new NoWitness("its plan is too large to run on made-up rows");
    }
    Plan plan = shared.story.replaced().getOrDefault(written, written);
    Set<Column> has = Plans.columns(plan);
    Set<Column> needed =
        wanted.stream()
            .filter(column -> has.contains(Shadows.original(column)))
            .collect(Collectors.toCollection(LinkedHashSet::new));
    return switch (plan) {
      case Plan.Scan scan -> scan(scan, needed);
      case Plan.Project project -> project(project, needed);
      case Plan.Filter filter -> {
        From input = rows(filter.input(), plus(needed, List.of(filter.condition())));
        yield done(
            keep(needed)
                .from(input)
                .where(
                    filter.clause() == Plan.Filter.Clause.SAMPLE
                        ? values.write(Scalar.TRUE).sql()
                        : values.condition(filter.condition())));
      }
      case Plan.Join join -> new Joins(this).write(join, needed);
      case Plan.Aggregate group -> new Groups(this).write(group, needed);
      case Plan.SetOperation set -> new Arms(this).write(set, needed);
      case Plan.Values listed -> new Arms(this).write(listed, needed);
      case Plan.Unnest unnest -> new Unnests(this).write(unnest, needed);
      case Plan.Limit limit -> limit(limit, needed);
      case Plan.Reference use ->
          compute(
              use.target(),
              needed,
              column -> new Scalar.Ref(use.sources().get(use.columns().indexOf(column))));
      case Plan.Recursive recursive ->
          throw new NoWitness("a recursive query is not run on made-up rows");
      case Plan.Feedback feedback ->
          throw new NoWitness("a recursive query is not run on made-up rows");
      case Plan.Opaque opaque -> throw new NoWitness("a part of its SQL is not understood");
    };
  }

  static Set<Column> plus(Collection<Column> columns, List<Scalar> read) {
    Set<Column> all = new LinkedHashSet<>(columns);
    read.forEach(value -> all.addAll(Scalars.columns(value)));
    return all;
  }

  /** A SELECT of these columns as they are. It has a constant too, since they may be none. */
  static SelectBuilder keep(Collection<Column> columns) {
    return select()
        .item(number(1), "one")
        .items(columns.stream().map(column -> SqlBuilder.column(name(column))).toList());
  }

  From done(SelectBuilder select) {
    return done(select.build());
  }

  From done(Query written) {
    return SqlBuilder.derived(written, "r" + shared.operators++);
  }

  /** Adds a column to a SELECT. Every shadow is text, so that the arms of a union agree. */
  void put(SelectBuilder select, Column column, Typed value) {
    Kind kind = Shadows.isShadow(column) ? Kind.TEXT : value.kind();
    kinds.put(column, kind);
    select.item(value.as(kind), name(column));
  }

  /** The value of a column or of its shadow, given that of the column. */
  static Scalar valueOf(Column column, Function<Column, Scalar> definition) {
    Scalar value = definition.apply(Shadows.original(column));
    return Shadows.isShadow(column) ? Shadows.of(value) : value;
  }

  private From compute(Plan input, Set<Column> needed, Function<Column, Scalar> definition) {
    From rows =
        rows(
            input,
            plus(List.of(), needed.stream().map(column -> valueOf(column, definition)).toList()));
    SelectBuilder select = keep(List.of()).from(rows);
    needed.forEach(column -> put(select, column, values.write(valueOf(column, definition))));
    return done(select);
  }

  private From scan(Plan.Scan scan, Set<Column> needed) {
    BoundQuery model = shared.story.behind(scan, query);
    if (model != null) {
      return inlined(model, needed);
    }
    Inputs.Input input = shared.inputs.of(scan);
    input.read = true;
    SelectBuilder select = keep(List.of()).from(SqlBuilder.table(input.alias));
    for (Column column : needed) {
      if (Shadows.isShadow(column) || column.name().equals("*")) {
        // Columns that nobody lists may differ from row to row.
        put(select, column, values.write(Shadows.ofRow()));
      } else {
        Slot slot = input.slot(column.name());
        input.filled.add(slot);
        put(select, column, new Typed(SqlBuilder.column(name(input, slot)), slot.kind));
      }
    }
    return done(select);
  }

  private From inlined(BoundQuery model, Set<Column> needed) {
    PlanWriter inner = new PlanWriter(shared, model);
    Map<Column, Scalar> sources = new LinkedHashMap<>();
    needed.forEach(
        column ->
            sources.put(
                column,
                valueOf(
                    column,
                    original ->
                        new Scalar.Ref(
                            Story.output(model, original.name())
                                .orElseThrow(
                                    () ->
                                        new NoWitness(
                                            "a model on the way does not name the column "
                                                + original.name()))))));
    SelectBuilder select =
        keep(List.of())
            .from(inner.rows(model.plan(), plus(List.of(), List.copyOf(sources.values()))));
    sources.forEach((column, source) -> put(select, column, inner.values.write(source)));
    return done(select);
  }

  /** Values that read each other are computed in turn, each turn in a SELECT of its own. */
  private From project(Plan.Project project, Set<Column> needed) {
    Map<Column, Scalar> defined = new HashMap<>();
    project.assignments().forEach(each -> defined.put(each.column(), each.value()));
    Map<Column, Scalar> waiting = new LinkedHashMap<>();
    List<Column> all = new ArrayList<>(needed);
    for (int i = 0; i < all.size(); i++) {
      if (defined.containsKey(Shadows.original(all.get(i)))) {
        Scalar value = valueOf(all.get(i), column -> Objects.requireNonNull(defined.get(column)));
        waiting.put(all.get(i), value);
        Scalars.columns(value).stream()
            .filter(column -> !all.contains(column))
            .forEachOrdered(all::add);
      }
    }
    Set<Column> has = Plans.columns(project.input());
    List<Column> present =
        new ArrayList<>(
            all.stream()
                .filter(
                    column ->
                        !waiting.containsKey(column) && has.contains(Shadows.original(column)))
                .toList());
    From rows = rows(project.input(), present);
    while (!waiting.isEmpty()) {
      List<Column> ready =
          waiting.keySet().stream()
              .filter(
                  column ->
                      Collections.disjoint(
                          Scalars.columns(Objects.requireNonNull(waiting.get(column))),
                          waiting.keySet()))
              .toList();
      SelectBuilder select = keep(present).from(rows);
      ready.forEach(
          column ->
              put(select, column, values.write(Objects.requireNonNull(waiting.remove(column)))));
      present.addAll(ready);
      rows = done(select);
    }
    return present.size() == needed.size() ? rows : done(keep(needed).from(rows));
  }

  private From limit(Plan.Limit limit, Set<Column> needed) {
    if (!limit.cuts()) {
      return rows(limit.input(), needed);
    }
    From input = rows(limit.input(), plus(needed, SortKey.values(limit.order())));
    return done(
        new Query.Ordered(
            keep(needed).from(input).build(),
            values.order(limit.order()),
            limit.count().equals(Scalar.NULL) ? null : values.write(limit.count()).as(Kind.NUMBER),
            limit.offset().equals(Scalar.NULL)
                ? null
                : values.write(limit.offset()).as(Kind.NUMBER),
            false,
            Span.NONE));
  }
}
