package grainline.workspace.past;

import grainline.core.Address;
import grainline.core.Phrases;
import grainline.graph.Node;
import grainline.workspace.Context;
import grainline.workspace.lookup.Lookup;
import grainline.workspace.warehouse.Probe;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A table's latest profiles, oldest first. They hold counts, and none of its values. */
public record Profiles(List<Profiles.Point> points) {
  private static final int MAX = 90;

  /** One profile. {@code nulls} is by column. */
  public record Point(String takenAt, long rows, boolean sampled, Map<String, Long> nulls) {}

  public static Profiles of(Context context, String name) {
    Node table =
        context.ask(index -> index.names().node(Address.of(Lookup.node(index, name).id()).node()));
    try (Probe probe = Probe.open(context)) {
      return new Profiles(
          Phrases.first(probe.profiles(table), MAX).reversed().stream()
              .map(
                  profile -> {
                    Map<String, Long> nulls = new LinkedHashMap<>();
                    profile.columns().forEach(column -> nulls.put(column.name(), column.nulls()));
                    return new Point(profile.takenAt(), profile.rows(), profile.sampled(), nulls);
                  })
              .toList());
    }
  }
}
