package grainline.sql.text;

import grainline.core.EditDistance;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Finds the names that a misspelt one may have meant. */
public final class Spelling {
  private Spelling() {}

  /** Up to three candidates that are a few edits away or contain the word, nearest first. */
  public static List<String> near(String word, Collection<String> candidates) {
    String wanted = word.toLowerCase(Locale.ROOT);
    int allowed = Math.max(1, wanted.length() / 3);
    Map<String, Integer> found = new LinkedHashMap<>();
    for (String candidate : candidates) {
      String other = candidate.toLowerCase(Locale.ROOT);
      int distance = EditDistance.between(wanted, other);
      boolean contains =
          Math.min(wanted.length(), other.length()) > 3
              && (other.contains(wanted) || wanted.contains(other));
      if (distance <= allowed || contains) {
        found.put(candidate, distance);
      }
    }
    return found.entrySet().stream()
        .sorted(Map.Entry.comparingByValue())
        .limit(3)
        .map(Map.Entry::getKey)
        .toList();
  }
}
