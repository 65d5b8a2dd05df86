package grainline.workspace.embed;

import grainline.core.Phrases;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * BERT's uncased tokenizer. The libraries that have one bring native code of their own, and report
 * their use over the network unless told not to.
 */
public final class WordPiece {
  /** As sentence-transformers cuts a text for this model. */
  private static final int MAX_TOKENS = 256;

  private static final int LONGEST_WORD = 100;
  private static final String ALONE =
      "\\p{P}\\p{Punct}\\u4e00-\\u9fff\\u3400-\\u4dbf\\uf900-\\ufaff\\x{20000}-\\x{2a6df}\\x{2a700}-\\x{2ceaf}\\x{2f800}-\\x{2fa1f}";
  private static final Pattern WORD = Pattern.compile("[" + ALONE + "]|[^\\s\\p{Z}" + ALONE + "]+");
  private static final Pattern DROPPED = Pattern.compile("[\\p{Mn}\\p{C}\\ufffd&&[^\\t\\n\\r]]");

  private final Map<String, Integer> vocabulary;

  public WordPiece(Map<String, Integer> vocabulary) {
    this.vocabulary = vocabulary;
  }

  public long[] encode(String text) {
    String plain =
        DROPPED
            .matcher(Normalizer.normalize(text, Normalizer.Form.NFD))
            .replaceAll("")
            // The reference lowers each letter alone, so it never writes a final sigma.
            .replace('Σ', 'σ')
            .toLowerCase(Locale.ROOT);
    List<String> pieces = new ArrayList<>();
    for (Matcher word = WORD.matcher(plain); pieces.size() < MAX_TOKENS && word.find(); ) {
      pieces.addAll(pieces(word.group()));
    }
    return Stream.of(List.of("[CLS]"), Phrases.first(pieces, MAX_TOKENS - 2), List.of("[SEP]"))
        .flatMap(List::stream)
        .mapToLong(piece -> vocabulary.getOrDefault(piece, 0))
        .toArray();
  }

  /** The longest known piece each time. A word with a part that fits none is unknown as a whole. */
  private List<String> pieces(String word) {
    List<String> pieces = new ArrayList<>();
    int start = 0;
    while (start < word.length()) {
      String mark = start == 0 ? "" : "##";
      int end = word.length() > LONGEST_WORD ? start : word.length();
      while (end > start && !vocabulary.containsKey(mark + word.substring(start, end))) {
        end--;
      }
      if (end == start) {
        return List.of("[UNK]");
      }
      pieces.add(mark + word.substring(start, end));
      start = end;
    }
    return pieces;
  }
}
