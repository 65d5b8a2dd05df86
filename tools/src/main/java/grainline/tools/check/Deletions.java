package grainline.tools.check;

import grainline.graph.Location;
import grainline.graph.Node;
import grainline.graph.NodeType;
import grainline.sources.snapshot.Digest;
import grainline.sql.rules.Finding.Severity;
import grainline.tools.answer.Diagnostic;
import grainline.tools.answer.Phrases;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Deleted models that nothing in the workspace read, and that so were built for readers outside.
 */
final class Deletions {
  private Deletions() {}

  static List<Diagnostic> of(Comparison comparison) {
    Side base = comparison.base;
    List<Node> gone =
        base.revision().relations().values().stream()
            .filter(model -> comparison.head.relation(model.id()) == null)
            .map(model -> model.definition().node())
            .filter(node -> node.type() == NodeType.MODEL && !node.isInstalled())
            .filter(node -> !node.attribute("materialized").equals("ephemeral"))
            .toList();
    if (gone.isEmpty()) {
      return List.of();
    }
    Set<String> read = new HashSet<>();
    base.revision().relations().keySet().forEach(id -> read.addAll(base.parents(id)));
    base.revision().nodes().stream()
        .filter(EstateChanges::isOwn)
        .forEach(node -> read.addAll(base.parents(node.id())));
    List<Node> ends = gone.stream().filter(node -> !read.contains(node.id())).toList();
    if (ends.isEmpty()) {
      return List.of();
    }
    List<String> names = ends.stream().map(Node::name).toList();
    Location at = ends.getFirst().location();
    return List.of(
        new Diagnostic(
            "broken_reference",
            "deleted_model",
            Severity.NOTE,
            Phrases.some(names, 5) + " will no longer be built",
            at.file(),
            at.line(),
            null,
            null,
            null,
            "",
            List.of(),
            List.of(),
            "dbt leaves the old table in place, so whatever reads it by name will keep reading stale rows",
            new Diagnostic.Change(
                names, Digest.of(names.toString()).substring(0, 12), List.of(), null)));
  }
}
