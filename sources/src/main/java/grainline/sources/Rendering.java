package grainline.sources;

import grainline.core.Diagnostic;
import grainline.core.Location;
import grainline.graph.Edge;
import grainline.sql.schema.Table;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * A definition's SQL.
 *
 * @param queries the full build first, then an incremental model's other body; empty on failure
 * @param addedColumns columns that the build adds to the query's own, as a dbt snapshot does
 * @param problems why it failed or is partial; empty if it is whole
 * @param edges what else the rendering found that it depends on, such as macros
 * @param scripts the statements that the template itself runs, as with {@code run_query}
 * @param unknownInputs a hash of the vars and arguments behind the parts that were not rendered
 */
public record Rendering(
    List<Rendering.Query> queries,
    List<Table.Column> addedColumns,
    List<Diagnostic> problems,
    List<Edge> edges,
    List<Script> scripts,
    String unknownInputs) {
  /** SQL that no template runs anything for. */
  public Rendering(
      List<Rendering.Query> queries,
      List<Table.Column> addedColumns,
      List<Diagnostic> problems,
      List<Edge> edges) {
    this(queries, addedColumns, problems, edges, List.of(), "");
  }

  /** The same with other SQL, columns and problems. */
  public Rendering with(
      List<Rendering.Query> sql, List<Table.Column> added, List<Diagnostic> found) {
    return new Rendering(sql, added, found, edges, scripts, unknownInputs);
  }

  /**
   * Rendered text, and the way back to the file as written.
   *
   * @param offsets ascending positions in {@code sql}, from 0, at which the source line changes
   * @param lines the source line from each of those positions on
   */
  public record Query(String sql, String file, List<Integer> offsets, List<Integer> lines) {
    /** Text that stands in a file as it is, from this line on. */
    public static Query verbatim(String sql, String file, int line) {
      List<Integer> offsets = new ArrayList<>(List.of(0));
      List<Integer> lines = new ArrayList<>(List.of(line));
      for (int end = sql.indexOf('\n'); end >= 0; end = sql.indexOf('\n', end + 1)) {
        offsets.add(end + 1);
        lines.add(lines.getLast() + 1);
      }
      return new Query(sql, file, offsets, lines);
    }

    public Location locate(int offset) {
      int found = Collections.binarySearch(offsets, offset);
      int index = found >= 0 ? found : -found - 2;
      return new Location(file, index < 0 ? 1 : lines.get(index));
    }
  }
}
