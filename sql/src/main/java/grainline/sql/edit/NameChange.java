package grainline.sql.edit;

import grainline.core.Replacement;
import grainline.core.Span;
import grainline.sql.text.TimeUnit;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A name and the one that takes its place. */
public record NameChange(String from, String to) {
  public boolean isOld(String name) {
    return from.equalsIgnoreCase(name);
  }

  public boolean isNew(String name) {
    return to.equalsIgnoreCase(name);
  }

  /** Where the old name stands in any text as a whole word, in any letter case. */
  public List<Span> wordsIn(String text) {
    return words(from, text);
  }

  /** Where a name stands in any text as a whole word, in any letter case. */
  public static List<Span> words(String name, String text) {
    return Pattern.compile(Pattern.quote(name), Pattern.CASE_INSENSITIVE)
        .matcher(text)
        .results()
        .filter(found -> !isInWord(text, found.start() - 1) && !isInWord(text, found.end()))
        .map(found -> new Span(found.start(), found.end()))
        .toList();
  }

  private static boolean isInWord(String text, int at) {
    return at >= 0
        && at < text.length()
        && (text.charAt(at) == '_' || Character.isLetterOrDigit(text.charAt(at)));
  }

  /** The new name, in capitals where the old one is written in them. */
  public String like(String written) {
    boolean capitals =
        written.equals(written.toUpperCase(Locale.ROOT))
            && !written.equals(written.toLowerCase(Locale.ROOT));
    return capitals ? to.toUpperCase(Locale.ROOT) : to;
  }

  /** The new name in place of the old one at a span of a text. */
  public Replacement at(Span word, String text) {
    return new Replacement(word, like(word.of(text)));
  }

  /**
   * The new name wherever an expression over one table names the old one: not in a string or a
   * comment, not as a function and not as a qualifier.
   */
  public List<Replacement> inExpression(String text) {
    List<Span> skipped =
        Pattern.compile("'[^']*'|--.*|(?s:/\\*.*?\\*/|\\$\\{.*?}|\\{\\{.*?}}|\\{%.*?%})")
            .matcher(text)
            .results()
            .map(found -> new Span(found.start(), found.end()))
            .toList();
    Matcher next = Pattern.compile("\\s*\\(|\\.").matcher(text);
    return wordsIn(text).stream()
        .filter(word -> skipped.stream().noneMatch(span -> span.contains(word)))
        .filter(word -> !next.region(word.end(), text.length()).lookingAt())
        .filter(word -> !isKeyword(word, text))
        .map(word -> at(word, text))
        .toList();
  }

  /** The same for a setting's value. Trino's hold their columns in strings, as in ARRAY['day']. */
  public List<Replacement> inSetting(String text) {
    return inExpression(text.matches("(?is)\\s*array\\s*\\[.*") ? text.replace('\'', ' ') : text);
  }

  /** Columns are often called {@code day} or {@code date}, which are also units and types. */
  private static boolean isKeyword(Span word, String text) {
    String before = text.substring(0, word.start()).toLowerCase(Locale.ROOT);
    String after = text.substring(word.end()).toLowerCase(Locale.ROOT);
    return before.matches("(?s).*(::|\\bas\\s|\\binterval\\s+\\S+\\s|\\bextract\\s*\\()\\s*")
        || after.matches("(?s)\\s*'.*")
        || (TimeUnit.named(word.of(text).toLowerCase(Locale.ROOT)) != null
            && before.matches("(?s).*\\b(date|time|timestamp)(add|diff|_part)\\s*\\(\\s*"));
  }
}
