package grainline.compiler;

import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.graph.Edge;
import grainline.graph.Node;
import grainline.sources.ProjectConfig;
import grainline.sources.Settings;
import grainline.sql.text.Dialect;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;

/**
 * One snapshot, compiled. Every id in it is unique, and every edge joins nodes that exist.
 *
 * @param relations everything that has columns, by id, including tables that are only read
 * @param tests the SQL of singular tests, by the ids of their nodes
 * @param nodes everything else
 * @param edges edges other than column lineage: dependencies, tests and calls
 * @param mirrors for each source that is a table which the workspace builds, the builder's id
 * @param problems all problems, in the order of their places
 */
public record Revision(
    Settings settings,
    SortedMap<String, Compiled> relations,
    SortedMap<String, Compiled> tests,
    List<ProjectConfig> projects,
    List<Node> nodes,
    List<Edge> edges,
    Map<String, String> mirrors,
    List<Diagnostic> problems,
    Links links) {
  /** The guesses that answers rest on. Reading as ANSI counts only where some SQL resists it. */
  public List<String> guesses() {
    return problems.stream()
        .filter(
            problem ->
                problem.code() == Code.GUESSED_ADAPTER
                    || (problem.code() == Code.UNKNOWN_ADAPTER && resistsAnsi()))
        .map(Diagnostic::message)
        .distinct()
        .toList();
  }

  private boolean resistsAnsi() {
    return relations.values().stream()
        .filter(
            model -> model.definition().counted() && model.definition().dialect() == Dialect.ANSI)
        .filter(model -> model.metadata().renderingProblems().isEmpty())
        .anyMatch(model -> model.understanding() != Understanding.ANALYZED);
  }
}
