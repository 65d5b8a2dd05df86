package grainline.core;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Small pieces of English. */
public final class Phrases {

  private Phrases() {}

  /** "1 model", "2 models", "3 queries". */
  public static String count(long number, String noun) {
    String plural =
        noun.endsWith("ry") || noun.endsWith("ty")
            ? noun.substring(0, noun.length() - 1) + "ies"
            : noun + (noun.endsWith("s") ? "es" : "s");
    return number(number) + " " + (number == 1 ? noun : plural);
  }

  /** A whole number with commas between its thousands. */
  public static String number(long number) {
    StringBuilder digits = new StringBuilder(Long.toString(number));
    for (int at = digits.length() - 3; at > (number < 0 ? 1 : 0); at -= 3) {
      digits.insert(at, ',');
    }
    return digits.toString();
  }

  /** "a", "a and b", "a, b and c". */
  public static String and(List<String> items) {
    return items.size() < 2
        ? String.join("", items)
        : String.join(", ", items.subList(0, items.size() - 1)) + " and " + items.getLast();
  }

  /** "a, b and 7 more". {@code total} counts the items that the list leaves out, too. */
  public static String some(List<String> items, int most, int total) {
    List<String> shown = first(items, most);
    if (total <= shown.size()) {
      return String.join(", ", shown);
    }
    String phrase = String.join(", ", shown) + " and " + number(total - shown.size()) + " more";
    if (items.size() == total) {
      Cuts.note(phrase, items.subList(shown.size(), total));
    }
    return phrase;
  }

  public static String some(List<String> items, int most) {
    return some(items, most, items.size());
  }

  /** The first items; a limit of 0 keeps all. */
  public static <T> List<T> first(List<T> items, int limit) {
    return limit <= 0 || items.size() <= limit ? items : items.subList(0, limit);
  }

  /** The text on one line, cut to a length. */
  public static String brief(String text, int length) {
    String line = text.strip().replaceAll("\\s+", " ");
    if (line.length() <= length) {
      return line;
    }
    int end = length - (Character.isLowSurrogate(line.charAt(length - 1)) ? 2 : 1);
    return line.substring(0, end).stripTrailing() + "…";
  }

  public static @Nullable String orNull(String text) {
    return text.isEmpty() ? null : text;
  }

  /** An owner's name, with the way to reach them if that is known. */
  public static String owner(Owner owner) {
    return owner.contact().isEmpty() || owner.contact().equals(owner.name())
        ? owner.name()
        : (owner.name() + " <" + owner.contact() + ">").strip();
  }
}
