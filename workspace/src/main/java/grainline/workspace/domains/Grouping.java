package grainline.workspace.domains;

import grainline.core.Phrases;
import grainline.graph.Edge;
import grainline.graph.Node;
import grainline.graph.NodeType;
import grainline.graph.community.Communities;
import grainline.workspace.index.Index;
import grainline.workspace.index.Outline;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Finds the domains: Leiden on one graph in which models are tied to each other by lineage, and to
 * a vertex for each trait that they share.
 */
public final class Grouping {
  /** A trait of more models than this share says nothing of any. */
  private static final double COMMON = 0.4;

  private static final int EVIDENCE = 6;

  private final Map<String, Node> models = new TreeMap<>();
  private final Map<String, Set<String>> traits = new HashMap<>();
  private final Map<String, Integer> totals = new HashMap<>();
  private final Map<String, Set<String>> lineage = new HashMap<>();
  private final Map<String, Integer> readers = new HashMap<>();
  private final Communities graph = new Communities();

  public Grouping(Index index) {
    Map<String, Outline> outlines = new HashMap<>();
    index.outlines().forEach(outline -> outlines.put(outline.relation().id(), outline));
    List<Node> own = index.relations().stream().filter(Grouping::isMember).toList();
    boolean dbt = own.stream().anyMatch(node -> node.type() == NodeType.MODEL);
    own.stream()
        .filter(node -> outlines.containsKey(node.id()))
        .filter(node -> !dbt || (node.type() != NodeType.TABLE && node.type() != NodeType.VIEW))
        .forEach(node -> models.put(node.id(), node));
    outlines.keySet().retainAll(models.keySet());
    Set<String> keys = Traits.keys(outlines.values());
    Map<String, Map<String, Double>> weights = new TreeMap<>();
    Map<String, List<String>> reads = new TreeMap<>();
    models.forEach(
        (id, node) -> {
          Map<String, Double> found =
              Traits.of(node, Objects.requireNonNull(outlines.get(id)), index, keys);
          weights.put(id, found);
          found.keySet().forEach(trait -> totals.merge(trait, 1, Integer::sum));
          List<String> read =
              index.graph().dependencies(id).stream()
                  .map(Edge::from)
                  .filter(models::containsKey)
                  .distinct()
                  .toList();
          reads.put(id, read);
          read.forEach(other -> readers.merge(other, 1, Integer::sum));
        });
    reads.forEach(
        (id, read) -> {
          for (String other : read) {
            // A calendar that everything reads ties nothing together.
            graph.tie(
                id, other, 3 / Math.sqrt(Math.max(read.size(), readers.getOrDefault(other, 1))));
            lineage.computeIfAbsent(id, key -> new TreeSet<>()).add(other);
            lineage.computeIfAbsent(other, key -> new TreeSet<>()).add(id);
          }
        });
    weights.forEach(
        (id, found) -> {
          found.keySet().removeIf(this::saysNothing);
          traits.put(id, found.keySet());
          found.forEach((trait, weight) -> graph.tie(id, trait, weight));
        });
  }

  private static boolean isMember(Node node) {
    return !node.isInstalled()
        && !node.isUndefined()
        && Set.of(NodeType.MODEL, NodeType.SEED, NodeType.SNAPSHOT, NodeType.TABLE, NodeType.VIEW)
            .contains(node.type());
  }

  private boolean saysNothing(String trait) {
    int total = totals.getOrDefault(trait, 0);
    return !trait.startsWith("declared ")
        && (total < 2 || total > Math.max(4, COMMON * models.size()));
  }

  public Domains find(double resolution) {
    List<List<String>> groups = new ArrayList<>();
    for (List<String> community : graph.find(resolution)) {
      List<String> members = community.stream().filter(models::containsKey).toList();
      if (members.size() > 1) {
        groups.add(members);
      }
    }
    absorbPairs(groups);
    groups.sort(
        Comparator.comparingInt((List<String> group) -> -group.size())
            .thenComparing(List::getFirst));
    Set<String> names = new HashSet<>();
    List<Domain> domains =
        groups.stream().map(group -> domain(new TreeSet<>(group), names)).toList();
    Set<String> left = new TreeSet<>(models.keySet());
    groups.forEach(group -> group.forEach(left::remove));
    return new Domains(domains, models.size(), left.stream().map(id -> node(id).name()).toList());
  }

