package grainline.diff.rules;

import grainline.compiler.view.RevisionView;
import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Digest;
import grainline.core.Phrases;
import grainline.core.Severity;
import grainline.diff.BiChanges;
import grainline.diff.Comparison;
import grainline.graph.Node;
import grainline.graph.NodeType;
import grainline.sources.BuildConfig;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Deleted models that nothing still in the workspace read, though readers outside may. */
final class Deletions {
  private Deletions() {}

  /** Whether a model is gone with all that read it, and so was neither renamed nor inlined. */
  private static boolean isDropped(
      String id, Map<String, List<String>> readers, RevisionView head, Map<String, Boolean> known) {
    Boolean dropped = known.get(id);
    if (dropped == null) {
      known.put(id, false);
      dropped =
          head.node(id) == null
              && readers.getOrDefault(id, List.of()).stream()
                  .allMatch(reader -> isDropped(reader, readers, head, known));
      known.put(id, dropped);
    }
    return dropped;
  }

  static void check(Report report) {
    Comparison comparison = report.comparison();
    RevisionView base = comparison.base;
    List<Node> gone =
        base.revision().relations().values().stream()
            .filter(model -> comparison.head.relation(model.id()) == null)
            .filter(model -> !base.text(model.definition().node().location().file()).isBlank())
            .filter(model -> model.definition().build().storage() != BuildConfig.Storage.EPHEMERAL)
            .map(model -> model.definition().node())
            .filter(node -> node.type() == NodeType.MODEL && !node.isInstalled())
            .toList();
    if (gone.isEmpty()) {
      return;
    }
    Map<String, List<String>> readers = new HashMap<>();
    Stream.concat(
            base.revision().relations().keySet().stream(),
            base.revision().nodes().stream().filter(BiChanges::isOwn).map(Node::id))
        .forEach(
            id ->
                base.parents(id)
                    .forEach(
                        parent ->
                            readers.computeIfAbsent(parent, key -> new ArrayList<>()).add(id)));
    Map<String, Boolean> known = new HashMap<>();
    List<Node> ends =
        gone.stream()
            .filter(node -> isDropped(node.id(), readers, comparison.head, known))
            .toList();
    if (ends.isEmpty()) {
      return;
    }
    List<String> names = ends.stream().map(Node::name).toList();
    report.add(
        Diagnostic.at(
                ends.getFirst().location(),
                Code.BROKEN_REFERENCE,
                Code.DELETED_MODEL,
                Severity.WARNING,
                Phrases.some(names, 5) + " will no longer be built",
                "dbt leaves the old table in place, so whatever reads it by name will keep reading stale rows")
            .brought(names, Digest.of(names.toString()), List.of()));
  }
}
