package grainline.diff.rules;

import grainline.compiler.view.RevisionView;
import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Severity;
import grainline.diff.Comparison;
import grainline.diff.edit.Attribution;
import grainline.graph.Node;
import grainline.graph.NodeType;
import grainline.graph.Walk;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Which findings fail a check by default: an error, a change to a metric of the semantic layer, and
 * a {@code cannot_tell} that reaches such a metric or a pin. Any other change is probably what its
 * author meant.
 */
public final class Verdict {
  private final Comparison comparison;
  private final BrokenPin pins;
  private final Attribution attribution;

  public Verdict(Comparison comparison) {
    this.comparison = comparison;
    pins = new BrokenPin(comparison);
    attribution = new Attribution(comparison);
  }

  public boolean fails(Diagnostic finding) {
    if (finding.severity() != Severity.WARNING) {
      return finding.severity() == Severity.ERROR;
    }
    if (finding.code() != Code.CANNOT_TELL) {
      return finding.code() == Code.METRIC_REMOVED
          || isMetric(comparison.head.node(finding.node()));
    }
    if (!finding.node().isEmpty()) {
      Set<String> edits = Set.copyOf(Objects.requireNonNull(finding.change()).edits());
      return comparison.changes().stream()
          .anyMatch(
              change ->
                  isGuarded(comparison.head.node(change.id()))
                      && (change.id().equals(finding.node())
                          || change.roots().stream()
                              .anyMatch(
                                  root ->
                                      root.equals(finding.node())
                                          || attribution.isFrom(root, edits))));
    }
    return reachesFrom(finding.file());
  }

  private static boolean isMetric(@Nullable Node node) {
    return node != null && node.type() == NodeType.METRIC && !node.isField();
  }

  private boolean isGuarded(@Nullable Node node) {
    return node != null && (isMetric(node) || pins.isPinned(node));
  }

  /**
   * A file that cannot be read may change all that it defined. One that defined nothing, as a
   * project's settings do, may change anything.
   */
  private boolean reachesFrom(String file) {
    RevisionView base = comparison.base;
    Predicate<@Nullable Node> isThere =
        node ->
            node != null && node.type() != NodeType.PROJECT && node.location().file().equals(file);
    boolean defines = Stream.of(base, comparison.head).flatMap(Verdict::nodes).anyMatch(isThere);
    return nodes(base)
        .filter(this::isGuarded)
        .anyMatch(
            node ->
                !defines
                    || Walk.reach(List.of(node.id()), id -> base.parents(id).stream()).stream()
                        .map(base::node)
                        .anyMatch(isThere));
  }

  private static Stream<Node> nodes(RevisionView side) {
    return Stream.concat(
        side.revision().nodes().stream(),
        side.revision().relations().values().stream().map(table -> table.definition().node()));
  }
}
