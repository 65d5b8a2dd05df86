package grainline.workspace.impact;

import grainline.core.Owner;
import grainline.core.Phrases;
import grainline.graph.Node;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/** Groups what a change reaches by whose sign-off it needs. */
final class SignOff {
  private static final int NAMES = 8;

  private SignOff() {}

  /**
   * One share for each owner, in the order of {@code reached}, and last one with no name for what
   * nobody owns. An owner is the same wherever the name or the address is.
   */
  static List<Impact.Share> of(List<Node> reached, int limit) {
    Map<String, Group> byKey = new HashMap<>();
    List<Group> groups = new ArrayList<>();
    Group nobody = new Group();
    for (Node node : reached) {
      for (Owner owner : node.owners()) {
        List<String> keys =
            Stream.of(owner.name(), owner.contact())
                .filter(key -> !key.isEmpty())
                .map(key -> key.toLowerCase(Locale.ROOT))
                .toList();
        Group group =
            keys.stream()
                .map(byKey::get)
                .filter(Objects::nonNull)
                .findFirst()
                .orElseGet(Group::new);
        if (group.nodes.isEmpty()) {
          groups.add(group);
        }
        keys.forEach(key -> byKey.putIfAbsent(key, group));
        group.add(node, owner);
      }
      if (node.owners().isEmpty()) {
        nobody.nodes.put(node.id(), node.name());
      }
    }
    if (!nobody.nodes.isEmpty() && !groups.isEmpty()) {
      groups.add(nobody);
    }
    return groups.stream()
        .map(
            group ->
                new Impact.Share(
                    group.name,
                    group.contact,
                    group.nodes.size(),
                    List.copyOf(group.sources),
                    Phrases.first(List.copyOf(group.nodes.values()), limit == 0 ? 0 : NAMES)))
        .toList();
  }

  private static final class Group {
    private final Map<String, String> nodes = new LinkedHashMap<>();
    private final Set<String> sources = new LinkedHashSet<>();
    private String name = "";
    private String contact = "";

    void add(Node node, Owner owner) {
      nodes.put(node.id(), node.name());
      sources.add(owner.source().replaceFirst(", through .*", ""));
      name = name.isEmpty() || name.equals(contact) ? owner.name() : name;
      contact = contact.isEmpty() ? owner.contact() : contact;
    }
  }
}
