package grainline.app.view;

import grainline.tools.impact.ImpactTool;
import grainline.workspace.Context;
import grainline.workspace.impact.Impact;
import grainline.workspace.impact.Reach;
import java.util.List;
import java.util.Map;

/**
 * An impact, with the tests that it only counts.
 *
 * @param blindSpots those of its notes that hold for the whole workspace, whatever is asked
 */
public record Dependents(Impact impact, List<Reach.Test> tests, List<String> blindSpots) {
  static Dependents of(View.Named request, Context context) {
    Impact impact =
        Views.run(new ImpactTool(), Map.of("name", request.name(), "limit", 0), context);
    String id = impact.subject().id();
    return context.ask(
        index ->
            new Dependents(
                impact,
                impact.tests() == 0 && impact.namedBy().isEmpty()
                    ? List.of()
                    : new Reach(index, index.names().node(id)).tests(),
                Reach.blindSpots(index).stream().filter(impact.notes()::contains).toList()));
  }
}
