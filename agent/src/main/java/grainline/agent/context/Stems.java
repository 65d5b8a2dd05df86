package grainline.agent.context;

import grainline.graph.store.Stemmer;
import grainline.graph.store.Words;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Reduces questions, names and descriptions to the words that can match. */
public final class Stems {
  private static final Set<String> FILLERS =
      Set.of(
          ("a about all an and any are as at be been being by can could did do does each ever every for from get give had has have how i if in into is it its"
                  + " list many me most much my not of on one or our per please show so tell than that the their them there these they this those to top us was we were what when where which who whose why will with would you")
              .split(" "));

  private Stems() {}

  /** The stems in order, fillers left out. */
  public static List<String> of(String text) {
    List<String> stems = new ArrayList<>();
    for (String word : Words.of(text)) {
      if (!FILLERS.contains(word)) {
        stems.add(Stemmer.stem(word));
      }
    }
    return stems;
  }

  /** Also each two neighbours as one word, since names such as {@code closedate} run together. */
  public static Set<String> withCompounds(String text) {
    Set<String> stems = new LinkedHashSet<>(of(text));
    List<String> words = Words.of(text);
    for (int i = 1; i < words.size(); i++) {
      if (!FILLERS.contains(words.get(i)) && !FILLERS.contains(words.get(i - 1))) {
        stems.add(Stemmer.stem(words.get(i - 1) + words.get(i)));
      }
    }
    return stems;
  }
}
