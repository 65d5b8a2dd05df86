package grainline.sources;

import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Location;
import grainline.core.Severity;
import grainline.core.SourceMap;
import grainline.core.Span;
import grainline.graph.Edge;
import grainline.sql.parse.ScriptReader;
import grainline.sql.schema.Table;
import grainline.sql.text.Dialect;
import java.util.List;

/**
 * A definition's SQL.
 *
 * @param queries the full build first, then an incremental model's other body; empty on failure
 * @param addedColumns columns that the build adds to the query's own, as a dbt snapshot does
 * @param problems why it failed or is partial, and as notes why the text of a string is unknown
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

  /** The problems that leave a part of the SQL unknown, beyond the text of a string. */
  public List<Diagnostic> gaps() {
    return problems.stream().filter(problem -> problem.reaches(Severity.WARNING)).toList();
  }

  /** Whether some of the SQL, if only a string, comes from the warehouse and so from its tables. */
  public boolean asksWarehouse() {
    return problems.stream()
        .anyMatch(
            problem -> problem.code() == Code.NEEDS_QUERY || problem.code() == Code.NEEDS_COLUMNS);
  }

  /** The same with other SQL, columns and problems. */
  public Rendering with(
      List<Rendering.Query> sql, List<Table.Column> added, List<Diagnostic> found) {
    return new Rendering(sql, added, found, edges, scripts, unknownInputs);
  }

  /** Rendered text, and the way back to the file as written. */
  public record Query(String sql, String file, SourceMap map) {
    /** Text whose lines are those of a file, from this one on. */
    public static Query fromLine(String sql, String file, int line) {
      return new Query(sql, file, SourceMap.fromLine(sql, line));
    }

    /** Its words and symbols, without layout and comments. */
    public List<String> tokens(Dialect dialect) {
      return ScriptReader.tokens(sql, dialect);
    }

    public Location locate(int offset) {
      return new Location(file, map.line(offset));
    }

    /** The same with other text in place of a span. */
    public Query replaced(Span span, String text) {
      return new Query(
          sql.substring(0, span.start()) + text + sql.substring(span.end()),
          file,
          map.replaced(span, text.length()));
    }
  }
}
