package grainline.workspace.joins;

import grainline.core.Strength;
import grainline.warehouse.profile.JoinMeasure;
import grainline.workspace.joins.JoinPaths.Origin;
import grainline.workspace.joins.JoinPaths.Reason;
import grainline.workspace.warehouse.Probe;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Asks the warehouse, if there is one, what paths do and whether guessed links hold. */
final class Measures {
  private static final int MAX_CHECKS = 60;

  private final Tables tables;
  private final Probe probe;
  private final Map<Link, Standing> standings = new HashMap<>();

  /** What the data says of a guessed link. */
  enum Standing {
    CONFIRMED,
    REFUTED,
    UNMEASURED
  }

  Measures(Tables tables, Probe probe) {
    this.tables = tables;
    this.probe = probe;
  }

  /** Nothing if it could not be measured, or if the first table has no rows to tell by. */
  Optional<JoinMeasure> of(List<Link.Step> steps) {
    List<Probe.Step> chain =
        steps.stream()
            .map(
                s ->
                    new Probe.Step(
                        s.near().columns(), tables.node(s.far().table()), s.far().columns()))
            .toList();
    return probe
        .measure(tables.node(steps.getFirst().near().table()), chain)
        .filter(measure -> measure.rows() > 0);
  }

  /** Whether a link is known, confirmed, or a guess that can still be put to the data. */
  boolean isCredible(Link link) {
    if (link.guess == null) {
      return true;
    }
    Standing standing = standings.get(link);
    return standing == null
        ? standings.size() < MAX_CHECKS && isPhysical(link.left) && isPhysical(link.right)
        : standing == Standing.CONFIRMED;
  }

  boolean isRefuted(Link link) {
    return standings.get(link) == Standing.REFUTED;
  }

  boolean isUnconfirmed(Link link) {
    return link.guess != null && standings.get(link) != Standing.CONFIRMED;
  }

  boolean isPhysical(End end) {
    return probe.sqlName(tables.node(end.table())).isPresent();
  }

  /** Puts a guessed link to the data, and says whether it may be used. */
  boolean confirm(Link link) {
    Link.Guess guess = link.guess;
    if (guess != null && !standings.containsKey(link) && isCredible(link)) {
      Optional<JoinMeasure> measure = of(List.of(link.from(guess.child())));
      boolean holds = measure.isPresent() && measure.get().inclusion() >= guess.inclusion();
      standings.put(
          link,
          holds
              ? Standing.CONFIRMED
              : measure.isPresent() ? Standing.REFUTED : Standing.UNMEASURED);
      if (holds) {
        String share = Figures.percent(measure.get().inclusion());
        String detail =
            link.evidence.removeLast().detail() + ", and " + share + " of the values are found";
        link.evidence.add(new Reason(Origin.DISCOVERY, Strength.OBSERVED, detail, null));
      }
    }
    return isCredible(link);
  }
}
