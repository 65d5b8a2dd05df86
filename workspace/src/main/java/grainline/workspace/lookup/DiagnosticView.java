package grainline.workspace.lookup;

import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Phrases;
import grainline.graph.Node;
import grainline.graph.NodeType;
import grainline.graph.store.Graph;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Something that was not understood, as answers show it.
 *
 * @param id the node that it taints, or null if it concerns no single node
 */
public record DiagnosticView(
    @Nullable String id,
    @Nullable String name,
    Code code,
    String file,
    int line,
    String message,
    String help) {

  public static DiagnosticView of(Diagnostic problem, Graph graph) {
    return new DiagnosticView(
        Phrases.orNull(problem.node()),
        graph.node(problem.node()).map(Node::name).orElse(null),
        problem.code(),
        problem.location().file(),
        problem.location().line(),
        problem.message(),
        sentence(problem.help()));
  }

  private static String sentence(String text) {
    return text.isEmpty() || text.endsWith(".")
        ? text
        : Character.toUpperCase(text.charAt(0)) + text.substring(1) + ".";
  }

  /** Why a node's lineage is not all known. */
  public static List<DiagnosticView> about(String id, Graph graph) {
    return graph.problems(id).stream().map(problem -> of(problem, graph)).toList();
  }

  /** The main reason why lineage through a node is unknown. There is always one. */
  public static DiagnosticView reason(Node node, Graph graph) {
    List<DiagnosticView> known = about(node.id(), graph);
    return known.isEmpty()
        ? new DiagnosticView(
            node.id(),
            node.name(),
            Code.NO_COLUMN_LINEAGE,
            node.location().file(),
            node.location().line(),
            node.type() == NodeType.MODEL && node.location().file().endsWith(".sql")
                ? "its template or a hook runs a query whose columns are not traced"
                : "there is no SQL to show which columns it uses",
            "Read its code.")
        : known.getFirst();
  }
}