  /** Two models are too few for a domain of their own, if lineage ties them to a larger one. */
  private void absorbPairs(List<List<String>> groups) {
    for (List<String> pair : groups.stream().filter(group -> group.size() == 2).toList()) {
      ToLongFunction<List<String>> ties =
          group ->
              pair.stream()
                  .flatMap(id -> lineage.getOrDefault(id, Set.of()).stream())
                  .filter(group::contains)
                  .count();
      boolean declared =
          pair.stream()
              .flatMap(id -> traits.getOrDefault(id, Set.of()).stream())
              .anyMatch(trait -> trait.startsWith("declared "));
      groups.stream()
          .filter(group -> !declared && group.size() > 2 && ties.applyAsLong(group) > 0)
          .max(Comparator.comparingLong(ties))
          .ifPresent(
              host -> {
                groups.set(
                    groups.indexOf(host),
                    Stream.concat(host.stream(), pair.stream()).sorted().toList());
                groups.remove(pair);
              });
    }
  }

  private Node node(String id) {
    return Objects.requireNonNull(models.get(id));
  }

  private Domain domain(Set<String> members, Set<String> takenNames) {
    Map<String, Integer> inside = new TreeMap<>();
    members.forEach(
        id ->
            traits
                .getOrDefault(id, Set.of())
                .forEach(trait -> inside.merge(trait, 1, Integer::sum)));
    inside.values().removeIf(count -> count < 2);
    List<Domain.Trait> evidence =
        inside.entrySet().stream()
            .map(
                trait -> {
                  String[] parts = trait.getKey().split(" ", 2);
                  return new Domain.Trait(
                      parts[0], parts[1], trait.getValue(), totals.getOrDefault(trait.getKey(), 1));
                })
            .sorted(Comparator.comparingDouble(Grouping::telling).reversed())
            .toList();
    List<String> ordered =
        members.stream()
            .sorted(Comparator.comparingInt(id -> -readers.getOrDefault(id, 0)))
            .toList();
    List<String> candidates = new ArrayList<>();
    evidence.stream()
        .filter(trait -> !trait.kind().equals("key"))
        .forEach(trait -> candidates.add(trait.value()));
    candidates.add(node(ordered.getFirst()).name());
    String name = candidates.getFirst();
    for (int next = 1; !takenNames.add(name); next++) {
      String more = next < candidates.size() ? candidates.get(next) : Integer.toString(next);
      name = candidates.getFirst().startsWith(more) ? name : candidates.getFirst() + "/" + more;
    }
    int within = 0;
    int leaving = 0;
    List<Domain.Member> listed = new ArrayList<>();
    for (String id : ordered) {
      Set<String> tied = lineage.getOrDefault(id, Set.of());
      List<String> near =
          tied.stream().filter(members::contains).map(other -> node(other).name()).toList();
      within += near.size();
      leaving += tied.size() - near.size();
      List<String> because =
          evidence.stream()
              .map(trait -> trait.kind() + " " + trait.value())
              .filter(traits.getOrDefault(id, Set.of())::contains)
              .limit(3)
              .collect(Collectors.toCollection(ArrayList::new));
      if (!near.isEmpty()) {
        because.add("lineage with " + Phrases.some(near, 2));
      }
      Node node = node(id);
      listed.add(
          new Domain.Member(
              id,
              node.name(),
              node.type(),
              node.location().file(),
              node.location().line(),
              because));
    }
    return new Domain(
        NodeType.DOMAIN.id(name),
        name,
        members.size(),
        List.copyOf(Phrases.first(evidence, EVIDENCE)),
        within / 2,
        leaving,
        listed);
  }

  /** A trait tells much if many of the domain's models have it and few others do. */
  private static double telling(Domain.Trait trait) {
    double trust =
        switch (trait.kind()) {
          case "declared" -> 3;
          case "folder" -> 1.3;
          case "source" -> 0.8;
          default -> 1;
        };
    return trust * trait.inside() * trait.inside() / trait.total();
  }
}
