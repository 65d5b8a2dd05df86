package grainline.sources.bi;

import grainline.core.Location;
import grainline.graph.Node;
import grainline.graph.NodeType;
import grainline.graph.Property;
import grainline.sources.LinkContext;
import grainline.sources.semantic.Calculation;
import grainline.sources.semantic.Formula;
import grainline.sources.semantic.Metric;
import grainline.sources.semantic.SemanticModel;
import grainline.sources.semantic.Semantics;
import java.util.List;
import java.util.Locale;

/** Describes a BI tool's measure as a metric, so that {@code metric} can explain and compile it. */
public final class MeasureMetrics {

  private MeasureMetrics() {}

  /**
   * Stores the metric with the measure's node, and its semantic model with the dataset's.
   *
   * @param table the id of the relation that the dataset shows, or ""
   * @param sql the whole aggregate over that relation's columns, or "" if it is no such thing
   * @param reason why there is no such SQL
   */
  public static void attach(
      LinkContext linking, Node dataset, String table, Node measure, String sql, String reason) {
    Location at = measure.location();
    String from =
        linking
            .definition(table)
            .filter(found -> found.node().type() != NodeType.DERIVED_TABLE)
            .map(found -> found.relation().toString())
            .orElse("");
    SemanticModel model =
        new SemanticModel(
            bare(dataset),
            dataset.id(),
            dataset.name().toLowerCase(Locale.ROOT),
            linking.dialect(),
            new SemanticModel.Rows(table, from, dataset.location()),
            "",
            List.of(),
            List.of(),
            List.of());
    Calculation calculation =
        sql.isEmpty() || table.isEmpty()
            ? new Calculation.Opaque(measure.definition(), reason, List.of(dataset.id()))
            : new Calculation.Simple(dataset.id(), "", Formula.ofColumns(sql, at));
    Metric metric =
        new Metric(
            bare(measure),
            dataset.id(),
            measure.name().toLowerCase(Locale.ROOT),
            linking.dialect(),
            calculation,
            List.of());
    linking.attach(dataset.id(), Semantics.MODEL, model);
    linking.attach(measure.id(), Semantics.METRIC, metric);
  }

  /** The graph holds the rest already. */
  private static Node bare(Node node) {
    return new Node(
        node.id(),
        node.type(),
        node.name(),
        node.location(),
        node.description(),
        List.of(),
        Property.FIELD_OF.of(node.get(Property.FIELD_OF)));
  }
}
