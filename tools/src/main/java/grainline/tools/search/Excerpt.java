package grainline.tools.search;

import grainline.core.Phrases;
import grainline.graph.query.Keywords;
import grainline.graph.store.Words;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The part of a text that shows why it was found, and its offset. */
record Excerpt(String text, int offset, boolean hasWord) {
  private static final int LENGTH = 110;
  private static final int STEM = 5;

  /** Finds the excerpts for one query. */
  static final class Seeker {
    private final List<Pattern> patterns = new ArrayList<>();

    Seeker(String query) {
      List<String> sought = new ArrayList<>();
      Keywords.of(query).forEach(need -> sought.addAll(need.inProse()));
      sought.sort(Comparator.comparingInt(String::length).reversed());
      Words.of(query).stream()
          .filter(word -> word.length() > 2)
          .forEach(word -> sought.add(word.substring(0, Math.min(STEM, word.length()))));
      for (String phrase : new LinkedHashSet<>(sought)) {
        String words =
            Words.of(phrase).stream().map(Pattern::quote).collect(Collectors.joining("[\\W_]*"));
        patterns.add(Pattern.compile("(?iu)(?<![\\p{IsLatin}\\d])" + words));
      }
    }

    /** The text's start, or else the part around the longest phrase or word of the query. */
    Excerpt in(String text) {
      for (Pattern pattern : patterns) {
        Matcher found = pattern.matcher(text);
        if (found.find()) {
          int at = found.start();
          int start =
              at < LENGTH / 2
                  ? 0
                  : Math.max(at - LENGTH / 2, text.lastIndexOf(' ', at - LENGTH / 3) + 1);
          return new Excerpt((start == 0 ? "" : "…") + cut(text, start), at, true);
        }
      }
      return new Excerpt(cut(text, 0), 0, false);
    }
  }

  private static String cut(String text, int start) {
    return Phrases.brief(
        text.substring(start, Math.min(text.length(), start + 20 * LENGTH)), LENGTH);
  }
}
