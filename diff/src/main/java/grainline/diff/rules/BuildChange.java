package grainline.diff.rules;

import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Direction;
import grainline.core.Phrases;
import grainline.core.Severity;
import grainline.diff.Change;
import grainline.diff.MaterializationChange;
import grainline.diff.edit.Attribution;
import grainline.graph.Node;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/**
 * A setting, hook, branch or file changes a table in a way that its rendered query does not show.
 */
final class BuildChange {
  private BuildChange() {}

  static void check(Change change, Node node, Report report) {
    Attribution attribution = report.attribution();
    for (MaterializationChange building : change.buildings()) {
      if (building.origin().isEmpty() || report.isNews(building)) {
        List<String> others =
            attribution.sharing(building).stream()
                .filter(id -> !id.equals(change.id()))
                .map(report.head()::name)
                .toList();
        String message =
            building.message(node.name())
                + (others.isEmpty() ? "" : "; likewise " + Phrases.some(others, 5));
        Diagnostic finding =
            Diagnostic.at(
                    Objects.requireNonNullElse(building.at(), node.location()),
                    building.kind(),
                    building.code(),
                    Severity.WARNING,
                    message,
                    building.help())
                .moving(
                    building.kind() == Code.POPULATION_CHANGE
                            || building.kind() == Code.GRAIN_CHANGE
                        ? Direction.EITHER
                        : null);
        report.add(
            attribution.identified(
                attribution.attribute(change, finding, Set.of(change.id())), change, building));
      }
    }
  }
}
