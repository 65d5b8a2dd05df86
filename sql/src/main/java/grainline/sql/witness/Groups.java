package grainline.sql.witness;

import static grainline.sql.write.SqlBuilder.operator;
import static grainline.sql.write.SqlBuilder.select;

import grainline.core.Span;
import grainline.sql.plan.Column;
import grainline.sql.plan.Plan;
import grainline.sql.plan.Scalar;
import grainline.sql.syntax.Expr;
import grainline.sql.syntax.From;
import grainline.sql.write.SelectBuilder;
import grainline.sql.write.SqlBuilder;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Writes a grouping, a DISTINCT or a DISTINCT ON for DuckDB. */
record Groups(PlanWriter writer) {
  From write(Plan.Aggregate group, Set<Column> needed) {
    if (group.form() == Plan.Aggregate.Form.DISTINCT_ON) {
      return writer.rows(Variants.firstOfEach(group.input(), group.firstRow()), needed);
    }
    Map<Column, Scalar> defined = new HashMap<>();
    group.aggregates().forEach(each -> defined.put(each.column(), each.value()));
    List<Column> keys = group.keys().stream().map(Scalar.Ref::column).toList();
    Map<Column, Scalar> computed = new LinkedHashMap<>();
    for (Column column : needed) {
      if (defined.containsKey(Shadows.original(column))) {
        computed.put(
            column,
            PlanWriter.valueOf(column, original -> Objects.requireNonNull(defined.get(original))));
      } else if (!keys.contains(column)) {
        computed.put(
            column, Scalar.Aggregate.of("min", List.of(new Scalar.Ref(column)), null, Span.NONE));
      }
    }
    From input = writer.rows(group.input(), PlanWriter.plus(keys, List.copyOf(computed.values())));
    SelectBuilder select = select().item(SqlBuilder.COUNT_ALL, "one").from(input);
    List<Expr> grouped = keys.stream().map(key -> SqlBuilder.column(PlanWriter.name(key))).toList();
    keys.stream()
        .distinct()
        .filter(needed::contains)
        .forEach(key -> select.item(SqlBuilder.column(PlanWriter.name(key))));
    computed.forEach(
        (column, value) ->
            writer.put(
                select,
                column,
                writer.values.write(value.equals(Scalar.NULL) ? Shadows.ofRow() : value)));
    if (!group.sets().isEmpty()) {
      select.groupBy(
          List.of(
              operator(
                  "grouping sets",
                  group.sets().stream()
                      .map(set -> operator("row", set.stream().map(grouped::get).toList()))
                      .toList())));
    } else if (!grouped.isEmpty()) {
      select.groupBy(grouped);
    }
    return writer.done(select);
  }
}
