package grainline.agent.context;

import grainline.compiler.semantic.Layer;
import grainline.compiler.semantic.Refused;
import grainline.compiler.semantic.sql.MetricSql;
import grainline.core.Phrases;
import grainline.graph.Node;
import grainline.graph.NodeType;
import grainline.graph.Property;
import grainline.sources.semantic.Metric;
import grainline.sql.SqlAnalyzer;
import grainline.sql.lineage.Lineage;
import grainline.sql.text.SqlException;
import grainline.workspace.index.Index;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Finds the metrics that a question names, and says how each is computed. */
final class Recipes {
  private static final int MAX = 4;

  private final List<Entry> entries = new ArrayList<>();
  private final Set<String> tables;
  private final Map<String, Recipe> written = new ConcurrentHashMap<>();

  /** {@code names} has the stems of its name, its label and each synonym. */
  private record Entry(Node node, List<Set<String>> names) {}

  /** A metric's text, and the ids of the tables that its SQL reads. */
  record Recipe(String text, List<String> tables) {}

  Recipes(Index index, Set<String> tables) {
    this.tables = tables;
    for (Node node : index.graph().nodes(NodeType.METRIC)) {
      List<String> names = new ArrayList<>(List.of(node.name().replace('.', ' ')));
      if (!node.isField()) {
        names.add(node.get(Property.LABEL));
        names.addAll(node.get(Property.SYNONYMS));
      }
      entries.add(
          new Entry(
              node,
              names.stream()
                  .map(name -> Set.copyOf(Stems.of(name)))
                  .filter(stems -> !stems.isEmpty())
                  .toList()));
    }
  }

  private static List<String> all(Node node, String attribute) {
    return node.attributes().stream()
        .filter(each -> each.name().equals(attribute))
        .map(Node.Attribute::value)
        .distinct()
        .toList();
  }

  List<Recipe> best(Set<String> asked, Index index) {
    double[] scores = entries.stream().mapToDouble(entry -> score(entry, asked)).toArray();
    return Phrases.first(Postings.ranked(scores, 0), MAX).stream()
        .map(i -> entries.get(i).node())
        .map(node -> written.computeIfAbsent(node.id(), id -> write(node, index)))
        .filter(recipe -> !recipe.text().isEmpty())
        .toList();
  }

  /** A BI tool has thousands of measures, so one of those counts only if it is named in full. */
  private static double score(Entry entry, Set<String> asked) {
    double best = 0;
    for (Set<String> name : entry.names()) {
      double found = (double) name.stream().filter(asked::contains).count();
      double share = found / name.size();
      if (entry.node().isField() ? share == 1 : share >= 0.5) {
        best = Math.max(best, share * share * (2 + found) * (entry.node().isField() ? 0.5 : 1));
      }
    }
    return best;
  }

  private Recipe write(Node node, Index index) {
    StringBuilder text = new StringBuilder(node.name());
    List<String> synonyms = node.get(Property.SYNONYMS);
    text.append(synonyms.isEmpty() ? "" : " (also " + String.join(", ", synonyms) + ")")
        .append(": ")
        .append(Phrases.brief(node.description(), 400))
        .append('\n');
    all(node, Metric.PITFALL)
        .forEach(
            pitfall -> text.append("  Mind: ").append(Phrases.brief(pitfall, 300)).append('\n'));
    Layer layer = index.layer();
    Metric metric = layer.metric(node.id());
    try {
      if (metric != null) {
        String sql = MetricSql.compile(layer, List.of(metric), List.of(), List.of(), false).sql();
        List<String> read =
            SqlAnalyzer.analyze(sql, metric.dialect(), index.catalog()).lineage().reads().stream()
                .map(Lineage.Read::table)
                .distinct()
                .toList();
        return tables.containsAll(read)
            ? new Recipe(text + "  " + sql.strip().replaceAll("\\s*\\n\\s*", " ") + "\n", read)
            : new Recipe("", List.of());
      }
    } catch (Refused | SqlException e) {
      text.append("  It has no SQL for all rows at once.\n");
    }
    String definition = node.get(Property.DEFINITION);
    return new Recipe(
        text + (definition.isEmpty() ? "" : "  " + Phrases.brief(definition, 400) + "\n"),
        List.of());
  }
}
