package grainline.app.view;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.eclipse.elk.alg.layered.LayeredLayoutProvider;
import org.eclipse.elk.alg.layered.options.LayeredMetaDataProvider;
import org.eclipse.elk.alg.layered.options.LayeredOptions;
import org.eclipse.elk.alg.layered.options.NodePlacementStrategy;
import org.eclipse.elk.core.data.LayoutMetaDataService;
import org.eclipse.elk.core.math.KVector;
import org.eclipse.elk.core.options.Direction;
import org.eclipse.elk.core.options.EdgeRouting;
import org.eclipse.elk.core.util.ElkUtil;
import org.eclipse.elk.core.util.NullElkProgressMonitor;
import org.eclipse.elk.graph.ElkEdge;
import org.eclipse.elk.graph.ElkNode;
import org.eclipse.elk.graph.util.ElkGraphUtil;

/**
 * Places boxes of one width in columns, with ELK's layered algorithm. The page spaces the columns,
 * and makes room within one when a box is opened.
 */
final class Layout {
  /** As in the page's geometry.js. */
  private static final int HEIGHT = 52;

  private static final int ROW = 22;
  private static final int ROWS_PADDING = 6;
  private static final int WIDTH = 200;

  static {
    LayoutMetaDataService.getInstance()
        .registerLayoutMetaDataProviders(new LayeredMetaDataProvider());
  }

  private final Map<String, ElkNode> nodes = new HashMap<>();
  private final Map<List<String>, ElkEdge> edges = new HashMap<>();

  /** The left edge of each column. */
  private final List<Double> columns = new ArrayList<>();

  /** {@code rows} has how many rows the boxes show that are open from the start. */
  Layout(Collection<String> ids, Collection<List<String>> wires, Map<String, Integer> rows) {
    ElkNode root = ElkGraphUtil.createGraph();
    root.setProperty(LayeredOptions.DIRECTION, Direction.RIGHT);
    root.setProperty(LayeredOptions.EDGE_ROUTING, EdgeRouting.POLYLINE);
    root.setProperty(LayeredOptions.SEPARATE_CONNECTED_COMPONENTS, false);
    root.setProperty(LayeredOptions.MERGE_EDGES, true);
    root.setProperty(LayeredOptions.THOROUGHNESS, 4);
    root.setProperty(LayeredOptions.NODE_PLACEMENT_STRATEGY, NodePlacementStrategy.LINEAR_SEGMENTS);
    root.setProperty(LayeredOptions.SPACING_NODE_NODE, 20.0);
    root.setProperty(LayeredOptions.SPACING_EDGE_NODE, 14.0);
    root.setProperty(LayeredOptions.SPACING_EDGE_EDGE, 5.0);
    for (String id : ids) {
      ElkNode node = ElkGraphUtil.createNode(root);
      int below = rows.getOrDefault(id, 0);
      node.setDimensions(WIDTH, HEIGHT + (below == 0 ? 0 : below * ROW + ROWS_PADDING));
      nodes.put(id, node);
    }
    for (List<String> wire : wires) {
      edges.put(wire, ElkGraphUtil.createSimpleEdge(node(wire.getFirst()), node(wire.getLast())));
    }
    new LayeredLayoutProvider().layout(root, new NullElkProgressMonitor());
    for (double x : nodes.values().stream().map(ElkNode::getX).sorted().toList()) {
      if (columns.isEmpty() || x >= columns.getLast() + WIDTH) {
        columns.add(x);
      }
    }
  }

  private ElkNode node(String id) {
    return Objects.requireNonNull(nodes.get(id));
  }

  int column(String id) {
    return (int) columns.stream().filter(x -> x <= node(id).getX()).count() - 1;
  }

  int y(String id) {
    return (int) Math.round(node(id).getY());
  }

  /** A wire's height in each column between its ends. */
  List<Integer> through(List<String> wire) {
    List<KVector> points =
        ElkUtil.createVectorChain(Objects.requireNonNull(edges.get(wire)).getSections().getFirst());
    List<Integer> heights = new ArrayList<>();
    for (int column = column(wire.getFirst()) + 1; column < column(wire.getLast()); column++) {
      double x = columns.get(column) + WIDTH / 2.0;
      KVector nearest =
          Collections.min(points, Comparator.comparingDouble(point -> Math.abs(point.x - x)));
      double y = nearest.y;
      for (int i = 1; i < points.size(); i++) {
        KVector left = points.get(i - 1);
        KVector right = points.get(i);
        if (left.x <= x && x < right.x) {
          y = left.y + (right.y - left.y) * (x - left.x) / (right.x - left.x);
        }
      }
      heights.add((int) Math.round(y));
    }
    return heights;
  }
}
