package grainline.graph.query;

import grainline.graph.library.Library;
import grainline.graph.library.Place;
import grainline.graph.store.Graph;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The library's part in one search. A place goes by its key with a minus sign, so that it ranks
 * among the graph's nodes; a SQL comment counts for the node that it lies in.
 */
final class Passages {
  private final Graph graph;
  private final @Nullable Library library;
  private final Map<Long, Place> places = new HashMap<>();
  private final Map<Long, Long> commented = new HashMap<>();
  private final Map<Long, Map<Long, Double>> commentsByNode = new HashMap<>();

  Passages(Graph graph, @Nullable Library library) {
    this.graph = graph;
    this.library = library;
  }

  /** What has a phrase, each from 0 to 1 by how much of its text that is. */
  Map<Long, Double> matching(Graph.Field field, String phrase) {
    if (library == null) {
      return Map.of();
    }
    Map<Long, Double> scores = library.matching(field, phrase);
    library
        .places(scores.keySet().stream().filter(key -> !places.containsKey(key)).toList())
        .forEach(place -> places.put(place.key(), place));
    double best = scores.values().stream().mapToDouble(score -> score).max().orElse(1);
    Map<Long, Double> found = new HashMap<>();
    scores.forEach(
        (key, score) -> {
          Place place = Objects.requireNonNull(places.get(key));
          if (place.document() != 0) {
            found.put(-key, score / best);
          } else if (field == Graph.Field.TEXT) {
            long node = commented.computeIfAbsent(key, unknown -> graph.keyAt(place.location()));
            found.put(node == 0 ? -key : node, 0.0);
            commentsByNode.computeIfAbsent(node, n -> new TreeMap<>()).merge(key, 1.0, Double::sum);
          }
        });
    return found;
  }

  List<String> headings() {
    return library == null ? List.of() : library.headings();
  }

  /** Enough of each node and place to rank it. */
  List<Graph.Match> matches(List<Long> keys) {
    List<Graph.Match> matches =
        new ArrayList<>(graph.matches(keys.stream().filter(key -> key > 0).toList()));
    for (long key : keys) {
      if (key < 0) {
        matches.add(match(key));
      }
    }
    return matches;
  }

  /** The same for one place. */
  Graph.Match match(long key) {
    Place place = Objects.requireNonNull(places.get(-key));
    return new Graph.Match(key, place.uri(), place.type(), place.name(), place.file(), false, true);
  }

  /** The place of a key; for a node, its comment that has most of the words, or null. */
  @Nullable Place place(long key) {
    Map<Long, Double> comments = commentsByNode.get(key);
    return places.get(
        comments == null
            ? -key
            : comments.entrySet().stream()
                .min(
                    Comparator.comparingDouble(
                            (Map.Entry<Long, Double> comment) -> -comment.getValue())
                        .thenComparing(Map.Entry::getKey))
                .orElseThrow()
                .getKey());
  }
}
