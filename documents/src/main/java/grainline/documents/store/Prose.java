package grainline.documents.store;

import java.util.regex.Pattern;

/** A text as its reader sees it, for search and for matching. */
public final class Prose {
  private static final Pattern HIDDEN =
      Pattern.compile(
          "(?<=\\])\\([^()\\s]*+(?: \"[^\"\\n]*+\")?\\)|https?://[^\\s<>)\\]]++"
              + "|</?[a-zA-Z][a-zA-Z0-9]*+(?: [a-z-]++=[^<>\\n]*+)? ?/?>|(?m:^\\[[^\\]^\\n]++\\]: \\S++$)");

  private static final int FIRST_UNSPACED = 0x2E80;
  private static final Pattern UNSPACED =
      Pattern.compile("[\\p{IsHan}\\p{IsHiragana}\\p{IsKatakana}]");

  private Prose() {}

  /** Chinese and Japanese have no spaces, so each character is a word, and a word a phrase. */
  static String spaced(String text) {
    return text.chars().allMatch(c -> c < FIRST_UNSPACED)
        ? text
        : UNSPACED.matcher(text).replaceAll(" $0 ");
  }

  /** The text without the addresses of links and without tags, on the same lines. */
  public static String of(String body) {
    boolean plain = !body.contains("]") && !body.contains("://") && !body.contains("<");
    return plain ? body : HIDDEN.matcher(body).replaceAll(" ").replace("\\_", "_");
  }
}
