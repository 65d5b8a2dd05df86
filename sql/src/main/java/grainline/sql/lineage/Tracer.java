package grainline.sql.lineage;

import grainline.core.Span;
import grainline.sql.plan.BoundQuery;
import grainline.sql.plan.Column;
import grainline.sql.plan.Definitions;
import grainline.sql.plan.Plan;
import grainline.sql.plan.Scalar;
import grainline.sql.plan.Scalar.Apply;
import grainline.sql.plan.Scalars;
import grainline.sql.plan.SortKey;
import grainline.sql.syntax.Query;
import grainline.sql.syntax.SubqueryForm;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Derives lineage from a plan. Only what reaches the result counts. */
public final class Tracer {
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
          feedback.put(recursive.feedback().get(i), found);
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
      trace.add(column(output.column()), UseKind.COPY, output.span(), false);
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
          new ColumnUse(
              scan.table().id(),
              column.name(),
              UseKind.COPY,
              span,
              scan.guessed().contains(column)));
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
          new ColumnUse(
              scan.table().id(),
              column.name(),
              UseKind.COPY,
              Span.NONE,
              scan.guessed().contains(column)));
    } else if (definition.plan() instanceof Plan.Reference
        && definition.values().getFirst() instanceof Scalar.Ref ref) {
      trace = column(ref.column());
    } else {
      for (Scalar value : definition.values()) {
        add(
            trace,
            value,
            UseKind.COPY,
            value instanceof Scalar.Ref ? Span.NONE : definition.span(),
            false);
      }
    }
    columns.put(column, trace);
    return trace;
  }

  private static UseKind raise(UseKind outer, UseKind inner) {
    return outer.isDirect() && inner.compareTo(outer) > 0 ? inner : outer;
  }

  private void add(
      Trace trace, List<? extends Scalar> scalars, UseKind kind, Span span, boolean guessed) {
    for (Scalar scalar : scalars) {
      add(trace, scalar, kind, span, guessed);
    }
  }

  private void add(Trace trace, Scalar scalar, UseKind kind, Span span, boolean guessed) {
    switch (scalar) {
      case Scalar.Constant constant -> {}
      case Scalar.Ref ref ->
          trace.add(
              column(ref.column()),
              kind,
              ref.span().equals(Span.NONE) ? span : ref.span(),
              guessed);
      case Apply apply when apply.is("field") ->
          field(trace, apply.argument(0), apply.detail(), kind, span, guessed);
      case Apply apply -> {
        boolean copies = apply.is(Apply.GUESS) || apply.is(Apply.EACH);
        add(
            trace,
            apply.arguments(),
            copies ? kind : raise(kind, UseKind.TRANSFORM),
            span,
            guessed || apply.is(Apply.GUESS));
        if (apply.is(Apply.OPAQUE)) {
          trace.markOpaque();
        }
      }
      case Scalar.Aggregate call -> {
        add(trace, call.arguments(), raise(kind, UseKind.AGGREGATE), span, guessed);
        add(trace, call.filter(), raise(kind, UseKind.FILTER), span, guessed);
        add(
            trace,
            Objects.requireNonNullElse(call.partition(), List.of()),
            raise(kind, UseKind.GROUP),
            span,
            guessed);
        add(
            trace,
            call.sortsArguments() ? List.<Scalar>of() : call.ordering(),
            raise(kind, UseKind.ORDER),
            span,
            guessed);
      }
      case Scalar.Subquery subquery -> {
        UseKind step =
            subquery.form() == SubqueryForm.SCALAR ? kind : raise(kind, UseKind.TRANSFORM);
        add(trace, subquery.subject(), step, span, guessed);
        subquery.columns().forEach(column -> trace.add(column(column), step, Span.NONE, guessed));
        trace.add(rows(subquery.plan()));
      }
    }
  }

  /** A field of a struct that the query builds depends on that field's value alone. */
  private void field(
      Trace trace, Scalar owner, String name, UseKind kind, Span span, boolean guessed) {
    Span at = owner instanceof Scalar.Ref ref && !ref.span().equals(Span.NONE) ? ref.span() : span;
    if (definitions.resolve(owner) instanceof Apply struct && struct.is("struct")) {
      int index = struct.fieldNames().indexOf(name);
      if (index >= 0) {
        add(trace, struct.argument(index), kind, at, guessed);
        return;
      }
    }
    add(trace, owner, raise(kind, UseKind.TRANSFORM), at, guessed);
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
          add(trace, filter.condition(), UseKind.FILTER, filter.span(), false);
      case Plan.Join join ->
          add(trace, List.of(join.condition(), join.match()), UseKind.JOIN, join.span(), false);
      case Plan.Unnest expand -> add(trace, expand.arguments(), UseKind.JOIN, expand.span(), false);
      case Plan.Limit limit -> add(trace, Scalars.of(limit), UseKind.ORDER, limit.span(), false);
      case Plan.Opaque opaque -> add(trace, Scalars.of(opaque), UseKind.FILTER, Span.NONE, false);
      case Plan.Aggregate group -> {
        add(trace, group.keys(), UseKind.GROUP, group.span(), false);
        add(trace, SortKey.values(group.order()), UseKind.ORDER, group.span(), false);
      }
      case Plan.SetOperation combine -> {
        boolean union = combine.kind() == Query.Combine.Kind.UNION;
        if (!union || !combine.all()) {
          add(
              trace,
              Scalars.of(combine),
              union ? UseKind.GROUP : UseKind.FILTER,
              combine.span(),
              false);
        }
      }
      default -> {}
    }
    rows.put(plan, trace);
    return trace;
  }
}
