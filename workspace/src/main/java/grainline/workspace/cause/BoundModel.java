package grainline.workspace.cause;

import grainline.diff.GrainChange;
import grainline.sources.Rendering;
import grainline.sql.Analysis;
import grainline.sql.plan.BoundQuery;
import grainline.sql.plan.Definitions;
import grainline.sql.step.Step;
import grainline.sql.step.Steps;
import grainline.workspace.index.Outline;
import grainline.workspace.lookup.UpstreamClosure.Member;
import java.util.List;
import java.util.Optional;

/** A model's first query, bound. */
record BoundModel(
    Member member,
    Outline outline,
    Rendering.Query sql,
    Analysis analysis,
    BoundQuery query,
    Definitions definitions) {
  List<Step.Join> joins() {
    return Steps.of(query, definitions).stream()
        .filter(Step.Join.class::isInstance)
        .map(Step.Join.class::cast)
        .toList();
  }

  /** The stated key that does not follow from its SQL, if it has no other that does. */
  Optional<List<String>> doubtedKey() {
    List<List<String>> stated = Grains.intended(outline());
    return stated.stream().anyMatch(key -> GrainChange.hasKey(analysis().result(), key))
        ? Optional.empty()
        : stated.stream().findFirst();
  }
}
