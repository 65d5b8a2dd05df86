package grainline.workspace.search;

import grainline.core.Location;
import grainline.documents.store.Library;
import grainline.documents.store.Place;
import grainline.graph.store.Graph;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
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

    double best = scores.isEmpty() ? 1 : Collections.max(scores.values());
    Map<Long, Double> found = new HashMap<>();
    scores.forEach((key, score) -> found.put(-key, score / best));
    if (field == Graph.Field.TEXT) {
      addComments(library.comments(phrase), found);
    }
    return found;
  }

  private void addComments(Map<Long, Location> comments, Map<Long, Double> found) {
    long[] nodes = graph.keysAt(List.copyOf(comments.values()));

    int next = 0;
    for (long key : comments.keySet()) {
      long node = nodes[next++];
      found.put(node == 0 ? -key : node, 0.0);
      if (node != 0) {
        commentsByNode.computeIfAbsent(node, n -> new TreeMap<>()).merge(key, 1.0, Double::sum);
      }
    }
  }

  /** Reads the places among some keys, so that they can be matched. */
  void load(Weights keys) {
    List<Long> wanted = new ArrayList<>();
    for (int i = 0; i < keys.size() && keys.key(i) < 0; i++) {
      wanted.add(-keys.key(i));
    }
    load(wanted);
  }

  private void load(Collection<Long> keys) {
    List<Long> missing = new ArrayList<>(keys);
    missing.removeIf(places::containsKey);
    if (library != null && !missing.isEmpty()) {
      library.places(missing).forEach(place -> places.put(place.key(), place));
    }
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

  /** The place of each match by its id; for a node, its comment that has most of the words. */
  Map<String, Place> places(List<Graph.Match> matches) {
    Map<String, Long> keys = new HashMap<>();
    for (Graph.Match match : matches) {
      if (match.key() < 0) {
        keys.put(match.id(), -match.key());
      }
      double most = 0;
      for (Map.Entry<Long, Double> comment :
          commentsByNode.getOrDefault(match.key(), Map.of()).entrySet()) {
        if (comment.getValue() > most) {
          most = comment.getValue();
          keys.put(match.id(), comment.getKey());
        }
      }
    }
    load(keys.values());
    Map<String, Place> found = new HashMap<>();
    keys.forEach((id, key) -> found.put(id, Objects.requireNonNull(places.get(key))));
    return found;
  }
}
