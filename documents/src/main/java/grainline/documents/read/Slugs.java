package grainline.documents.read;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The spellings of a heading in a URI. */
public final class Slugs {
  private static final int LONGEST = 80;
  private static final Pattern NUMBER = Pattern.compile("^\\d{1,3}(\\.\\d{1,3})*[.)]?\\s+(?=\\S)");

  private Slugs() {}

  /** The heading's words in lower case, with hyphens between them. */
  static String of(String heading) {
    StringBuilder slug = new StringBuilder();
    boolean gap = false;
    for (int c : heading.toLowerCase(Locale.ROOT).codePoints().toArray()) {
      if (isLetter(c) || c == '_') {
        if (slug.length() >= LONGEST) {
          break;
        }
        slug.append(gap ? "-" : "").appendCodePoint(c);
        gap = false;
      } else if (c != '\'' && c != '’') {
        gap = !slug.isEmpty();
      }
    }
    return slug.isEmpty() ? "section" : slug.toString();
  }

  /**
   * The letters and digits alone. GitHub, GitBook, MkDocs and Obsidian differ only in what they do
   * with the rest, so this is equal for all of their anchors of one heading.
   */
  public static String key(String text) {
    String plain = java.text.Normalizer.normalize(text, java.text.Normalizer.Form.NFKD);
    StringBuilder key = new StringBuilder();
    plain
        .toLowerCase(Locale.ROOT)
        .codePoints()
        .filter(Character::isLetterOrDigit)
        .forEach(key::appendCodePoint);
    return key.toString();
  }

  /** The heading without a number such as "2.1" in front. */
  public static String unnumbered(String heading) {
    return NUMBER.matcher(heading).replaceFirst("");
  }

  /** How many parts the number in front of a heading has: 2 for "2.1", 0 for none. */
  static int numberDepth(String heading) {
    Matcher number = NUMBER.matcher(heading);
    return number.find() ? number.group().strip().split("\\.", 0).length : 0;
  }

  private static boolean isLetter(int c) {
    return Character.isLetterOrDigit(c)
        || (Character.getType(c) == Character.NON_SPACING_MARK && c < 0xFE00)
        || Character.getType(c) == Character.COMBINING_SPACING_MARK;
  }
}
