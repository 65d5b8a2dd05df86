package grainline.warehouse.profile;

import java.util.Locale;
import java.util.regex.Pattern;

/** Recognises personal data and secrets by a column's name or by the look of a value. */
public final class Personal {
  /** What stands in the place of a personal value. */
  public static final String MASK = "[masked]";

  private static final Pattern NAME =
      Pattern.compile(
          "(.*_)?(e_?mails?|(tele)?phone|mobile|fax|(first|last|middle|full|given|family|sur|maiden|user|contact|nick)_?name"
              + "|address(_?line)?|street|postal_?code|post_?code|zip_?code|ssn|social_security|passport|national_id|tax_id"
              + "|birth_?(date|day)|date_of_birth|dob|ip|ip_?addr(ess)?|iban|card_number|credit_card|password|passwd|secret"
              + "|(api|access|auth|refresh)_(key|token)|salary|gender|ethnicity|religion)"
              + "(_?(\\d+|address|number|no|hash|raw|lower))?");
  private static final Pattern VALUE =
      Pattern.compile(
          "[^@\\s]+@[^@\\s]+\\.\\p{L}{2,}|\\d{3}-\\d{2}-\\d{4}|\\+\\d[\\d ().-]{8,18}\\d|\\(\\d{3}\\) ?\\d{3}-\\d{4}");

  /**
   * The same within other text. An address may be escaped, as in a URL or in JSON, and an escape
   * that runs into it is masked whole.
   */
  private static final Pattern WITHIN =
      Pattern.compile(
          "(?:(?<!\\\\)\\\\(?=[bfnrtu]))?"
              + "(?<![\\p{L}\\d._+-])(?:[\\p{L}\\d._+-]|(?<=\\p{L})'|%(?!40)){1,128}+(?:@|%40|\\\\u0040)[\\p{L}\\d.-]{1,255}\\.\\p{L}{2,}"
              + "|(?<![\\w-])\\d{3}-\\d{2}-\\d{4}(?![\\w]|-\\d)"
              + "|(?<![\\w+])\\+\\d[\\d ().-]{8,18}\\d"
              + "|\\(\\d{3}\\) ?\\d{3}-\\d{4}"
              + "|(?<![\\w.-])(?:1[.-])?\\d{3}([.-])\\d{3}\\1\\d{4}(?![\\w]|[.-]\\d)");

  private static final Pattern TAG =
      Pattern.compile(
          "(?i).*(?<![a-z])(?<!(no|not|non)[ _-])(pii|phi|personal|sensitive|confidential)(?![a-z]).*",
          Pattern.DOTALL);

  private Personal() {}

  public static boolean isName(String column) {
    String words = words(column);
    return NAME.matcher(words).matches() && !words.matches("(is|has|n|num|count)_.*");
  }

  /** The same for a field inside a value, where a plural such as "phones" names a list of them. */
  public static boolean isField(String field) {
    return isName(field)
        || isName(words(field).replaceFirst("(_list|s)$", ""))
        || isName(words(field).replaceFirst("es$", ""));
  }

  public static boolean isValue(String value) {
    return value.length() < 320 && VALUE.matcher(value.strip()).matches();
  }

  /** The text without the emails and the like in it, and without its fields of a personal name. */
  public static String masked(String text) {
    return WITHIN.matcher(PersonalFields.masked(text)).replaceAll(MASK);
  }

  /** Whether {@link #masked} finds anything in the text. */
  public static boolean isIn(String text) {
    return !masked(text).equals(text);
  }

  /** Whether a tag, a meta key or a catalog comment marks a column as personal. */
  public static boolean isTag(String tag) {
    return TAG.matcher(tag).matches();
  }

  /** A name in any style as lower-case words joined by underscores. */
  static String words(String name) {
    return name.replaceAll("(?<=[a-z0-9])(?=[A-Z])", "_")
        .toLowerCase(Locale.ROOT)
        .replaceAll("[^\\p{L}\\d]+", "_");
  }
}
