package grainline.tools.sql;

import grainline.sql.Analysis;
import grainline.sql.lineage.ColumnUse;
import grainline.sql.lineage.Lineage;
import grainline.sql.schema.Constraint;
import grainline.sql.schema.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * What a statement gives, as the tool's answers show it.
 *
 * @param keys the minimal strict keys
 * @param keyStrengths for each key, its weakest premise
 * @param keyReasons for each key, its premises
 */
record Reading(
    List<SqlTool.Column> columns,
    List<String> influences,
    List<List<String>> keys,
    List<String> keyStrengths,
    List<String> keyReasons) {
  static final Reading NONE = new Reading(List.of(), List.of(), List.of(), List.of(), List.of());

  /** {@code tableName} gives what to call a table with a given id. */
  static Reading of(Analysis analysis, UnaryOperator<String> tableName) {
    List<SqlTool.Column> columns = new ArrayList<>();
    Set<String> influences = new TreeSet<>();
    Function<ColumnUse, String> name = use -> tableName.apply(use.table()) + "." + use.column();
    for (Lineage.Output output : analysis.lineage().outputs()) {
      Set<String> sources = new TreeSet<>();
      output
          .uses()
          .forEach(use -> (use.kind().isDirect() ? sources : influences).add(name.apply(use)));
      boolean guessed =
          output.uses().stream().anyMatch(use -> use.guessed() && use.kind().isDirect());
      columns.add(
          new SqlTool.Column(
              output.name(), List.copyOf(sources), (output.opaque() || guessed) ? true : null));
    }
    List<String> stars =
        analysis.lineage().openStars().stream()
            .map(star -> tableName.apply(star.table()) + ".*")
            .distinct()
            .toList();
    if (!stars.isEmpty() || analysis.lineage().opaqueColumns()) {
      columns.add(new SqlTool.Column("*", stars, analysis.lineage().opaqueColumns() ? true : null));
    }
    analysis.lineage().influences().forEach(use -> influences.add(name.apply(use)));
    List<Constraint.Unique> keys = new ArrayList<>();
    for (Constraint constraint : analysis.result().constraints()) {
      if (constraint instanceof Constraint.Unique key && key.strict()) {
        keys.add(key);
      }
    }
    return new Reading(
        columns,
        List.copyOf(influences),
        keys.stream().map(Constraint.Unique::columns).toList(),
        keys.stream().map(key -> key.strength().label()).toList(),
        keys.stream().map(Constraint.Unique::reason).toList());
  }

  /**
   * With only the keys that hold for the table, which may have the rows of many runs or of a hook.
   */
  Reading builtAs(Table table) {
    List<List<String>> lasting = new ArrayList<>();
    List<String> strengths = new ArrayList<>();
    List<String> reasons = new ArrayList<>();
    for (List<String> key : keys) {
      table.constraints().stream()
          .flatMap(
              known ->
                  known instanceof Constraint.Unique unique
                          && unique.strict()
                          && unique.columns().equals(key)
                      ? Stream.of(unique)
                      : Stream.empty())
          .findFirst()
          .ifPresent(
              unique -> {
                lasting.add(key);
                strengths.add(unique.strength().label());
                reasons.add(unique.reason());
              });
    }
    return new Reading(columns, influences, lasting, strengths, reasons);
  }
}
