package grainline.warehouse.profile;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Masks the fields that have personal names in JSON, or in a struct or map written as text. */
final class PersonalFields {
  /** A field's name and its separator. JSON inside a JSON string has backslashes at its quotes. */
  private static final Pattern KEY =
      Pattern.compile(
          "(?:^|[{,])\\s*+\\\\*+[\"']?+(\\w[\\w .-]{0,60}+)(\\\\*+[\"']?+)\\s*+(?:=>|[:=])\\s*+");

  private static final Pattern QUOTE = Pattern.compile("\\\\*+[\"']");

  private PersonalFields() {}

  static String masked(String text) {
    StringBuilder masked = new StringBuilder();
    Matcher key = KEY.matcher(text);
    int done = 0;
    for (int from = 0; from < text.length() && key.find(from); from = Math.max(done, key.end())) {
      if (Personal.isField(key.group(1).strip())) {
        Matcher quote = QUOTE.matcher(text).region(key.end(), text.length());
        int start = quote.lookingAt() ? quote.end() : key.end();
        int end = start > key.end() ? closing(text, start, quote.group()) : end(text, start);
        if (!text.substring(start, end).matches("(?i)(null|\\[])?\\s*")) {
          // In JSON, the mask of a list, an object or a number needs quotes of its own.
          String added = start == key.end() && key.group(2).endsWith("\"") ? key.group(2) : "";
          masked.append(text, done, start).append(added).append(Personal.MASK).append(added);
          done = end;
        }
      }
    }
    return masked.append(text, done, text.length()).toString();
  }

  private static int closing(String text, int start, String quote) {
    int end = text.indexOf(quote, start);
    while (end > 0 && text.charAt(end - 1) == '\\') {
      end = text.indexOf(quote, end + 1);
    }
    return end < 0 ? text.length() : end;
  }

  /** A bare value may hold commas, so it runs to the next field or the end of its struct. */
  private static int end(String text, int start) {
    Matcher next = KEY.matcher(text);
    int depth = 0;
    boolean quoted = false;
    for (int i = start; i < text.length(); i++) {
      char c = text.charAt(i);
      quoted ^= depth > 0 && c == '"' && text.charAt(i - 1) != '\\';
      if (!quoted) {
        depth += c == '{' || c == '[' ? 1 : c == '}' || c == ']' ? -1 : 0;
        if (depth < 0 || (depth == 0 && c == ',' && next.region(i, text.length()).lookingAt())) {
          return i;
        }
      }
    }
    return text.length();
  }
}
