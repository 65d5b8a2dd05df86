package grainline.compiler;

import grainline.compiler.semantic.Layer;
import grainline.compiler.semantic.Wiring;
import grainline.compiler.semantic.sql.ViewQueries;
import grainline.graph.Node;
import grainline.graph.NodeType;
import grainline.sources.Definition;
import grainline.sources.LinkContext;
import grainline.sources.Rendering;
import grainline.sources.identity.TableSpelling;
import grainline.sources.semantic.Metric;
import grainline.sources.semantic.SemanticModel;
import grainline.sources.semantic.Semantics;
import grainline.sql.schema.Table;
import grainline.sql.text.TableName;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;

/** Adds semantic models and metrics to a revision, whichever source they come from. */
public final class SemanticLinking {
  private final List<SemanticModel> models = new ArrayList<>();
  private final List<Metric> metrics = new ArrayList<>();

  /** The layer of a compiled revision. */
  public static Layer layer(Revision revision) {
    SemanticLinking all = new SemanticLinking();
    for (Map<String, Record> attached : new TreeMap<>(revision.links().attachments()).values()) {
      if (attached.get(Semantics.MODEL) instanceof SemanticModel model) {
        all.models.add(model);
      } else if (attached.get(Semantics.METRIC) instanceof Metric metric) {
        all.metrics.add(metric);
      }
    }
    return new Layer(
        new Semantics(all.models, all.metrics),
        id ->
            Optional.ofNullable(revision.relations().get(id))
                .map(Compiled::table)
                .orElseGet(() -> Table.unknown(id)));
  }

  /** Keeps those that {@code added} gives a node. */
  void add(Semantics found, Predicate<Node> added) {
    found.models().stream().filter(model -> added.test(model.node())).forEach(models::add);
    found.metrics().stream().filter(metric -> added.test(metric.node())).forEach(metrics::add);
  }

  /** What writes out the queries of the semantic views among the nodes. */
  ViewQueries viewQueries(Collection<Node> nodes) {
    return new ViewQueries(new Layer(new Semantics(models, metrics), Table::unknown), nodes);
  }

  void link(LinkContext linking) {
    if (!models.isEmpty() || !metrics.isEmpty()) {
      models.replaceAll(model -> placed(model, linking));
      models.forEach(model -> linking.attach(model.id(), Semantics.MODEL, model));
      metrics.forEach(metric -> linking.attach(metric.id(), Semantics.METRIC, metric));
      Wiring.add(new Semantics(models, metrics), linking);
    }
  }

  /** The model with the id of its table. A query in place of a table becomes a relation. */
  private static SemanticModel placed(SemanticModel model, LinkContext linking) {
    SemanticModel.Rows rows = model.rows();
    if (!rows.id().isEmpty() || rows.sql().isEmpty()) {
      return model;
    }
    String id;
    if (rows.sql().startsWith("(")) {
      id = NodeType.DERIVED_TABLE.id(model.id().substring(model.id().indexOf(':') + 1));
      Rendering sql =
          new Rendering(
              List.of(
                  Rendering.Query.fromLine(
                      rows.sql(), rows.location().file(), rows.location().line())),
              List.of(),
              List.of(),
              List.of());
      Node node =
          new Node(id, NodeType.DERIVED_TABLE, model.node().name() + "_source", rows.location());
      linking.define(
          Definition.of(node, TableName.of("__semantic__", id), model.dialect(), upstream -> sql));
    } else {
      id = linking.mention(TableSpelling.of(rows.sql()), rows.location()).id();
    }
    return model.with(model.node(), new SemanticModel.Rows(id, rows.sql(), rows.location()));
  }
}
