package grainline.graph.store;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Splits names and prose into the words that search matches. */
public final class Words {
  private Words() {}

  /** The words in lower case: {@code HTTPServer_v2} gives http, server and v2. */
  public static List<String> of(String text) {
    List<String> words = new ArrayList<>();
    int start = 0;
    for (int i = 0; i <= text.length(); i++) {
      boolean separator = i == text.length() || !isWordPart(text.charAt(i));
      if (separator || (i > start && startsHump(text, i))) {
        if (i > start) {
          words.add(fold(text.substring(start, i)));
        }
        start = separator ? i + 1 : i;
      }
    }
    return words;
  }

  /** The spelling under which names are compared. */
  public static String fold(String name) {
    return name.toLowerCase(Locale.ROOT);
  }

  /** The words to index: each word, and each camel-case run as a whole, as in "hubspot". */
  public static String indexed(String text) {
    String folded = fold(text);
    return folded.equals(text) ? text : String.join(" ", of(text)) + " " + folded;
  }

  private static boolean isWordPart(char c) {
    return (c >= 'a' && c <= 'z')
        || (c != '_'
            && (Character.isLetterOrDigit(c)
                || Character.getType(c) == Character.NON_SPACING_MARK));
  }

  private static boolean startsHump(String text, int at) {
    char letter = text.charAt(at);
    if ((letter >= 'a' && letter <= 'z') || !Character.isUpperCase(letter)) {
      return false;
    }
    // The last capital of an acronym starts the next word, unless only a plural's s follows.
    return Character.isLowerCase(text.charAt(at - 1))
        || (at + 2 < text.length()
            && Character.isLowerCase(text.charAt(at + 1))
            && Character.isLowerCase(text.charAt(at + 2)));
  }
}
