package grainline.compiler.semantic;

import grainline.core.Address;
import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Location;
import grainline.core.Strength;
import grainline.graph.EdgeKind;
import grainline.graph.Node;
import grainline.graph.NodeType;
import grainline.graph.Property;
import grainline.sources.Contribution;
import grainline.sources.LinkContext;
import grainline.sources.semantic.Formula;
import grainline.sources.semantic.Metric;
import grainline.sources.semantic.SemanticModel;
import grainline.sources.semantic.Semantics;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Adds the edges and problems of semantic models and metrics, once their tables are known. */
public final class Wiring {
  private final Layer layer;
  private final LinkContext linking;
  private final Set<String> edges = new HashSet<>();

  private Wiring(Semantics semantics, LinkContext linking) {
    this.linking = linking;
    layer = new Layer(semantics, linking::table);
  }

  public static void add(Semantics semantics, LinkContext linking) {
    Wiring wiring = new Wiring(semantics, linking);
    semantics.models().forEach(wiring::model);
    semantics.metrics().forEach(wiring::metric);
  }

  /**
   * A node for each entity and dimension, which are to a semantic model what columns are to a
   * table.
   */
  public static List<Node> fields(SemanticModel model) {
    Map<String, Node> nodes = new LinkedHashMap<>();
    for (SemanticModel.Entity entity : model.entities()) {
      nodes.putIfAbsent(
          entity.name(),
          field(
              model,
              entity.name(),
              label(entity.kind()) + " entity",
              entity.value(),
              entity.description()));
    }
    for (SemanticModel.Dimension dimension : model.dimensions()) {
      String kind =
          label(dimension.kind())
              + (dimension.grain() == null ? "" : " by " + dimension.grain().label());
      nodes.putIfAbsent(
          dimension.name(),
          field(model, dimension.name(), kind, dimension.value(), dimension.description()));
    }
    return List.copyOf(nodes.values());
  }

  private static String label(Enum<?> kind) {
    return kind.name().toLowerCase(Locale.ROOT);
  }

  private static Node field(
      SemanticModel model, String name, String kind, Formula value, String description) {
    return new Node(
            Contribution.columnId(model.id(), name),
            NodeType.COLUMN,
            model.node().name() + "." + name,
            value.location(),
            description,
            List.of(),
            Property.TYPE.of(kind))
        .with(Property.DEFINITION, Wording.tidy(value.text()));
  }

  private void model(SemanticModel model) {
    edge(model.rows().id(), model.id(), EdgeKind.OVER, model.rows().location());
    model.entities().forEach(entity -> field(model, entity.name(), entity.value()));
    model.dimensions().forEach(dimension -> field(model, dimension.name(), dimension.value()));
  }

  private void field(SemanticModel model, String name, Formula value) {
    Ingredients found = Ingredients.of(layer, model, name, value);
    for (Ingredients.Use use : found.uses()) {
      boolean copy =
          use.kind() == EdgeKind.TRANSFORM && value.text().equalsIgnoreCase(use.column());
      use(
          use,
          Contribution.columnId(model.id(), name),
          copy ? EdgeKind.COPY : use.kind(),
          model.id());
    }
    faults(model.id(), found);
  }

  private void metric(Metric metric) {
    Ingredients found = Ingredients.own(layer, metric);
    found
        .parents()
        .forEach(
            (id, at) ->
                edge(
                    id,
                    metric.id(),
                    layer.metric(id) == null ? EdgeKind.OVER : EdgeKind.READS,
                    at));
    found.uses().forEach(use -> use(use, metric.id(), use.kind(), metric.id()));
    faults(metric.id(), found);
    if (found.parents().keySet().stream().anyMatch(id -> layer.metric(id) != null)) {
      Ingredients.all(layer, metric).faults().stream()
          .filter(fault -> fault.reason().equals(metric.name() + Ingredients.CIRCULAR))
          .forEach(
              fault ->
                  linking.add(
                      Diagnostic.problem(
                          metric.id(),
                          Code.CYCLE,
                          fault.location(),
                          fault.reason(),
                          "take it out of its own inputs")));
    }
    linking.describe(
        metric.id(),
        List.of(new Node.Attribute("calculation", Wording.kind(metric.calculation()))));
    if (metric.node().definition().isEmpty()) {
      linking.describe(
          metric.id(),
          Property.DEFINITION.of(
              found.lines().stream()
                  .map(Ingredients.Line::text)
                  .collect(Collectors.joining("; "))));
    }
  }

  private void use(Ingredients.Use use, String to, EdgeKind kind, String owner) {
    if (!use.table().isEmpty() && !use.table().equals(owner)) {
      edge(
          new Address(use.table(), use.column()).id(),
          to,
          use.column().isEmpty() ? EdgeKind.OVER : kind,
          use.location());
    }
  }

  private void edge(String from, String to, EdgeKind kind, Location at) {
    Strength strength = kind == EdgeKind.UNKNOWN ? Strength.ASSUMED : Strength.DECLARED;
    if (edges.add(from + '\n' + to + '\n' + kind)) {
      linking.link(from, to, kind, at, strength);
    }
  }

  private void faults(String id, Ingredients found) {
    for (Ingredients.Fault fault : found.faults()) {
      linking.add(
          fault.missing()
              ? Diagnostic.problem(
                  id,
                  Code.UNKNOWN_COLUMN,
                  fault.location(),
                  fault.reason(),
                  "correct the name, or restore what it names")
              : Diagnostic.problem(
                  id, Code.UNREAD_METRIC, fault.location(), fault.reason(), "read its definition"));
    }
  }
}
