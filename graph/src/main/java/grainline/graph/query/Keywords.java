package grainline.graph.query;

import grainline.graph.store.Words;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What a search text asks for. Any text is valid. */
public final class Keywords {
  private static final int MAX = 24;
  private static final Pattern PIECE =
      Pattern.compile("[\"“”]([^\"“”]*)[\"“”]|[^\\s\"“”(){}\\[\\],;:*^]+");
  private static final Set<String> FILLERS =
      Set.of(
          "a", "an", "and", "are", "by", "do", "does", "for", "how", "in", "is", "of", "on", "or",
          "our", "the", "to", "we", "what", "where", "which", "with");

  private Keywords() {}

  /**
   * Something that a hit should have.
   *
   * @param inNames the words or phrases of which a node needs one
   * @param inProse the same for a document, in which IC-2042-A is one phrase and not three words
   * @param loose whether it is one plain word, which may be the start of a name or a slip
   */
  public record Need(List<String> inNames, List<String> inProse, boolean loose) {
    public static Need word(String word) {
      return new Need(List.of(word), List.of(word), true);
    }
  }

  private record Piece(String text, boolean quoted) {}

  /** Quotes make a phrase, and OR between two words or phrases makes either one do. */
  public static List<Need> of(String query) {
    List<List<Piece>> groups = new ArrayList<>();
    boolean either = false;
    for (Matcher found = PIECE.matcher(query.replace('\0', ' ')); found.find(); ) {
      Piece piece = new Piece(found.group(found.start(1) < 0 ? 0 : 1), found.start(1) >= 0);
      if (!piece.quoted() && piece.text().matches("OR|\\|\\|?") && !groups.isEmpty()) {
        either = true;
      } else if (!Words.of(piece.text()).isEmpty()) {
        if (!either) {
          groups.add(new ArrayList<>());
        }
        groups.getLast().add(piece);
        either = false;
      }
    }
    Set<Need> needs = new LinkedHashSet<>();
    for (List<Piece> group : groups) {
      List<String> texts = group.stream().map(Piece::text).toList();
      if (group.size() > 1 || group.getFirst().quoted()) {
        needs.add(new Need(texts, texts, false));
      } else {
        Words.of(texts.getFirst()).forEach(word -> needs.add(new Need(List.of(word), texts, true)));
      }
    }
    List<Need> telling =
        needs.stream()
            .filter(need -> !need.loose() || !FILLERS.contains(need.inNames().getFirst()))
            .toList();
    return (telling.isEmpty() ? needs : telling).stream().limit(MAX).toList();
  }
}
