package grainline.workspace.cause;

import grainline.core.Strength;
import grainline.sources.Definition;
import grainline.sql.schema.Constraint;
import grainline.workspace.index.Outline;
import java.util.Comparator;
import java.util.List;

/** The grain that a relation is meant to have. */
final class Grains {
  private Grains() {}

  /** The keys that its own tests and constraints promise, narrowest first. */
  static List<List<String>> intended(Outline outline) {
    return outline.constraints().stream()
        .map(Definition.Stated::constraint)
        .filter(Constraint.Unique.class::isInstance)
        .map(Constraint.Unique.class::cast)
        .filter(key -> key.strength() != Strength.OBSERVED && !key.columns().isEmpty())
        .map(Constraint.Unique::columns)
        .sorted(Comparator.comparingInt(List::size))
        .distinct()
        .toList();
  }
}
