package grainline.tools.metric;

import grainline.compiler.semantic.Ingredients;
import grainline.compiler.semantic.Layer;
import grainline.core.Address;
import grainline.graph.Edge;
import grainline.graph.EdgeKind;
import grainline.graph.Node;
import grainline.graph.NodeType;
import grainline.io.json.Json;
import grainline.sources.semantic.Metric;
import grainline.workspace.index.Index;
import grainline.workspace.meaning.Clause;
import grainline.workspace.meaning.Derivation;
import grainline.workspace.meaning.ModelPlans;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The formula of a metric or a column, with the filters and joins that can change its value. */
final class EffectiveDefinition {
  private final Index index;
  private final Layer layer;
  private final Node subject;
  private final Set<String> seen = new HashSet<>();

  /** The metric, and the metrics and fields that it is made from, parents first. */
  private final List<Node> fields = new ArrayList<>();

  private final List<Address> wanted = new ArrayList<>();
  private final List<Address> tested = new ArrayList<>();
  private final Derivation derivation;

  EffectiveDefinition(Index index, Layer layer, ModelPlans plans, Node subject) {
    this.index = index;
    this.layer = layer;
    this.subject = subject;
    Address address = Address.of(subject.id());
    if (index.outline(address.node()).isPresent()) {
      wanted.add(address);
    } else {
      visit(subject, true);
    }
    derivation = Derivation.ofValues(plans, wanted, tested);
  }

  private void visit(Node node, boolean forValue) {
    if (node.type() == NodeType.SEMANTIC_MODEL || !seen.add(node.id())) {
      return;
    }
    for (Edge edge : index.graph().edgesInto(node.id())) {
      Address from = Address.of(edge.from());
      boolean value = forValue && edge.kind() != EdgeKind.FILTER;
      if (!edge.kind().carriesMeaning()) {
        continue;
      }
      if (index.outline(from.node()).isEmpty()) {
        index.graph().node(from.node()).ifPresent(input -> visit(input, value));
      } else if (!from.isColumn()
          || edge.kind() == EdgeKind.JOIN
          || edge.kind() == EdgeKind.GROUP) {
        wanted.add(new Address(from.node(), ""));
      } else {
        (value ? wanted : tested).add(from);
      }
    }
    fields.add(node);
  }

  Node subject() {
    return subject;
  }

  Derivation derivation() {
    return derivation;
  }

  /** The column that it is, unless it is a metric. */
  Optional<Address> column() {
    return fields.isEmpty() ? wanted.stream().findFirst() : Optional.empty();
  }

  /** All that it is made from, and the metric itself. */
  List<Node> nodes() {
    return Stream.concat(
            derivation.tables().stream().flatMap(id -> index.graph().node(id).stream()),
            fields.stream())
        .toList();
  }

  /** The steps that the semantic layer or the BI tool adds to those of the tables. */
  List<Meaning.Step> ownSteps() {
    List<Meaning.Step> steps = new ArrayList<>();
    for (Node field : fields) {
      String written = field.definition();
      if (layer.metric(field.id()) == null && !written.isEmpty()) {
        steps.add(
            new Meaning.Step(
                field.name(), "value", field.name() + " = " + written, field.location()));
      }
    }
    Metric metric = layer.metric(subject.id());
    if (metric != null) {
      for (Ingredients.Line line : Ingredients.all(layer, metric).lines()) {
        steps.add(new Meaning.Step(subject.name(), "metric", line.text(), line.location()));
      }
    }
    return steps;
  }

  static Meaning.Step step(Clause clause) {
    String kind = clause.kind() == Clause.Kind.DEDUPE ? "filter" : Json.label(clause.kind());
    return new Meaning.Step(clause.of(), kind, clause.scopedText(), clause.location());
  }
}
