package grainline.sql.witness;

import grainline.core.Span;
import grainline.sql.plan.Column;
import grainline.sql.plan.Plan;
import grainline.sql.plan.Scalar;
import grainline.sql.syntax.From;
import grainline.sql.syntax.Query;
import grainline.sql.write.SelectBuilder;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Writes a set operation, or rows that are written out, for DuckDB. */
record Arms(PlanWriter writer) {
  From write(Plan.SetOperation set, Set<Column> needed) {
    boolean keepsAll = set.all() && set.kind() == Query.Combine.Kind.UNION;
    // Which rows are equal depends on every column, and not on where a value comes from.
    List<Column> columns = keepsAll ? List.copyOf(needed) : set.columns();
    List<SelectBuilder> selects = new ArrayList<>();
    List<List<Typed>> values = new ArrayList<>();
    for (Plan.Arm arm : set.arms()) {
      List<Scalar> own =
          columns.stream()
              .map(
                  column -> {
                    Scalar value =
                        PlanWriter.valueOf(
                            column, original -> arm.values().get(set.columns().indexOf(original)));
                    return Shadows.isShadow(column)
                        ? Scalar.Apply.of("||", Scalar.Constant.of(selects.size() + "/"), value)
                        : value;
                  })
              .toList();
      selects.add(
          PlanWriter.keep(List.of())
              .from(writer.rows(arm.plan(), PlanWriter.plus(List.of(), own))));
      values.add(writer.values.write(own));
    }
    return numbered(combine(selects, values, columns, set.kind(), set.all()), columns, needed);
  }

  From write(Plan.Values listed, Set<Column> needed) {
    List<Column> columns = needed.stream().filter(column -> !Shadows.isShadow(column)).toList();
    List<List<Typed>> values =
        listed.rows().stream()
            .map(
                row ->
                    writer.values.write(
                        columns.stream()
                            .map(column -> row.get(listed.columns().indexOf(column)))
                            .toList()))
            .toList();
    return numbered(
        combine(
            values.stream().map(row -> PlanWriter.keep(List.of())).toList(),
            values,
            columns,
            Query.Combine.Kind.UNION,
            true),
        columns,
        needed);
  }

  private From combine(
      List<SelectBuilder> selects,
      List<List<Typed>> values,
      List<Column> columns,
      Query.Combine.Kind operation,
      boolean all) {
    for (int i = 0; i < columns.size(); i++) {
      int position = i;
      Kind kind = Typed.common(values.stream().map(row -> row.get(position)).toList());
      for (int arm = 0; arm < selects.size(); arm++) {
        writer.put(
            selects.get(arm), columns.get(i), new Typed(values.get(arm).get(i).as(kind), kind));
      }
    }
    return writer.done(
        selects.stream()
            .map(SelectBuilder::build)
            .reduce(
                (left, right) -> new Query.Combine(operation, all, false, left, right, Span.NONE))
            .orElseThrow());
  }

  /** A shadow that the arms do not give is that of the row itself. */
  private From numbered(From rows, List<Column> present, Set<Column> needed) {
    SelectBuilder select =
        PlanWriter.keep(needed.stream().filter(present::contains).toList()).from(rows);
    needed.stream()
        .filter(column -> !present.contains(column))
        .forEach(column -> writer.put(select, column, writer.values.write(Shadows.ofRow())));
    return writer.done(select);
  }
}
