package grainline.tools.metric;

import grainline.core.Address;
import grainline.graph.Edge;
import grainline.graph.EdgeKind;
import grainline.graph.Labels;
import grainline.graph.Node;
import grainline.graph.NodeType;
import grainline.graph.Property;
import grainline.graph.Walk;
import grainline.graph.query.Flow;
import grainline.sql.SqlAnalyzer;
import grainline.sql.plan.BoundQuery;
import grainline.sql.plan.Column;
import grainline.sql.plan.Definitions;
import grainline.sql.plan.Plan;
import grainline.sql.plan.Scalars;
import grainline.sql.step.Step;
import grainline.sql.step.StepText;
import grainline.sql.step.Steps;
import grainline.workspace.index.Index;
import grainline.workspace.index.Outline;
import grainline.workspace.index.StoredQuery;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Every predicate and expression above a metric that decides who is counted, or with what value.
 */
final class EffectiveDefinition {

  private final Index index;
  private final Flow flow;
  private final Set<String> seen = new HashSet<>();
  private final List<Node> ordered = new ArrayList<>();
  private final Set<String> columns;

  EffectiveDefinition(Index index, Node metric) {
    this.index = index;
    flow = new Flow(index.graph());
    visit(metric);
    columns =
        Walk.reach(
            ordered.stream()
                .flatMap(node -> flow.influences(node.id()).stream())
                .map(Edge::from)
                .toList(),
            column -> flow.upstream(column).stream().map(Edge::from));
  }

  /** The metric and all that it is made from, parents first. */
  List<Node> nodes() {
    return ordered;
  }

  private void visit(Node node) {
    if (node.type() == NodeType.SEMANTIC_MODEL || !seen.add(node.id())) {
      return;
    }
    for (Edge edge : index.graph().edgesInto(node.id())) {
      if (edge.kind().carriesMeaning()) {
        index.graph().node(Address.of(edge.from()).node()).ifPresent(this::visit);
      }
    }
    ordered.add(node);
  }

  /** The steps of a table, or the definition of anything else. */
  List<Meaning.Step> steps(Node node) {
    Outline outline = index.outline(node.id()).orElse(null);
    if (outline == null) {
      String written = node.get(Property.DEFINITION);
      return written.isEmpty()
          ? List.of()
          : List.of(
              new Meaning.Step(
                  node.name(), "value", node.name() + " = " + written, node.location()));
    }
    List<StoredQuery> queries = index.queries(node.id());
    if (queries.isEmpty()) {
      boolean start =
          index.graph().dependencies(node.id()).stream()
              .noneMatch(edge -> edge.kind() == EdgeKind.READS);
      return start
          ? List.of(
              new Meaning.Step(
                  Labels.label(node),
                  "source",
                  "the "
                      + (node.attribute(Node.RAW_FILE).isEmpty() ? node.type().label() : "file")
                      + " "
                      + (node.type() == NodeType.STREAM ? node.name() : outline.relation().name()),
                  node.location()))
          : List.of();
    }
    List<Meaning.Step> steps = new ArrayList<>();
    Set<String> told = new HashSet<>();
    for (StoredQuery stored : queries) {
      boolean later = !stored.query().equals(queries.getFirst().query());
      if (stored.analysis() == null) {
        continue;
      }
      BoundQuery query =
          SqlAnalyzer.bind(stored.query().sql(), outline.dialect(), index.catalog(outline));
      Definitions definitions = new Definitions(query);
      String run =
          !later
              ? ""
              : node.type() == NodeType.MODEL ? "on incremental runs: " : "in a later statement: ";
      for (Step step : relevant(node, query, definitions)) {
        String text = new StepText(definitions).of(step);
        if (told.add(text) || !later) {
          steps.add(
              new Meaning.Step(
                  node.name(), kind(step), run + text, stored.query().locate(step.span().start())));
        }
      }
    }
    return steps.stream().distinct().toList();
  }

  private static String kind(Step step) {
    return switch (step) {
      case Step.Read read -> "read";
      case Step.Filter filter -> "filter";
      case Step.Join join -> "join";
      case Step.Grouping group -> group.plan() instanceof Plan.Filter ? "filter" : "group";
      case Step.Arm arm -> "combine";
      case Step.Limit limit -> "limit";
      case Step.Value value -> "value";
    };
  }

  /**
   * Whatever decides rows counts. A value counts if the metric, or a step that counts, is computed
   * from it.
   */
  private List<Step> relevant(Node node, BoundQuery query, Definitions definitions) {
    boolean any = columns.contains(new Address(node.id(), Address.ANY_COLUMN).id());
    List<Step> steps =
        Steps.of(query, definitions).stream()
            .filter(
                step ->
                    !(step instanceof Step.Read
                        || (step instanceof Step.Grouping group && group.scalars().isEmpty())))
            .toList();
    Set<Column> used =
        definitions.sources(
            Stream.concat(
                    query.outputs().stream()
                        .filter(
                            output ->
                                any || columns.contains(new Address(node.id(), output.name()).id()))
                        .map(BoundQuery.Output::column),
                    steps.stream()
                        .filter(step -> !(step instanceof Step.Value))
                        .flatMap(step -> step.scalars().stream())
                        .flatMap(scalar -> Scalars.columns(scalar).stream()))
                .toList());
    return steps.stream()
        .filter(step -> !(step instanceof Step.Value value) || used.contains(value.column()))
        .toList();
  }
}
