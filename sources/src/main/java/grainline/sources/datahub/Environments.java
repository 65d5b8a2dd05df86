package grainline.sources.datahub;

import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;

/**
 * DataHub has an entity for each environment that a thing is in, and a workspace has one node. That
 * node is the production one's, or else the first's by name. The others get nodes of their own.
 */
final class Environments {
  private static final Comparator<String> PREFERRED =
      Comparator.comparing((String name) -> !List.of("PROD", "PRD").contains(name))
          .thenComparing(Comparator.naturalOrder());

  private final Map<String, String> things = new HashMap<>();
  private final Map<String, String> chosen = new HashMap<>();

  /** {@code table} gives the same text for the URNs of datasets that would be one node. */
  Environments(Collection<String> urns, Function<String, String> table) {
    for (String text : urns) {
      Urn urn = Urn.of(text);
      if (!urn.environment().isEmpty()) {
        String thing =
            switch (urn.type()) {
              case "dataset" -> table.apply(text);
              case "dataJob" -> flow(Urn.of(urn.parts().getFirst())) + " " + urn.part(1);
              default -> flow(urn);
            };
        things.put(text, thing);
        chosen.merge(
            thing,
            urn.environment(),
            (one, other) -> PREFERRED.compare(one, other) <= 0 ? one : other);
      }
    }
  }

  private static String flow(Urn urn) {
    return String.join(" ", urn.type(), urn.part(0), urn.part(1)).toLowerCase(Locale.ROOT);
  }

  /** What sets an entity's name apart, such as " (DEV)", or "" if the node is its own. */
  String suffix(String urn) {
    String own = Urn.of(urn).environment();
    return !things.containsKey(urn) || own.equals(chosen.get(things.get(urn)))
        ? ""
        : " (" + own + ")";
  }
}
