package grainline.workspace.search;

import grainline.graph.store.Graph;
import grainline.graph.store.Words;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Matches words with their initials, as "annual recurring revenue" with {@code arr}, both ways. */
final class Initials {
  /** Two letters are the initials of too much. */
  private static final int SHORTEST = 3;

  private static final int LONGEST = 6;

  /** A word that so many names have is the project's own, and is not taken for initials. */
  private static final int COMMON = 200;

  private static final double ABBREVIATED = 0.9;
  private static final double SPELLED_OUT = 0.6;

  private final Graph graph;
  private final Map<String, Weights> byWord = new HashMap<>();

  /** {@code telling} has the words that are searched for, which leaves out those such as "of". */
  Initials(Graph graph, String query, List<String> telling) {
    this.graph = graph;
    addRuns(telling);
    List<String> all = Words.of(query);
    if (!all.equals(telling) && all.size() <= 2 * telling.size()) {
      addRuns(all);
    }
  }

  private void addRuns(List<String> words) {
    for (int start = 0; start < words.size(); start++) {
      for (int end = start + SHORTEST; end <= Math.min(words.size(), start + LONGEST); end++) {
        List<String> run = words.subList(start, end);
        String initials =
            run.stream()
                .map(word -> Character.toString(word.codePointAt(0)))
                .collect(Collectors.joining());
        Weights named =
            Weights.of(graph.keysMatching(Graph.Field.NAME, initials, false), ABBREVIATED);
        run.forEach(word -> byWord.merge(word, named, Weights::or));
      }
    }
  }

  /** The nodes that have a word in their names only as an initial, or only spelled out. */
  Weights of(String word, int namesWithIt) {
    Weights found = byWord.getOrDefault(word, Weights.NONE);
    return word.matches("[a-z]{3,5}") && namesWithIt < COMMON
        ? found.or(Weights.of(graph.keysWithInitials(word), SPELLED_OUT))
        : found;
  }
}
