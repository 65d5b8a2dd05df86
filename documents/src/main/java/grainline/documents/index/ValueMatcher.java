package grainline.documents.index;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * Finds the values of a column in text. A value counts only as a whole: IC-2042 is not found in
 * IC-2042-A. Letter case matters only to a word of up to three letters, so US is not "us".
 */
public final class ValueMatcher {
  private static final int MAX_WORDS = 16;
  private static final int SHORT = 3;

  private final Map<String, List<String>> values = new HashMap<>();
  private final Map<String, Integer> longest = new HashMap<>();

  /** A value, and where in the text it starts. */
  public record Found(String value, int offset) {}

  /** A run of letters and digits. */
  private record Word(int start, int end) {}

  public ValueMatcher(Collection<String> sought) {
    for (String value : sought) {
      List<Word> words = words(value);
      if (!words.isEmpty() && words.size() <= MAX_WORDS) {
        values.computeIfAbsent(key(value, words), key -> new ArrayList<>(1)).add(value);
        longest.merge(word(value, words.getFirst()), words.size(), Math::max);
      }
    }
  }

  /** Whether a value can be looked for at all: it has a letter or digit, and is no long text. */
  public static boolean canFind(String value) {
    int words = words(value).size();
    return words > 0 && words <= MAX_WORDS;
  }

  /** The first place of each value that the text has. */
  public List<Found> find(String text) {
    Map<String, Found> found = new LinkedHashMap<>();
    List<Word> words = words(text);
    int lastEnd = -1;
    for (int first = 0; first < words.size(); first++) {
      for (int end = reach(text, words, first); end > first; end--) {
        List<String> matches = values.get(key(text, words.subList(first, end)));
        // P0300-P0304 is a range, which names both of its ends.
        if (matches == null
            || (first > 0 && lastEnd != first && continues(text, words, first - 1, first - 1))
            || (continues(text, words, end - 1, end) && !startsValue(text, words, end))) {
          continue;
        }
        String written = text.substring(words.get(first).start(), words.get(end - 1).end());
        for (String value : matches) {
          if (written.length() > SHORT || value.contains(written)) {
            found.putIfAbsent(value, new Found(value, words.get(first).start()));
          }
        }
        lastEnd = end;
      }
    }
    return List.copyOf(found.values());
  }

  private int reach(String text, List<Word> words, int first) {
    return Math.min(words.size(), first + longest.getOrDefault(word(text, words.get(first)), 0));
  }

  private boolean startsValue(String text, List<Word> words, int first) {
    for (int end = reach(text, words, first); end > first; end--) {
      if (values.containsKey(key(text, words.subList(first, end)))) {
        return true;
      }
    }
    return false;
  }

  /** Whether the gap after a word ties it to the next, and the neighbour is a piece of a code. */
  private static boolean continues(String text, List<Word> words, int left, int neighbour) {
    if (left + 1 >= words.size()) {
      return false;
    }
    String gap = gap(text, words.get(left), words.get(left + 1));
    String other = text.substring(words.get(neighbour).start(), words.get(neighbour).end());
    boolean digits =
        Character.isDigit(text.charAt(words.get(left).end() - 1))
            && Character.isDigit(text.charAt(words.get(left + 1).start()));
    return gap.equals("_")
        || (gap.equals("-") && other.chars().noneMatch(Character::isLowerCase))
        || (digits && gap.equals("."));
  }

  private static String key(String text, List<Word> words) {
    StringBuilder key = new StringBuilder(word(text, words.getFirst()));
    for (int i = 1; i < words.size(); i++) {
      key.append(gap(text, words.get(i - 1), words.get(i))).append(word(text, words.get(i)));
    }
    return key.toString();
  }

  /** What stands between two words. A line may break after a hyphen, and emphasis is not text. */
  private static String gap(String text, Word left, Word right) {
    String gap = text.substring(left.end(), right.start());
    return gap.equals(" ") || gap.equals("-")
        ? gap
        : gap.replaceAll("[\u2010\u2011\u2013]", "-")
            .replace("-\n", "-")
            .replaceAll("[\\s\u00a0*`]+", " ");
  }

  private static String word(String text, Word word) {
    return text.substring(word.start(), word.end()).toLowerCase(Locale.ROOT);
  }

  private static List<Word> words(String text) {
    List<Word> words = new ArrayList<>();
    int start = -1;
    for (int i = 0; i <= text.length(); i++) {
      boolean inside = i < text.length() && Character.isLetterOrDigit(text.charAt(i));
      if (!inside && start >= 0) {
        words.add(new Word(start, i));
      }
      start = inside ? (start < 0 ? i : start) : -1;
    }
    return words;
  }
}
