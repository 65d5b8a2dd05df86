package grainline.sql.bind;

import grainline.core.Span;
import grainline.sql.plan.Column;
import grainline.sql.plan.Plan;
import grainline.sql.plan.Plan.Assignment;
import grainline.sql.plan.Scalar;
import grainline.sql.plan.Scalar.Aggregate;
import grainline.sql.plan.Scalar.Apply;
import grainline.sql.plan.Scalar.Ref;
import grainline.sql.plan.Scalars;
import grainline.sql.syntax.Expr;
import grainline.sql.syntax.From;
import grainline.sql.syntax.Name;
import grainline.sql.text.Dialect;
import grainline.sql.text.Placeholder;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Binds PIVOT as a grouping with filtered aggregates, and UNPIVOT as a lateral expansion. */
final class PivotBinder {
  private final Binder binder;
  private final Relation input;
  private final ExprBinder expressions;

  PivotBinder(Binder binder, Relation input, Scope scope) {
    this.binder = binder;
    this.input = input;
    expressions = new ExprBinder(binder, new Scope.Rows(scope, input.fields()));
  }

  /** The input's fields that none of the values reads. */
  private List<Field> others(List<Scalar> values, Span span) {
    Set<Column> used = Scalars.columns(new Apply("row", "", values));
    List<String> names =
        input.fields().stream()
            .filter(field -> used.contains(field.column()))
            .map(Field::name)
            .toList();
    List<Field> others = new ArrayList<>();
    for (Field field : input.fields()) {
      if (!field.merged() && (field.rest() != null || !used.contains(field.column()))) {
        others.add(field.output(names, span).under(field.qualifier()));
      }
    }
    return others;
  }

  Relation pivot(From.Pivot pivot) {
    List<Scalar> on = expressions.bind(pivot.on());
    Scalar subject = on.size() == 1 ? on.getFirst() : new Apply("row", "", on);
    List<Scalar> measures = new ArrayList<>();
    pivot.aggregates().forEach(item -> measures.add(expressions.bind(item.value())));
    List<Scalar> used = new ArrayList<>(on);
    used.addAll(measures);
    List<Field> fields = others(used, pivot.span());
    if (pivot.keep() != null) {
      Set<Column> kept = Scalars.columns(new Apply("row", "", expressions.bind(pivot.keep())));
      fields.removeIf(field -> !kept.contains(field.column()));
    }
    List<Ref> keys = fields.stream().map(field -> new Ref(field.column(), pivot.span())).toList();
    List<Assignment> aggregates = new ArrayList<>();
    List<Assignment> computed = new ArrayList<>();
    if (pivot.values() == null) {
      Scalar all = filtered(new Apply("row", "", measures), subject, aggregates);
      fields.add(
          Field.rest(
              binder.assign(computed, Field.STAR, all, pivot.span()),
              Field.Rest.INSIDE,
              pivot.span()));
    }
    for (Expr.Item value : Objects.requireNonNullElse(pivot.values(), List.<Expr.Item>of())) {
      boolean word = value.value() instanceof Expr.Ref && binder.dialect == Dialect.DUCKDB;
      Scalar match =
          word
              ? new Scalar.Constant(Expr.Literal.Kind.STRING, binder.text(value.span()))
              : expressions.bind(value.value());
      for (int i = 0; i < measures.size(); i++) {
        String name = name(value, pivot.aggregates().get(i).alias(), measures.size());
        Column column =
            binder.assign(
                computed,
                name,
                filtered(measures.get(i), Apply.of("=", subject, match), aggregates),
                value.span());
        fields.add(
            name.contains(Placeholder.UNKNOWN)
                ? Field.rest(column, Field.Rest.INSIDE, value.span())
                : Field.of(name, column, value.span()));
      }
    }
    Plan plan =
        new Plan.Aggregate(
            input.plan(),
            Plan.Aggregate.Form.GROUP_BY,
            keys,
            List.of(),
            aggregates,
            List.of(),
            pivot.span());
    return new Relation(Binder.compute(plan, computed), fields);
  }

  private Scalar filtered(Scalar measure, Scalar condition, List<Assignment> aggregates) {
    if (measure instanceof Ref) {
      return filtered(Aggregate.anyValue(measure), condition, aggregates);
    }
    if (measure instanceof Aggregate call) {
      Scalar value = call.withFilter(condition);
      return new Ref(binder.assign(aggregates, call.name(), value, call.span()));
    }
    return Scalars.map(measure, child -> filtered(child, condition, aggregates));
  }

