package grainline.graph.query;

import grainline.core.EditDistance;
import grainline.graph.store.Words;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Finds what a misspelled word was meant to be. */
public final class NearMisses {
  private NearMisses() {}

  /** The candidates within a few slips of the word, nearest first and else in their order. */
  public static List<String> of(String word, Collection<String> candidates, int limit) {
    int allowed = word.length() < 4 ? 0 : word.length() < 7 ? 1 : word.length() < 14 ? 2 : 3;
    Map<String, Integer> distances = new LinkedHashMap<>();
    for (String candidate : candidates) {
      if (Math.abs(candidate.length() - word.length()) <= allowed) {
        int distance = EditDistance.between(Words.fold(word), Words.fold(candidate));
        if (distance <= allowed) {
          distances.put(candidate, distance);
        }
      }
    }
    return distances.entrySet().stream()
        .sorted(Map.Entry.comparingByValue())
        .limit(limit)
        .map(Map.Entry::getKey)
        .toList();
  }
}
