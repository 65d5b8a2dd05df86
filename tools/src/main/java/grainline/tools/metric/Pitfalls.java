package grainline.tools.metric;

import grainline.compiler.semantic.Ingredients;
import grainline.compiler.semantic.Layer;
import grainline.compiler.semantic.Wording;
import grainline.compiler.semantic.sql.MetricSql;
import grainline.core.Code;
import grainline.core.Phrases;
import grainline.core.Severity;
import grainline.graph.Node;
import grainline.graph.NodeType;
import grainline.graph.Property;
import grainline.sources.semantic.Calculation;
import grainline.sources.semantic.Metric;
import grainline.sql.Analysis;
import grainline.sql.SqlAnalyzer;
import grainline.sql.text.SqlException;
import grainline.workspace.index.Index;
import grainline.workspace.index.StoredQuery;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** How a metric is easily misread: what its authors say, and what follows from its definition. */
record Pitfalls(Index index, Layer layer) {
  private static final Pattern NOT_ADDITIVE =
      Pattern.compile(
          "(?is)count_distinct|avg|median|\\w*percentile.*|(avg|median|count\\s*\\(\\s*distinct)\\b.*");

  /** {@code above} has the metric and all that it is made from. */
  List<String> of(Node node, List<Node> above) {
    Set<String> found = new LinkedHashSet<>(Meaning.all(node, Metric.PITFALL));
    for (Node input : above) {
      if (!input.id().equals(node.id())) {
        Meaning.all(input, Metric.PITFALL).stream()
            .filter(text -> !found.contains(text))
            .forEach(text -> found.add(input.name() + ": " + text));
      }
    }
    Metric metric = layer.metric(node.id());
    if (metric != null) {
      found.addAll(ofCalculation(metric));
    }
    for (Node table : above) {
      index.queries(table.id()).stream()
          .limit(1)
          .forEach(query -> found.addAll(repeatedRows(table, query)));
    }
    String own = Wording.normal(node.get(Property.DEFINITION));
    List<String> rivals =
        index.graph().named(node.name()).stream()
            .filter(
                other ->
                    other.type() == NodeType.METRIC
                        && !Wording.normal(other.get(Property.DEFINITION)).equals(own))
            .map(other -> other.location().toString())
            .toList();
    if (!rivals.isEmpty()) {
      found.add(
          "A metric of the same name is written differently at " + Phrases.some(rivals, 3) + ".");
    }
    return List.copyOf(found);
  }

  private static List<String> repeatedRows(Node table, StoredQuery query) {
    Analysis analysis = query.analysis();
    return analysis == null
        ? List.of()
        : analysis.findings().stream()
            .filter(
                finding -> finding.kind() == Code.FAN_OUT && finding.severity() == Severity.ERROR)
            .map(
                finding ->
                    "In "
                        + table.name()
                        + ", "
                        + finding.message()
                        + " ("
                        + query.query().locate(finding.span().start())
                        + ").")
            .toList();
  }

  private List<String> ofCalculation(Metric metric) {
    List<String> found = new ArrayList<>();
    switch (metric.calculation()) {
      case Calculation.Ratio ratio ->
          found.add("A ratio: do not add up or average its values. Ask for the coarser grouping.");
      case Calculation.Cumulative total ->
          found.add(
              "Its periods overlap, so they do not add up. A longer period shows its "
                  + total.periodValue()
                  + " value.");
      case Calculation.Conversion conversion ->
          found.add(
              "A conversion counts in the period of its base event, so recent periods are still open.");
      default -> {}
    }
    List<Ingredients.Leaf> leaves = Ingredients.all(layer, metric).leaves();
    if (metric.calculation() instanceof Calculation.Expression
        && leaves.stream().map(leaf -> leaf.simple().model()).distinct().count() > 1) {
      found.add(
          "Each aggregate runs over all rows of its own table, whether or not they match a row of the other.");
    }
    for (Ingredients.Leaf leaf : leaves) {
      Calculation.Simple simple = leaf.simple();
      String name =
          leaf.metric().id().equals(metric.id())
              ? metric.node().name()
              : leaf.metric().node().name();
      if (simple.nonAdditive() != null) {
        found.add(
            name
                + " is a balance: only one "
                + simple.nonAdditive().dimension()
                + " of a period counts, so its periods do not add up.");
      } else if (NOT_ADDITIVE
          .matcher(simple.function().isEmpty() ? simple.value().text() : simple.function())
          .matches()) {
        found.add("The values of " + name + " for groups or periods do not add up to its total.");
      }
    }
    return found;
  }

  /** What the keys and rules of the index say against a compiled query. */
  static List<String> ofQuery(MetricSql.Query query, Metric metric, Index index) {
    try {
      Analysis analysis = SqlAnalyzer.analyze(query.sql(), metric.dialect(), index.catalog());
      Stream<String> found =
          analysis.findings().stream()
              .filter(
                  finding ->
                      finding.severity() != Severity.NOTE
                          && finding.code() != Code.LEFT_JOIN_UNDONE
                          && finding.code() != Code.SAMPLED_RESULT)
              .filter(finding -> !query.spreads() || finding.kind() != Code.FAN_OUT)
              .map(finding -> "Check this: " + finding.message() + ".");
      Stream<String> trusted =
          analysis.joins().stream()
              .filter(
                  join ->
                      join.kind().equals("left")
                          && !join.isLookUp()
                          && !join.label().equals("counted")
                          && !join.label().startsWith("per_"))
              .map(
                  join ->
                      "No test or SQL shows that "
                          + join.label()
                          + " is unique on the key that it is joined by. Rows repeat if it is not.");
      return Stream.concat(found, trusted).distinct().toList();
    } catch (SqlException e) {
      return List.of("The query could not be checked: " + e.reason() + ".");
    }
  }
}