  private String name(Expr.Item value, @Nullable Name measure, int measures) {
    boolean bigquery = binder.dialect == Dialect.BIGQUERY;
    String label = value.alias() != null ? value.alias().in(binder.dialect) : label(value.value());
    if (value.alias() == null && binder.dialect == Dialect.SNOWFLAKE) {
      label = binder.dialect.normalize(binder.text(value.value().span()), true);
    } else if (bigquery
        && measure == null
        && !label.isEmpty()
        && Character.isDigit(binder.text(value.value().span()).charAt(0))
        && value.alias() == null) {
      // A number gets an underscore. A string names its column as it stands.
      label = "_" + label;
    }
    boolean spark = binder.dialect == Dialect.SPARK || binder.dialect == Dialect.DATABRICKS;
    if (measure == null || (spark && measures == 1)) {
      return label;
    }
    return bigquery ? measure.lower() + "_" + label : label + "_" + measure.lower();
  }

  private String label(Expr value) {
    return switch (value) {
      case Expr.Literal literal -> literal.value().toLowerCase(Locale.ROOT);
      case Expr.Operator row ->
          row.operands().stream().map(this::label).collect(Collectors.joining("_"));
      default -> binder.text(value.span()).toLowerCase(Locale.ROOT);
    };
  }

  Relation unpivot(From.Unpivot unpivot) {
    int width = unpivot.values().size();
    List<List<Scalar>> sources = new ArrayList<>();
    unpivot.values().forEach(name -> sources.add(new ArrayList<>()));
    List<Scalar> all = new ArrayList<>();
    List<Scalar> labels = new ArrayList<>();
    List<String> spellings = new ArrayList<>();
    for (Expr.Item item : unpivot.folded()) {
      List<Expr> parts =
          item.value() instanceof Expr.Operator row && row.name().equals("row")
              ? row.operands()
              : List.of(item.value());
      List<Selected> columns =
          new SelectList(expressions)
              .expand(parts.stream().map(part -> new Expr.Item(part, null, part.span())).toList());
      for (int i = 0; i < columns.size(); i++) {
        sources.get(i % width).add(columns.get(i).value());
        all.add(columns.get(i).value());
        if (item.alias() == null) {
          // A label is the column's name as the query or as its table spells it.
          spellings.add(columns.get(i).spelling());
          Scalars.columns(columns.get(i).value())
              .forEach(column -> spellings.add(Names.spelling(column, input.fields())));
        }
        if (i % width == 0) {
          labels.add(
              new Scalar.Constant(
                  Expr.Literal.Kind.STRING,
                  item.alias() == null ? columns.get(i).name() : item.alias().text()));
        }
      }
    }
    List<Assignment> assignments = new ArrayList<>();
    List<Field> added = new ArrayList<>();
    String label = unpivot.label().in(binder.dialect);
    Column ordinal =
        binder.assign(
            assignments,
            label,
            new Apply(Apply.EACH, "", labels).spelled(String.join(Apply.SEPARATOR, spellings)),
            unpivot.span());
    for (int i = 0; i < width; i++) {
      Name name = unpivot.values().get(i);
      added.add(
          Field.of(
              name.in(binder.dialect),
              binder.assign(
                  assignments,
                  name.lower(),
                  new Apply(Apply.EACH, "", sources.get(i)),
                  name.span()),
              name.span()));
    }
    added.add(
        binder.dialect == Dialect.BIGQUERY ? width : 0,
        Field.of(label, ordinal, unpivot.label().span()));
    List<Field> fields = others(all, unpivot.span());
    fields.addAll(added);
    List<Column> ordinals =
        new HashSet<>(labels).size() == labels.size() ? List.of(ordinal) : List.of();
    Plan expand =
        new Plan.Unnest(
            "unpivot",
            unpivot.keepNulls() ? List.of() : all,
            assignments,
            ordinals,
            true,
            unpivot.span());
    List<Column> lateral = List.copyOf(Scalars.columns(new Apply("row", "", all)));
    return new Relation(
        new Plan.Join(
            From.Join.Kind.INNER,
            input.plan(),
            expand,
            Scalar.TRUE,
            Scalar.TRUE,
            lateral,
            "unpivot",
            unpivot.span()),
        fields);
  }
}
