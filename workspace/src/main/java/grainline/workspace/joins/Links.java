package grainline.workspace.joins;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Every known link, by the tables that it joins. The same join, met twice, is one link. */
final class Links {
  private final Map<Set<Set<String>>, Link> byColumns = new LinkedHashMap<>();
  private final Map<String, List<Link.Step>> byTable = new HashMap<>();

  /** Adds evidence that two ends join, and gives the link as walked from the first. */
  Link.Step add(End from, End to, JoinPaths.Reason reason) {
    Link link = byColumns.get(identity(from, to));
    if (link == null) {
      link = new Link(from, to);
      byColumns.put(identity(from, to), link);
      for (End end : List.of(from, to)) {
        byTable.computeIfAbsent(end.table(), table -> new ArrayList<>()).add(link.from(end));
      }
    }
    if (!link.evidence.contains(reason)) {
      link.evidence.add(reason);
    }
    boolean same =
        link.left.table().equals(from.table()) && link.left.columns().containsAll(from.columns());
    return link.from(same ? link.left : link.right);
  }

  boolean has(End from, End to) {
    return byColumns.containsKey(identity(from, to));
  }

  /** The link between two ends, as walked from the first. */
  Optional<Link.Step> find(End from, End to) {
    return Optional.ofNullable(byColumns.get(identity(from, to)))
        .map(link -> link.from(link.left.table().equals(from.table()) ? link.left : link.right));
  }

  List<Link.Step> leaving(String table) {
    return byTable.getOrDefault(table, List.of());
  }

  List<Link> all() {
    return List.copyOf(byColumns.values());
  }

  private static Set<Set<String>> identity(End from, End to) {
    Set<Set<String>> pairs = new HashSet<>();
    for (int i = 0; i < from.columns().size(); i++) {
      pairs.add(Set.copyOf(List.of(from.columnId(i), to.columnId(i))));
    }
    return pairs;
  }
}
