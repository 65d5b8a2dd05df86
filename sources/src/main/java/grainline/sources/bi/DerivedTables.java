package grainline.sources.bi;

import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Location;
import grainline.graph.Node;
import grainline.sources.Definition;
import grainline.sources.LinkContext;
import grainline.sources.Rendering;
import grainline.sources.sqlfiles.SqlFilesSource;
import grainline.sql.text.Dialect;
import grainline.sql.text.Placeholder;
import grainline.sql.text.TableName;
import java.util.Collection;
import java.util.List;

/** Compiles the SQL that a BI tool runs by itself. */
public final class DerivedTables {
  private DerivedTables() {}

  /** The name by which other SQL of the same tool reads it, and which no warehouse has. */
  public static TableName relation(String id) {
    return TableName.of("derived", id.substring(id.indexOf(':') + 1).replaceAll("\\W", "_"));
  }

  /**
   * Defines a derived table.
   *
   * @param branches each form that its SQL may take
   * @param at where its SQL starts
   * @param reads the ids of the derived tables that it names by {@link #relation}
   */
  public static void define(
      LinkContext linking,
      Node node,
      List<String> branches,
      Location at,
      Collection<String> reads) {
    define(linking, node, branches, dialect(linking, branches.getFirst(), at), at, reads);
  }

  /** The workspace's dialect, or where it has none, the one that the SQL shows. */
  static Dialect dialect(LinkContext linking, String sql, Location at) {
    return linking.dialect() == Dialect.ANSI
        ? SqlFilesSource.dialectOf(at.file(), sql)
        : linking.dialect();
  }

  /** The same in a dialect of its own. */
  static void define(
      LinkContext linking,
      Node node,
      List<String> branches,
      Dialect dialect,
      Location at,
      Collection<String> reads) {
    List<Rendering.Query> queries =
        branches.stream().map(sql -> Rendering.Query.fromLine(sql, at.file(), at.line())).toList();
    List<Diagnostic> problems =
        branches.stream().anyMatch(sql -> sql.contains(Placeholder.UNKNOWN))
            ? List.of(
                Diagnostic.problem(
                    node.id(),
                    Code.UNRENDERED_PART,
                    at,
                    "part of its SQL is only known when it runs",
                    "Nothing is wrong with it. What depends on that part is unknown."))
            : List.of();
    Rendering rendering = new Rendering(queries, List.of(), problems, List.of());
    linking.define(
        new Definition(
            node,
            node.id(),
            false,
            relation(node.id()),
            dialect,
            List.of(),
            false,
            List.of(),
            reads.stream().map(id -> new Definition.Dependency(id, at)).toList(),
            upstream -> rendering));
  }
}
