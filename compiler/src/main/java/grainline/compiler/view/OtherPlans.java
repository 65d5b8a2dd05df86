package grainline.compiler.view;

import grainline.compiler.semantic.Ingredients;
import grainline.compiler.semantic.Layer;
import grainline.compiler.semantic.Refused;
import grainline.compiler.semantic.sql.MetricSql;
import grainline.sources.semantic.Metric;
import grainline.sql.SqlAnalyzer;
import grainline.sql.plan.BoundQuery;
import grainline.sql.schema.Catalog;
import grainline.sql.schema.Table;
import grainline.sql.text.Dialect;
import grainline.sql.text.SqlException;
import grainline.sql.text.TableName;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The plans of what is not a model: metrics and the expressions of BI fields. */
public final class OtherPlans {
  private OtherPlans() {}

  /** The query that computes a metric by some dimensions, or null if there is none. */
  public static @Nullable BoundQuery ofMetric(
      RevisionView side, Layer layer, Metric metric, List<String> by) {
    Map<TableName, String> tables = new HashMap<>();
    Ingredients.all(layer, metric).uses().stream()
        .map(use -> side.relation(use.table()))
        .filter(Objects::nonNull)
        .forEach(relation -> tables.put(relation.definition().relation(), relation.id()));
    Catalog catalog =
        name ->
            tables.entrySet().stream()
                .filter(entry -> entry.getKey().matches(name))
                .findFirst()
                .map(entry -> side.table(entry.getValue()))
                .orElseGet(() -> Table.unknown(name.toString()));
    try {
      return SqlAnalyzer.bind(
          MetricSql.compile(layer, List.of(metric), by, List.of(), false).sql(),
          metric.dialect(),
          catalog);
    } catch (Refused | SqlException e) {
      return null;
    }
  }

  /** A query of one expression over one table, or nothing if that does not parse. */
  public static Optional<BoundQuery> ofExpression(String sql, Dialect dialect) {
    try {
      return Optional.of(
          SqlAnalyzer.bind(
              "select " + sql + " as value from t",
              dialect,
              name -> Table.unknown(name.toString())));
    } catch (SqlException e) {
      return Optional.empty();
    }
  }
}
