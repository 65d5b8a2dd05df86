package grainline.sql.lineage;

import grainline.core.FieldFlow;
import grainline.core.Span;
import grainline.sql.function.Functions;
import grainline.sql.function.SqlFunction;
import grainline.sql.plan.BoundQuery;
import grainline.sql.plan.Column;
import grainline.sql.plan.Definitions;
import grainline.sql.plan.Plan;
import grainline.sql.plan.Scalar;
import grainline.sql.plan.Scalar.Apply;
import grainline.sql.plan.Scalars;
import grainline.sql.plan.SortKey;
import grainline.sql.plan.Structures;
import grainline.sql.plan.Types;
import grainline.sql.syntax.Query;
import grainline.sql.syntax.SubqueryForm;
import grainline.sql.text.Dialect;
import grainline.sql.type.DataType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;

/** Derives lineage from a plan. Only what reaches the result counts. */
public final class Tracer {
  private static final UnaryOperator<List<FieldFlow>> AS_IT_IS = UnaryOperator.identity();
  private static final UnaryOperator<List<FieldFlow>> MIXED = FieldFlow::mix;

  /** The position of VALUE among the columns of FLATTEN. */
  private static final String FLATTENED_VALUE = "#4";

  private final BoundQuery query;
  private final Definitions definitions;
  private final Map<Column, Trace> columns = new HashMap<>();
  private final IdentityHashMap<Plan, Trace> rows = new IdentityHashMap<>();

  /** What recursive CTEs feed back, as far as the rounds so far have found. */
  private final Map<Column, Trace> feedback = new HashMap<>();

  public Tracer(BoundQuery query, Definitions definitions) {
    this.query = query;
    this.definitions = definitions;
    boolean grew;
    do {
      grew = settleRecursion();
    } while (grew);
  }

  private boolean settleRecursion() {
    boolean grew = false;
    for (Plan plan : definitions.plans()) {
      if (plan instanceof Plan.Recursive recursive) {
        for (int i = 0; i < recursive.results().size(); i++) {
          Trace found = column(recursive.results().get(i));
          grew |= !found.sameAs(feedback.getOrDefault(recursive.feedback().get(i), Trace.EMPTY));
          feedback.put(recursive.feedback().get(i), found.mixed());
        }
      }
    }
    columns.clear();
    rows.clear();
    return grew;
  }

  public Lineage lineage() {
    List<Lineage.Output> outputs = new ArrayList<>();
    for (BoundQuery.Output output : query.outputs()) {
      Trace trace = new Trace();
      trace.add(column(output.column()), UseKind.COPY, output.span(), false, AS_IT_IS);
      outputs.add(
          new Lineage.Output(
              output.name(),
              output.column().type().name(),
              output.span(),
              List.copyOf(trace.uses()),
              trace.isOpaque()));
    }
    Trace influences = new Trace();
    influences.add(rows(query.plan()));
    List<Lineage.OpenStar> stars = new ArrayList<>();
    boolean opaqueColumns = false;
    for (BoundQuery.Rest rest : query.rests()) {
      Trace trace = column(rest.column());
      opaqueColumns |= !rest.ofTables() || trace.isOpaque();
      for (ColumnUse use : trace.uses()) {
        if (rest.ofTables()
            && use.kind().isDirect()
            && use.column().equals(ColumnUse.ALL_COLUMNS)) {
          stars.add(new Lineage.OpenStar(use.table(), List.copyOf(rest.except()), rest.span()));
        }
      }
    }
    Set<ColumnUse> mentions = new LinkedHashSet<>();
    for (Scalar.Ref mention : query.mentions()) {
      mentioned(mention.column(), mention.span(), mentions, new HashSet<>());
    }
    List<Lineage.Read> reads =
        query.scans().stream()
            .map(scan -> new Lineage.Read(scan.table().id(), scan.span()))
            .distinct()
            .toList();
    return new Lineage(
        outputs,
        stars,
        List.copyOf(influences.uses()),
        List.copyOf(mentions),
        reads,
        influences.isOpaque(),
        opaqueColumns);
  }

  /** Follows a named column back through stars alone. */
  private void mentioned(Column column, Span span, Set<ColumnUse> mentions, Set<Column> seen) {
    Definitions.Definition definition = definitions.of(column);
    if (definition == null || span.equals(Span.NONE) || !seen.add(column)) {
      return;
    }
    if (definition.plan() instanceof Plan.Scan scan) {
      mentions.add(
          ColumnUse.copy(scan.table().id(), column.name(), span, scan.guessed().contains(column)));
    } else if (definition.plan() instanceof Plan.Reference
        || definition.plan() instanceof Plan.SetOperation) {
      for (Scalar value : definition.values()) {
        if (value instanceof Scalar.Ref ref) {
          mentioned(ref.column(), span, mentions, seen);
        }
      }
    }
  }

