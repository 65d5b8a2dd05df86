package grainline.diff;

import grainline.compiler.AnalyzedQuery;
import grainline.compiler.Compiled;
import grainline.compiler.Understanding;
import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Location;
import grainline.graph.EdgeKind;
import grainline.graph.NodeType;
import grainline.sources.BuildConfig;
import grainline.sources.Definition;
import grainline.sources.Script;
import grainline.sql.lineage.Lineage;
import grainline.sql.parse.ScriptStatement;
import grainline.sql.text.Dialect;
import grainline.sql.text.TableName;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * SQL, columns and settings of a model that dbt or the warehouse would refuse to make a table of.
 */
public final class Shape {
  private Shape() {}

  /** Whether a table is known not to have a column. */
  public static boolean lacks(Compiled table, String column) {
    return table.definition().build().storage() != BuildConfig.Storage.EXTERNAL
        && (table.understanding() == Understanding.ANALYZED
            || table.definition().node().type() == NodeType.SEED)
        && table.definition().build().rewrites().isEmpty()
        && !table.table().open()
        && table.table().columns().stream()
            .noneMatch(known -> known.name().equalsIgnoreCase(column));
  }

  /** The columns that a table's settings or harmless hooks name, and that it newly lacks. */
  static List<Diagnostic> missingColumns(
      @Nullable Compiled old, Compiled now, Set<String> removed) {
    List<Diagnostic> faults = new ArrayList<>();
    BuildConfig build = now.definition().build();
    Location at = now.definition().node().location();
    for (BuildConfig.NamedColumn named : build.columns()) {
      boolean before = old != null && old.definition().build().columns().contains(named);
      // A warehouse's own columns, such as _PARTITIONTIME, start with an underscore.
      if (named.need() == BuildConfig.Need.MENTIONED) {
        continue;
      }
      if (removed.contains(named.column())
          || (!before && !named.column().startsWith("_") && lacks(now, named.column()))) {
        faults.add(
            Diagnostic.problem(
                now.id(),
                Code.INVALID_CONFIG,
                at,
                "its " + named.setting() + " names " + named.column() + ", which it does not have",
                "keep the column, or take it out of " + named.setting()));
      }
    }
    for (Script script : build.scripts()) {
      ScriptStatement statement = script.statement();
      TableName target = statement.target();
      if (script.phase() != Script.Phase.POST_HOOK
          || target == null
          || !target.matches(now.definition().relation())
          || !statement.names().stream().allMatch(target::matches)) {
        continue;
      }
      statement.words().stream()
          .skip(2)
          .filter(word -> removed.contains(word) && !target.parts().contains(word))
          .forEach(
              column ->
                  faults.add(
                      Diagnostic.problem(
                          now.id(),
                          Code.INVALID_CONFIG,
                          at,
                          "its post-hook names " + column + ", which it does not have",
                          "keep the column, or change the hook")));
    }
    return faults.stream().distinct().toList();
  }

  static List<Diagnostic> faults(@Nullable Compiled model) {
    return model == null
        ? List.of()
        : Stream.of(semicolons(model), lateRefs(model), columns(model), ContractTypes.faults(model))
            .flatMap(List::stream)
            .toList();
  }

  /** dbt refuses a ref that it did not see while it parsed. */
  private static List<Diagnostic> lateRefs(Compiled model) {
    return model.metadata().edges().stream()
        .filter(
            edge ->
                edge.kind() == EdgeKind.READS
                    && edge.from().startsWith(NodeType.MODEL.id(""))
                    && model.understanding() == Understanding.ANALYZED)
        .filter(
            edge ->
                model.definition().build().storage() != BuildConfig.Storage.EXTERNAL
                    && model.definition().dependencies().stream()
                        .noneMatch(known -> known.id().equals(edge.from())))
        .map(
            edge ->
                Diagnostic.problem(
                    model.id(),
                    Code.INVALID_CONFIG,
                    edge.evidence().location(),
                    "dbt does not see its ref to "
                        + edge.from().replaceFirst(".*\\.", "")
                        + " while it parses",
                    "add a line `-- depends_on: {{ ref(…) }}`"))
        .toList();
  }

  /** dbt writes a model's SQL into parentheses, but for some views and for Spark's tables. */
  public static List<Diagnostic> semicolons(Compiled model) {
    Dialect dialect = model.definition().dialect();
    BuildConfig build = model.definition().build();
    boolean bare =
        build.storage() == BuildConfig.Storage.REBUILT
            && (Set.of(Dialect.SPARK, Dialect.DATABRICKS, Dialect.ATHENA).contains(dialect)
                || (build.materialized().equals("view")
                    && Set.of(Dialect.BIGQUERY, Dialect.TRINO).contains(dialect)));
    return model.queries().stream()
        .map(AnalyzedQuery::query)
        .filter(
            query ->
                !bare
                    && build.storage() != BuildConfig.Storage.EXTERNAL
                    && (build.storage() != BuildConfig.Storage.CUSTOM
                        || model.definition().node().type() == NodeType.TEST)
                    && query.sql().contains(";")
                    && query.tokens(dialect).contains(";"))
        .limit(1)
        .map(
            query ->
                Diagnostic.problem(
                    model.id(),
                    Code.INVALID_SQL,
                    query.locate(query.sql().lastIndexOf(';')),
                    "it has a semicolon, and dbt wraps its SQL in another statement",
                    "remove the semicolon"))
        .toList();
  }

  private static List<Diagnostic> columns(Compiled model) {
    if (model.definition().node().type() != NodeType.MODEL
        || model.understanding() != Understanding.ANALYZED
        || model.queries().isEmpty()) {
      return List.of();
    }
    List<Diagnostic> faults = new ArrayList<>();
    AnalyzedQuery query = model.queries().getFirst();
    query
        .analysis()
        .ifPresent(
            analysis -> {
              Set<String> given = new HashSet<>();
              Set<String> promised =
                  model.definition().columns().stream()
                      .map(Definition.Column::name)
                      .collect(Collectors.toCollection(LinkedHashSet::new));
              boolean contract = model.definition().build().governance().contracted();
              boolean open = analysis.result().open();
              for (Lineage.Output output : analysis.lineage().outputs()) {
                Location at = query.query().locate(output.span().start());
                // DuckDB renames the second of two.
                if (!given.add(output.name())
                    && !open
                    && model.definition().dialect() != Dialect.DUCKDB) {
                  faults.add(
                      Diagnostic.problem(
                          model.id(),
                          Code.INVALID_SQL,
                          at,
                          "it has two columns called " + output.name(),
                          "rename or remove one of them"));
                } else if (contract && !open && !promised.contains(output.name())) {
                  faults.add(
                      Diagnostic.problem(
                          model.id(),
                          Code.INVALID_SQL,
                          at,
                          "its contract has no column " + output.name(),
                          "add the column and its data_type to the contract"));
                }
              }
              for (Definition.Column column : model.definition().columns()) {
                if (contract && !open && !given.contains(column.name())) {
                  faults.add(
                      Diagnostic.problem(
                          model.id(),
                          Code.INVALID_SQL,
                          column.location(),
                          "its contract promises "
                              + column.name()
                              + ", which its SQL does not give",
                          "keep the column, or drop it in a new version of the model"));
                }
              }
            });
    return faults;
  }
}
