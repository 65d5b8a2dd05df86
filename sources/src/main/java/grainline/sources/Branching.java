package grainline.sources;

import java.util.List;
import java.util.Map;

/** Templates that can be rendered along the branches that another target or setting would take. */
@FunctionalInterface
public interface Branching {
  /**
   * Renders with some choices made from outside. Nothing is cached.
   *
   * @param choices for the expression of a fork, the choice of one of its alternatives
   */
  Variant variant(Map<String, String> choices, Body.Upstream upstream);

  /** One way through the templates, and the other ways that lead off it. */
  record Variant(Rendering rendering, BuildConfig build, List<Alternative> alternatives) {}

  /**
   * A way that was not taken at a fork which depends on the target, a var, the environment or the
   * warehouse.
   *
   * @param site tells apart the places that have the same expression
   * @param when says in words when it is taken
   * @param outsideProduction whether only a target other than the production one takes it
   */
  record Alternative(
      String site, String expression, String choice, String when, boolean outsideProduction) {}
}
