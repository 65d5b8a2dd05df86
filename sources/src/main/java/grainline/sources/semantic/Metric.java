package grainline.sources.semantic;

import grainline.graph.Node;
import grainline.sql.text.Dialect;
import grainline.sql.text.TimeUnit;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A number with a name, from any source.
 *
 * @param node of the type {@code METRIC}. Its attributes may hold {@code label}, {@code synonym}
 *     and {@link #PITFALL}, the last two any number of times.
 * @param name what other metrics of its layer call it, in lower case
 * @param filters conditions on the rows that it counts
 * @param grain the unit of time that it is shown in unless another is asked for
 * @param spines the calendars that it may use
 */
public record Metric(
    Node node,
    String layer,
    String name,
    Dialect dialect,
    Calculation calculation,
    List<Formula> filters,
    @Nullable TimeUnit grain,
    List<Metric.Spine> spines) {
  public static final String PITFALL = "pitfall";

  /** A table with one row for each period. */
  public record Spine(SemanticModel.Rows rows, String column, TimeUnit grain) {}

  /** A metric with no settings about time. */
  public Metric(
      Node node,
      String layer,
      String name,
      Dialect dialect,
      Calculation calculation,
      List<Formula> filters) {
    this(node, layer, name, dialect, calculation, filters, null, List.of());
  }

  public String id() {
    return node.id();
  }
}
