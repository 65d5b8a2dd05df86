package grainline.workspace.joins;

import grainline.graph.store.Stemmer;
import grainline.graph.store.Words;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Reads from a table's name what one of its rows is: {@code shop_dim_order_items} is an item. */
final class Entities {
  private static final Set<String> LAYERS =
      Set.of(
          "dim", "fct", "fact", "stg", "int", "raw", "src", "base", "tbl", "tb", "t", "d", "f",
          "vw", "v", "dataset", "table", "data", "master", "lookup", "lkp", "ref");

  private final Set<String> shared = new HashSet<>();

  /** A word that most of these table names have tells none of them apart. */
  Entities(List<String> names) {
    Map<String, Integer> counts = new HashMap<>();
    for (String name : names) {
      List<String> words = Words.of(name);
      if (words.size() > 1) {
        new HashSet<>(words).forEach(word -> counts.merge(word, 1, Integer::sum));
      }
    }
    counts.forEach(
        (word, count) -> {
          if (count >= 3 && count > 0.7 * names.size()) {
            shared.add(word);
          }
        });
  }

  /** The words that are left of the name, the last in the singular. */
  List<String> of(String table) {
    List<String> words = new ArrayList<>(Words.of(table.replaceFirst(".*__(?=.)", "")));
    while (words.size() > 1 && isNoise(words.getFirst())) {
      words.removeFirst();
    }
    while (words.size() > 1 && isNoise(words.getLast())) {
      words.removeLast();
    }
    if (!words.isEmpty()) {
      words.add(Stemmer.singular(words.removeLast()));
    }
    return words;
  }

  private boolean isNoise(String word) {
    return LAYERS.contains(word) || shared.contains(word);
  }
}
