package grainline.app.view;

import grainline.graph.EdgeKind;
import grainline.workspace.lookup.Item;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One column's whole path, from its sources to its readers. A stop is named by its position in
 * {@code stops}, and the first is the column itself.
 *
 * @param sources the stops upstream that nothing feeds
 * @param rowSources the columns of sources that only filter, join or group its own model
 * @param steps each expression on the way to it, the nearest first
 * @param notes what is in doubt about it
 */
public record ColumnTrace(
    Item subject,
    String description,
    List<ColumnTrace.Stop> stops,
    List<ColumnTrace.Flow> flows,
    List<Integer> sources,
    List<Integer> rowSources,
    List<ColumnTrace.Step> steps,
    List<String> notes,
    Drawing drawing) {
  /** A column of the drawing's box at this position, or with none the box as a whole. */
  public record Stop(int box, @Nullable String column) {}

  /** How one stop feeds another. */
  public record Flow(int from, int to, EdgeKind kind) {}

  /** An expression of a stop's model, and the name that the model gives it. */
  public record Step(int stop, String name, String expression) {}
}
