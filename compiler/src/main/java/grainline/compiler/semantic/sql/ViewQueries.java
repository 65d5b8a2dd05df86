package grainline.compiler.semantic.sql;

import grainline.compiler.semantic.Layer;
import grainline.compiler.semantic.Refused;
import grainline.core.Evidence;
import grainline.core.Strength;
import grainline.graph.Edge;
import grainline.graph.EdgeKind;
import grainline.graph.Node;
import grainline.graph.Property;
import grainline.sources.Rendering;
import grainline.sources.semantic.Metric;
import grainline.sql.parse.SemanticViewParser;
import grainline.sql.syntax.Name;
import grainline.sql.syntax.SemanticView;
import grainline.sql.text.TableName;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/**
 * Writes each {@code SEMANTIC_VIEW(...)} out as the query that it stands for, so that it has
 * lineage.
 */
public final class ViewQueries {
  private static final Pattern CALL = Pattern.compile("(?i)semantic_view\\s*\\(");

  private final Layer layer;
  private final List<Node> views;

  /** Of the nodes, only those of semantic views are kept. */
  public ViewQueries(Layer layer, Collection<Node> nodes) {
    this.layer = layer;
    views = nodes.stream().filter(node -> !node.get(Property.SEMANTIC_VIEW).isEmpty()).toList();
  }

  public static boolean mayQuery(String sql) {
    return CALL.matcher(sql).find();
  }

  /** A statement that stands on its own, written out. */
  public Rendering.Query expand(Rendering.Query query) {
    return expand("", query, new ArrayList<>());
  }

  /** The rendering of the definition with this id. What cannot be compiled stays as it is. */
  public Rendering expand(String id, Rendering rendering) {
    List<Edge> edges = new ArrayList<>(rendering.edges());
    List<Rendering.Query> queries =
        rendering.queries().stream().map(query -> expand(id, query, edges)).toList();
    return new Rendering(
        queries,
        rendering.addedColumns(),
        rendering.problems(),
        edges,
        rendering.scripts(),
        rendering.unknownInputs());
  }

  private Rendering.Query expand(String id, Rendering.Query written, List<Edge> edges) {
    Rendering.Query query = written;
    for (SemanticView.Query call :
        mayQuery(written.sql())
            ? SemanticViewParser.queries(written.sql()).reversed()
            : List.<SemanticView.Query>of()) {
      List<Node> named =
          views.stream()
              .filter(
                  view ->
                      new TableName(view.get(Property.SEMANTIC_VIEW))
                          .matches(Name.table(call.view())))
              .toList();
      if (named.size() != 1) {
        continue;
      }
      Evidence evidence = new Evidence(written.locate(call.span().start()), Strength.PROVED);
      String view = named.getFirst().id();
      try {
        List<Metric> metrics = call.metrics().stream().map(name -> metric(view, name)).toList();
        if (!call.plain() || metrics.isEmpty()) {
          throw new Refused("only metrics by dimensions are compiled");
        }
        query =
            query.replaced(
                call.span(),
                "("
                    + MetricSql.compile(layer, metrics, call.dimensions(), call.conditions(), false)
                        .sql()
                    + ")");
        metrics.forEach(metric -> edges.add(new Edge(metric.id(), id, EdgeKind.READS, evidence)));
        edges.add(new Edge(view, id, EdgeKind.MENTIONS, evidence));
      } catch (Refused refused) {
        edges.add(new Edge(view, id, EdgeKind.READS, evidence));
      }
    }
    return query;
  }

  private Metric metric(String view, String written) {
    String name = written.replace("\"", "").toLowerCase(Locale.ROOT);
    List<Metric> found =
        layer.metricsIn(view).values().stream()
            .filter(metric -> metric.name().equals(name) || metric.name().endsWith("." + name))
            .toList();
    if (found.size() != 1) {
      throw new Refused(name + " is not one metric of the view");
    }
    return found.getFirst();
  }
}
