package grainline.tools.metric;

import grainline.compiler.semantic.Wiring;
import grainline.core.Address;
import grainline.graph.Edge;
import grainline.graph.EdgeKind;
import grainline.graph.Labels;
import grainline.graph.Node;
import grainline.graph.NodeType;
import grainline.graph.Walk;
import grainline.graph.query.Flow;
import grainline.sql.SqlAnalyzer;
import grainline.sql.diff.Steps;
import grainline.workspace.index.Index;
import grainline.workspace.index.Outline;
import grainline.workspace.index.StoredQuery;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * Every predicate and expression above a metric that decides who is counted, or with what value.
 */
final class EffectiveDefinition {
  private static final Pattern WORD = Pattern.compile("\\w+");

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
      String written = node.attribute(Wiring.DEFINITION);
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
      List<Steps.Step> own =
          stored.analysis() == null
              ? List.of()
              : relevant(
                  node,
                  Steps.of(
                      SqlAnalyzer.bind(
                          stored.query().sql(), outline.dialect(), index.catalog(outline))));
      for (Steps.Step step : own) {
        if (!later || !told.contains(step.text())) {
          String run =
              !later
                  ? ""
                  : node.type() == NodeType.MODEL
                      ? "on incremental runs: "
                      : "in a later statement: ";
          steps.add(
              new Meaning.Step(
                  node.name(),
                  step.kind().name().toLowerCase(Locale.ROOT),
                  run + step.text(),
                  stored.query().locate(step.span().start())));
        }
      }
      own.forEach(step -> told.add(step.text()));
    }
    return steps.stream().distinct().toList();
  }

  /**
   * Whatever decides rows counts. A value counts if the metric, or a step that counts, names it.
   */
  private List<Steps.Step> relevant(Node node, List<Steps.Step> steps) {
    Set<String> named = new HashSet<>();
    boolean any = columns.contains(new Address(node.id(), Address.ANY_COLUMN).id());
    List<Steps.Step> kept = new ArrayList<>();
    for (Steps.Step step : steps.reversed()) {
      String name = step.text().split(" = ", 2)[0];
      boolean counts =
          step.kind() == Steps.Kind.VALUE
              ? any || named.contains(name) || columns.contains(new Address(node.id(), name).id())
              : step.kind() != Steps.Kind.READ;
      if (counts) {
        kept.add(step);
        WORD.matcher(step.text()).results().map(MatchResult::group).forEach(named::add);
      }
    }
    return kept.reversed();
  }
}
