package grainline.sources;

import grainline.core.Diagnostic;
import grainline.graph.Edge;
import grainline.graph.Node;
import grainline.sources.semantic.Semantics;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a source found.
 *
 * @param definitions everything that has columns
 * @param nodes everything else: projects, exposures, tests, macros, groups
 * @param edges edges other than a definition's dependencies; a column end is {@link #columnId}
 * @param claimedFolders folders that belong to this source, which later sources leave alone
 * @param tests the SQL of tests, whose nodes are among {@code nodes}
 * @param rereading null where reading again is cheap
 */
public record Contribution(
    List<Definition> definitions,
    List<Node> nodes,
    List<Edge> edges,
    List<Diagnostic> problems,
    List<String> claimedFolders,
    Semantics semantics,
    List<Definition> tests,
    List<ProjectConfig> projects,
    List<DbtGraph> graphs,
    @Nullable Rereading rereading) {
  /** A contribution that is read anew for each snapshot. */
  public Contribution(
      List<Definition> definitions,
      List<Node> nodes,
      List<Edge> edges,
      List<Diagnostic> problems,
      List<String> claimedFolders,
      Semantics semantics) {
    this(
        definitions,
        nodes,
        edges,
        problems,
        claimedFolders,
        semantics,
        List.of(),
        List.of(),
        List.of(),
        null);
  }

  /** A contribution with no semantic models or metrics. */
  public Contribution(
      List<Definition> definitions,
      List<Node> nodes,
      List<Edge> edges,
      List<Diagnostic> problems,
      List<String> claimedFolders) {
    this(definitions, nodes, edges, problems, claimedFolders, Semantics.NONE);
  }

  /** The same with other definitions, and another way to read again. */
  public Contribution with(List<Definition> others, @Nullable Rereading again) {
    return new Contribution(
        others, nodes, edges, problems, claimedFolders, semantics, tests, projects, graphs, again);
  }

  /** The id of a definition's column, such as {@code model:shop.orders#total}. */
  public static String columnId(String definition, String column) {
    return definition + "#" + column;
  }
}