  private Trace column(Column column) {
    Trace known = columns.get(column);
    if (known != null) {
      return known;
    }
    Definitions.Definition definition = definitions.of(column);
    Trace trace = new Trace();
    if (definition == null) {
      trace.markOpaque();
    } else if (definition.plan() instanceof Plan.Recursive) {
      trace = feedback.getOrDefault(column, Trace.EMPTY);
    } else if (definition.plan() instanceof Plan.Scan scan) {
      trace.add(
          ColumnUse.copy(
              scan.table().id(), column.name(), Span.NONE, scan.guessed().contains(column)));
    } else if (definition.plan() instanceof Plan.Reference
        && definition.values().getFirst() instanceof Scalar.Ref ref) {
      trace = column(ref.column());
    } else {
      UnaryOperator<List<FieldFlow>> route =
          Structures.matchByName(definition.values(), query.dialect()) ? AS_IT_IS : MIXED;
      for (Scalar value : definition.values()) {
        add(
            new Step(
                trace,
                UseKind.COPY,
                value instanceof Scalar.Ref ? Span.NONE : definition.span(),
                false,
                route),
            value);
      }
    }
    columns.put(column, trace);
    return trace;
  }

  /** How a part of an expression reaches the trace of the whole. */
  private record Step(
      Trace trace, UseKind kind, Span span, boolean guessed, UnaryOperator<List<FieldFlow>> route) {
    /** One step further in, through a call of this kind that treats fields so. */
    Step through(UseKind inner, UnaryOperator<List<FieldFlow>> first) {
      return new Step(
          trace,
          kind.isDirect() && inner.compareTo(kind) > 0 ? inner : kind,
          span,
          guessed,
          flows -> route.apply(first.apply(flows)));
    }

    Step at(Span place) {
      return place.equals(Span.NONE) ? this : new Step(trace, kind, place, guessed, route);
    }

    Step guessing() {
      return new Step(trace, kind, span, true, route);
    }
  }

  /** Adds values that decide rows. */
  private void add(Trace trace, List<? extends Scalar> scalars, UseKind kind, Span span) {
    add(new Step(trace, kind, span, false, MIXED), scalars);
  }

  private void add(Step step, List<? extends Scalar> scalars) {
    for (Scalar scalar : scalars) {
      add(step, scalar);
    }
  }

  private void add(Step step, Scalar scalar) {
    switch (scalar) {
      case Scalar.Constant constant -> {}
      case Scalar.Ref ref ->
          step.trace.add(
              column(ref.column()),
              step.kind,
              ref.span().equals(Span.NONE) ? step.span : ref.span(),
              step.guessed,
              step.route);
      case Apply apply -> apply(step, apply);
      case Scalar.Aggregate call -> {
        boolean keeps =
            !call.distinct()
                && Functions.of(call.name(), query.dialect()).is(SqlFunction.Trait.KEEPS_FIELDS);
        for (int i = 0; i < call.arguments().size(); i++) {
          add(
              step.through(UseKind.AGGREGATE, keeps && i == 0 ? AS_IT_IS : MIXED),
              call.arguments().get(i));
        }
        add(step.through(UseKind.FILTER, MIXED), call.filter());
        add(
            step.through(UseKind.GROUP, MIXED),
            Objects.requireNonNullElse(call.partition(), List.<Scalar>of()));
        add(
            step.through(UseKind.ORDER, MIXED),
            call.sortsArguments() ? List.<Scalar>of() : call.ordering());
      }
      case Scalar.Subquery subquery -> {
        boolean keeps =
            subquery.columns().size() == 1
                && (subquery.form() == SubqueryForm.SCALAR
                    || subquery.form() == SubqueryForm.ARRAY);
        Step inner =
            step.through(
                subquery.form() == SubqueryForm.SCALAR ? UseKind.COPY : UseKind.TRANSFORM,
                keeps ? AS_IT_IS : MIXED);
        add(inner, subquery.subject());
        subquery
            .columns()
            .forEach(
                column ->
                    step.trace.add(
                        column(column), inner.kind, Span.NONE, step.guessed, inner.route));
        step.trace.add(rows(subquery.plan()), UseKind.COPY, Span.NONE, false, step.route);
      }
    }
  }

