package grainline.sources.bi.lookml;

import grainline.sql.text.Dialect;
import grainline.sql.write.Quoting;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Turns Looker's filter expressions, such as {@code paid,-void} and {@code >0}, into SQL. */
final class FilterExpression {
  private static final Pattern COMPARISON =
      Pattern.compile("(>=|<=|<>|!=|>|<|=|(?i:not) )?\\s*(-?\\d+(?:\\.\\d+)?)");

  private FilterExpression() {}

  /** What has no plain SQL, such as a relative date, becomes a call of a made-up function. */
  static String sql(String value, String type, String expression, Dialect dialect) {
    String filter = expression.strip();
    String opaque =
        EffectiveSql.OWN + "filter(" + value + ", " + Quoting.string(filter, dialect) + ")";
    if (type.equals("yesno")) {
      return filter.equalsIgnoreCase("yes")
          ? value
          : filter.equalsIgnoreCase("no") ? "not coalesce(" + value + ", false)" : opaque;
    }
    if (filter.matches("(?i)(-|not )?null")) {
      return value + (filter.length() == "null".length() ? " is null" : " is not null");
    }
    if (type.equals("number")) {
      Matcher comparison = COMPARISON.matcher(filter);
      if (comparison.matches()
          && !Objects.requireNonNullElse(comparison.group(1), "").endsWith(" ")) {
        return value
            + " "
            + Objects.requireNonNullElse(comparison.group(1), "=")
            + " "
            + comparison.group(2);
      }
      return filter.matches("-?\\d+(\\s*,\\s*-?\\d+)+") ? value + " in (" + filter + ")" : opaque;
    }
    if (!(type.isEmpty() || type.equals("string"))
        || filter.contains("^")
        || filter.contains("EMPTY")
        || filter.contains("NULL")) {
      return opaque;
    }
    List<String> wanted = new ArrayList<>();
    List<String> all = new ArrayList<>();
    for (String item : filter.split("\\s*,\\s*", -1)) {
      String text = Quoting.string(item.startsWith("-") ? item.substring(1) : item, dialect);
      if (item.startsWith("-")) {
        all.add(
            "("
                + value
                + (item.contains("%") ? " not like " : " <> ")
                + text
                + " or "
                + value
                + " is null)");
      } else {
        wanted.add(value + (item.contains("%") ? " like " : " = ") + text);
      }
    }
    if (!wanted.isEmpty()) {
      all.addFirst(
          wanted.size() == 1 ? wanted.getFirst() : "(" + String.join(" or ", wanted) + ")");
    }
    return String.join(" and ", all);
  }
}
