package grainline.sources.dbt.render;

import grainline.sql.text.Placeholder;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Keeps SQL readable where an unknown stands for a whole statement or comes before one. */
final class Placeholders {
  private static final String BLANK = "(?:\\s++|--[^\\n]*+|/\\*.*?\\*/)*+";
  private static final Pattern LEADING =
      Pattern.compile(
          "(?is)(?:"
              + BLANK
              + Placeholder.UNKNOWN
              + "(?!\\w))++"
              + BLANK
              + "(?=with\\b|select\\b|(\\z))");

  private Placeholders() {}

  /** The SQL, with the rest of its text at the same offsets. */
  static String readable(String sql) {
    Matcher leading = LEADING.matcher(sql);
    if (!leading.lookingAt()) {
      return sql;
    }
    String blanked =
        leading.group().replace(Placeholder.UNKNOWN, " ".repeat(Placeholder.UNKNOWN.length()));
    return blanked
        + (leading.group(1) == null
            ? sql.substring(leading.end())
            : "\nselect " + Placeholder.UNKNOWN + " from " + Placeholder.UNKNOWN);
  }
}
