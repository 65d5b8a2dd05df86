package grainline.warehouse.sheet;

import java.text.Normalizer;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Numbers as people write them. */
public final class Numbers {
  private static final Pattern POINT = pattern(",", "\\.");
  private static final Pattern COMMA = pattern("\\.", ",");

  private static final Pattern LIKE_CODE = Pattern.compile("\\d+[eE]\\d+");

  private Numbers() {}

  private static Pattern pattern(String thousands, String mark) {
    return Pattern.compile(
        "(?="
            + mark
            + "?\\d)(\\d*|[1-9]\\d{0,2}(["
            + thousands
            + " '’])(?:\\d{2,3}\\2){0,9}\\d{3})(?:"
            + mark
            + "(\\d+))?([eE][-+]?\\d{1,3})?");
  }

  /** 12E3 is more often a part's code: a program writes a point or a sign with its exponent. */
  static boolean isLikeCode(String text) {
    return LIKE_CODE.matcher(text).matches();
  }

  static boolean isNumber(String text) {
    return plain(text, false) != null || plain(text, true) != null;
  }

  /** The number as in {@code -1234.5}, or null if it is none with that decimal mark. */
  public static @Nullable String plain(String text, boolean comma) {
    if (text.isEmpty() || Character.isLetter(text.charAt(0))) {
      return null;
    }
    if (isPlain(text, comma ? ',' : '.')) {
      return comma ? text.replace(',', '.') : text;
    }
    // NFKC gives plain digits and spaces, but would also make 10² a hundred and two.
    if (text.chars().anyMatch(c -> Character.getType(c) == Character.OTHER_NUMBER)) {
      return null;
    }
    String bare = Normalizer.normalize(text, Normalizer.Form.NFKC).replace('−', '-');
    boolean negative = true;
    if (bare.startsWith("(") && bare.endsWith(")")) {
      bare = bare.substring(1, bare.length() - 1);
    } else if (bare.endsWith("-")) {
      bare = bare.substring(0, bare.length() - 1);
    } else {
      negative = bare.startsWith("-");
      bare = negative || bare.startsWith("+") ? bare.substring(1) : bare;
    }
    Matcher parts = (comma ? COMMA : POINT).matcher(bare);
    if (!parts.matches()) {
      return null;
    }
    return (negative ? "-" : "")
        + (parts.group(2) == null ? parts.group(1) : parts.group(1).replace(parts.group(2), ""))
        + (parts.group(3) == null ? "" : "." + parts.group(3))
        + Objects.requireNonNullElse(parts.group(4), "");
  }

  private static boolean isPlain(String text, char mark) {
    int first = text.charAt(0) == '-' ? 1 : 0;
    for (int i = first; i < text.length(); i++) {
      char c = text.charAt(i);
      boolean onlyMark = c == mark && i > first && i < text.length() - 1 && text.indexOf(mark) == i;
      if (!onlyMark && (c < '0' || c > '9')) {
        return false;
      }
    }
    return text.length() > first;
  }
}
