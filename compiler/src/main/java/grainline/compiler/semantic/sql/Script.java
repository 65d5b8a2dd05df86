package grainline.compiler.semantic.sql;

import grainline.sql.syntax.Verbatim;
import grainline.sql.text.Dialect;
import grainline.sql.write.SelectBuilder;
import grainline.sql.write.SqlBuilder;
import grainline.sql.write.Unparser;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** One query in the making: a chain of named steps. */
final class Script {
  private record Step(String name, SelectBuilder select) {}

  private final Unparser unparser;
  private final Map<String, Step> bySql = new LinkedHashMap<>();

  Script(Dialect dialect) {
    unparser = Unparser.of(dialect);
  }

  /** Adds a step, unless the same one is there, and gives its name. */
  String step(String hint, SelectBuilder select) {
    String name =
        "m" + (bySql.size() + 1) + "_" + hint.replaceAll("\\W", "_").toLowerCase(Locale.ROOT);
    return bySql.computeIfAbsent(unparser.query(select), sql -> new Step(name, select)).name();
  }

  /** A SELECT of the rows that pass conditions, which are SQL from the metrics' formulas. */
  static SelectBuilder where(SelectBuilder select, List<String> conditions) {
    conditions.forEach(condition -> select.where(new Verbatim(condition)));
    return select;
  }

  /**
   * The whole query, which gives the rows of the step with this name, sorted by so many columns.
   */
  String finish(String last, int sorted) {
    List<Step> steps = new ArrayList<>(bySql.values());
    SelectBuilder body =
        steps.getLast().name().equals(last)
            ? steps.removeLast().select()
            : SqlBuilder.select(SqlBuilder.STAR).from(SqlBuilder.table(last));
    steps.forEach(step -> body.with(step.name(), step.select().build()));
    return unparser.lines(body.orderByFirst(sorted).build());
  }
}
