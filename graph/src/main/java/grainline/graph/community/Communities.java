package grainline.graph.community;

import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import nl.cwts.networkanalysis.Clustering;
import nl.cwts.networkanalysis.LeidenAlgorithm;
import nl.cwts.networkanalysis.Network;
import nl.cwts.util.LargeDoubleArray;
import nl.cwts.util.LargeIntArray;

/** An undirected weighted graph, and its communities by seeded Leiden on modularity. */
public final class Communities {
  private static final long SEED = 42;
  private static final int ITERATIONS = 4;
  private static final int MAX_STARTS = 20;

  /** Several starts steady the result. A large graph gets fewer, to bound the time. */
  private static final int EDGES_OVER_ALL_STARTS = 100_000;

  private final SortedMap<String, SortedMap<String, Double>> neighbours = new TreeMap<>();

  /** Adds weight to the edge between two vertices. A loop is left out. */
  public void tie(String one, String other, double weight) {
    if (!one.equals(other)) {
      neighbours.computeIfAbsent(one, key -> new TreeMap<>()).merge(other, weight, Double::sum);
      neighbours.computeIfAbsent(other, key -> new TreeMap<>()).merge(one, weight, Double::sum);
    }
  }

  /** The weight of each edge of a vertex. */
  public Map<String, Double> edges(String vertex) {
    return neighbours.getOrDefault(vertex, Collections.emptySortedMap());
  }

  /**
   * The communities, the largest first and each sorted. They depend on the graph alone, and not on
   * the order in which it was given. A higher resolution gives more and smaller ones.
   */
  public List<List<String>> find(double resolution) {
    List<String> vertices = List.copyOf(neighbours.keySet());
    if (vertices.isEmpty()) {
      return List.of();
    }
    Network network = network(vertices);
    LeidenAlgorithm leiden =
        new LeidenAlgorithm(
            resolution / (2 * network.getTotalEdgeWeight()),
            ITERATIONS,
            LeidenAlgorithm.DEFAULT_RANDOMNESS,
            new Random(SEED));
    Clustering best = leiden.findClustering(network);
    for (long start = 1;
        start < Math.min(MAX_STARTS, EDGES_OVER_ALL_STARTS / network.getNEdges());
        start++) {
      Clustering other = leiden.findClustering(network);
      best = leiden.calcQuality(network, other) > leiden.calcQuality(network, best) ? other : best;
    }
    return Arrays.stream(best.getNodesPerCluster())
        .filter(members -> members.length > 0)
        .map(members -> Arrays.stream(members).sorted().mapToObj(vertices::get).toList())
        .sorted(
            Comparator.comparingInt((List<String> members) -> -members.size())
                .thenComparing(List::getFirst))
        .toList();
  }

  /** The share of a group's edge weight that leads out of it, from 0 to 1. */
  public double conductance(Set<String> members) {
    double all = 0;
    double leaving = 0;
    for (String member : members) {
      for (Map.Entry<String, Double> edge : edges(member).entrySet()) {
        all += edge.getValue();
        leaving += members.contains(edge.getKey()) ? 0 : edge.getValue();
      }
    }
    return all == 0 ? 0 : leaving / all;
  }

  private Network network(List<String> vertices) {
    Map<String, Integer> numbers = new HashMap<>();
    vertices.forEach(vertex -> numbers.put(vertex, numbers.size()));
    long[] firstNeighbours = new long[vertices.size() + 1];
    LargeIntArray ends = new LargeIntArray(0);
    LargeDoubleArray weights = new LargeDoubleArray(0);
    for (int i = 0; i < vertices.size(); i++) {
      edges(vertices.get(i))
          .forEach(
              (other, weight) -> {
                ends.append(Objects.requireNonNull(numbers.get(other)));
                weights.append(weight);
              });
      firstNeighbours[i + 1] = ends.size();
    }
    return new Network(vertices.size(), true, firstNeighbours, ends, weights, false);
  }
}