  private void apply(Step step, Apply call) {
    Dialect dialect = query.dialect();
    List<Structures.Member> members = Structures.members(call, dialect);
    List<String> path = Structures.path(call, dialect);
    Scalar flattened =
        call.detail().equals(FLATTENED_VALUE)
            ? Structures.flattened(call.name(), call.arguments())
            : null;
    if (members != null) {
      members.forEach(
          member ->
              add(
                  step.through(UseKind.TRANSFORM, flows -> FieldFlow.nest(flows, member.name())),
                  member.value()));
    } else if (path != null) {
      part(step, call, path);
    } else if (flattened != null) {
      add(step.through(UseKind.TRANSFORM, AS_IT_IS), flattened);
    } else if (call.is("case")
        || call.is("coalesce")
        || call.is("array")
        || call.is("array_construct")) {
      choice(step, call);
    } else if (call.is(Apply.GUESS) || call.is(Apply.EACH)) {
      add(
          call.is(Apply.GUESS) ? step.guessing() : step.through(UseKind.COPY, MIXED),
          call.arguments());
    } else {
      add(step.through(UseKind.TRANSFORM, MIXED), call.arguments());
    }
    if (call.is(Apply.OPAQUE)) {
      step.trace.markOpaque();
    }
  }

  private void choice(Step step, Apply call) {
    List<Scalar> parts = call.arguments();
    boolean branches = call.is("case");
    boolean keeps =
        Structures.matchByName(branches ? Types.results(parts) : parts, query.dialect());
    for (int i = 0; i < parts.size(); i++) {
      boolean condition = branches && i % 2 == 0 && i < parts.size() - 1;
      add(step.through(UseKind.TRANSFORM, keeps && !condition ? AS_IT_IS : MIXED), parts.get(i));
    }
  }

  /** A field of a struct that the query has just built is a copy of that field's value. */
  private void part(Step step, Apply call, List<String> path) {
    Scalar owner = call.argument(0);
    Step at = call.is("field") && owner instanceof Scalar.Ref ref ? step.at(ref.span()) : step;
    if (call.is("field")
        && definitions.resolve(owner) instanceof Apply struct
        && struct.is("struct")
        && struct.fieldNames().contains(call.detail())) {
      add(at, struct.argument(struct.fieldNames().indexOf(call.detail())));
      return;
    }
    add(at.through(UseKind.TRANSFORM, flows -> select(flows, path)), owner);
  }

  private static List<FieldFlow> select(List<FieldFlow> flows, List<String> path) {
    List<FieldFlow> selected = flows;
    for (String field : path) {
      selected = FieldFlow.select(selected, field);
    }
    return selected;
  }

  /** How many rows an array gives does not depend on the fields of its elements. */
  private void expanded(Trace trace, Plan.Unnest expand) {
    Step rows = new Step(trace, UseKind.JOIN, expand.span(), false, MIXED);
    Step length = rows.through(UseKind.JOIN, flows -> FieldFlow.select(flows, FieldFlow.LENGTH));
    Scalar flattened = Structures.flattened(expand.function(), expand.arguments());
    for (Scalar argument : flattened != null ? List.of(flattened) : expand.arguments()) {
      boolean array =
          flattened != null
              || ((expand.function().equals("unnest") || expand.function().startsWith("explode"))
                  && holdsArray(argument));
      add(array ? length : rows, argument);
    }
  }

  /** In a select list, the argument is the call of UNNEST itself. */
  private static boolean holdsArray(Scalar argument) {
    if (argument instanceof Apply call) {
      return (call.is("unnest") || call.is("explode"))
          && call.arguments().size() == 1
          && call.argument(0).type() instanceof DataType.Array;
    }
    return argument.type() instanceof DataType.Array;
  }

  private Trace rows(Plan plan) {
    Trace known = rows.get(plan);
    if (known != null) {
      return known;
    }
    if (plan instanceof Plan.Project || plan instanceof Plan.Reference) {
      return rows(plan.inputs().getFirst());
    }
    Trace trace = new Trace();
    for (Plan input : plan.inputs()) {
      trace.add(rows(input));
    }
    switch (plan) {
      case Plan.Filter filter ->
          add(trace, List.of(filter.condition()), UseKind.FILTER, filter.span());
      case Plan.Join join ->
          add(trace, List.of(join.condition(), join.match()), UseKind.JOIN, join.span());
      case Plan.Unnest expand -> expanded(trace, expand);
      case Plan.Limit limit -> add(trace, Scalars.of(limit), UseKind.ORDER, limit.span());
      case Plan.Opaque opaque -> add(trace, Scalars.of(opaque), UseKind.FILTER, Span.NONE);
      case Plan.Aggregate group -> {
        add(trace, group.keys(), UseKind.GROUP, group.span());
        add(trace, SortKey.values(group.order()), UseKind.ORDER, group.span());
      }
      case Plan.SetOperation combine -> {
        boolean union = combine.kind() == Query.Combine.Kind.UNION;
        if (!union || !combine.all()) {
          add(trace, Scalars.of(combine), union ? UseKind.GROUP : UseKind.FILTER, combine.span());
        }
      }
      default -> {}
    }
    rows.put(plan, trace);
    return trace;
  }
}
